"""Runs a command as an agent, behind a gateway that needs no ERP."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from erp_harness.agents.program_factory import ProgramFactory, open_programs
from erp_harness.core.agent import Agent, AgentView, Stop
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.server import Gateway
from support.doors import RecordingDoor

# The command is fixed for a run, so each trial's script arrives as a document.
COMMAND = "sh script.sh"


@dataclass
class Bench:
    programs: ProgramFactory
    logs: Path
    door: RecordingDoor = field(default_factory=RecordingDoor)
    trials: int = 0

    @property
    def log_dir(self) -> Path:
        """The latest trial's."""
        return self.logs / str(self.trials)

    def printed(self, stream: str = "stdout") -> str:
        return (self.log_dir / f"{stream}.txt").read_text()

    async def shell(self, script: str, seconds: float = 60, **documents: bytes) -> Stop:
        return await self.run(
            self.programs.command(), seconds, **{"script.sh": script.encode(), **documents}
        )

    async def python(self, source: str, seconds: float = 60) -> Stop:
        return await self.shell("python3 main", seconds, main=source.encode())

    async def run(self, agent: Agent, seconds: float = 60, **documents: bytes) -> Stop:
        self.trials += 1
        config = {"today": "2026-01-20"}
        view = AgentView("test", 0, "Do it.", self.door, config, documents, log_dir=self.log_dir)
        try:
            async with self.door.meter.limit(seconds):
                return await agent.run(view)
        except TimeoutError:
            return Stop(reason="timeout")

    async def under_way(self, then: str = "sleep 600") -> asyncio.Task[Stop]:
        """A trial whose program has started, and has made a call to prove it."""
        calls = len(self.door.calls)
        trial = asyncio.create_task(self.shell(f"python3 main; {then}", main=CALL.encode()))
        while len(self.door.calls) == calls and not trial.done():
            await asyncio.sleep(0.02)
        return trial


CALL = """
import json, xmlrpc.client
config = json.load(open("erp_config.json"))
models = xmlrpc.client.ServerProxy(config["erp_url"] + "/xmlrpc/2/object")
account = config["db"], config["uid"], config["api_key"]
print(models.execute_kw(*account, "res.partner", "search", [[]]))
"""


@asynccontextmanager
async def open_bench(runtime: str, logs: Path, **settings: object) -> AsyncIterator[Bench]:
    options = ContainerOptions(
        **{"runtime": runtime, "images": "build", "agent_command": COMMAND, **settings}
    )
    async with Gateway(ODOO.api) as gateway, open_programs(options, runtime, gateway) as programs:
        yield Bench(programs, logs)
