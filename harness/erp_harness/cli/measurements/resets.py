"""Times each way back to a clean database, up to Odoo's first authenticated reply."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from itertools import count

from erp_harness.cli.measurements.ratios import Timings
from erp_harness.core.calls import Call, Reply, Send
from erp_harness.core.errors import MachineError
from erp_harness.erps.odoo.client.connection import OdooConnection
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.server.database import TEMPLATE_DATABASE
from erp_harness.erps.odoo.server.instance import OdooInstance
from erp_harness.erps.odoo.server.managed import ManagedServer, start_server
from erp_harness.erps.odoo.server.processes import CLONE_PREFIX
from erp_harness.erps.odoo.source import OdooSource
from erp_harness.erps.odoo.workloads import FIRST_CALL, GROWTH, ROLE, SALE, sell
from erp_harness.instances.instance import ADMIN
from erp_harness.problems.playing import play


async def _first_reply(send: Send) -> None:
    """Wait for Odoo's first authenticated reply, which ends a timed reset."""
    if error := (await send(FIRST_CALL)).error:
        raise MachineError(f"Odoo refused its first call after a reset: {error.message}")


async def time_undo(name: str, instance: OdooInstance, timings: Timings) -> None:
    """Make a sale, and time its reset by the undo log."""
    send = partial(instance.call, role=ROLE)

    async def reset() -> None:
        await instance.reset(checkpoint)
        await _first_reply(send)

    checkpoint = await instance.seed(SALE)
    await sell(send, instance.facts.today)
    await timings.measure(name, reset())


async def grown_instance(source: OdooSource) -> OdooInstance:
    """Start an instance whose database is ten times the size of the template."""
    server = await start_server(source.options, source.template)
    try:
        growth = GROWTH.read_text(encoding="utf-8")
        await server.cluster.execute(growth, "VACUUM ANALYZE", database=server.database)
    except BaseException:
        await server.close()
        raise
    return await source.on(server)


class UnloggedServer:
    """An Odoo with no undo log, reset by cloning its database: the baseline for our reset.

    Its timings leave out dropping the last database, copying the filestore, and seeding again.
    """

    def __init__(self, server: ManagedServer) -> None:
        self._server = server
        self._connection = OdooConnection(server.url, server.database)
        self._names = (f"{CLONE_PREFIX}{number}" for number in count(1000))

    @classmethod
    @asynccontextmanager
    async def open(cls, source: OdooSource) -> AsyncIterator["UnloggedServer"]:
        unlogged = cls(await start_server(source.options, source.template))
        try:
            yield unlogged
        finally:
            await unlogged._connection.aclose()
            await unlogged._server.close()

    async def send(self, call: Call, role: str = ROLE) -> Reply:
        account = self._server.accounts[role]
        return await self._connection.send(call, account.uid, account.key)

    async def seed(self) -> None:
        await play(SALE.setup, partial(self.send, role=ADMIN), ODOO.verbs, today=self._server.today)

    async def time_clone(self, name: str, timings: Timings, *, restart: bool = False) -> None:
        """Make a sale, and time the reset by a new clone, with or without restarting Odoo."""
        server, last = self._server, self._connection.database

        async def reset() -> None:
            copying = server.cluster.copy(TEMPLATE_DATABASE, self._connection.database, None)
            await (asyncio.gather(copying, server.restart()) if restart else copying)
            await _first_reply(self.send)

        await self.seed()
        await sell(self.send, server.today)
        self._connection.database = next(self._names)
        await server.clone_files(self._connection.database)
        await timings.measure(name, reset())
        await server.cluster.execute(f"DROP DATABASE {last} WITH (FORCE)")
