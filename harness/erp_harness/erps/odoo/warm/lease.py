"""A warm instance, borrowed for as long as the connection to its keeper stays open."""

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


class Terms(BaseModel):
    """All that a borrower needs to know of a server."""

    url: str
    database: str
    template_database: str
    dsn: str = Field(repr=False)
    today: date
    started: float
    accounts: dict[str, ApiAccount]
    versions: dict[str, str]


def encode_files(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: b64encode(data).decode() for name, data in files.items()}


def decode_files(files: Mapping[str, str]) -> dict[str, bytes]:
    return {name: b64decode(text) for name, text in files.items()}


class BorrowedServer:
    """Calls and SQL go straight to Odoo and Postgres. The keeper does the rest."""

    def __init__(self, line: RpcConnection, terms: Terms) -> None:
        self.line = line
        self._terms = terms
        self.url, self.database = terms.url, terms.database
        self.template_database = terms.template_database
        self.today, self.accounts, self.versions = terms.today, terms.accounts, terms.versions

    @property
    def expired(self) -> bool:
        return time.time() - self._terms.started > LIFE_SECONDS

    def dsn(self, database: str) -> str:
        return urlsplit(self._terms.dsn)._replace(path=f"/{database}").geturl()

    async def clone(self) -> None:
        self.database = await self.line.ask("clone")

    async def restart(self) -> None:
        self.url = await self.line.ask("restart_odoo")

    async def restore_files(self, names: Collection[str]) -> None:
        await self.line.ask("restore_files", list(names))

    async def read_files(self, names: Collection[str]) -> dict[str, bytes]:
        return decode_files(await self.line.ask("read_files", list(names)))

    async def write_files(self, files: Mapping[str, bytes]) -> None:
        await self.line.ask("write_files", encode_files(files))

    async def purge_sessions(self) -> None:
        await self.line.ask("purge_sessions")

    async def alive(self) -> bool:
        with suppress(InstanceLost):
            return bool(await self.line.ask("alive"))
        return False

    async def logs(self) -> str:
        with suppress(InstanceLost, TimeoutError):
            return str(await asyncio.wait_for(self.line.ask("logs"), 5))
        return ""

    async def close(self) -> None:
        self.line.close()


class BorrowedInstance(OdooInstance):
    async def changes(self, since: Checkpoint) -> Changes:
        """People know this Odoo's address, and even its login page can write."""
        changes = await super().changes(since)
        if self._others_wrote:
            raise InstanceDirty(
                f"Something other than the trial wrote to the warm Odoo at {self.server.url}. "
                "Close its pages in your browser while a command is running."
            )
        return changes

    async def close(self) -> None:
        """Unless told that all went well, the keeper replaces the server."""
        assert isinstance(self.server, BorrowedServer)
        try:
            if self.watchdog.settled and not self._was_dirty:
                await self.detach()
                with suppress(InstanceLost, TimeoutError):
                    await asyncio.wait_for(self.server.line.ask("return"), 5)
        finally:
            await super().close()


async def borrow(
    notice: Path, template: TemplateManifest, seeds: SeedCache, deadline: float
) -> OdooInstance | None:
    """`None` if there is no keeper, or it has no instance to spare."""
    line = await RpcConnection.to_keeper(notice)
    if line is None:
        return None
    try:
        if terms := await asyncio.wait_for(line.ask("borrow"), _PATIENCE_SECONDS):
            server = BorrowedServer(line, Terms.model_validate(terms))
            log.info("using a warm instance", url=server.url)
            return await BorrowedInstance.open(server, template, seeds, deadline)
    except (InstanceLost, TimeoutError) as error:
        log.warning("a warm instance could not be used", cause=str(error) or "no answer")
    line.close()
    return None
