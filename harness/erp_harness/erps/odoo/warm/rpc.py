"""How a command finds a daemon and talks to it: lines of JSON over loopback."""

import asyncio
import json
from importlib.metadata import version
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from erp_harness.core.calls import Json
from erp_harness.core.errors import InstanceLost
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.server.template_files import Template
from erp_harness.instances.cache import cache_key
from erp_harness.instances.ownership import is_abandoned
from erp_harness.instances.runtime import choose_runtime

LONGEST_LINE = 2**31
"""A line may carry the files of a seed."""


class DaemonAddress(BaseModel):
    """The port and the token of a daemon, kept in a file that only its user may read."""

    format: Literal[1] = 1
    owner: str
    port: int
    token: str = Field(repr=False)


def addresses_folder(cache_dir: Path) -> Path:
    return cache_dir / "warm"


async def address_path(options: RuntimeOptions, template: Template) -> Path:
    """The address file of the daemon whose instances suit these options and this template."""
    key = cache_key(
        version("erp-harness"),
        template.key,
        template.dump.stat().st_mtime_ns,
        await choose_runtime(options),
        options.odoo_image,
    )
    return addresses_folder(options.cache_dir) / f"{key}.json"


class RpcConnection:
    """One end of a connection between a command and a daemon."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, token: str = ""
    ) -> None:
        self._reader, self._writer, self._token = reader, writer, token
        self._lock = asyncio.Lock()

    @classmethod
    async def to_daemon(cls, path: Path) -> Self | None:
        """Connect to the daemon of an address file. Return `None` if it is not running."""
        try:
            address = DaemonAddress.model_validate_json(path.read_bytes())
            if is_abandoned(address.owner):
                return None
            streams = await asyncio.open_connection("127.0.0.1", address.port, limit=LONGEST_LINE)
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
