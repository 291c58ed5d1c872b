"""What can be known to be wrong with problems before any ERP is started."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from erp_harness.core.calls import Json
from erp_harness.core.suggestions import did_you_mean
from erp_harness.erps.erp import Erp
from erp_harness.grading.checks.in_python import GROUPS
from erp_harness.grading.checks.kinds import KINDS, AnyCheck
from erp_harness.grading.specs import FootprintSpec
from erp_harness.problems.budget import Budget
from erp_harness.problems.documents import document_error, unprintable
from erp_harness.problems.faults import Fault
from erp_harness.problems.origin import Mistake, Place, raise_if_any
from erp_harness.problems.persona import Persona
from erp_harness.problems.problem import Problem, locate_mistakes
from erp_harness.problems.schedule import schedule_mistakes
from erp_harness.problems.specs import spec_mistakes
from erp_harness.problems.step_syntax import bound_names, name_mistakes, references, step_mistakes

ID = re.compile(r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,98}[A-Za-z0-9_])?")
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_RESERVED_FILES = ("problem.md", "erp_config.json", "answer.txt")


def require_sound(problems: Sequence[Problem], erp: Erp, fixture: str) -> None:
    """Raises `BadInput` with all that is wrong."""
    messages: list[str] = []
    seen: dict[str, Problem] = {}
    fixture_names: Collection[str] | None = None
    for problem in problems:
        faults = list(_mistakes(problem, erp, fixture_names or ()))
        if faults and fixture_names is None and erp.server:
            fixture_names = erp.server.fixture_names(fixture)
            faults = list(_mistakes(problem, erp, fixture_names))
        # Ids name folders, and some file systems ignore letter case.
        if first := seen.get(problem.problem_id.casefold()):
            where = f", at {first.origin.at()}" if first.origin else ""
            faults.append((("problem_id",), f"another problem has this id{where}. Rename one."))
        seen.setdefault(problem.problem_id.casefold(), problem)
        messages += locate_mistakes(problem, faults)
    raise_if_any(messages)


def _mistakes(problem: Problem, erp: Erp, fixture_names: Collection[str]) -> Iterator[Mistake]:
    if not ID.fullmatch(problem.problem_id) or _DEVICES.fullmatch(problem.problem_id):
        rule = "up to 100 letters, digits, and _ . - between them"
        yield ("problem_id",), f"an id names a folder, so it must be {rule}."
    if not (problem.statement or "").strip() and not problem.user:
        yield ("statement",), 'there is no "statement" to tell the agent what to do.'
    yield from step_mistakes(problem.setup, erp.verbs, fixture_names, ("setup",))
    entity = ["entity"] if problem.entity_id is not None else []
    for index, solution in enumerate(problem.solutions):
        for place, text in step_mistakes(solution, erp.verbs, entity, ("solutions", index)):
            advice = " A solution knows only what the agent is told, so `find` the record."
            yield place, text.rstrip() + advice * text.startswith("nothing is named")
    names = {*fixture_names, *entity}.union(*map(bound_names, problem.setup))
    yield from _spec_mistakes_in(problem)
    yield from schedule_mistakes(problem, erp.verbs, names)
    days = problem.schedule.get("days") if isinstance(problem.schedule, Mapping) else 0
    yield from _day_end_mistakes(problem.checks, days, ("checks",))
    for part in ("checks", "footprint", "entity_id", "expected_changes", "initial_state", "answer"):
        yield from name_mistakes(getattr(problem, part), names, (part,))
    for part in ("statement", "documents", "user", "evidence"):
        for place, match in references(getattr(problem, part), (part,)):
            if match[0].startswith("${"):
                for _, text in name_mistakes(match[0], names, place):
                    yield place, f"{text.rstrip()} To show the text as it is, write ${match[0]}."
    yield from _document_and_entity_mistakes(problem, erp)


def _spec_mistakes_in(problem: Problem) -> Iterator[Mistake]:
    for index, check in enumerate(problem.checks):
        if hasattr(check, "judge"):
            continue
        if isinstance(check, Mapping) and check.keys() & set(KINDS):
            yield from spec_mistakes(AnyCheck, dict(check), ("checks", index))
        else:
            first = next(iter(check), "") if isinstance(check, Mapping) else check
            yield ("checks", index), f'"{first}" is no kind of check. {did_you_mean(first, KINDS)}'
    if problem.footprint is not None:
        yield from spec_mistakes(FootprintSpec, problem.footprint, ("footprint",))
    if problem.user is not None:
        yield from spec_mistakes(Persona, problem.user, ("user",))
    if problem.budget is not None:
        yield from spec_mistakes(Budget, problem.budget, ("budget",))
    yield from spec_mistakes(list[str], problem.evidence, ("evidence",))
    for index, fault in enumerate(problem.faults):
        yield from spec_mistakes(Fault, fault, ("faults", index))


def _day_end_mistakes(
    checks: Json, days: Json, start: Place, within: bool = False
) -> Iterator[Mistake]:
    """Yield the mistakes in checks for the end of a day, or `within` one."""
    for index, check in enumerate(checks if isinstance(checks, list | tuple) else ()):
        if not isinstance(check, Mapping):
            continue
        here, day = (*start, index), check.get("end_of_day")
        for key in check.keys() & {"answer", "reported", "end_of_day"} if within else ():
            yield (*here, key), f'"{key}" cannot be checked at the end of a day. Move it out.'
        if _is_after(day, days):
            yield here, f'there is no day {day}. Give the problem a "schedule" with so many "days".'
        for key in GROUPS:
            inside = within or day is not None
            yield from _day_end_mistakes(check.get(key), days, (*here, key), inside)


def _is_after(day: Json, last: Json) -> bool:
    """Compare two days as written. What is no number is reported elsewhere."""
    try:
        return float(day) > float(last)
    except (TypeError, ValueError, OverflowError):
        return False


def _document_and_entity_mistakes(problem: Problem, erp: Erp) -> Iterator[Mistake]:
    for name, content in problem.documents.items():
        place, path = ("documents", name), PurePosixPath(name)
        if not path.parts or path.anchor or ".." in path.parts or re.search(r"[\\\x00-\x1f]", name):
            yield place, f"{name!r} must be a file name within the agent's folder."
        elif str(path).lower() in _RESERVED_FILES:
            yield place, f'the harness uses the name "{name}". Choose another.'
        elif not isinstance(content, str | bytes):
            yield place, "a document must be text or bytes."
        elif path.suffix.lower() == ".pdf" and isinstance(content, str) and unprintable(content):
            yield place, f'a PDF made from text cannot show "{unprintable(content)}". Give a file.'
        elif isinstance(content, bytes) and (fault := document_error(name, content)):
            yield place, fault
    for part in ("entity_id", "expected_changes", "initial_state"):
        if getattr(problem, part) not in (None, {}) and not problem.entity_type:
            yield (part,), f'"{part}" needs "entity_type", such as {erp.example_model}.'
    if problem.initial_state and problem.entity_id is None:
        yield ("initial_state",), '"initial_state" needs "entity_id": the record that it is about.'
