"""The steps that bring an ERP to a problem's starting point."""

import re
from collections.abc import Callable, Iterable, Mapping

from erp_harness.core.calls import Json
from erp_harness.problems.problem import Problem, Step
from erp_harness.problems.step_syntax import escaped
from erp_harness.problems.steps import REFERENCE


def as_id(text: str) -> Json:
    """Return the text as a number if it is written like one, and otherwise escaped."""
    return int(text) if re.fullmatch(r"0|[1-9][0-9]{0,8}", text) else escaped(text)


def _find_entity(model: str, entity_id: str | int) -> Step:
    by_id, by_name = ["id", "=", as_id(str(entity_id))], ["name", "=", escaped(str(entity_id))]
    where = [by_id] if isinstance(entity_id, int) else ["|", by_id, by_name]
    return {"find": model, "where": where}


def seed_steps(
    problem: Problem,
    find_entity: Callable[[str, str | int], Step] = _find_entity,
    reach_state: Callable[[str, Mapping[str, Json]], Iterable[Step]] | None = None,
) -> list[Step]:
    """Return the steps that seed a problem: `setup`, finding `entity`, and `initial_state`."""
    model, entity_id = problem.entity_type, problem.entity_id
    if entity_id is None or not model:
        return list(problem.setup)
    # A problem with none of these may rely on `setup_problem`, which runs later, to create it.
    needed = problem.initial_state or problem.solutions or problem.checks or problem.origin
    is_reference = REFERENCE.fullmatch(str(entity_id))
    find = {"find": entity_id} if is_reference else find_entity(model, entity_id)
    find = {**find, "optional": not needed, "context": {"active_test": False}, "as": "entity"}
    if not (state := problem.initial_state):
        return [*problem.setup, find]
    steps = reach_state(model, state) if reach_state else [{"write": "$entity", "values": state}]
    return [*problem.setup, find, *steps]
