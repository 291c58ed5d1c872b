"""How trials are isolated on a sandbox of one kind of ERP."""

from typing import Protocol

from erp_harness.core.settings.run import RunOptions
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.instances.instance import Instance, Reset
from erp_harness.instances.sandbox.safety import Sandbox


class SandboxAccess(Protocol):
    numbers_documents: bool
    """Whether the ERP names a record that is given no `name`, so that it needs no prefix."""

    def name(self, options: SandboxOptions) -> str:
        """The name to declare with --erp-sandbox. Raises `BadInput` for flags that do not fit."""

    async def open(self, sandbox: Sandbox, options: RunOptions) -> Instance: ...

    async def restore(
        self, sandbox: Sandbox, options: RunOptions, *, take_over: bool, accept: bool
    ) -> Reset:
        """Finish what a run left undone. The result also lists what earlier trials left."""
