"""What a trial sees of a shared instance: one that behaves as if the trial were alone on it."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import Any, TypeVar

from erp_harness.core.calls import Call, Json, Reply
from erp_harness.core.changes import Changes
from erp_harness.core.errors import InstanceLost, MachineError
from erp_harness.core.reader import Record
from erp_harness.instances.clock import Job, QueuedJob, ScheduledJob
from erp_harness.instances.instance import Account, Checkpoint, Pause, Reset
from erp_harness.instances.sharing.protocols import Shareable
from erp_harness.instances.sharing.turns import Server, Tenant, Turns
from erp_harness.problems.problem import Problem

_T = TypeVar("_T")

UNUSED_SECONDS = 0.25
"""A held turn is given up after this long without an operation, as when a judge model is asked."""
STALLED_SECONDS = 10
"""When an operation has run for this long, another server is started for those who wait."""


class SharedInstance:
    """Runs each operation in a turn on a real instance that then holds this trial's rows."""

    def __init__(self, turns: Turns, sample: Shareable) -> None:
        self.facts, self._account = sample.facts.on(None), sample.account
        self.reader = _SharedReader(self)
        self.tenant = Tenant()
        self.waited = 0.0
        self._turns = turns
        self._turn: asyncio.Task[Server] | None = None
        self._operations: set[asyncio.Task[Any]] = set()
        self._holds = 0
        self._unused: asyncio.TimerHandle | None = None

    @property
    def idle(self) -> bool:
        return self._turn is None and not self._operations

    def account(self, role: str) -> Account:
        return self._account(role)

    async def seed(self, problem: Problem) -> Checkpoint:
        self.facts = self.reader.facts = self.facts.on(problem.today)
        return await self.run(lambda real: real.seed(problem))

    async def checkpoint(self) -> Checkpoint:
        return await self.run(lambda real: real.checkpoint())

    async def call(self, call: Call, role: str, number: int | None = None) -> Reply:
        return await self.run(lambda real: real.call(call, role, number))

    async def set_clock(self, moment: datetime) -> None:
        await self.run(lambda real: real.set_clock(moment))

    async def skip_ids(self, block: int) -> None:
        await self.run(lambda real: real.skip_ids(block))

    async def scheduled_jobs(self) -> list[ScheduledJob]:
        return await self.run(lambda real: real.scheduled_jobs())

    async def next_job(self, until: datetime) -> QueuedJob | None:
        return await self.run(lambda real: real.next_job(until))

    async def run_job(self, job: Job, number: int | None) -> Reply:
        return await self.run(lambda real: real.run_job(job, number))

    async def peek(self, call: Call, role: str) -> Reply | None:
        async def peek(real: Shareable) -> Reply | None:
            if call.request and (server := self.tenant.server) and not server.exclusive:
                self.tenant.browses = True
                self._turns.reserve(server)
            return await real.peek(call, role)

        return await self.run(peek)

    async def changes(self, since: Checkpoint) -> Changes:
        return await self.run(lambda real: real.changes(since))

    async def require_intact(self) -> None:
        await self.run(lambda real: real.require_intact())

    async def reset(self, to: Checkpoint) -> Reset:
        return await self.run(lambda real: real.reset(to))

    async def bundle(self, since: Checkpoint) -> bytes | None:
        return await self.run(lambda real: real.bundle(since))

    async def replay(self, bundle: bytes, *, trial: bool) -> Checkpoint:
        return await self.run(lambda real: real.replay(bundle, trial=trial))

    async def verify(self) -> None:
        await self.run(lambda real: real.verify())

    async def copy_to(self, other: "SharedInstance") -> bool:
        """Give an unused instance a copy of this trial's data and checkpoints, if it has one."""
        tenant = self.tenant
        suspended = tenant.suspended or await self.run(lambda real: real.suspend())
        if suspended is None or other.tenant.origin:
            return False
        other.tenant.suspended, other.tenant.origin = suspended, tenant.origin
        other.tenant.used |= tenant.used
        other.reader.records = self.reader.records
        other.facts = other.reader.facts = self.facts
        return True

    async def close(self) -> None:
        """Drop the trial's data. The pool closes the real instances."""
        self._turns.leave(self.tenant, InstanceLost("The trial has ended."))
        self._release()
        self._turns.dispatch()

    @asynccontextmanager
    async def hold(self, pause: Pause) -> AsyncIterator[None]:
        self._holds += 1
        try:
            # If no server can be had, the next operation says so.
            with pause(), suppress(MachineError):
                await self.run(lambda real: asyncio.sleep(0))
            yield
        finally:
            self._holds -= 1
            self._release_if_done()

    async def run(self, operation: Callable[[Shareable], Awaitable[_T]]) -> _T:
        """Run an operation in a turn. If the caller is cancelled, it goes on and keeps the turn."""
        task = asyncio.create_task(self._run(operation))
        self._operations.add(task)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(task)

    async def _run(self, operation: Callable[[Shareable], Awaitable[_T]]) -> _T:
        try:
            self._turn = self._turn or asyncio.create_task(self._take_turn())
            server = await self._turn
            if lost := self.tenant.lost:
                raise type(lost)(str(lost))
            return await self._run_on(server, operation)
        finally:
            self._operations.discard(asyncio.current_task())
            self._release_if_done()

    async def _take_turn(self) -> Server:
        began = time.perf_counter()
        try:
            return await self._turns.take(self.tenant)
        finally:
            self.waited += time.perf_counter() - began

    async def _run_on(self, server: Server, operation: Callable[[Shareable], Awaitable[_T]]) -> _T:
        def stalled() -> None:
            server.stalled = True
            self._turns.dispatch()

        timer = asyncio.get_running_loop().call_later(STALLED_SECONDS, stalled)
        try:
            return await operation(server.instance)
        except InstanceLost as error:
            self._turns.lose(server, error)
            raise
        finally:
            self.reader.records = server.instance.reader.records
            timer.cancel()

    def _release_if_done(self) -> None:
        if self._unused:
            self._unused.cancel()
        if self._holds and self._turn and not self.tenant.lost:
            self._unused = asyncio.get_running_loop().call_later(UNUSED_SECONDS, self._release)
        else:
            self._release()

    def _release(self) -> None:
        """End the turn, unless an operation needs it."""
        if (turn := self._turn) and turn.done() and not self._operations:
            self._turn = None
            if not turn.cancelled() and not turn.exception():
                self._turns.release(turn.result())


class _SharedReader:
    def __init__(self, instance: SharedInstance) -> None:
        self.facts, self._run = instance.facts, instance.run
        self.records: Mapping[str, Record] = {}

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        return await self._run(lambda real: real.reader.read(model, method, *args, **kwargs))

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        return await self._run(lambda real: real.reader.sql(query, *args))
