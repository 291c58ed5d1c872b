"""Hands trials to workers, retries errors, and stores each result as it comes."""

import asyncio
import shutil
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import structlog

from erp_harness.core.concurrency import work_through
from erp_harness.core.errors import (
    BadInput,
    BrokenSolution,
    BundleMisfit,
    CannotJudge,
    DiskError,
    MachineError,
)
from erp_harness.instances.pool import InstanceState
from erp_harness.models.budget import RunLimitReached
from erp_harness.runs.diagnosis import blame_for_breaking_erp
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result
from erp_harness.runs.trial import load_trial
from erp_harness.runs.workers import Attempt, Task, TaskKind, Worker, Workers

log = structlog.get_logger()


@dataclass(slots=True)
class Job:
    """A trial that needs work, and how often that has been tried."""

    problem_id: str
    trial: int
    kind: TaskKind = "run"
    attempts: int = 0
    """Of the agent."""
    setbacks: int = 0
    """Tasks on the stored trial that the machine did not let finish."""
    reported: bool = False
    unproven: set[str] = field(default_factory=set)
    """The instances that must be proved clean for its verdict to stand."""


def job_for(folder: RunFolder, problem_id: str, trial: int) -> Job | None:
    """What is left to do for a trial, if anything."""
    old = folder.result(problem_id, trial)
    if old is None or (old.outcome == "error" and not old.grading_failed):
        return Job(problem_id, trial)
    if (old.grading_failed or old.unverified) and folder.has_bundle(problem_id, trial):
        return Job(problem_id, trial, "grade", reported=not old.grading_failed)
    return None


@dataclass
class Scheduler:
    """Runs a queue of jobs on the workers, and writes their results to the run folder."""

    workers: Workers
    folder: RunFolder
    retries: int
    on_result: Callable[[Result], None] = lambda result: None
    """Hears of each trial once."""
    _queue: deque[Job] = field(default_factory=deque)
    _unproven: dict[str, list[Job]] = field(default_factory=lambda: defaultdict(list))
    """Each instance's trials since it was last shown to equal the template."""

    async def run(self, jobs: Iterable[Job]) -> None:
        """Work until every trial has a result from an instance that was proved clean after it."""
        self._queue.extend(jobs)
        while self._queue:
            try:
                await self.work(())
            except Exception:
                await self._verify_instances()
                raise
            await self._verify_instances()

    async def work(self, jobs: Iterable[Job]) -> None:
        self._queue.extend(jobs)
        await work_through(self._queue, self.workers.size, self._open_worker)

    async def _verify_instances(self) -> None:
        states = await self.workers.verify()
        for instance in sorted(self._unproven, key=lambda name: states.get(name) != "dirty"):
            self._settle(instance, states.get(instance, "lost"))

    @asynccontextmanager
    async def _open_worker(self) -> AsyncIterator[Callable[[Job], Awaitable[None]]]:
        async with self.workers.worker() as worker:
            yield partial(self._run_attempt, worker)

    async def _run_attempt(self, worker: Worker, job: Job) -> None:
        staged, stored = self.folder.stage(), None
        if job.kind == "run":
            job.attempts += 1
        elif old := self.folder.result(job.problem_id, job.trial):
            stored = await asyncio.to_thread(load_trial, self.folder, old, staged)
        try:
            attempt = await worker(Task(job.kind, job.problem_id, job.trial, stored), staged)
        except MachineError as error:
            again = self._requeue if stored else self._retry
            if isinstance(error, DiskError) or not again(job, str(error)):
                raise
            return
        if stored is None:
            await self._store_attempt(job, attempt, staged)
        else:
            await asyncio.to_thread(self.folder.keep_documents, staged)
            await asyncio.to_thread(shutil.rmtree, staged, ignore_errors=True)
            conclude = self._after_grading if job.kind == "grade" else self._settle_repeated_trial
            conclude(job, stored.result, attempt)
        # Dirty ones first: a verdict that one of them may have spoiled is not just graded again.
        for instance, state in sorted(attempt.instances.items(), key=lambda i: i[1] != "dirty"):
            self._settle(instance, state, attempt.cause)
        if stored is None and (failure := attempt.trial.failure) and _ends_the_run(failure):
            raise failure

    async def _store_attempt(self, job: Job, attempt: Attempt, staged: Path) -> None:
        done, result = attempt.trial, attempt.trial.result
        result.unverified = result.needs_clean_instance
        publish = partial(self.folder.publish, staged, result, done.trace, done.bundle)
        publishing = asyncio.ensure_future(asyncio.to_thread(publish))
        try:
            await asyncio.shield(publishing)
        finally:
            await publishing  # Even if this task is cancelled.
        broken = result.grading_failed or isinstance(done.failure, BrokenSolution)
        if result.unverified:
            self._await_proof(job, attempt)
        if _ends_the_run(done.failure):
            if not isinstance(done.failure, CannotJudge):  # Its long message is printed at the end.
                self._report_once(job, result)
        elif result.outcome == "error" and done.fatal_call:
            job.kind, job.setbacks = "repeat", 0
            self._queue.appendleft(job)
        elif result.outcome != "error" or broken or not self._retry(job, result.error):
            self._report_once(job, result)

    def _settle_repeated_trial(self, job: Job, result: Result, attempt: Attempt) -> None:
        lost = bool(attempt.cause)
        if call := attempt.trial.fatal_call:
            blame_for_breaking_erp(result, call)
            self.folder.amend(result)
        elif (lost and self._requeue(job, attempt.cause)) or self._retry(job, result.error):
            return
        self._report_once(job, result)

    def _after_grading(self, job: Job, old: Result, attempt: Attempt) -> None:
        """Store a second grading. An earlier verdict stands only if this one agrees."""
        new, failure = attempt.trial.result, attempt.trial.failure
        if isinstance(failure, BundleMisfit):
            self._withdraw(job, str(failure))
        elif new.outcome == "error":
            if not attempt.cause or not self._requeue(job, attempt.cause):
                self._report_once(job, old)
        elif old.outcome == "error":
            new.unverified = new.needs_clean_instance
            self.folder.amend(new)
            if new.unverified:
                self._await_proof(job, attempt)
            self._report_once(job, new)
        elif (new.outcome, new.damaged) == (old.outcome, old.damaged):
            self.folder.mark_verified(job.problem_id, job.trial)
        else:
            self._withdraw(job, "Another instance gave another verdict on the same work.")

    def _await_proof(self, job: Job, attempt: Attempt) -> None:
        job.unproven = set(attempt.instances)
        for instance in job.unproven:
            self._unproven[instance].append(job)

    def _settle(self, instance: str, state: InstanceState, cause: str = "") -> None:
        """Confirm, withdraw or regrade an instance's verdicts, once its state is known."""
        if state == "unproven":
            return
        for job in self._unproven.pop(instance, []):
            if instance not in job.unproven:
                continue
            job.unproven = job.unproven - {instance} if state == "clean" else set()
            if state == "clean":
                if not job.unproven:
                    self.folder.mark_verified(job.problem_id, job.trial)
            elif state == "dirty":
                self._withdraw(job, cause or "The database differed from its template.")
            elif self.folder.has_bundle(job.problem_id, job.trial):
                job.kind, job.setbacks = "grade", 0
                self._queue.append(job)

    def _withdraw(self, job: Job, cause: str) -> None:
        """On disk first, so that a kill cannot leave the verdict standing."""
        if result := self.folder.result(job.problem_id, job.trial):
            result.withdraw(cause)
            self.folder.amend(result)
            if not self._retry(job, result.error):
                self._report_once(job, result)

    def _retry(self, job: Job, cause: str | None) -> bool:
        """Run the agent again, if it has attempts left."""
        if job.attempts > self.retries:
            return False
        log.warning("trying again", problem=job.problem_id, trial=job.trial, cause=cause)
        job.kind = "run"
        self._queue.appendleft(job)
        return True

    def _requeue(self, job: Job, cause: str) -> bool:
        """Try a task on a stored trial again, on another instance."""
        job.setbacks += 1
        if job.setbacks > self.retries:
            return False
        log.debug("trying again", problem=job.problem_id, trial=job.trial, cause=cause)
        self._queue.appendleft(job)
        return True

    def _report_once(self, job: Job, result: Result) -> None:
        if not job.reported:
            job.reported = True
            self.on_result(result)


def _ends_the_run(failure: Exception | None) -> bool:
    """Whether every further trial would fail in the same way."""
    is_general = isinstance(failure, BadInput | RunLimitReached | DiskError)
    return is_general and not isinstance(failure, BrokenSolution)
