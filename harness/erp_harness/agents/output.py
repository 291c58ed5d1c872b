"""What a program prints: kept up to a limit, and without secrets."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from erp_harness.core.storage import disk_errors

MEGABYTE = 1024 * 1024


def masked(data: bytes, secrets: Sequence[str]) -> bytes:
    for secret in secrets:
        data = data.replace(secret.encode(errors="replace"), b"[masked]")
    return data


class Output:
    """Collects a program's stdout and stderr up to a size limit, and saves them without secrets."""

    class TooLarge(Exception):
        """The program printed more than it may."""

    def __init__(self, megabytes: int, secrets: Sequence[str]) -> None:
        self._room = megabytes * MEGABYTE
        self._secrets = secrets
        self._printed = {"stdout": bytearray(), "stderr": bytearray()}

    async def read(self, stdout: asyncio.StreamReader, stderr: asyncio.StreamReader) -> None:
        """Read both streams to their ends. Raises `TooLarge` as soon as they pass the limit."""
        readers = [
            asyncio.create_task(self._read(stdout, self._printed["stdout"])),
            asyncio.create_task(self._read(stderr, self._printed["stderr"])),
        ]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()

    async def _read(self, stream: asyncio.StreamReader, kept: bytearray) -> None:
        while data := await stream.read(64 * 1024):
            kept += data
            self._room -= len(data)
            if self._room < 0:
                raise self.TooLarge

    def error_summary(self) -> str:
        """Return the last line on stderr, which is where most programs say why they failed."""
        tail = masked(bytes(self._printed["stderr"][-8192:]), self._secrets)
        lines = tail.decode(errors="replace").strip().splitlines()
        return lines[-1][:500] if lines else ""

    def save(self, folder: Path) -> None:
        with disk_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
            for name, printed in self._printed.items():
                (folder / f"{name}.txt").write_bytes(masked(bytes(printed), self._secrets))
