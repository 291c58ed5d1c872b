"""The background process that `up` starts. It reads its `Order` from stdin."""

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
from erp_harness.erps.odoo.warm.lease import LIFE_SECONDS, Terms, decode_files, encode_files
from erp_harness.erps.odoo.warm.manual_work import has_manual_work
from erp_harness.erps.odoo.warm.rpc import LONGEST_LINE, Notice, RpcConnection
from erp_harness.instances.ownership import owner

_SHORTEST_LOAN_SECONDS = 3600


class Order(BaseModel):
    options: RuntimeOptions
    template: Path
    notice: Path


class Slot:
    """One server. It is lent only while nobody has worked in it by hand."""

    def __init__(self, source: OdooSource, password: Password) -> None:
        self.lent = False
        self._source = source
        self._password = password
        self._instance: OdooInstance | None = None
        self._started = 0.0
        self._opened: int | None = None
        """The log's position when the web login was last set."""
        self._tidying = asyncio.create_task(self._tidy(sound=False))

    @property
    def server(self) -> Server:
        assert self._instance
        return self._instance.server

    async def ready(self) -> WebLogin:
        """Waits for it, and replaces a server that has died, or is idle and near its day's end."""
        await asyncio.wait([tidying := self._tidying])
        if tidying is self._tidying and not self.lent and not await self._is_fit():
            self._tidying = asyncio.create_task(self._tidy(sound=False))
        return await asyncio.shield(self._tidying)

    async def has_manual_work(self) -> bool:
        instance, opened = self._instance, self._opened
        if instance is None or opened is None or self.lent or not self._tidying.done():
            return False
        with suppress(InstanceLost):
            return await instance.watchdog.run(
                "looking for work done by hand",
                lambda: has_manual_work(instance.history.log, opened),
            )
        return False

    async def lend(self) -> Terms:
        assert self._instance
        await self._instance.detach()
        server = self.server
        return Terms(
            url=server.url,
            database=server.database,
            template_database=server.template_database,
            dsn=server.dsn(server.database),
            today=server.today,
            started=self._started,
            accounts=dict(server.accounts),
            versions=dict(server.versions),
        )

    def take_back(self, *, sound: bool) -> None:
        """A borrower that did not end well may have left a call running, or Odoo hung."""
        self._tidying = asyncio.create_task(self._tidy(sound=sound))
        self.lent = False

    async def close(self) -> None:
        self._tidying.cancel()
        await asyncio.wait([self._tidying])
        if self._instance:
            await self._instance.close()

    async def _is_fit(self) -> bool:
        young = time.time() - self._started < LIFE_SECONDS - _SHORTEST_LOAN_SECONDS
        if self._tidying.exception():
            return False
        if await self.has_manual_work():
            if not await self.server.alive():
                await self.server.restart()
            return True
        return young and await self.server.alive()

    async def _tidy(self, *, sound: bool) -> WebLogin:
        source = self._source
        if sound:
            with suppress(InstanceLost):
                self._instance = await source.on(self.server)
                return await self._let_people_in(self._instance)
        if self._instance:
            await self._instance.close()
        self._started = time.time()
        self._instance = await source.start()
        return await self._let_people_in(self._instance)

    async def _let_people_in(self, instance: OdooInstance) -> WebLogin:
        login = await instance.web_login(password=self._password)
        self._opened = await instance.history.log.position()
        return login


class Daemon:
    def __init__(self, source: OdooSource, password: Password) -> None:
        self.token = secrets.token_hex(16)
        self.ending = asyncio.Event()
        self._source = source
        self._password = password
        self._slots: list[Slot] = []
        self._claimed: set[Slot] = set()

    async def attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        line = RpcConnection(reader, writer)
        with suppress(OSError, EOFError, ValueError, LookupError, TypeError):
            message = await line.receive()
            if secrets.compare_digest(message["token"], self.token):
                try:
                    await self._serve(line, message["request"], message["with"])
                except HarnessError as error:
                    await line.send({"error": str(error)})
        line.close()

    async def close(self) -> None:
        await asyncio.gather(*(slot.close() for slot in self._slots))

    async def _serve(self, line: RpcConnection, request: str, arguments: list[Json]) -> None:
        match request:
            case "up":
                for _ in range(arguments[0] - len(self._slots)):
                    self._slots.append(Slot(self._source, self._password))
                logins = await asyncio.gather(*(slot.ready() for slot in self._slots))
                await line.send({"value": [asdict(login) for login in logins]})
            case "down":
                if self._claimed and not arguments[0]:
                    raise HarnessError("A running command is using a warm instance.")
                self.ending.set()
                await line.send({"value": len(self._slots)})
                # The line closes when the process ends, which is what the caller waits for.
                await asyncio.Event().wait()
            case "borrow":
                await self._lend(line)

    async def _claim(self) -> Slot | None:
        """Claim a free slot. Raises `HarnessError` if all the free ones hold work done by hand."""
        kept = None
        for slot in list(self._slots):
            if slot not in self._claimed:
                self._claimed.add(slot)
                if not await slot.has_manual_work():
                    return slot
                self._claimed.discard(slot)
                kept = slot.server.url
        if kept:
            raise HarnessError(
                f"The one at {kept} holds work done by hand, and is left as it is. "
                "`erp-harness down` discards that work."
            )
        return None

    async def _lend(self, line: RpcConnection) -> None:
        slot = await self._claim()
        if slot is None:
            await line.send({"value": None})
            return
        sound = False
        try:
            await slot.ready()
            slot.lent = True
            await line.send({"value": (await slot.lend()).model_dump(mode="json")})
            while (message := await line.receive())["request"] != "return":
                value = await _operate(slot.server, message["request"], *message["with"])
                await line.send({"value": value})
            sound = True
        finally:
            if slot.lent and not self.ending.is_set():
                slot.take_back(sound=sound)
            self._claimed.discard(slot)
        await line.send({"value": None})


async def _operate(server: Server, request: str, *arguments: Json) -> Json:
    match request:
        case "clone":
            await server.clone()
            return server.database
        case "restart_odoo":
            await server.restart()
            return server.url
        case "read_files":
            return encode_files(await server.read_files(*arguments))
        case "write_files":
            return await server.write_files(decode_files(*arguments))
        case "restore_files" | "purge_sessions" | "alive" | "logs":
            return await getattr(server, request)(*arguments)
    raise HarnessError(f"The keeper knows no {request}. Run `erp-harness down`, then `up`.")


async def keep(order: Order) -> None:
    keeper = Daemon(OdooSource(order.options, Template.read(order.template)), await new_password())
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, keeper.ending.set)
    listener = await asyncio.start_server(keeper.attend, "127.0.0.1", 0, limit=LONGEST_LINE)
    notice = Notice(owner=owner(), port=listener.sockets[0].getsockname()[1], token=keeper.token)
    write_file(order.notice, notice.model_dump_json())
    try:
        # Without its notice, as when the cache is deleted, nothing could find or stop it.
        while order.notice.exists() and not keeper.ending.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(keeper.ending.wait(), 5)
    finally:
        keeper.ending.set()
        order.notice.unlink(missing_ok=True)
        listener.close()
        await keeper.close()


if __name__ == "__main__":
    os.chdir("/")
    configure_logs(verbose=False)
    asyncio.run(keep(Order.model_validate_json(sys.stdin.read())))
