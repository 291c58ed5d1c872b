"""Rules for a problem that lists the actions it expects, as τ-bench's do."""

from collections.abc import Iterator, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.trace import CallEvent
from erp_harness.reports import text
from erp_harness.reports.actions import Action, actions_in, is_read
from erp_harness.reports.diagnosis.clues import Clues
from erp_harness.reports.diagnosis.formats import Diagnosis


def against_listed_actions(clues: Clues) -> Diagnosis | None:
    lists = (actions_in(check.expected) for check in clues.failed if check.about == "record")
    listed = next((actions for actions in lists if actions is not None), None)
    if listed is None:
        return None
    missing = [action for action in listed if not is_read(action.name)]
    extra = []
    for event in clues.writes:
        if done := next((action for action in missing if _is(event, action)), None):
            missing.remove(done)
        else:
            extra.append(event)
    if extra:
        return _extra(extra, missing)
    if missing:
        return _missing(clues, missing)
    if unsaid := [check for check in clues.failed if check.about == "said"]:
        return Diagnosis(kind="goal_partly_completed", why=text.complaint(unsaid[0]))
    return Diagnosis(
        kind="other", why="The writing calls are those expected, yet the data differs."
    )


def _extra(extra: Sequence[CallEvent], missing: Sequence[Action]) -> Diagnosis:
    event, name = extra[0], extra[0].call.name
    if alike := [action for action in missing if action.name == name]:
        nearest = min(alike, key=lambda action: len(_differences(event, action)))
        return _wrong_argument(event, nearest)
    untried = [a for a in missing if all(other.call.name != a.name for other in extra)]
    if instead := next((action for action in untried if _same_subject(event, action)), None):
        why = f"It called {name} where {instead.name} was expected."
        return Diagnosis(kind="wrong_tool", call=event.number, why=why)
    why = f"It called {name}({text.one_line(text.shown(event.call.kwargs))}), which was not due."
    return Diagnosis(kind="unintended_action", call=event.number, why=why)


def _missing(clues: Clues, missing: Sequence[Action]) -> Diagnosis | None:
    refused = [event for event in clues.attempts if event.error and event.error.kind == "user"]
    for action in missing:
        tries = [event for event in refused if event.call.name == action.name]
        if exact := next((event for event in tries if _is(event, action)), None):
            why = f"{action.name} was refused, though its arguments were the expected ones."
            return Diagnosis(fault="environment", kind="other", call=exact.number, why=why)
        if tries:
            return _wrong_argument(tries[0], action)
    for event in refused:
        fits = any(event.call.name == write.call.name for write in clues.writes)
        if not fits and (instead := next((a for a in missing if _same_subject(event, a)), None)):
            why = f"It tried {event.call.name} where {instead.name} was expected."
            return Diagnosis(kind="wrong_tool", call=event.number, why=why)
    if clues.stopped and not clues.writes:
        return None
    names = ", ".join(dict.fromkeys(action.name for action in missing))
    return Diagnosis(kind="goal_partly_completed", why=f"It left out {names}.")


def _wrong_argument(event: CallEvent, action: Action) -> Diagnosis:
    differences = "; ".join(_differences(event, action)[:3])
    return Diagnosis(kind="wrong_argument", call=event.number, why=f"{action.name}: {differences}.")


def _is(event: CallEvent, action: Action) -> bool:
    return event.call.name == action.name and not _differences(event, action)


def _differences(event: CallEvent, action: Action) -> list[str]:
    return list(_differing("", event.call.kwargs, action.arguments))


def _differing(path: str, given: Json, wanted: Json) -> Iterator[str]:
    """Keys that were not asked for are no difference: tools pass over them."""
    if isinstance(given, dict) and isinstance(wanted, dict):
        for key, value in wanted.items():
            yield from _differing(f"{path}.{key}".lstrip("."), given.get(key), value)
    elif isinstance(given, list) and isinstance(wanted, list) and len(given) == len(wanted):
        for position, pair in enumerate(zip(given, wanted, strict=True)):
            yield from _differing(f"{path}[{position}]", *pair)
    elif given != wanted:
        was, due = (text.one_line(text.shown(value), 120) for value in (given, wanted))
        yield f"{path} was {was}, not {due}"


def _same_subject(event: CallEvent, action: Action) -> bool:
    """Whether both are about the same record, as far as the ids that they share can tell."""
    given = event.call.kwargs
    ids = [name for name in action.arguments if name.endswith("_id") and name in given]
    return not ids or given[ids[0]] == action.arguments[ids[0]]
