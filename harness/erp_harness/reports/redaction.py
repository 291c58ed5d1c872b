"""Copies a trial with only the fields known to be harmless, so a field added later stays out."""

import re
from collections.abc import Iterator
from pathlib import Path

from erp_harness.core.agent import Stop
from erp_harness.core.calls import Call, CallError, Json
from erp_harness.core.changes import Change
from erp_harness.core.check import CheckResult, Decision, Finding
from erp_harness.core.money import Money
from erp_harness.core.trace import (
    CallEvent,
    Event,
    FinishEvent,
    MessageEvent,
    ScheduleEvent,
    WaitEvent,
)
from erp_harness.instances.instance import Reset
from erp_harness.reports.formatting import as_text
from erp_harness.reports.stored_run import TrialReport
from erp_harness.reports.summary import NOT_CHECKED
from erp_harness.reports.trial_text import HIDDEN
from erp_harness.runs.formats import Result

_IDENTIFIER = re.compile(r"[a-z_][a-z0-9_.]*|", re.ASCII)
_OF_A_DECISION = {"passed", "outcome", "leave_alone", "calls"}
_HARMLESS = {
    *("format", "problem_id", "trial", "attempt", "forked_from", "family", "difficulty"),
    *("calls", "usage", "user_usage", "timings", "decisions"),
    *("outcome", "score", "grading_failed", "coverage", "changes_omitted", "derived"),
}


def redact(trial: TrialReport) -> TrialReport:
    """Return a copy of the trial without records' values, answers and messages."""
    redactor = _Redactor()
    return TrialReport(
        redactor.result(trial.result),
        list(redactor.trace(trial)),
        trial.diagnosis and trial.diagnosis.model_copy(update={"why": HIDDEN}),
        trial.label and trial.label.model_copy(update={"why": HIDDEN}),
        trial.run and Path("RUN"),
    )


def _hide(value: Json) -> str | None:
    return None if value is None else HIDDEN


class _Redactor:
    """Redacts the parts of one trial, and gives each row the same number throughout."""

    def __init__(self) -> None:
        self._rows: dict[str, int] = {}

    def result(self, result: Result) -> Result:
        reset = result.reset
        return Result(
            **result.model_dump(include=_HARMLESS),
            answer=_hide(result.answer),
            error=_hide(result.error),
            not_regraded=_hide(result.not_regraded),
            money=Money(unknown=HIDDEN),
            earlier=result.earlier,
            unverified=result.unverified,
            stop=result.stop and Stop(reason=result.stop.reason),
            checks=[self._redact_check(check, n) for n, check in enumerate(result.checks, 1)],
            changes=[self._redact_change(change) for change in result.changes],
            reset=reset and Reset(method=reset.method, residue=[HIDDEN] * len(reset.residue)),
        )

    def trace(self, trial: TrialReport) -> Iterator[Event]:
        for event in trial.trace:
            match event:
                case CallEvent():
                    yield self._redact_call(event)
                case MessageEvent():
                    yield MessageEvent(at=event.at, speaker=event.speaker, text=HIDDEN)
                case WaitEvent():
                    yield WaitEvent(at=event.at, time=event.time, until=event.until, text=HIDDEN)
                case ScheduleEvent():
                    name, error = event.name if event.ends_day else HIDDEN, _hide(event.error)
                    yield ScheduleEvent(at=event.at, time=event.time, name=name, error=error)
                case FinishEvent():
                    yield FinishEvent(at=event.at, answer=_hide(event.answer))

    def _key(self, table: str | None, key: dict[str, Json]) -> dict[str, Json]:
        """Replace a row's key, which may be a name or an account number, with a serial number."""
        return {"row": self._rows.setdefault(as_text([table, key]), len(self._rows) + 1)}

    def _redact_check(self, check: CheckResult, number: int) -> CheckResult:
        # A check's name often states the value that it expects.
        return CheckResult(
            name=f"{check.kind.capitalize()} {number} ({check.about})",
            **check.model_dump(include={"passed", "kind", "about", "share"}),
            found=NOT_CHECKED if check.found == NOT_CHECKED else None,
            findings=[self._redact_finding(finding) for finding in check.findings],
            warnings=[self._redact_finding(finding) for finding in check.warnings],
            doubts=[self._redact_finding(finding) for finding in check.doubts],
            decisions=[
                Decision(name=HIDDEN, found=None, **each.model_dump(include=_OF_A_DECISION))
                for each in check.decisions
            ],
        )

    def _redact_finding(self, finding: Finding) -> Finding:
        return Finding(
            text=f"{finding.table}: {HIDDEN}" if finding.table else HIDDEN,
            table=finding.table,
            key=finding.key and self._key(finding.table, finding.key),
            calls=finding.calls,
        )

    def _redact_change(self, change: Change) -> Change:
        return Change(
            **change.model_dump(include={"table", "op", "calls", "model", "label"}),
            key=self._key(change.table, change.key),
            before=change.before and dict.fromkeys(change.before, HIDDEN),
            after=change.after and dict.fromkeys(change.after, HIDDEN),
        )

    def _redact_call(self, event: CallEvent) -> CallEvent:
        # The agent chose the name, so it may be a path with a record in it, or anything at all.
        call = event.call
        known = _IDENTIFIER.fullmatch(call.name) and (event.changes or not event.error)
        return CallEvent(
            **event.model_dump(include={"at", "actor", "number", "reached", "seconds", "fault"}),
            call=Call(model=call.model, method=call.method) if known else Call(method=HIDDEN),
            error=event.error and CallError(kind=event.error.kind, message=HIDDEN),
            changes=[self._redact_change(change) for change in event.changes],
        )
