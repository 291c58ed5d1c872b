"""How trials are isolated on other ERPs: by snapshots through an API, or by a rollback."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.erps.generic.entity_snapshots import EntitySnapshots
from erp_harness.erps.generic.rest import ERPClient
from erp_harness.erps.generic.rollback import RollbackInstance
from erp_harness.instances.instance import Instance, Reset
from erp_harness.instances.postgres.masking import SecretTables
from erp_harness.instances.sandbox.safety import Sandbox


@dataclass
class ApiSandbox:
    client: type[ERPClient]
    numbers_documents = False

    def name(self, options: SandboxOptions) -> str:
        if options.erp_dsn:
            raise BadInput(f"--erp {options.erp} is reached by its API alone. Leave out --erp-dsn.")
        return urlsplit(options.erp_url or "").hostname or ""

    async def open(self, sandbox: Sandbox) -> Instance:
        return await EntitySnapshots(self.client, sandbox).open()

    async def restore(self, sandbox: Sandbox, *, take_over: bool, accept: bool) -> Reset:
        instance = EntitySnapshots(self.client, sandbox)
        return await instance.recover(take_over=take_over, accept=accept)


@dataclass
class SqlSandbox:
    secrets: SecretTables
    numbers_documents = False

    def name(self, options: SandboxOptions) -> str:
        if options.erp_url:
            raise BadInput("--erp sql works on the database alone. Leave out --erp-url.")
        dsn = options.erp_dsn or ""
        if name := re.fullmatch(r"postgres(?:ql)?://[^/?]*/([^/?]+)(?:\?.*)?", dsn):
            return unquote(name[1])
        raise BadInput("--erp-dsn must name its database, as in postgresql://user@host/name.")

    async def open(self, sandbox: Sandbox) -> Instance:
        return await RollbackInstance(sandbox, self.secrets).open()

    async def restore(self, sandbox: Sandbox, *, take_over: bool, accept: bool) -> Reset:
        """Do nothing, since a trial's writes are never committed."""
        return Reset(method="rollback")
