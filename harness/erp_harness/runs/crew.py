"""The workers that try trials, and what they tell the scheduler of each attempt."""

import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Protocol
from weakref import WeakKeyDictionary

from erp_harness.errors import InstanceDirty, InstanceLost
from erp_harness.instances.instance import Instance
from erp_harness.options.run import RunOptions
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.runs.cast import Cast, Seat
from erp_harness.runs.configuration import describe_run
from erp_harness.runs.formats import RunInfo
from erp_harness.runs.stage import Stage, open_stage
from erp_harness.runs.trial import Trial, run_trial


@dataclass
class Attempt:
    trial: Trial
    instance: str
    """A name for the instance that it ran on."""
    state: Literal["unproven", "clean", "lost", "dirty"] = "unproven"
    """What is known of that instance now. A lost or dirty one has been closed."""
    cause: str = ""


Worker = Callable[[str, int, Path], Awaitable[Attempt]]
"""Tries a problem's trial once, keeping the agent's files in the given folder."""


class Crew(Protocol):
    @property
    def size(self) -> int: ...

    def plan(self) -> tuple[RunInfo, list[tuple[str, int]]]:
        """The run, and its trials. A problem's come together, since only the first is seeded."""

    def worker(self) -> AbstractAsyncContextManager[Worker]: ...

    async def verify(self) -> Collection[str]:
        """Compare every instance with its template, and name those that differ."""


class LocalCrew:
    """Workers in this process, one for each instance of the stage's pool."""

    def __init__(self, stage: Stage, cast: Cast) -> None:
        self._stage = stage
        self._cast = cast
        self._problems = {problem.problem_id: problem for problem in stage.problems}
        self._names: WeakKeyDictionary[Instance, str] = WeakKeyDictionary()

    @property
    def size(self) -> int:
        return self._stage.pool.size

    def plan(self) -> tuple[RunInfo, list[tuple[str, int]]]:
        trials = [(name, n) for name, p in self._problems.items() for n in self._cast.trials(p)]
        num_trials = 1 + max((number for _, number in trials), default=0)
        return describe_run(self._stage, self._cast, num_trials), trials

    @asynccontextmanager
    async def worker(self) -> AsyncIterator[Worker]:
        async with self._cast.seat() as seat:
            yield partial(self._attempt, seat)

    async def verify(self) -> Collection[str]:
        return [self._name(instance) for instance in await self._stage.pool.verify()]

    async def _attempt(self, seat: Seat, problem_id: str, number: int, log_dir: Path) -> Attempt:
        problem, rules = self._problems[problem_id], self._stage.rules
        attempt = None
        try:
            async with self._stage.pool.lease() as instance:
                trial = await run_trial(
                    rules,
                    instance,
                    problem,
                    seat(problem, number),
                    trial=number,
                    log_dir=log_dir,
                    make_user=partial(self._cast.user, problem, number),
                    judge=self._cast.judge,
                )
                attempt = Attempt(trial, self._name(instance))
                if isinstance(trial.failure, InstanceLost):
                    raise trial.failure
                if rules.options.verify_reset:
                    await instance.verify()
                    attempt.state = "clean"
        except InstanceLost as error:
            if attempt is None:
                raise
            attempt.state = "dirty" if isinstance(error, InstanceDirty) else "lost"
            attempt.cause = str(error)
        return attempt

    def _name(self, instance: Instance) -> str:
        return self._names.setdefault(instance, uuid.uuid4().hex)


@asynccontextmanager
async def open_local_crew(
    options: RunOptions, benchmark_class: type[BaseBenchmark] | None = None
) -> AsyncIterator[LocalCrew]:
    cast = Cast(options)
    async with open_stage(
        options, benchmark_class=benchmark_class, preflight=cast.preflight, own_agent=cast.own_agent
    ) as stage:
        yield LocalCrew(stage, cast)
