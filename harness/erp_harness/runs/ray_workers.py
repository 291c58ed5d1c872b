"""Workers on a Ray cluster. Each actor owns one instance, and shares no files with the others."""

import asyncio
import importlib.util
import logging
import tempfile
from collections import deque
from collections.abc import AsyncIterator, Mapping
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import structlog
from anyio.from_thread import start_blocking_portal

from erp_harness.core.errors import BadInput, HarnessError, MachineError
from erp_harness.core.logs import configure_logs
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.storage import write_file
from erp_harness.models.budget import Budget
from erp_harness.runs.configuration import differences
from erp_harness.runs.episode import describe_error
from erp_harness.runs.formats import Result, RunInfo
from erp_harness.runs.trial import Trial
from erp_harness.runs.workers import Attempt, Task, Worker, Workers, open_local_workers

log = structlog.get_logger()

_Plan = tuple[RunInfo, list[tuple[str, int]]]
_Files = dict[str, bytes]

_NOT_SHIPPED = [".git", ".venv", ".env", ".env.*", "node_modules"]
_PLACEMENT_SECONDS = 300


class _Actor:
    """One worker, in a process on some node. It returns our errors, to arrive unwrapped."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._portal = self._stack.enter_context(start_blocking_portal())

    def placed(self) -> None:
        configure_logs(verbose=False)

    def start(self, options: RunOptions) -> _Plan | HarnessError:
        try:
            working = self._portal.wrap_async_context_manager(_single_worker(options))
            self._workers, self._worker = self._stack.enter_context(working)
        except HarnessError as error:
            return error
        return self._workers.plan()

    def attempt(self, task: Task, files: _Files) -> tuple[Attempt, _Files] | Exception:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                _write_files(Path(scratch), files)
                attempt = self._portal.call(self._worker, task, Path(scratch))
            except HarnessError as error:
                return error
            files = {} if task.stored else _read_files(Path(scratch))
        if (failure := attempt.trial.failure) and not isinstance(failure, HarnessError):
            attempt.trial.failure = HarnessError(describe_error(failure))
        return attempt, files

    def verify(self) -> Mapping[str, bool]:
        return self._portal.call(self._workers.verify)

    def close(self) -> None:
        self._stack.close()


def _read_files(folder: Path) -> _Files:
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def _write_files(folder: Path, files: _Files) -> None:
    for name, content in files.items():
        write_file(folder / name, content)


@asynccontextmanager
async def _single_worker(options: RunOptions) -> AsyncIterator[tuple[Workers, Worker]]:
    async with open_local_workers(options) as workers, workers.worker() as worker:
        yield workers, worker


@dataclass
class _ActorSlot:
    """One worker's actor, which is started anew when it has been lost."""

    actor: Any = None


class RayWorkers:
    def __init__(self, ray: Any, options: RunOptions) -> None:
        self._ray = ray
        self._options = options.model_copy(update={"max_concurrency": 1})
        self._budget = Budget(options)
        cores = int(ray.cluster_resources().get("CPU", 0))
        self.size = max(1, min(options.max_concurrency, cores))
        if self.size < options.max_concurrency:
            log.warning("running fewer trials at a time: one for each CPU of the cluster", at=cores)
        self._slots = [_ActorSlot() for _ in range(self.size)]
        self._free = deque(self._slots)
        self._plan: _Plan | None = None

    async def start(self) -> None:
        await self._start_actor(self._slots[0])

    def plan(self) -> _Plan:
        assert self._plan is not None
        return self._plan

    @asynccontextmanager
    async def worker(self) -> AsyncIterator[Worker]:
        slot = self._free.popleft()
        try:
            yield partial(self._attempt, slot)
        finally:
            self._free.appendleft(slot)

    async def verify(self) -> Mapping[str, bool]:
        async def at(slot: _ActorSlot) -> Mapping[str, bool]:
            try:
                return dict(await slot.actor.verify.remote())
            except self._ray.exceptions.RayActorError:
                slot.actor = None
                return {}

        found = await asyncio.gather(*(at(slot) for slot in self._slots if slot.actor))
        return {name: clean for some in found for name, clean in some.items()}

    async def close(self) -> None:
        """An actor that does not close in time is killed, and its containers go with it."""
        actors = [slot.actor for slot in self._slots if slot.actor]
        closing = asyncio.gather(*(a.close.remote() for a in actors), return_exceptions=True)
        with suppress(TimeoutError):
            await asyncio.wait_for(closing, 30)
        for actor in actors:
            self._ray.kill(actor)

    async def _start_actor(self, slot: _ActorSlot) -> None:
        actor = self._ray.remote(num_cpus=1, scheduling_strategy="SPREAD")(_Actor).remote()
        try:
            await asyncio.wait_for(actor.placed.remote(), _PLACEMENT_SECONDS)
            plan = await actor.start.remote(self._options)
        except (TimeoutError, self._ray.exceptions.RayError) as error:
            self._ray.kill(actor)
            raise MachineError(
                "A Ray worker did not start. Every node needs a free CPU and the same version of "
                f"erp-harness. {error}"
            ) from error
        if isinstance(plan, HarnessError):
            raise plan
        self._plan = self._plan or plan
        if unlike := differences(self._plan[0], plan[0]):
            raise BadInput(f"Two Ray nodes differ: {'; '.join(unlike)}. Set them up alike.")
        slot.actor = actor

    async def _attempt(self, slot: _ActorSlot, task: Task, log_dir: Path) -> Attempt:
        if task.kind == "run":
            self._budget.check()
        if slot.actor is None:
            await self._start_actor(slot)
        files = await asyncio.to_thread(_read_files, log_dir)
        try:
            reply = await slot.actor.attempt.remote(task, files)
        except self._ray.exceptions.RayError as error:
            self._ray.kill(slot.actor)
            slot.actor = None
            cause = f"The Ray worker was lost: {error}"[:500]
            return self._lost(task.problem_id, task.trial, cause)
        if isinstance(reply, Exception):
            raise reply
        attempt: Attempt = reply[0]
        await asyncio.to_thread(_write_files, log_dir, reply[1])
        if task.kind == "run":
            self._budget.spend(attempt.trial.result.usage + attempt.trial.result.user_usage)
            if judgement := attempt.trial.result.judgement:
                self._budget.spend(judgement.usage)
        return attempt

    def _lost(self, problem_id: str, number: int, cause: str) -> Attempt:
        problem = next(p for p in self.plan()[0].problems if p.problem_id == problem_id)
        result = Result(
            **problem.model_dump(exclude={"digest"}),
            trial=number,
            outcome="error",
            score=None,
            error=cause,
        )
        return Attempt(Trial(result), instance="", state="lost", cause=cause)


@asynccontextmanager
async def open_ray_workers(options: RunOptions, run_folder: Path) -> AsyncIterator[Workers]:
    """Start workers on a Ray cluster. The current folder is copied there, for relative paths."""
    if importlib.util.find_spec("ray") is None:
        raise BadInput("--ray needs Ray. Install it with: pip install 'erp-harness[ray]'")
    if options.ray == "local":
        raise BadInput(
            "--ray needs a running cluster. On one machine, --max-concurrency is enough."
        )
    ray = importlib.import_module("ray")
    private = (options.log_dir, run_folder, options.snapshot_dir, options.cache_dir)
    results = [path.resolve() for path in private]
    inside = [path.relative_to(Path.cwd()) for path in results if Path.cwd() in path.parents]
    shipped = {"working_dir": ".", "excludes": [*_NOT_SHIPPED, *(f"/{path}" for path in inside)]}
    try:
        ray.init(options.ray, runtime_env=shipped, logging_level=logging.WARNING)
    except Exception as error:
        raise MachineError(
            f"Cannot use the Ray cluster at {options.ray}: {error} Check it with `ray status`."
        ) from error
    try:
        workers = RayWorkers(ray, options)
        try:
            await workers.start()
            yield workers
        finally:
            await workers.close()
    finally:
        ray.shutdown()
