"""The calls of a recording, each on disk before it is sent, so that no crash loses the work."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from erp_harness.core.calls import Call, Reply, Send
from erp_harness.core.errors import BadInput
from erp_harness.core.read_only import only_reads
from erp_harness.core.storage import disk_errors, write_file

_FORM_READS = ("onchange", "default_get")
_PAGE_MODELS = ("res.users.settings", "ir.filters", "ir.ui.", "ir.http", "web_tour.", "discuss.")


class LoggedCall(BaseModel):
    format: Literal[1] = 1
    call: Call
    web: bool = False
    """Whether a web page sent it. It then holds all that a form fills in by itself."""


class CallLog:
    """The file of a recording's calls that may write. Failed ones too, since they use up ids."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: list[LoggedCall] = []
        self._lock = asyncio.Lock()

    def load(self) -> None:
        # What follows the last line ending was cut off by a crash, and never sent.
        *lines, rest = self.path.read_bytes().split(b"\n")
        try:
            self.entries = [LoggedCall.model_validate(json.loads(x)) for x in lines if x.strip()]
        except ValueError:
            raise BadInput(f"{self.path} is damaged. Restore it, or record the job anew.") from None
        if rest:
            write_file(self.path, b"".join(line + b"\n" for line in lines))

    @asynccontextmanager
    async def logging_call(self, entry: LoggedCall) -> AsyncIterator[None]:
        """Log a call that may write, and hold back other such calls while it is sent."""
        call = entry.call
        if only_reads(call) or call.method in _FORM_READS or call.model.startswith(_PAGE_MODELS):
            yield
            return
        async with self._lock:
            with disk_errors(self.path), self.path.open("a", encoding="ascii") as file:
                file.write(json.dumps(entry.model_dump(), default=str) + "\n")
            self.entries.append(entry)
            yield

    async def gate(self, call: Call, send: Send) -> Reply:
        """Log a call that came through the gateway, and send it."""
        async with self.logging_call(LoggedCall(call=call)):
            return await send(call)
