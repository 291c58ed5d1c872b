"""Rules on a trial's evidence, tried in order. They need no model, and never guess."""

import re
from collections.abc import Callable, Sequence

from erp_harness.core.check import CheckResult
from erp_harness.core.trace import CallEvent, Event, MessageEvent
from erp_harness.reports import text
from erp_harness.reports.diagnosis.clues import Clues
from erp_harness.reports.diagnosis.differences import (
    done_elsewhere,
    other_result,
    undone_instead,
    value_given,
)
from erp_harness.reports.diagnosis.formats import Diagnosis, Fault, Kind
from erp_harness.reports.diagnosis.listed import against_listed_actions
from erp_harness.reports.diagnosis.records import (
    too_many,
    wrong_means,
    wrong_place,
    wrong_record_made,
    wrong_value,
)
from erp_harness.runs.formats import Result

_NO_SUCH_TOOL = re.compile(
    r"(method|model|object|tool|action)\b.{0,80}\b(does not|doesn't) exist|has no attribute"
    r"|(unknown|no such|no) (method|model|tool|action)|private method|cannot be called remotely",
    re.IGNORECASE,
)
_BAD_ARGUMENT = re.compile(
    r"invalid|wrong value|unknown field|no field|argument|required|mandatory|singleton|format"
    r"|not found|(does not|doesn't) exist|must be|constraint|(type|value|key)error",
    re.IGNORECASE,
)


def diagnose(result: Result, trace: Sequence[Event]) -> Diagnosis | None:
    if result.outcome == "pass":
        return None
    if result.outcome == "error":
        by_user = re.search(r"simulated user|user's model|user model", result.error or "", re.I)
        fault: Fault = "user" if by_user else "environment"
        return Diagnosis(fault=fault, kind="other", why=text.reason(result))
    clues = Clues(result, trace)
    found = next(filter(None, (rule(clues) for rule in _RULES)), None)
    if untrue := clues.broken("claim"):
        return _with_untruth(found, text.complaint(untrue[0]))
    return found or Diagnosis(kind="other", why=f"No rule fits. {text.reason(result)}")


def _with_untruth(found: Diagnosis | None, complaint: str) -> Diagnosis:
    """A mistake in the work decides the kind, since an untrue report often follows from it."""
    if found is None:
        return Diagnosis(kind="unintended_action", why=complaint)
    return found.model_copy(update={"why": f"{found.why.removesuffix('.')}. {complaint}"})


def _from_guards(clues: Clues, kind: Kind, checks: Sequence[CheckResult]) -> Diagnosis | None:
    if not checks:
        return None
    culprits = clues.culprits(checks) or (clues.writes if len(clues.writes) == 1 else [])
    call = culprits[0].number if culprits else None
    return Diagnosis(kind=kind, call=call, why=text.complaint(checks[0]))


def _forged(clues: Clues) -> Diagnosis | None:
    """It wrote a status or a total itself, where the ERP has an action for that."""
    return _from_guards(clues, "wrong_tool", clues.broken("forged"))


def _forbidden(clues: Clues) -> Diagnosis | None:
    return _from_guards(clues, "unintended_action", clues.broken("trace"))


def _harm_alone(clues: Clues) -> Diagnosis | None:
    return None if clues.gaps else _harm(clues)


def _harm(clues: Clues) -> Diagnosis | None:
    return _from_guards(clues, "unintended_action", clues.broken("damage", "record"))


def _unbalanced(clues: Clues) -> Diagnosis | None:
    """The ERP's own actions keep its books and stock straight, so something went round them."""
    return _from_guards(clues, "wrong_tool", clues.broken("invariant"))


def _refusal(clues: Clues) -> Diagnosis | None:
    """It stopped trying to write after a refusal."""
    done = clues.writes[-1].number if clues.writes else 0
    refused = [event for event in clues.attempts if event.error and event.number > done]
    if not (clues.gaps or clues.differences):
        return None
    last_read = clues.calls[-1:] if not clues.attempts else []
    events = refused or [event for event in last_read if _is_outage(event)]
    return next(filter(None, map(_why_refused, events[-1:] + events[:1])), None)


def _is_outage(event: CallEvent) -> bool:
    return event.error is not None and event.error.kind in ("rate_limit", "unavailable", "lost")


def _why_refused(event: CallEvent) -> Diagnosis | None:
    if event.error is None:
        return None
    message = event.error.message[:1000]
    why = f"It gave up after {event.call.name} was refused: {text.one_line(message)}"
    if _is_outage(event) or event.fault:
        return Diagnosis(fault="environment", kind="other", call=event.number, why=why)
    if _NO_SUCH_TOOL.search(message):
        return Diagnosis(kind="wrong_tool", call=event.number, why=why)
    if event.error.kind == "access":
        return Diagnosis(kind="other", call=event.number, why=why)
    if event.error.kind == "missing" or _BAD_ARGUMENT.search(message):
        return Diagnosis(kind="wrong_argument", call=event.number, why=why)
    return None


def _cut_short(clues: Clues) -> Diagnosis | None:
    """It was stopped before any of the work was done, or after all of it."""
    stop = clues.result.stop
    left = [check for check in clues.failed if check.about != "stop"]
    if stop is None or not clues.stopped or (left and clues.progress and clues.writes):
        return None
    why = f"It did not finish ({stop.reason}){f': {stop.detail}' if stop.detail else ''}"
    call = clues.calls[-1].number if stop.reason == "broke_erp" and clues.calls else None
    return Diagnosis(kind="other", call=call, why=text.one_line(why, 400))


def _left_undone(clues: Clues) -> Diagnosis | None:
    """Nothing that it did was wrong, and something is still missing."""
    spoke = any(isinstance(e, MessageEvent) and e.speaker == "agent" for e in clues.trace)
    if not clues.calls and not spoke:
        return Diagnosis(kind="other", why="It made no call and sent no message.")
    unanswered = not (clues.result.answer or "").strip() and clues.progress
    undone = [gap.check for gap in clues.gaps if gap.check.about == "record" or gap.check.share]
    undone += [check for check in clues.failed if check.about == "effect"]
    undone += [c for c in clues.failed if c.about == "said" or (c.about == "answer" and unanswered)]
    if not undone:
        return None
    why = f"Left undone: {text.complaint(undone[0])}"
    return Diagnosis(kind="goal_partly_completed", why=why)


def _wrong_answer(clues: Clues) -> Diagnosis | None:
    wrong = [check for check in clues.failed if check.about == "answer"]
    if not wrong:
        return None
    why = f"The evidence does not show how it came to its answer. {text.complaint(wrong[0])}"
    return Diagnosis(kind="other", why=why)


_RULES: Sequence[Callable[[Clues], Diagnosis | None]] = (
    against_listed_actions,
    _forged,
    _forbidden,
    done_elsewhere,
    undone_instead,
    _harm_alone,
    too_many,
    wrong_place,
    wrong_value,
    wrong_record_made,
    wrong_means,
    _harm,
    _unbalanced,
    value_given,
    other_result,
    _refusal,
    _cut_short,
    _left_undone,
    _wrong_answer,
)
