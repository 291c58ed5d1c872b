"""How a command finds a keeper and talks to it: lines of JSON over loopback."""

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


class Notice(BaseModel):
    """Says where a keeper listens. Only its user may read it."""

    format: Literal[1] = 1
    owner: str
    port: int
    token: str = Field(repr=False)


def notices_folder(cache_dir: Path) -> Path:
    return cache_dir / "warm"


async def notice_path(options: RuntimeOptions, template: Template) -> Path:
    """Equal for two commands only if either could have started the other's instances."""
    key = cache_key(
        version("erp-harness"),
        template.key,
        template.dump.stat().st_mtime_ns,
        await choose_runtime(options),
        options.odoo_image,
    )
    return notices_folder(options.cache_dir) / f"{key}.json"


class RpcConnection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._turn = asyncio.Lock()
        self._token = ""

    @classmethod
    async def to_keeper(cls, path: Path) -> Self | None:
        """`None` if no keeper is running."""
        try:
            notice = Notice.model_validate_json(path.read_bytes())
            if is_abandoned(notice.owner):
                return None
            line = cls(*await asyncio.open_connection("127.0.0.1", notice.port, limit=LONGEST_LINE))
        except (OSError, ValidationError):
            return None
        line._token = notice.token
        return line

    async def send(self, message: Json) -> None:
        self._writer.write(json.dumps(message).encode() + b"\n")
        await self._writer.drain()

    async def receive(self) -> Json:
        """Raises `EOFError` when the other side has hung up."""
        return json.loads(await self._reader.readuntil())

    async def ask(self, request: str, *arguments: Json) -> Json:
        try:
            async with self._turn:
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
