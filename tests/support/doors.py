"""A gateway in front of any function that answers calls."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager

from erp_harness.core.agent import AgentView, Observation
from erp_harness.core.calls import Call, Json, Reply, Send
from erp_harness.core.usage import Meter
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.extension import Extension
from erp_harness.gateway.server import Gateway


class RecordingDoor:
    """Answers with `send`, or else with `reply`."""

    def __init__(self, reply: Reply | None = None, send: Send | None = None) -> None:
        self.reply, self.send = reply or Reply(True), send
        self.meter = Meter()
        self.calls: list[Call] = []
        self.halts: list[object] = []

    async def step(self, action: Call) -> Observation:
        self.calls.append(action)
        return Observation(await self.send(action) if self.send else self.reply)

    def note(self, message: Mapping[str, Json]) -> None:
        pass

    def halt(self, why: object) -> None:
        self.halts.append(why)


@asynccontextmanager
async def served(
    door: RecordingDoor, extensions: Sequence[Extension] = (), **config: Json
) -> AsyncIterator[dict[str, Json]]:
    async with Gateway(ODOO.api, extensions) as gateway:
        view = AgentView("test", 0, "", door, config)
        with gateway.grant_access(view, await gateway.url()) as admitted:
            yield admitted
