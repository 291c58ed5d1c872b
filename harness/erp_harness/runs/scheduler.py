"""Hands trials to a crew, retries errors, and stores each result as it comes."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import structlog

from erp_harness.errors import BadInput, BrokenSolution, DiskError, MachineError
from erp_harness.grading.verdict import unfinished
from erp_harness.models.budget import BudgetSpent
from erp_harness.runs.crew import Attempt, Crew, Worker
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result
from erp_harness.runs.trial import Trial
from erp_harness.seams.agent import Stop

log = structlog.get_logger()

IN_DOUBT = "The verdict is in doubt."

# Every further trial would end the same way.
_ENDS_THE_RUN = (BadInput, BudgetSpent, DiskError)


@dataclass(slots=True)
class Job:
    problem_id: str
    trial: int
    attempts: int = 0
    fatal_calls: tuple[str, ...] = ()
    reported: bool = False


@dataclass
class Scheduler:
    crew: Crew
    folder: RunFolder
    retries: int
    on_result: Callable[[Result], None] = lambda result: None
    """Hears of each trial once."""
    _queue: deque[Job] = field(default_factory=deque)
    _unproven: dict[str, list[Job]] = field(default_factory=lambda: defaultdict(list))
    """Each instance's trials since it was last shown to equal the template."""
    _fatal: Exception | None = None

    async def run(self, jobs: Iterable[Job]) -> None:
        """Work until every trial has a result from an instance that was proved clean after it."""
        self._queue.extend(jobs)
        while self._queue:
            try:
                await self.work(())
            except Exception:
                await self._verify()
                raise
            await self._verify()

    async def work(self, jobs: Iterable[Job]) -> None:
        self._queue.extend(jobs)
        async with asyncio.TaskGroup() as group:
            for _ in range(min(self.crew.size, len(self._queue))):
                group.create_task(self._shift())
        if self._fatal:
            raise self._fatal

    async def _verify(self) -> None:
        for instance in await self.crew.verify():
            self._spoil(self._unproven[instance], "The database differed from its template.")
        self._unproven.clear()

    async def _shift(self) -> None:
        """One worker. If it fails, the others finish the trials they are in, and then stop."""
        try:
            async with self.crew.worker() as worker:
                while self._queue and not self._fatal:
                    await self._attempt(worker, self._queue.popleft())
        except Exception as error:
            self._fatal = self._fatal or error

    async def _attempt(self, worker: Worker, job: Job) -> None:
        job.attempts += 1
        staged = self.folder.stage()
        try:
            attempt = await worker(job.problem_id, job.trial, staged)
        except MachineError as error:
            if isinstance(error, DiskError) or not self._retry(job, str(error)):
                raise
        else:
            await self._store(job, attempt.trial, staged)
            self._account(job, attempt)

    async def _store(self, job: Job, done: Trial, staged: Path) -> None:
        result = done.result
        if done.fatal_call:
            job.fatal_calls += (done.fatal_call.name,)
        if result.outcome == "error" and self._broke_erp(job):
            _blame_agent(result, job.fatal_calls[0])
        await _to_the_end(self.folder.publish, staged, result, done.trace, done.bundle)
        if not isinstance(done.failure, BrokenSolution):
            if isinstance(done.failure, _ENDS_THE_RUN):
                self._fatal = self._fatal or done.failure
            elif result.outcome == "error" and self._retry(job, result.error):
                return
        if not job.reported:
            job.reported = True
            self.on_result(result)

    def _broke_erp(self, job: Job) -> bool:
        """The ERP went down in the same call on every attempt, which is no coincidence."""
        return (
            job.attempts > max(self.retries, 1)
            and len(job.fatal_calls) == job.attempts
            and len(set(job.fatal_calls)) == 1
        )

    def _account(self, job: Job, attempt: Attempt) -> None:
        """Note which verdicts rest on the instance, and withdraw them if it is dirty."""
        if attempt.trial.result.outcome != "error" and not attempt.trial.fatal_call:
            self._unproven[attempt.instance].append(job)
        if attempt.state != "unproven":
            jobs = self._unproven.pop(attempt.instance, [])
            if attempt.state == "dirty":
                self._spoil(jobs, attempt.cause)

    def _spoil(self, jobs: Iterable[Job], cause: str) -> None:
        """Withdraw these verdicts on disk first, so that a kill cannot leave them standing."""
        for job in jobs:
            if result := self.folder.result(job.problem_id, job.trial):
                result.outcome, result.score = "error", None
                result.error = f"{IN_DOUBT} {cause}"
                self.folder.amend(result)
                self._retry(job, result.error)

    def _retry(self, job: Job, cause: str | None) -> bool:
        if job.attempts > self.retries:
            return False
        log.warning("trying again", problem=job.problem_id, trial=job.trial, cause=cause)
        self._queue.appendleft(job)
        return True


def _blame_agent(result: Result, call: str) -> None:
    result.outcome, result.score, result.error = "fail", 0.0, None
    result.stop = Stop(reason="broke_erp", detail=f"{call} hung or killed the ERP on every attempt")
    result.checks = [unfinished(result.stop)]


async def _to_the_end(function: Callable[..., None], *arguments: object) -> None:
    """Run it in a thread, and let it finish even if this task is cancelled."""
    work = asyncio.ensure_future(asyncio.to_thread(function, *arguments))
    try:
        await asyncio.shield(work)
    except asyncio.CancelledError:
        await work
        raise
