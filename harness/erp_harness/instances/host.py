"""A place to run Postgres's or an ERP's programs: a container, or a folder on this machine."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from textwrap import shorten
from typing import BinaryIO

from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_delay, wait_fixed

from erp_harness.core.errors import MachineError

_START_SECONDS = 300


def tied_to_stdin(command: Sequence[str], signal: str) -> list[str]:
    """Wrap a command so that it gets `signal` when a line comes on its stdin or stdin closes.

    The system closes stdin when the harness dies, even by SIGKILL, so nothing outlives it.
    """
    script = (
        f"exec 3<&0; ( (read -r _ <&3; kill -{signal} $$) >/dev/null 2>&1 & ); "
        'exec "$@" </dev/null 2>&1 3<&-'
    )
    return ["sh", "-c", script, "sh", *command]


class Tail:
    """The last lines of a program's output, in bounded memory."""

    def __init__(self) -> None:
        self._chunks: deque[bytes] = deque(maxlen=64)

    def add(self, chunk: bytes) -> None:
        self._chunks.append(chunk[-8192:])

    def text(self, lines: int = 30) -> str:
        whole = b"".join(tuple(self._chunks)).decode(errors="replace")
        return "\n".join(line[:400] for line in whole.splitlines()[-lines:])


@dataclass(frozen=True)
class Process:
    output: Tail
    status: asyncio.Future[int]
    """Done when the process has ended, or its container has."""
    signal: Callable[[], None]

    @property
    def running(self) -> bool:
        return not self.status.done()

    async def stop(self) -> None:
        if self.running:
            self.signal()
            await asyncio.wait([self.status], timeout=30)

    async def wait_until_ready(
        self, name: str, probe: Callable[[], Awaitable[object]], *not_yet: type[Exception]
    ) -> None:
        """Repeat `probe` while it raises one of `not_yet`. An open port alone proves nothing."""
        retry, stop = retry_if_exception_type(not_yet), stop_after_delay(_START_SECONDS)
        attempts = AsyncRetrying(retry=retry, stop=stop, wait=wait_fixed(0.05), reraise=True)
        try:
            async for attempt in attempts:
                if not self.running:
                    raise self.error(f"{name} ended with status {await self.status} as it started")
                with attempt:
                    await probe()
        except not_yet as last:
            why = f"{name} did not answer within {_START_SECONDS} s ({last!r})"
            raise self.error(why) from last

    def error(self, what: str) -> MachineError:
        """An error that says what went wrong, followed by the process's last output."""
        return MachineError(f"{what}. Its last lines:\n{self.output.text()}")


class Host(ABC):
    folder: str
    """The private, writable working directory of everything that runs here."""

    async def shell(
        self,
        script: str,
        *arguments: str,
        env: Mapping[str, str] | None = None,
        stdin: Path | bytes | None = None,
        stdout: Path | None = None,
    ) -> str:
        """Run a script with `sh -e`. Return its output, unless that goes to a file, or raise."""
        command = ["sh", "-ec", script, "sh", *arguments]
        with stdout.open("wb") if stdout else TemporaryFile() as output:
            status, errors = await self._run(command, env or {}, stdin or b"", output)
            if status:
                raise MachineError(f"`{shorten(script, 60)}` ended with status {status}:\n{errors}")
            output.seek(0)
            return "" if stdout else output.read().decode(errors="replace")

    @abstractmethod
    async def _run(
        self, command: Sequence[str], env: Mapping[str, str], stdin: Path | bytes, stdout: BinaryIO
    ) -> tuple[int, str]:
        """Run a command to its end. Return its status and the end of its stderr."""

    @abstractmethod
    async def start(self, command: Sequence[str], env: Mapping[str, str], signal: str) -> Process:
        """Start a program in the background. `signal` is the one that stops it."""


@dataclass(frozen=True)
class Port:
    interface: str
    number: int
    """Where the program listens. The ERP finds Postgres at this number on its own loopback."""
    address: str
    """`host:port`, as the harness reaches it."""
