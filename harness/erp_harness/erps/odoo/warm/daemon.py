"""The background process that `up` starts. It reads its `DaemonConfig` from stdin."""

import asyncio
import os
import secrets
import signal
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from pydantic import BaseModel

from erp_harness.core.calls import Json
from erp_harness.core.errors import HarnessError, InstanceLost
from erp_harness.core.logs import configure_logs
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.storage import write_file
from erp_harness.erps.odoo.server.credentials import Password, WebLogin, new_password
from erp_harness.erps.odoo.server.instance import OdooInstance
from erp_harness.erps.odoo.server.server import Server
from erp_harness.erps.odoo.server.template_files import Template
from erp_harness.erps.odoo.source import OdooSource
from erp_harness.erps.odoo.warm.lease import LIFE_SECONDS, ServerDetails, decode_files, encode_files
from erp_harness.erps.odoo.warm.manual_work import has_manual_work
from erp_harness.erps.odoo.warm.rpc import LONGEST_LINE, DaemonAddress, RpcConnection
from erp_harness.instances.ownership import owner

_SHORTEST_LEASE_SECONDS = 3600


class DaemonConfig(BaseModel):
    """What a daemon runs, and the file in which it publishes its address."""

    options: RuntimeOptions
    template: Path
    address_file: Path


class WarmServer:
    """One server that the daemon keeps running. It is not lent once a person has worked in it."""

    def __init__(self, source: OdooSource, password: Password) -> None:
        self.lent = False
        self._source = source
        self._password = password
        self._instance: OdooInstance | None = None
        self._started = 0.0
        self._opened: int | None = None
        """The log's position when the web login was last set."""
        self._preparing = asyncio.create_task(self._make_ready(reuse=False))

    @property
    def server(self) -> Server:
        assert self._instance
        return self._instance.server

    async def ready(self) -> WebLogin:
        """Wait for the server, and return its web login. Replace it if it is dead or too old."""
        await asyncio.wait([preparing := self._preparing])
        if preparing is self._preparing and not self.lent and not await self._is_usable():
            self._preparing = asyncio.create_task(self._make_ready(reuse=False))
        return await asyncio.shield(self._preparing)

    async def has_manual_work(self) -> bool:
        instance, opened = self._instance, self._opened
        if instance is None or opened is None or self.lent or not self._preparing.done():
            return False
        with suppress(InstanceLost):
            return await instance.watchdog.run(
                "looking for work done by hand",
                lambda: has_manual_work(instance.history.log, opened),
            )
        return False

    async def lend(self) -> ServerDetails:
        """Disconnect from the server, and return what a borrower needs to connect."""
        assert self._instance
        await self._instance.detach()
        server = self.server
        return ServerDetails(
            url=server.url,
            database=server.database,
            dsn=server.dsn(server.database),
            today=server.today,
            started=self._started,
            accounts=server.accounts,
            versions=server.versions,
        )

    def take_back(self, *, reuse: bool) -> None:
        """End a lease. Reset the server, or replace it if the borrower did not end well.

        Such a borrower may have left a call running, or Odoo hung.
        """
        self._preparing = asyncio.create_task(self._make_ready(reuse=reuse))
        self.lent = False

    async def close(self) -> None:
        self._preparing.cancel()
        await asyncio.wait([self._preparing])
        if self._instance:
            await self._instance.close()

    async def _is_usable(self) -> bool:
        """Whether the server can stay. One with a person's work does, and is restarted if dead."""
        young = time.time() - self._started < LIFE_SECONDS - _SHORTEST_LEASE_SECONDS
        if self._preparing.exception():
            return False
        if await self.has_manual_work():
            if not await self.server.alive():
                await self.server.restart()
            return True
        return young and await self.server.alive()

    async def _make_ready(self, *, reuse: bool) -> WebLogin:
        """Reset the present server if `reuse` allows it, or else start a new one."""
        source = self._source
        if reuse:
            with suppress(InstanceLost):
                self._instance = await source.on(self.server)
                return await self._allow_web_login(self._instance)
        if self._instance:
            await self._instance.close()
        self._started = time.time()
        self._instance = await source.start()
        return await self._allow_web_login(self._instance)

    async def _allow_web_login(self, instance: OdooInstance) -> WebLogin:
        login = await instance.web_login(password=self._password)
        self._opened = await instance.history.log.position()
        return login


class Daemon:
    """Keeps warm servers, and answers the requests `up`, `down` and `borrow`."""

    def __init__(self, source: OdooSource, password: Password) -> None:
        self.token = secrets.token_hex(16)
        self.ending = asyncio.Event()
        self._source = source
        self._password = password
        self._servers: list[WarmServer] = []
        self._claimed: set[WarmServer] = set()

    async def handle(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Serve one connection, if it shows the daemon's token."""
        client = RpcConnection(reader, writer)
        with suppress(OSError, EOFError, ValueError, LookupError, TypeError):
            message = await client.receive()
            if secrets.compare_digest(message["token"], self.token):
                try:
                    await self._serve(client, message["request"], message["with"])
                except HarnessError as error:
                    await client.send({"error": str(error)})
        client.close()

    async def close(self) -> None:
        await asyncio.gather(*(warm.close() for warm in self._servers))

    async def _serve(self, client: RpcConnection, request: str, arguments: list[Json]) -> None:
        match request:
            case "up":
                for _ in range(arguments[0] - len(self._servers)):
                    self._servers.append(WarmServer(self._source, self._password))
                logins = await asyncio.gather(*(warm.ready() for warm in self._servers))
                await client.send({"value": [asdict(login) for login in logins]})
            case "down":
                if self._claimed and not arguments[0]:
                    raise HarnessError("A running command is using a warm instance.")
                self.ending.set()
                await client.send({"value": len(self._servers)})
                # The connection closes when the process ends, which is what the caller waits for.
                await asyncio.Event().wait()
            case "borrow":
                await self._lend(client)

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

    async def _lend(self, client: RpcConnection) -> None:
        """Lend a server to a client, and serve its requests until it returns the server."""
        warm = await self._claim()
        if warm is None:
            await client.send({"value": None})
            return
        reuse = False
        try:
            await warm.ready()
            warm.lent = True
            await client.send({"value": (await warm.lend()).model_dump(mode="json")})
            while (message := await client.receive())["request"] != "return":
                value = await _run_on_server(warm.server, message["request"], *message["with"])
                await client.send({"value": value})
            reuse = True
        finally:
            if warm.lent and not self.ending.is_set():
                warm.take_back(reuse=reuse)
            self._claimed.discard(warm)
        await client.send({"value": None})


async def _run_on_server(server: Server, request: str, *arguments: Json) -> Json:
    """Carry out one request of a `BorrowedServer`."""
    match request:
        case "clone":
            await server.clone()
            return server.database
        case "read_files":
            return encode_files(await server.read_files(*arguments))
        case "write_files":
            return await server.write_files(decode_files(*arguments))
        case "restart" | "restore_files" | "purge_sessions" | "alive" | "logs":
            return await getattr(server, request)(*arguments)
    raise HarnessError(f"The daemon has no request {request}. Run `erp-harness down`, then `up`.")


async def serve(config: DaemonConfig) -> None:
    """Run a daemon until it is stopped or its address file is deleted."""
    daemon = Daemon(
        OdooSource(config.options, Template.read(config.template)), await new_password()
    )
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, daemon.ending.set)
    listener = await asyncio.start_server(daemon.handle, "127.0.0.1", 0, limit=LONGEST_LINE)
    address = DaemonAddress(
        owner=owner(), port=listener.sockets[0].getsockname()[1], token=daemon.token
    )
    write_file(config.address_file, address.model_dump_json())
    try:
        # Without its address file, as when the cache is deleted, nothing could find or stop it.
        while config.address_file.exists() and not daemon.ending.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(daemon.ending.wait(), 5)
    finally:
        daemon.ending.set()
        config.address_file.unlink(missing_ok=True)
        listener.close()
        await daemon.close()


if __name__ == "__main__":
    os.chdir("/")
    configure_logs(verbose=False)
    asyncio.run(serve(DaemonConfig.model_validate_json(sys.stdin.read())))
