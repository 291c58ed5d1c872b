"""One piece of work, with its set-up and its checks."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from typing import Literal, TypeAlias

from erp_harness.core.calls import Json
from erp_harness.core.check import Check
from erp_harness.problems.origin import Mistake, Origin
from erp_harness.problems.step_syntax import escaped
from erp_harness.problems.steps import REFERENCE

Step: TypeAlias = Mapping[str, Json]


@dataclass
class Problem:
    """One piece of work for an agent, with its set-up, its checks and its solutions."""

    problem_id: str = ""
    statement: str = ""
    answer: str | None = None
    answer_discussion: str | None = None

    # Keyword-only, so that a subclass's own fields follow the four above.
    _: KW_ONLY
    role: str | None = None
    """The ERP account that the agent acts as. By default, the benchmark's."""
    family: str | None = None
    difficulty: Literal["easy", "medium", "hard"] | None = None
    weight: float = 1
    """How many documents of the real volume it stands for, if the problems are a sample."""
    today: date | None = None
    """The day on which it is set up and worked on. By default, the company's business date."""
    setup: Sequence[Step] = ()
    documents: Mapping[str, str | bytes] = field(default_factory=dict)
    checks: Sequence[Mapping[str, Json] | Check] = ()
    solutions: Sequence[Sequence[Step]] = ()
    """Honest ways to do the work. The reference agent plays the first."""
    footprint: Mapping[str, Json] | None = None
    """Widens or narrows what may change."""
    user: Mapping[str, Json] | None = None
    """The simulated user: an instruction for a model, and a script for doing without one."""
    faults: Sequence[Mapping[str, Json]] = ()
    schedule: Mapping[str, Json] | None = None
    """The days that the problem spans, with its events and the ERP's daily jobs."""
    budget: Mapping[str, Json] | None = None
    """Its own limits of `steps`, `calls` and `seconds`."""
    evidence: Sequence[str] = ()
    """Where the facts behind each exception are. Only --give-evidence shows it to the agent."""
    entity_type: str | None = None
    entity_id: str | int | None = None
    initial_state: dict[str, Json] | None = None
    expected_changes: dict[str, Json] | None = None
    verification_query: str | None = None
    needs_approval_doc: bool = False
    origin: Origin | None = field(default=None, compare=False, repr=False)
    """Where a problem file has it, for error messages."""


@dataclass
class ERPProblem(Problem):
    """A problem about one record, whose three fields may also be given by position."""

    entity_type: str | None = None
    entity_id: str | int | None = None
    expected_changes: dict[str, Json] | None = None


def locate_mistakes(problem: Problem, mistakes: Iterable[Mistake]) -> Iterator[str]:
    """Yield a message for each mistake, with the problem's id and the line or the path."""
    for place, text in mistakes:
        if problem.origin:
            yield f"{problem.origin.at(place)}: {problem.problem_id}: {text}"
        else:
            yield f"{problem.problem_id}: {'.'.join(map(str, place))}: {text}"


def as_id(text: str) -> Json:
    """Return the text as a number if it is written like one, and otherwise escaped."""
    return int(text) if re.fullmatch(r"0|[1-9][0-9]{0,8}", text) else escaped(text)


def _find_entity_step(model: str, entity_id: str | int) -> Step:
    by_id, by_name = ["id", "=", as_id(str(entity_id))], ["name", "=", escaped(str(entity_id))]
    where = [by_id] if isinstance(entity_id, int) else ["|", by_id, by_name]
    return {"find": model, "where": where}


def seed_steps(
    problem: Problem,
    find_entity: Callable[[str, str | int], Step] = _find_entity_step,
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
