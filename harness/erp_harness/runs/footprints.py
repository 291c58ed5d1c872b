"""Learns what honest work changes by playing a problem's solutions, and keeps what it learnt."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, reduce
from operator import or_
from pathlib import Path

from pydantic import ValidationError

from erp_harness import grading
from erp_harness.errors import BrokenSolution, DiskError
from erp_harness.grading.footprint import Footprint
from erp_harness.grading.plan import profile_of
from erp_harness.grading.work import Work
from erp_harness.instances.instance import Checkpoint, Instance
from erp_harness.problems import steps, workflows
from erp_harness.problems.digest import digest_of
from erp_harness.problems.playing import StepFailed, play
from erp_harness.problems.problem import Problem, Step
from erp_harness.problems.seeding import seed_steps
from erp_harness.seams.calls import Call, Reply
from erp_harness.seams.reader import Capability
from erp_harness.storage import write_file

_NEEDED = {Capability.CHANGES, Capability.EXACT_RESET}


class Footprints:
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
        repeatable: bool = True,
    ) -> Footprint | None:
        """The instance must be at the checkpoint, and is left there.

        Nothing is kept unless the state is `repeatable`: the same on every seeding. Where the
        work could not be undone, no solution is played.
        """
        facts = instance.facts
        if not problem.solutions or not facts.capabilities >= _NEEDED:
            return None
        repeatable &= facts.repeatable
        key = digest_of([_code(), facts.template, role, seed_steps(problem), problem.solutions])
        path = self._folder / f"{key}.json"
        if repeatable and key not in self._known and facts.template:
            with suppress(OSError, ValidationError):
                self._known[key] = Footprint.model_validate_json(path.read_bytes())
        if repeatable and key in self._known:
            return self._known[key]
        footprint = await _learn(problem, instance, checkpoint, role)
        if repeatable:
            self._known[key] = footprint
        if repeatable and facts.template:
            with suppress(DiskError):
                write_file(path, footprint.model_dump_json())
        return footprint


async def _learn(
    problem: Problem, instance: Instance, checkpoint: Checkpoint, role: str
) -> Footprint:
    footprints = []
    for number, solution in enumerate(problem.solutions, 1):
        try:
            footprints.append(await _footprint(solution, instance, checkpoint, role))
        except StepFailed as error:
            await instance.reset(checkpoint)
            raise BrokenSolution(
                f'{problem.problem_id}: solution {number} fails for the role "{role}": {error}'
            ) from None
        await instance.reset(checkpoint)
    return reduce(or_, footprints)


async def _footprint(
    solution: Sequence[Step], instance: Instance, checkpoint: Checkpoint, role: str
) -> Footprint:
    calls: dict[int, Call] = {}

    async def send(call: Call) -> Reply:
        calls[len(calls) + 1] = call
        return await instance.call(call, role, len(calls))

    profile = profile_of(instance.facts)
    catalog = await profile.catalog(instance.reader)
    records = {name: record for name, record in checkpoint.records.items() if name == "entity"}
    await play(solution, send, today=instance.facts.today, records=records)
    return Footprint.of(Work(await instance.changes(checkpoint), calls, profile, catalog))


@cache
def _code() -> str:
    """A footprint is only good for the code that played and sifted it."""
    folder = Path(grading.__file__).parent
    names = ("work", "footprint", "slips", "terms", "writes", "profile", "catalog")
    paths = [path for path in sorted(folder.rglob("*")) if path.stem in names]
    return digest_of(
        [p.read_bytes() for p in (*paths, Path(steps.__file__), Path(workflows.__file__))]
    )
