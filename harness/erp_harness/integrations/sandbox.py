"""A seeded ERP for the length of one test."""

import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from erp_harness.core.agent import AgentView
from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Change
from erp_harness.core.concurrency import LoopThread
from erp_harness.core.errors import ERPError
from erp_harness.core.usage import Meter
from erp_harness.erps.registry import find_erp
from erp_harness.gateway.server import Gateway
from erp_harness.instances.instance import ADMIN, Checkpoint, Instance, undo_trial
from erp_harness.instances.pool import Pool
from erp_harness.problems.problem import Problem
from erp_harness.runs.briefing import agent_config
from erp_harness.runs.recorder import Recorder
from erp_harness.runs.trimming import trim_change


@dataclass(repr=False, eq=False)
class Sandbox:
    """The `erp` fixture."""

    _loop: LoopThread
    _instance: Instance
    _checkpoint: Checkpoint
    _recorder: Recorder
    config: Mapping[str, Json]
    """What `erp_config.json` would hold, for the code under test to connect with."""
    ids: dict[str, int | str]
    """The ids of the records that the set-up named."""

    def execute(self, model: str, method: str, /, *args: Json, **kwargs: Json) -> Json:
        """Call a method as the test's role. Raises `ERPError` if the ERP refuses."""
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        reply = self._loop.call(self._recorder.step, call).reply
        if isinstance(failure := self._recorder.halt_reason, Exception):
            raise failure
        if reply.error:
            raise ERPError(reply.error)
        return reply.value

    def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        """Run a query that only reads."""
        return self._loop.call(self._instance.reader.sql, query, *args)

    def changes(self, model: str | None = None) -> list[Change]:
        """The rows that differ from when the test began, with the columns that differ."""
        net = self._loop.call(self._instance.changes, self._checkpoint).net
        return [trim_change(change) for change in net if model in (None, change.model)]


@asynccontextmanager
async def open_sandbox(pool: Pool, problem: Problem, loop: LoopThread) -> AsyncIterator[Sandbox]:
    role = problem.role or ADMIN
    async with pool.lease() as instance, Gateway(find_erp(instance.facts.erp).api) as gateway:
        checkpoint = await instance.seed(problem)
        recorder = Recorder(instance, role, meter=Meter(), max_calls=sys.maxsize)
        config = agent_config(problem, instance, role, checkpoint)
        view = AgentView(problem.problem_id, 0, "", recorder, config, peek=recorder.peek)
        with gateway.grant_access(view, await gateway.url()) as admitted:
            ids = {name: record.id for name, record in checkpoint.records.items()}
            yield Sandbox(loop, instance, checkpoint, recorder, admitted, ids)
        await recorder.drain()
        await undo_trial(instance, checkpoint)
