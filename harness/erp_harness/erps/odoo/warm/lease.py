"""How a command finds the daemon, and borrows an instance for as long as it stays connected."""

import asyncio
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Literal, Self

import structlog
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from erp_harness.core.calls import Json
from erp_harness.core.changes import Changes
from erp_harness.core.errors import InstanceDirty, InstanceLost
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.server.instance import OdooInstance
from erp_harness.erps.odoo.server.server import Server, ServerDetails
from erp_harness.erps.odoo.server.template_files import Template
from erp_harness.instances.cache import cache_key
from erp_harness.instances.instance import Checkpoint
from erp_harness.instances.ownership import is_abandoned
from erp_harness.instances.runtime import choose_runtime

log = structlog.get_logger()

MAX_LINE = 2**31
"""A line may carry the files of a seed."""
_BASE64 = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
FILES = TypeAdapter(dict[str, bytes], config=_BASE64)
DETAILS = TypeAdapter(ServerDetails)
_PATIENCE_SECONDS = 120


class DaemonAddress(BaseModel):
    """The port and the token of a daemon, kept in a file that only its user may read."""

    format: Literal[1] = 1
    owner: str
    port: int
    token: str = Field(repr=False)


async def address_path(options: RuntimeOptions, template: Template) -> Path:
    """The address file of the daemon whose instances suit these options and this template."""
    key = cache_key(
        version("erp-harness"),
        template.key,
        template.dump.stat().st_mtime_ns,
        await choose_runtime(options),
        options.odoo_image,
    )
    return options.cache_dir / "warm" / f"{key}.json"


@dataclass
class RpcConnection:
    _reader: asyncio.StreamReader
    _writer: asyncio.StreamWriter
    _token: str = field(default="", repr=False)
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @classmethod
    async def to_daemon(cls, path: Path) -> Self | None:
        """Connect to the daemon of an address file. Return `None` if it is not running."""
        try:
            address = DaemonAddress.model_validate_json(path.read_bytes())
            if is_abandoned(address.owner):
                return None
            streams = await asyncio.open_connection("127.0.0.1", address.port, limit=MAX_LINE)
        except (OSError, ValidationError):
            return None
        return cls(*streams, address.token)

    async def send(self, message: Json) -> None:
        self._writer.write(json.dumps(message).encode() + b"\n")
        await self._writer.drain()

    async def receive(self) -> Json:
        """Read one message. Raises `EOFError` if the other side has closed the connection."""
        return json.loads(await self._reader.readuntil())

    async def ask(self, request: str, *arguments: Json) -> Json:
        """Send a request, and return the reply's value. Raises `InstanceLost` for any failure."""
        try:
            async with self._lock:
                await self.send({"token": self._token, "request": request, "with": arguments})
                reply = await self.receive()
        except (OSError, EOFError, ValueError) as error:
            raise InstanceLost("The process that `erp-harness up` started has ended.") from error
        except asyncio.CancelledError:
            # The reply would be taken for the next request's.
            self.close()
            raise
        if "error" in reply:
            raise InstanceLost(reply["error"])
        return reply["value"]

    def close(self) -> None:
        self._writer.close()


class BorrowedServer(Server):
    """A `Server` lent by the daemon. Calls and SQL go to it directly, all else via the daemon."""

    def __init__(self, daemon: RpcConnection, details: ServerDetails) -> None:
        self.daemon = daemon
        super().__init__(**vars(details))

    async def clone(self) -> None:
        self.database = await self.daemon.ask("clone")

    async def restart(self) -> None:
        await self.daemon.ask("restart")

    async def restore_files(self, names: Collection[str]) -> None:
        await self.daemon.ask("restore_files", list(names))

    async def read_files(self, names: Collection[str]) -> dict[str, bytes]:
        return FILES.validate_python(await self.daemon.ask("read_files", list(names)))

    async def write_files(self, files: Mapping[str, bytes]) -> None:
        await self.daemon.ask("write_files", FILES.dump_python(dict(files), mode="json"))

    async def purge_sessions(self) -> None:
        await self.daemon.ask("purge_sessions")

    async def logs(self) -> str:
        with suppress(InstanceLost, TimeoutError):
            return str(await asyncio.wait_for(self.daemon.ask("logs"), 5))
        return ""

    async def close(self) -> None:
        self.daemon.close()


class BorrowedInstance(OdooInstance):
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


async def borrow(options: RuntimeOptions, template: Template) -> OdooInstance | None:
    """Borrow a warm instance. Return `None` if there is no daemon, or it has none to spare."""
    daemon = await RpcConnection.to_daemon(await address_path(options, template))
    if daemon is None:
        return None
    try:
        if details := await asyncio.wait_for(daemon.ask("borrow"), _PATIENCE_SECONDS):
            server = BorrowedServer(daemon, DETAILS.validate_python(details))
            log.info("using a warm instance", url=server.url)
            return await BorrowedInstance(server, template.manifest, options).open()
    except (InstanceLost, TimeoutError) as error:
        log.warning("a warm instance could not be used", cause=str(error) or "no answer")
    daemon.close()
    return None
