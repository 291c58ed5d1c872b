"""A place to run Postgres's or an ERP's programs: a container, or a folder on this machine."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import Protocol

from erp_harness.core.errors import MachineError


def tied_to_stdin(command: Sequence[str], signal: str) -> list[str]:
    """The command, such that it gets `signal` when a line comes on its stdin or stdin closes.

    The system closes stdin when the harness dies, even by SIGKILL, so nothing outlives it.
    """
    script = (
        f"exec 3<&0; ( (read -r _ <&3; kill -{signal} $$) >/dev/null 2>&1 & ); "
        'exec "$@" </dev/null 2>&1 3<&-'
    )
    return ["sh", "-c", script, "sh", *command]


def shell_failure(script: str, status: int, errors: str) -> MachineError:
    return MachineError(f"`{shorten(script, 60)}` ended with status {status}:\n{errors}")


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

    async def stop(self, seconds: float = 30) -> None:
        if self.running:
            self.signal()
            await asyncio.wait([self.status], timeout=seconds)


class Host(Protocol):
    @property
    def folder(self) -> str:
        """Private, writable, and the working directory of everything that runs here."""

    async def shell(
        self,
        script: str,
        *arguments: str,
        env: Mapping[str, str] | None = None,
        stdin: Path | bytes | None = None,
        stdout: Path | None = None,
    ) -> str:
        """Runs `sh -e`. Returns its output unless that goes to a file; raises if it fails."""

    async def start(self, command: Sequence[str], env: Mapping[str, str], signal: str) -> Process:
        """Starts a program that `signal` stops."""


@dataclass(frozen=True)
class Port:
    interface: str
    number: int
    """Where the program listens. The ERP finds Postgres at this number on its own loopback."""
    address: str
    """`host:port`, as the harness reaches it."""
