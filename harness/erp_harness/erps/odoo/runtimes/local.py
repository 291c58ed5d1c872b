"""Odoo from the cache folder and the machine's Postgres, both on its loopback."""

import asyncio
import os
import platform
import socket
from contextlib import AsyncExitStack

from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.hosts import ServerHosts, Stack
from erp_harness.erps.odoo.runtimes.package import pinned_package
from erp_harness.erps.odoo.runtimes.virtualenv import ensure_odoo
from erp_harness.instances.host import Port
from erp_harness.instances.local.host import LocalHost
from erp_harness.instances.local.postgres import find_postgres, unprivileged_account


async def local_stack(options: RuntimeOptions) -> Stack:
    """Find the machine's Postgres, and install Odoo in the cache if it is not there."""
    postgres = await asyncio.to_thread(find_postgres)
    python = await ensure_odoo(options)

    async def make_hosts(exits: AsyncExitStack, offline: bool) -> ServerHosts:
        # Child processes share the machine's network, so only launch.py keeps Odoo offline.
        return ServerHosts(
            postgres=LocalHost(exits, postgres.programs, unprivileged_account()),
            postgres_port=_reserve_port(exits),
            # An Odoo that the machine has installed for itself must lend no addons.
            odoo=LocalHost(exits, python, env={"ODOO_RC": os.devnull}),
            odoo_port=_reserve_port(exits),
        )

    postgres_build = f"{postgres.version} {postgres.programs} {platform.machine()}"
    return Stack("local", pinned_package().build, postgres_build, make_hosts)


def _reserve_port(exits: AsyncExitStack) -> Port:
    """Reserve a free port by binding it without listening. A server can still take it."""
    holder = exits.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    number = holder.getsockname()[1]
    return Port("127.0.0.1", number, f"127.0.0.1:{number}")
