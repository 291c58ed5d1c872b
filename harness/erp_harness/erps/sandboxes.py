"""Opens the sandbox that a command's flags name, and keeps other commands off it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.erps.erp import SandboxAccess
from erp_harness.erps.registry import find_erp
from erp_harness.instances.instance import Instance, Reset
from erp_harness.instances.sandbox.safety import Sandbox, declared_sandbox


@dataclass(frozen=True)
class SandboxSource:
    access: SandboxAccess
    sandbox: Sandbox

    def capacity(self) -> int:
        return 1

    async def open(self) -> Instance:
        return await self.access.open(self.sandbox)


def sandbox_access(options: SandboxOptions) -> SandboxAccess:
    if make := find_erp(options.erp).sandbox:
        return make()
    raise BadInput(f"--erp {options.erp} cannot be a sandbox. Name the ERP at --erp-url.")


@asynccontextmanager
async def sandbox_source(options: RunOptions) -> AsyncIterator[SandboxSource]:
    """Check and lock the sandbox that the options name, and yield it as a source."""
    access = sandbox_access(options)
    if options.ray:
        raise BadInput("A sandbox takes one trial at a time. Leave out --ray.")
    sandbox = declared_sandbox(options, access.name(options))
    with sandbox.lock():
        yield SandboxSource(access, sandbox)


async def restore(options: RunOptions, *, take_over: bool, accept: bool) -> Reset:
    """Undo what an interrupted run left. The result also lists what earlier trials left."""
    async with sandbox_source(options) as source:
        return await source.access.restore(source.sandbox, take_over=take_over, accept=accept)
