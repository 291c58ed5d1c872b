"""The background process that `up` starts. It reads its `DaemonConfig` from stdin."""

import asyncio
import os
import secrets
import signal
import sys
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from erp_harness.core.calls import Json
from erp_harness.core.errors import HarnessError, InstanceLost
from erp_harness.core.logs import configure_logs
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.storage import write_file
from erp_harness.erps.odoo.server.instance import OdooInstance
from erp_harness.erps.odoo.server.managed import ManagedServer, start_server
from erp_harness.erps.odoo.server.server import Server, WebLogin
from erp_harness.erps.odoo.server.template_files import Template
from erp_harness.erps.odoo.source import OdooSource
from erp_harness.erps.odoo.warm import lease
from erp_harness.erps.odoo.warm.lease import DETAILS, FILES, RpcConnection
from erp_harness.instances.ownership import owner
from erp_harness.instances.undo.log import UndoLog
from erp_harness.instances.undo.states import RowWrite

# What Odoo writes when someone logs in and opens pages.
_VISIT_TABLES = (
    *("bus_bus", "discuss_channel_member", "ir_cron_trigger", "mail_presence"),
    *("res_device_log", "res_users_log"),
)
_VISIT_COLUMNS = {"last_interest_dt", "odoobot_state", "tz", "write_date", "write_uid"}
_VISIT_ROWS: dict[str, dict[str, object]] = {
    "ir_attachment": {"res_model": "ir.ui.view", "public": True},  # The pages' scripts.
    "discuss_channel": {"channel_type": "chat"},
    "mail_message": {"model": "discuss.channel", "author_id": 2},  # OdooBot's greeting.
}
_MOST_VISIT_ROWS = 1000


class DaemonConfig(BaseModel):
    options: RuntimeOptions
    template: Path
    address_file: Path


class WarmServer:
    """One server that the daemon keeps running. It is not lent once a person has worked in it."""

    server: ManagedServer

    def __init__(self, source: OdooSource, password: str) -> None:
        self.lent = False
        self._source, self._password = source, password
        self._instance: OdooInstance | None = None
        self._opened = 0
        """The log's position when the web login was last set."""
        self._preparing = asyncio.create_task(self._prepare_instance(reuse=False))

    async def ready(self) -> WebLogin:
        """Wait for the server, and return its web login. Replace it if it is dead or too old."""
        await asyncio.wait([preparing := self._preparing])
        if preparing is self._preparing and not self.lent and not await self._is_usable():
            self._preparing = asyncio.create_task(self._prepare_instance(reuse=False))
        return await asyncio.shield(self._preparing)

    async def has_manual_work(self) -> bool:
        if self._instance and not self.lent and self._preparing.done():
            look = partial(_holds_manual_work, self._instance.history.log, self._opened)
            with suppress(InstanceLost):
                return await self._instance.watchdog.run("looking for work done by hand", look)
        return False

    async def lend(self) -> Json:
        """Disconnect from the server, and return what a borrower needs to connect."""
        assert self._instance
        self.lent = True
        await self._instance.detach()
        return DETAILS.dump_python(self.server, mode="json")

    def take_back(self, *, reuse: bool) -> None:
        """End a lease. A borrower that did not end well may have left a call running."""
        self._preparing = asyncio.create_task(self._prepare_instance(reuse=reuse))
        self.lent = False

    async def close(self) -> None:
        self._preparing.cancel()
        await asyncio.wait([self._preparing])
        if self._instance:
            await self._instance.close()

    async def _is_usable(self) -> bool:
        """Whether the server can stay. One with a person's work does, and is restarted if dead."""
        if self._preparing.exception():
            return False
        if await self.has_manual_work():
            if not await self.server.alive():
                await self.server.restart()
            return True
        # A lease needs an hour before the server expires.
        return not self.server.clock.ends_within(hours=2) and await self.server.alive()

    async def _prepare_instance(self, *, reuse: bool) -> WebLogin:
        if reuse:
            with suppress(InstanceLost):
                return await self._open_instance()
        if self._instance:
            await self._instance.close()
        self.server = await start_server(self._source.options, self._source.template)
        return await self._open_instance()

    async def _open_instance(self) -> WebLogin:
        self._instance = await self._source.on(self.server)
        login = await self._instance.web_login(password=self._password)
        self._opened = await self._instance.history.log.position()
        return login


class Daemon:
    def __init__(self, config: DaemonConfig) -> None:
        self._source = OdooSource(config.options, Template.read(config.template))
        self._address_file = config.address_file
        self._token, self._password = secrets.token_hex(16), secrets.token_hex(8)
        self._ending = asyncio.Event()
        self._servers: list[WarmServer] = []
        self._claimed: set[WarmServer] = set()

    async def run(self) -> None:
        """Serve until the daemon is stopped or its address file is deleted."""
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._ending.set)
        listener = await asyncio.start_server(self._handle, "127.0.0.1", 0, limit=lease.MAX_LINE)
        port = listener.sockets[0].getsockname()[1]
        address = lease.DaemonAddress(owner=owner(), port=port, token=self._token)
        write_file(self._address_file, address.model_dump_json())
        try:
            # Without its address file, as when the cache is deleted, nothing could find or stop it.
            while self._address_file.exists() and not self._ending.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._ending.wait(), 5)
        finally:
            self._ending.set()
            self._address_file.unlink(missing_ok=True)
            listener.close()
            await asyncio.gather(*(warm.close() for warm in self._servers))

    async def _handle(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Serve one connection, if it shows the daemon's token."""
        client = RpcConnection(reader, writer)
        with suppress(OSError, EOFError, ValueError, LookupError, TypeError):
            message = await client.receive()
            if secrets.compare_digest(message["token"], self._token):
                try:
                    await self._answer(client, message["request"], message["with"])
                except HarnessError as error:
                    await client.send({"error": str(error)})
        client.close()

    async def _answer(self, client: RpcConnection, request: str, arguments: list[Json]) -> None:
        match request:
            case "up":
                for _ in range(arguments[0] - len(self._servers)):
                    self._servers.append(WarmServer(self._source, self._password))
                logins = await asyncio.gather(*(warm.ready() for warm in self._servers))
                await client.send({"value": [asdict(login) for login in logins]})
            case "down":
                if self._claimed and not arguments[0]:
                    raise HarnessError("A running command is using a warm instance.")
                self._ending.set()
                await client.send({"value": len(self._servers)})
                # The connection closes when the process ends, which is what the caller waits for.
                await asyncio.Event().wait()
            case "borrow":
                if warm := await self._claim():
                    await self._lend_server(client, warm)
                await client.send({"value": None})

    async def _claim(self) -> WarmServer | None:
        """Reserve a free server. Raises `HarnessError` if all free ones hold a person's work."""
        in_use = None
        for warm in list(self._servers):
            if warm not in self._claimed:
                self._claimed.add(warm)
                if not await warm.has_manual_work():
                    return warm
                self._claimed.discard(warm)
                in_use = warm.server.url
        if in_use:
            raise HarnessError(
                f"The one at {in_use} holds work done by hand, and is left as it is. "
                "`erp-harness down` discards that work."
            )
        return None

    async def _lend_server(self, client: RpcConnection, warm: WarmServer) -> None:
        reuse = False
        try:
            await warm.ready()
            await client.send({"value": await warm.lend()})
            while (message := await client.receive())["request"] != "return":
                value = await _run_on_server(warm.server, message["request"], *message["with"])
                await client.send({"value": value})
            reuse = True
        finally:
            if warm.lent and not self._ending.is_set():
                warm.take_back(reuse=reuse)
            self._claimed.discard(warm)


async def _run_on_server(server: Server, request: str, *arguments: Json) -> Json:
    """Carry out one request of a `BorrowedServer`."""
    match request:
        case "clone":
            await server.clone()
            return server.database
        case "read_files":
            return FILES.dump_python(await server.read_files(*arguments), mode="json")
        case "write_files":
            return await server.write_files(FILES.validate_python(arguments[0]))
        case "restart" | "restore_files" | "purge_sessions" | "logs":
            return await getattr(server, request)(*arguments)
    raise HarnessError(f"The daemon has no request {request}. Run `erp-harness down`, then `up`.")


async def _holds_manual_work(log: UndoLog, since: int) -> bool:
    """Whether the log holds, after a position, a write that viewing pages does not explain."""
    summary = await log.summary(since)
    if summary.schema_ddl or summary.rows > _MOST_VISIT_ROWS:
        return True
    return not all(map(_is_caused_by_browsing, await log.writes(since)))


def _is_caused_by_browsing(write: RowWrite) -> bool:
    table = write.layout.table
    if table in _VISIT_TABLES:
        return True
    old, new = (write.layout.values(image) if image else {} for image in (write.old, write.new))
    if table in _VISIT_ROWS and _VISIT_ROWS[table].items() <= (old or new).items():
        return True
    return bool(old and new) and {name for name in new if new[name] != old[name]} <= _VISIT_COLUMNS


if __name__ == "__main__":
    os.chdir("/")
    configure_logs(verbose=False)
    asyncio.run(Daemon(DaemonConfig.model_validate_json(sys.stdin.read())).run())
