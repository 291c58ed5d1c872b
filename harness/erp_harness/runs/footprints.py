"""Learns what honest work changes by playing a problem's solutions, and keeps what it learnt."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_
from pathlib import Path

from pydantic import ValidationError

from erp_harness.core.calls import Call, Json, Reply
from erp_harness.core.code_digest import code_digest
from erp_harness.core.errors import BadInput, BrokenSolution, DiskError
from erp_harness.core.reader import Facts, Reader
from erp_harness.core.storage import write_file
from erp_harness.erps.registry import find_erp
from erp_harness.grading.assessment import load_rows
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.changes.work_changes import WorkChanges
from erp_harness.grading.checks.open_checks import chosen_values, open_checks
from erp_harness.grading.damage.footprint import Footprint, Outline
from erp_harness.grading.effects.summarizing import summarize
from erp_harness.grading.plan import stated_checks
from erp_harness.instances.instance import Checkpoint, Instance, Resettable
from erp_harness.problems.digest import digest_of
from erp_harness.problems.playing import StepFailed, play
from erp_harness.problems.problem import Problem, Step

_CODE = ("core", "erps", "grading", "instances", "problems", "runs")
"""A footprint is only good for the code that played and sifted it."""


class Footprints:
    """A cache, in memory and on disk, of what each problem's solutions change."""

    def __init__(self, cache_dir: Path) -> None:
        self._folder = cache_dir / "footprints"
        self._known: dict[str, Footprint] = {}

    async def of(
        self,
        problem: Problem,
        instance: Instance,
        checkpoint: Checkpoint,
        role: str,
        *,
        scored: bool = False,
        repeatable: bool = True,
    ) -> Footprint | None:
        """Give a problem's footprint, playing its solutions if it is not cached.

        The instance must be at the checkpoint, and is left there. Nothing is cached unless every
        seeding gives the same state (`repeatable`). No solution is played if it cannot be undone.
        """
        facts = instance.facts
        if not problem.solutions or not isinstance(instance, Resettable):
            return None
        repeatable &= facts.repeatable
        checks = _open_checks(problem, facts, scored)
        written = [each for each in problem.checks if isinstance(each, Mapping)]
        ranges = [written, problem.expected_changes, scored] if checks else None
        key = digest_of(
            [
                code_digest(*_CODE),
                facts.template,
                facts.today.isoformat(),
                facts.timezone,
                role,
                find_erp(facts.erp).seed_steps(problem),
                problem.solutions,
                ranges,
            ]
        )
        path = self._folder / f"{key}.json"
        if repeatable and key not in self._known and facts.template:
            with suppress(OSError, ValidationError):
                self._known[key] = Footprint.model_validate_json(path.read_bytes())
        if repeatable and key in self._known:
            return self._known[key]
        footprint = await _learn(problem, instance, checkpoint, role, checks)
        if repeatable:
            self._known[key] = footprint
        if repeatable and facts.template:
            with suppress(DiskError):
                write_file(path, footprint.model_dump_json())
        if facts.template:
            with suppress(DiskError):
                write_file(self._outline(problem, facts, role), footprint.outline.model_dump_json())
        return footprint

    def outline(self, problem: Problem, facts: Facts, role: str) -> Outline | None:
        """What the solutions changed when they were last played, on any template."""
        try:
            return Outline.model_validate_json(self._outline(problem, facts, role).read_bytes())
        except (OSError, ValidationError):
            return None

    def _outline(self, problem: Problem, facts: Facts, role: str) -> Path:
        key = digest_of(
            [facts.erp, role, find_erp(facts.erp).seed_steps(problem), problem.solutions]
        )
        return self._folder / f"outline-{key}.json"


def _open_checks(problem: Problem, facts: Facts, scored: bool) -> list[BuiltInCheck]:
    try:
        return list(open_checks(stated_checks(problem, find_erp(facts.erp).rules, facts, scored)))
    except BadInput as error:
        raise BadInput(f"{problem.problem_id}: {error}") from None


async def _learn(
    problem: Problem,
    instance: Resettable,
    checkpoint: Checkpoint,
    role: str,
    checks: Sequence[BuiltInCheck],
) -> Footprint:
    footprints = []
    before = await _observed(checks, instance.reader)
    for number, solution in enumerate(problem.solutions, 1):
        try:
            footprint = await _footprint(solution, instance, checkpoint, role)
        except StepFailed as error:
            await instance.reset(checkpoint)
            raise BrokenSolution(
                f'{problem.problem_id}: solution {number} fails for the role "{role}": {error}'
            ) from None
        if before and (after := await _observed(checks, instance.reader)):
            with suppress(BadInput):
                footprint.outcomes[0].choices = chosen_values(checks, before, after)
        footprints.append(footprint)
        await instance.reset(checkpoint)
    return reduce(or_, footprints)


async def _observed(checks: Sequence[BuiltInCheck], reader: Reader) -> list[Json]:
    """Give what each check observes, or nothing if one cannot be used. The trial says why."""
    try:
        return [await check.observe(reader) for check in checks]
    except BadInput:
        return []


async def _footprint(
    solution: Sequence[Step], instance: Instance, checkpoint: Checkpoint, role: str
) -> Footprint:
    calls: dict[int, Call] = {}

    async def send(call: Call) -> Reply:
        calls[len(calls) + 1] = call
        return await instance.call(call, role, len(calls))

    erp = find_erp(instance.facts.erp)
    catalog = await erp.rules.schema(instance.reader)
    records = {name: record for name, record in checkpoint.records.items() if name == "entity"}
    await play(solution, send, erp.verbs, today=instance.facts.today, records=records)
    work = WorkChanges(await instance.changes(checkpoint), calls, erp.rules, catalog)
    return Footprint.of(work, summarize(work, await load_rows(instance.reader, work)))
