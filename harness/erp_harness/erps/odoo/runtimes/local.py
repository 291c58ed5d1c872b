"""Odoo from the cache folder and the machine's Postgres, both on its loopback."""

import asyncio
import os
import platform
import socket
from collections.abc import Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.debian import pinned_package
from erp_harness.erps.odoo.runtimes.site import ServerHosts
from erp_harness.erps.odoo.runtimes.virtualenv import ensure_odoo
from erp_harness.instances.host import Port
from erp_harness.instances.local.host import LocalHost
from erp_harness.instances.local.postgres import Postgres, find_postgres, unprivileged_account


@dataclass(frozen=True)
class LocalStack:
    postgres: Postgres
    python: Path
    odoo_build: str

    @property
    def postgres_build(self) -> str:
        return f"{self.postgres.version} {self.postgres.programs} {platform.machine()}"

    @property
    def versions(self) -> Mapping[str, str]:
        return {"runtime": "local", "odoo_build": self.odoo_build}

    async def open(self, exits: AsyncExitStack, *, offline: bool) -> ServerHosts:
        """Child processes share the machine's network: only Odoo's own refusal keeps it in."""
        return ServerHosts(
            postgres=LocalHost(exits, self.postgres.programs, unprivileged_account()),
            postgres_port=_reserve_port(exits),
            # An Odoo that the machine has installed for itself must lend no addons.
            odoo=LocalHost(exits, self.python, env={"ODOO_RC": os.devnull}),
            odoo_port=_reserve_port(exits),
        )


async def local_stack(options: RuntimeOptions) -> LocalStack:
    postgres = await asyncio.to_thread(find_postgres)
    return LocalStack(postgres, await ensure_odoo(options), pinned_package().build)


def _reserve_port(exits: AsyncExitStack) -> Port:
    """Bound but not listening, it is not handed out again, and a server can still take it."""
    holder = exits.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    number = holder.getsockname()[1]
    return Port("127.0.0.1", number, f"127.0.0.1:{number}")
