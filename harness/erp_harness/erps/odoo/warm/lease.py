"""A warm instance, borrowed for as long as the connection to its daemon stays open."""

import asyncio
import time
from base64 import b64decode, b64encode
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

import structlog
from pydantic import BaseModel, Field

from erp_harness.core.changes import Changes
from erp_harness.core.errors import InstanceDirty, InstanceLost
from erp_harness.erps.odoo.server.credentials import ApiAccount
from erp_harness.erps.odoo.server.instance import OdooInstance
from erp_harness.erps.odoo.server.template_files import TemplateManifest
from erp_harness.erps.odoo.warm.rpc import RpcConnection
from erp_harness.instances.instance import Checkpoint
from erp_harness.instances.postgres.seeds import SeedCache

log = structlog.get_logger()

LIFE_SECONDS = 5 * 3600
"""A server's business day lasts at least this long."""

_PATIENCE_SECONDS = 120


class ServerDetails(BaseModel):
    """All that a borrower needs to know of a server."""

    url: str
    database: str
    dsn: str = Field(repr=False)
    today: date
    started: float
    accounts: Mapping[str, ApiAccount]
    versions: Mapping[str, str]


def encode_files(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: b64encode(data).decode() for name, data in files.items()}


def decode_files(files: Mapping[str, str]) -> dict[str, bytes]:
    return {name: b64decode(text) for name, text in files.items()}


class BorrowedServer:
    """A `Server` lent by the daemon. Calls and SQL go to it directly, all else via the daemon."""

    def __init__(self, daemon: RpcConnection, details: ServerDetails) -> None:
        self.daemon = daemon
        self._details = details
        self.url, self.database = details.url, details.database
        self.today, self.accounts, self.versions = details.today, details.accounts, details.versions

    @property
    def expired(self) -> bool:
        return time.time() - self._details.started > LIFE_SECONDS

    def dsn(self, database: str) -> str:
        return urlsplit(self._details.dsn)._replace(path=f"/{database}").geturl()

    async def clone(self) -> None:
        self.database = await self.daemon.ask("clone")

    async def restart(self) -> None:
        await self.daemon.ask("restart")

    async def restore_files(self, names: Collection[str]) -> None:
        await self.daemon.ask("restore_files", list(names))

    async def read_files(self, names: Collection[str]) -> dict[str, bytes]:
        return decode_files(await self.daemon.ask("read_files", list(names)))

    async def write_files(self, files: Mapping[str, bytes]) -> None:
        await self.daemon.ask("write_files", encode_files(files))

    async def purge_sessions(self) -> None:
        await self.daemon.ask("purge_sessions")

    async def alive(self) -> bool:
        with suppress(InstanceLost):
            return bool(await self.daemon.ask("alive"))
        return False

    async def logs(self) -> str:
        with suppress(InstanceLost, TimeoutError):
            return str(await asyncio.wait_for(self.daemon.ask("logs"), 5))
        return ""

    async def close(self) -> None:
        self.daemon.close()


class BorrowedInstance(OdooInstance):
    """An instance on a borrowed server, which people can also reach with a browser."""

    async def changes(self, since: Checkpoint) -> Changes:
        """Raises `InstanceDirty` if anything else wrote. Even Odoo's login page can write."""
        changes = await super().changes(since)
        if self._others_wrote:
            raise InstanceDirty(
                f"Something other than the trial wrote to the warm Odoo at {self.server.url}. "
                "Close its pages in your browser while a command is running."
            )
        return changes

    async def close(self) -> None:
        """Return the server to the daemon, which replaces it unless all went well."""
        assert isinstance(self.server, BorrowedServer)
        try:
            if self.watchdog.finished_cleanly and not self._was_dirty:
                await self.detach()
                with suppress(InstanceLost, TimeoutError):
                    await asyncio.wait_for(self.server.daemon.ask("return"), 5)
        finally:
            await super().close()


async def borrow(
    address_file: Path, template: TemplateManifest, seeds: SeedCache, deadline: float
) -> OdooInstance | None:
    """Borrow a warm instance. Return `None` if there is no daemon, or it has none to spare."""
    daemon = await RpcConnection.to_daemon(address_file)
    if daemon is None:
        return None
    try:
        if details := await asyncio.wait_for(daemon.ask("borrow"), _PATIENCE_SECONDS):
            server = BorrowedServer(daemon, ServerDetails.model_validate(details))
            log.info("using a warm instance", url=server.url)
            return await BorrowedInstance.open(server, template, seeds, deadline)
    except (InstanceLost, TimeoutError) as error:
        log.warning("a warm instance could not be used", cause=str(error) or "no answer")
    daemon.close()
    return None
