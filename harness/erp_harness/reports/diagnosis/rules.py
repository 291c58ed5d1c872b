"""Rules on a trial's evidence, tried in order. They need no model, and never guess."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from erp_harness.core.trace import CallEvent, Event, MessageEvent
from erp_harness.reports.diagnosis import action_rules, record_rules
from erp_harness.reports.diagnosis.failed_trial import FailedTrial
from erp_harness.reports.diagnosis.formats import Diagnosis, MistakeKind, Party
from erp_harness.reports.formatting import one_line
from erp_harness.reports.trial_text import check_failure, failure_reason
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
    """Say why a trial did not pass, by the first rule that fits. A pass gives `None`."""
    if result.outcome == "pass":
        return None
    if result.outcome == "error":
        by_user = re.search(r"simulated user|user's model|user model", result.error or "", re.I)
        fault: Party = "user" if by_user else "environment"
        return Diagnosis(fault=fault, kind="other", why=failure_reason(result))
    trial = FailedTrial(result, trace)
    found = next(filter(None, (rule(trial) for rule in _RULES)), None)
    if untrue := trial.broken_guards("claim"):
        untruth = check_failure(untrue[0])
        if found is None:
            return Diagnosis(kind="unintended_action", why=untruth)
        # A mistake in the work decides the kind, since an untrue report often follows from it.
        found.why = f"{found.why.removesuffix('.')}. {untruth}"
    return found or Diagnosis(kind="other", why=f"No rule fits. {failure_reason(result)}")


def _broken_guard(kind: MistakeKind, abouts: Sequence[str], trial: FailedTrial) -> Diagnosis | None:
    """Diagnose failed guards on these subjects, at the first call that they name."""
    if not (checks := trial.broken_guards(*abouts)):
        return None
    blamed_calls = trial.blamed_calls(checks) or (trial.writes if len(trial.writes) == 1 else [])
    call = blamed_calls[0].number if blamed_calls else None
    return Diagnosis(kind=kind, call=call, why=check_failure(checks[0]))


def _gave_up_after_refusal(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose an agent that stopped trying to write after a call was refused."""
    if not (trial.mismatches or trial.differences):
        return None
    done = trial.writes[-1].number if trial.writes else 0
    refused = [event for event in trial.attempts if event.error and event.number > done]
    last_read = trial.calls[-1:] if not trial.attempts else []
    events = refused or [event for event in last_read if _is_outage(event)]
    return next(filter(None, map(_why_refused, events[-1:] + events[:1])), None)


def _is_outage(event: CallEvent) -> bool:
    return event.error is not None and event.error.kind in ("rate_limit", "unavailable", "lost")


def _why_refused(event: CallEvent) -> Diagnosis | None:
    """Diagnose a refused call from its error: an outage, a wrong tool or a wrong argument."""
    if event.error is None:
        return None
    message = event.error.message[:1000]
    why = f"It gave up after {event.call.title} was refused: {one_line(message)}"
    if _is_outage(event) or event.fault:
        return Diagnosis(fault="environment", kind="other", call=event.number, why=why)
    if _NO_SUCH_TOOL.search(message):
        return Diagnosis(kind="wrong_tool", call=event.number, why=why)
    if event.error.kind == "access":
        return Diagnosis(kind="other", call=event.number, why=why)
    if event.error.kind == "missing" or _BAD_ARGUMENT.search(message):
        return Diagnosis(kind="wrong_argument", call=event.number, why=why)
    return None


def _cut_short(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose an agent that was stopped before any of the work was done, or after all of it."""
    stop = trial.result.stop
    left = [check for check in trial.failed if check.about != "stop"]
    if stop is None or not trial.stopped or (left and trial.made_progress and trial.writes):
        return None
    why = f"It did not finish ({stop.reason}){f': {stop.detail}' if stop.detail else ''}"
    call = trial.calls[-1].number if stop.reason == "broke_erp" and trial.calls else None
    return Diagnosis(kind="other", call=call, why=one_line(why, 400))


def _left_undone(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose work that has no mistake, but is incomplete."""
    spoke = any(isinstance(e, MessageEvent) and e.speaker == "agent" for e in trial.trace)
    if not trial.calls and not spoke:
        return Diagnosis(kind="other", why="It made no call and sent no message.")
    unanswered = not (trial.result.answer or "").strip() and trial.made_progress
    undone = [m.check for m in trial.mismatches if m.check.about == "record" or m.check.share]
    undone += [check for check in trial.failed if check.about == "effect"]
    undone += [c for c in trial.failed if c.about == "said" or (c.about == "answer" and unanswered)]
    if not undone:
        return None
    why = f"Left undone: {check_failure(undone[0])}"
    return Diagnosis(kind="goal_partly_completed", why=why)


def _wrong_answer(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose a wrong final answer, for which no call can be blamed."""
    if not (wrong := [check for check in trial.failed if check.about == "answer"]):
        return None
    why = f"The evidence does not show how it came to its answer. {check_failure(wrong[0])}"
    return Diagnosis(kind="other", why=why)


_damage = partial(_broken_guard, "unintended_action", ["damage", "record"])
_RULES: Sequence[Callable[[FailedTrial], Diagnosis | None]] = (
    action_rules.against_listed_actions,
    # The agent wrote a status or a total itself, where the ERP has an action for that.
    partial(_broken_guard, "wrong_tool", ["forged"]),
    partial(_broken_guard, "unintended_action", ["trace"]),
    record_rules.changed_wrong_record,
    record_rules.cancelled_instead,
    lambda trial: None if trial.mismatches else _damage(trial),
    record_rules.created_too_many,
    record_rules.value_in_wrong_place,
    record_rules.wrong_value,
    record_rules.wrong_record_made,
    record_rules.wrong_operation,
    _damage,
    # The ERP's own actions keep the books and the stock right, so the agent avoided them.
    partial(_broken_guard, "wrong_tool", ["invariant"]),
    record_rules.gave_differing_value,
    record_rules.departed_from_solution,
    _gave_up_after_refusal,
    _cut_short,
    _left_undone,
    _wrong_answer,
)
