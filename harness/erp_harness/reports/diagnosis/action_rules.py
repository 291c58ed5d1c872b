"""Rules for a problem that lists the actions it expects, as τ-bench's do."""

from collections.abc import Sequence

from erp_harness.core.calls import Json
from erp_harness.core.trace import CallEvent
from erp_harness.reports.diagnosis.failed_trial import FailedTrial
from erp_harness.reports.diagnosis.formats import Diagnosis
from erp_harness.reports.formatting import as_text, one_line
from erp_harness.reports.tau_file import Action, expected_actions, is_read
from erp_harness.reports.trial_text import check_failure


def against_listed_actions(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose by comparing the agent's writing calls with the actions that the task lists."""
    if (listed := expected_actions(trial.failed)) is None:
        return None
    missing = [action for action in listed if not is_read(action.name)]
    extra = []
    for event in trial.writes:
        if done := next((action for action in missing if _is_same_call(event, action)), None):
            missing.remove(done)
        else:
            extra.append(event)
    if extra:
        return _diagnose_extra_calls(extra, missing)
    if missing:
        return _diagnose_missing_actions(trial, missing)
    if unsaid := [check for check in trial.failed if check.about == "said"]:
        return Diagnosis(kind="goal_partly_completed", why=check_failure(unsaid[0]))
    why = "The writing calls are those expected, yet the data differs."
    return Diagnosis(kind="other", why=why)


def _diagnose_extra_calls(extra: Sequence[CallEvent], missing: Sequence[Action]) -> Diagnosis:
    """Diagnose the first unexpected call: wrong arguments, wrong tool, or not asked for."""
    event, name = extra[0], extra[0].call.name
    if alike := [action for action in missing if action.name == name]:
        nearest = min(alike, key=lambda each: len(_differences(event.call.kwargs, each.arguments)))
        return _diagnose_wrong_argument(event, nearest)
    untried = [a for a in missing if all(other.call.name != a.name for other in extra)]
    if instead := next((action for action in untried if _same_subject(event, action)), None):
        why = f"It called {name} where {instead.name} was expected."
        return Diagnosis(kind="wrong_tool", call=event.number, why=why)
    why = f"It called {name}({one_line(as_text(event.call.kwargs))}), which was not due."
    return Diagnosis(kind="unintended_action", call=event.number, why=why)


def _diagnose_missing_actions(trial: FailedTrial, missing: Sequence[Action]) -> Diagnosis | None:
    """Diagnose expected actions that did not happen: refused, or never tried."""
    refused = [event for event in trial.attempts if event.error and event.error.kind == "user"]
    for action in missing:
        tries = [event for event in refused if event.call.name == action.name]
        if exact := next((event for event in tries if _is_same_call(event, action)), None):
            why = f"{action.name} was refused, though its arguments were the expected ones."
            return Diagnosis(fault="environment", kind="other", call=exact.number, why=why)
        if tries:
            return _diagnose_wrong_argument(tries[0], action)
    for event in refused:
        fits = any(event.call.name == write.call.name for write in trial.writes)
        if not fits and (instead := next((a for a in missing if _same_subject(event, a)), None)):
            why = f"It tried {event.call.name} where {instead.name} was expected."
            return Diagnosis(kind="wrong_tool", call=event.number, why=why)
    if trial.stopped and not trial.writes:
        return None
    names = ", ".join(dict.fromkeys(action.name for action in missing))
    return Diagnosis(kind="goal_partly_completed", why=f"It left out {names}.")


def _diagnose_wrong_argument(event: CallEvent, action: Action) -> Diagnosis:
    differences = "; ".join(_differences(event.call.kwargs, action.arguments)[:3])
    return Diagnosis(kind="wrong_argument", call=event.number, why=f"{action.name}: {differences}.")


def _is_same_call(event: CallEvent, action: Action) -> bool:
    return event.call.name == action.name and not _differences(event.call.kwargs, action.arguments)


def _differences(given: Json, wanted: Json, path: str = "") -> list[str]:
    """Return a phrase for each argument that differs. Tools ignore extra keys, and so does this."""
    if isinstance(given, dict) and isinstance(wanted, dict):
        parts = [(given.get(k), value, f"{path}.{k}".lstrip(".")) for k, value in wanted.items()]
    elif isinstance(given, list) and isinstance(wanted, list) and len(given) == len(wanted):
        parts = [(given[n], value, f"{path}[{n}]") for n, value in enumerate(wanted)]
    else:
        was, due = (one_line(as_text(value), 120) for value in (given, wanted))
        return [f"{path} was {was}, not {due}"] if given != wanted else []
    return [phrase for part in parts for phrase in _differences(*part)]


def _same_subject(event: CallEvent, action: Action) -> bool:
    """Whether the call and the action concern the same record, by their first shared id."""
    given = event.call.kwargs
    ids = [name for name in action.arguments if name.endswith("_id") and name in given]
    return not ids or given[ids[0]] == action.arguments[ids[0]]
