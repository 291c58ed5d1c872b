"""An agent that is a program: gives it its files, runs it, and works out why it stopped."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from erp_harness.agents.files import (
    CollectedFiles,
    InputFile,
    Output,
    pack,
    read_answer,
    trial_files,
)
from erp_harness.agents.workdir import ANSWER
from erp_harness.core.agent import AgentView, Stop
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.core.usage import Meter
from erp_harness.gateway.llm.variables import llm_variables
from erp_harness.gateway.server import Gateway

_NOT_FOUND = 127


@dataclass(frozen=True)
class Program:
    command: str
    image: str | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    trial_env: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Variables of one trial. They are set last, since a container is prepared before its trial."""


@dataclass(frozen=True)
class Exit:
    status: int
    workdir: bytes
    """What `workdir.collect` gave."""
    out_of_memory: bool = False


class Runner(Protocol):
    """Runs programs one at a time. Raises `MachineError` for failures that are not theirs."""

    async def gateway_url(self) -> str:
        """The gateway's address as the next program sees it."""

    async def run(self, program: Program, files: bytes, output: Output, meter: Meter) -> Exit:
        """Run a program with the files of a tar archive. Cancelling this stops the program."""

    async def aclose(self) -> None: ...


@dataclass(frozen=True)
class ProgramAgent:
    program: Program
    files: Mapping[str, InputFile]
    runner: Runner
    gateway: Gateway
    options: ContainerOptions
    secrets: tuple[str, ...] = ()

    async def run(self, view: AgentView) -> Stop:
        meter = view.door.meter
        with meter.paused():
            url = await self.runner.gateway_url()
        with self.gateway.grant_access(view, url) as config:
            secrets = (str(config["api_key"]), *self.secrets)
            output = Output(self.options.agent_output, secrets)
            with meter.paused():
                files = await asyncio.to_thread(pack, self.files, trial_files(view, config))
            program = replace(self.program, trial_env=llm_variables(config, self.program.env))
            try:
                ended = await self.runner.run(program, files, output, meter)
            except Output.TooLarge:
                limit = self.options.agent_output
                return Stop(reason="output", detail=f"printed over {limit} MB (--agent-output)")
            finally:
                if view.log_dir:
                    output.save(view.log_dir)
        with meter.paused():
            collected = CollectedFiles.unpack(ended.workdir, secrets)
            if view.log_dir:
                await asyncio.to_thread(collected.save, view.log_dir / "workdir")
        stop = self._stop_reason(ended, collected, output)
        stop.answer = read_answer(collected.files.get(ANSWER, b"")) or None
        return stop

    def _stop_reason(self, ended: Exit, collected: CollectedFiles, output: Output) -> Stop:
        options = self.options
        if collected.full or (ended.status and "No space left on device" in output.error_summary()):
            return Stop(reason="disk", detail=f"filled {options.agent_disk} MB (--agent-disk)")
        # A program that outlives the loss of a child, and ends well, is graded on its work.
        if ended.status and ended.out_of_memory:
            detail = f"needed over {options.agent_memory} MB (--agent-memory)"
            return Stop(reason="memory", detail=detail)
        if ended.status:
            said = output.error_summary()
            # One of the command's long arguments may be a key.
            words = set(re.findall(r"(?<![\w-])\w[^\s'\"=]{11,}", self.program.command))
            for word in sorted(words - self.files.keys(), key=len, reverse=True):
                said = said.replace(word, "***")
            detail = f"exit status {ended.status}: {said}"
            if ended.status == _NOT_FOUND or ("No such file" in detail and not options.agent_files):
                detail += " (Bring what it needs with --agent-files or --agent-image.)"
            return Stop(reason="crashed", detail=detail.removesuffix(": "))
        if collected.answer_error:
            return Stop(reason="nonsense", detail=f"answer.txt {collected.answer_error}")
        return Stop()
