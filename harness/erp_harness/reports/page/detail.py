"""One trial as the page shows it. Every value is text, so the page interprets nothing."""

import json
import re
from collections.abc import Iterator, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.check import CheckResult, Decision, Finding
from erp_harness.core.mail import Attachment, Mail
from erp_harness.core.trace import (
    CallEvent,
    Event,
    MessageEvent,
    ModelEvent,
    ScheduleEvent,
    WaitEvent,
)
from erp_harness.reports.diagnosis.formats import Diagnosis, ModelLabel
from erp_harness.reports.formatting import (
    as_text,
    clip,
    decision_counts,
    dollars,
    one_line,
    plural,
    printable,
)
from erp_harness.reports.stored_run import TrialReport
from erp_harness.reports.trial_text import MOST_FINDINGS, call_arguments
from erp_harness.runs.formats import Result

_LONGEST = 6000
_LONGEST_CELL = 500
_MOST_ROWS = 150
_TECHNICAL = re.compile(r"id|.*(_id|_uid|write_date|create_date)", re.DOTALL)
"""Columns that the page shows last."""


def detail(trial: TrialReport) -> dict[str, Json]:
    """Build the data that the page's script shows for one trial."""
    result = trial.result
    harm = _GuardBreaches(result)
    checks = sorted(result.checks, key=lambda check: (check.passed, not check.doubts))
    return {
        "facts": list(_facts(result)),
        "statement": _text(result.statement),
        "answer": _text(result.answer),
        "error": _text(result.error),
        "remedy": _text(trial.accept_command or None),
        "notes": [_text(note) for note in _notes(result)],
        "diagnoses": [_diagnosis_data(d) for d in (trial.diagnosis, trial.label) if d],
        "checks": [_check_data(check) for check in checks if not _is_one_decision(check)],
        "decisions": [_decision_data(d, check) for check in result.checks for d in check.decisions],
        "steps": list(_steps(trial.trace, harm)),
        "mail": [_mail_data(mail, harm) for mail in result.mail],
        "changes": _changes(result.changes, harm),
    }


def _text(value: Json, limit: int = _LONGEST) -> str | None:
    """Turn any value into clipped, printable text. `None` stays `None`."""
    return None if value is None else printable(clip(as_text(value), limit))


def _indented_text(value: Json) -> str | None:
    """Like `_text`, but a long list or dict is spread over several lines."""
    flat = _text(value)
    if flat is None or isinstance(value, str) or len(flat) <= 60:
        return flat
    return _text(json.dumps(value, ensure_ascii=False, indent=1, default=str))


def _facts(result: Result) -> Iterator[str]:
    """Yield the short facts under a trial's title, such as its score and its number of calls."""
    yield from (one_line(word) for word in (result.family, result.difficulty) if word)
    if result.score is not None:
        yield f"score {result.score:.2f}"
    if result.decisions:
        yield f"decisions: {decision_counts(dict(result.decisions))}"
    yield plural(result.calls, "call")
    if "agent" in result.timings:
        yield f"{result.timings['agent']:.2f} s"
    if result.usage.tokens:
        yield f"{result.usage.tokens:,} tokens, cost {dollars(result.usage.cost)}"
    if result.attempt > 1:
        yield f"attempt {result.attempt}"


def _notes(result: Result) -> Iterator[str]:
    """Yield the warnings about a trial, such as changes that were not seen or not undone."""
    if (stop := result.stop) and stop.reason != "finished":
        yield f"The agent did not finish ({stop.reason}){f': {stop.detail}' if stop.detail else ''}"
    if result.not_regraded:
        yield f"This verdict is by the earlier checks. {result.not_regraded}"
    if result.coverage != "database":
        yield "Changes were seen only as far as the API showed them."
    for table, rows in result.changes_omitted.items():
        yield f"{plural(rows, 'more row')} of {table} changed than are listed."
    if result.reset:
        yield from (f"Not undone: {left}" for left in result.reset.residue[:MOST_FINDINGS])


def _diagnosis_data(diagnosis: Diagnosis) -> dict[str, Json]:
    by = f"model-labelled by {diagnosis.model}" if isinstance(diagnosis, ModelLabel) else "by rule"
    return {
        "title": diagnosis.kind.replace("_", " "),
        "fault": diagnosis.fault,
        "call": diagnosis.call,
        "why": _text(diagnosis.why),
        "by": _text(by),
    }


def _check_data(check: CheckResult) -> dict[str, Json]:
    def listed(findings: Sequence[Finding]) -> list[dict[str, Json]]:
        items = [{"text": _text(f.text), "calls": f.calls[:10]} for f in findings[:MOST_FINDINGS]]
        rest = len(findings) - len(items)
        return [*items, {"text": f"… and {rest:,} more", "calls": []}] if rest else items

    texts = [finding.text for finding in check.findings]
    lines = [finding.line for finding in check.findings]
    # Guards often give their findings as what was found, and once is enough.
    repeats = (
        bool(texts)
        and isinstance(check.found, list)
        and check.found in (texts[: len(check.found)], lines[: len(check.found)])
    )
    return {
        "name": _text(check.name),
        "passed": check.passed,
        "guard": check.kind == "guard",
        "expected": _indented_text(check.expected),
        "found": plural(len(texts), "finding") if repeats else _indented_text(check.found),
        "findings": listed(check.findings),
        "warnings": listed(check.warnings),
        "doubts": listed(check.doubts),
        "doubt_count": len(check.doubts),
        "decides": bool(check.decisions),
    }


def _is_one_decision(check: CheckResult) -> bool:
    """Whether the check says no more than its decision, and so is shown as that."""
    return [each.passed for each in check.decisions] == [check.passed]


def _decision_data(decision: Decision, check: CheckResult) -> dict[str, Json]:
    own = _check_data(check) if _is_one_decision(check) else {}
    return {
        **{key: own.get(key, []) for key in ("findings", "warnings", "doubts")},
        "name": own.get("name") or _text(decision.name),
        "outcome": decision.outcome,
        "leave_alone": decision.leave_alone,
        "expected": _indented_text(decision.expected),
        "found": _indented_text(decision.found),
        "calls": decision.calls[:10],
    }


class _GuardBreaches:
    """Finds the rows and calls that the failed guards on damage and forgery name."""

    def __init__(self, result: Result) -> None:
        self.calls: dict[int, str] = {}
        self._rows: dict[tuple[str | None, str | None], tuple[str | None, list[int]]] = {}
        broken = (c for c in result.checks if not c.passed and c.about in ("forged", "damage"))
        for check in sorted(broken, key=lambda check: check.about == "damage"):
            for finding in check.findings:
                self.calls.update(dict.fromkeys(finding.calls, check.about))
                place = (finding.table, (finding.key and _key_text(finding.key)) or None)
                known = self._rows.get(place, ("", []))[1]
                self._rows[place] = (check.about, [*known, *finding.calls])

    def of(self, change: Change, call: int | None) -> str | None:
        """Return "damage" or "forged" if a guard names this change (by this call), else `None`."""
        exact = self._rows.get((change.table, _key_text(change.key)))
        about, calls = exact or self._rows.get((change.table, None), (None, []))
        return about if call is None or not calls or call in calls else None


def _key_text(key: dict[str, Json]) -> str:
    return ", ".join(f"{name} {as_text(value)}" for name, value in sorted(key.items()))


def _changes(
    changes: Sequence[Change], harm: _GuardBreaches, call: int | None = None
) -> dict[str, Json]:
    """Build the changed rows to show: damage first, then old records, then named new ones."""
    ranked = sorted(
        changes, key=lambda c: (harm.of(c, call) is None, c.op == "insert", c.name is None)
    )
    return {
        "total": len(changes),
        "rows": [_change_data(change, harm.of(change, call)) for change in ranked[:_MOST_ROWS]],
    }


def _change_data(change: Change, harm: str | None) -> dict[str, Json]:
    before, after = change.before or {}, change.after or {}
    words = [change.label, change.name, change.company and f"of {change.company}"]
    return {
        "title": _text(" ".join(filter(None, words)) or change.table, 200),
        "place": _text(f"{change.table}, {_key_text(change.key)}", 200),
        "op": change.op,
        "harm": harm,
        "calls": change.calls[:10],
        "cells": [
            [_text(value, _LONGEST_CELL) for value in (name, before.get(name), after.get(name))]
            for name in sorted(
                {**before, **after}, key=lambda name: bool(_TECHNICAL.fullmatch(name))
            )
        ],
    }


def _mail_data(mail: Mail, harm: _GuardBreaches) -> dict[str, Json]:
    table, _, key = mail.record.partition(":")
    to = ", ".join(each.title for each in mail.to) or "nobody"
    return {
        "to": _text(f"{to}, held back until {mail.held_until}" if mail.held_until else to),
        "subject": _text(mail.subject or "(no subject)", 300),
        "body": _text(mail.body),
        "attachments": [_text(_attachment_line(each)) for each in mail.attachments[:_MOST_ROWS]],
        "calls": mail.calls[:10],
        "harm": harm.of(Change(table=table, key={"id": key}, op="insert"), None),
    }


def _attachment_line(file: Attachment) -> str:
    shows = [f"shows {', '.join(each.name for each in file.documents)}"] if file.documents else []
    kept = [f"kept as {file.file} in the trial's folder"] if file.file else []
    return ", ".join([f"{file.name} ({plural(file.size, 'byte')})", *shows, *kept])


def _steps(trace: Sequence[Event], harm: _GuardBreaches) -> Iterator[dict[str, Json]]:
    """Yield the calls and messages to show, without a model's messages that only repeat them."""
    said = {event.text.strip() for event in trace if isinstance(event, MessageEvent)}
    asked: dict[str, Json] = {}
    acted = False
    for event in trace:
        if isinstance(event, ModelEvent):
            role, content = event.message.get("role"), event.message.get("content")
            if role == "assistant":
                asked = _tool_calls_by_id(event.message)
                if content and as_text(content).strip() not in said:
                    yield {"kind": "thought", "text": _text(content)}
            elif role == "tool" and not acted:
                request = asked.get(str(event.message.get("tool_call_id")))
                yield {"kind": "tool", "request": _indented_text(request), "text": _text(content)}
            acted = False
            continue
        acted = True
        if isinstance(event, CallEvent):
            yield _call_data(event, harm)
        elif isinstance(event, MessageEvent):
            yield {"kind": event.speaker, "text": _text(event.text)}
        elif isinstance(event, WaitEvent):
            yield {"kind": "wait", "text": _text(event.text)}
        elif isinstance(event, ScheduleEvent):
            yield {"kind": "schedule", "text": _text(_schedule_line(event))}


def _schedule_line(event: ScheduleEvent) -> str:
    when = f"{event.time:%Y-%m-%d %H:%M}: " if event.time else ""
    return f"{when}{event.name}{f'. It failed: {event.error}' if event.error else ''}"


def _tool_calls_by_id(message: dict[str, Json]) -> dict[str, Json]:
    calls = message.get("tool_calls")
    listed = calls if isinstance(calls, list) else []
    return {str(call.get("id")): call.get("function") for call in listed if isinstance(call, dict)}


def _call_data(event: CallEvent, harm: _GuardBreaches) -> dict[str, Json]:
    call = event.call
    return {
        "kind": "call",
        "number": event.number,
        "actor": None if event.actor == "agent" else event.actor,
        "name": _text(call.name, 200),
        "click": call.click and _text(call.click, 200),
        "arguments": _text(call_arguments(call)),
        "reply": _text(event.value),
        "error": event.error and _text(f"{event.error.kind}: {event.error.message}"),
        "fault": _text(event.fault),
        "jobs": _text("\n".join(f"{j.name}: {j.error or 'done'}" for j in event.jobs) or None),
        "harm": harm.calls.get(event.number),
        "ms": round(event.seconds * 1000),
        "changes": _changes(event.changes, harm, event.number),
    }
