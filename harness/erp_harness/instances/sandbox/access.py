"""How trials are isolated on a sandbox of one kind of ERP."""

from typing import Protocol

from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.instances.instance import Instance, Reset
from erp_harness.instances.sandbox.safety import Sandbox


class SandboxAccess(Protocol):
    """Opens and restores the sandboxes of one kind of ERP."""

    numbers_documents: bool
    """Whether the ERP names a record that is given no `name`, so that it needs no prefix."""

    def name(self, options: SandboxOptions) -> str:
        """Return the name that --erp-sandbox must give. Raises `BadInput` for wrong flags."""

    async def open(self, sandbox: Sandbox) -> Instance: ...

    async def restore(self, sandbox: Sandbox, *, take_over: bool, accept: bool) -> Reset:
        """Undo what an interrupted run left. The result also lists what earlier trials left."""
