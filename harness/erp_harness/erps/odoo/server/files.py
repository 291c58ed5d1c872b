"""The files on Odoo's host: addons, the template's filestore, each clone's, and sessions."""

import io
import re
import tarfile
import tempfile
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from erp_harness.core.errors import BadInput
from erp_harness.instances.host import Host

# A folder and a checksum. Names come from a table that an administrator can write to.
STORED_NAME = re.compile(r"\w+/\w+", re.ASCII)


class Files:
    """Copies addons and filestores to and from Odoo's host."""

    def __init__(self, host: Host) -> None:
        self._host = host

    async def load_addons(self, archive: Path) -> None:
        await self._unpack("addons", archive)

    async def load_template(self, archive: Path) -> None:
        await self._unpack("template", archive)

    async def _unpack(self, folder: str, archive: Path | bytes) -> None:
        await self._host.shell('mkdir -p "$1"; tar -xzof - -C "$1"', folder, stdin=archive)

    async def save(self, database: str, archive: Path) -> None:
        """Write a database's filestore to a tar archive."""
        script = 'mkdir -p "$1"; tar -czf - --exclude=./checklist -C "$1" .'
        await self._host.shell(script, _filestore(database), stdout=archive)

    async def clone(self, database: str) -> None:
        """Give a new database the template's files. Delete the old filestores and sessions."""
        # Hard links do: Odoo names a file by its content, and never rewrites one.
        await self._host.shell(
            'rm -rf data/filestore data/sessions/*; mkdir -p data/filestore; cp -al template "$1"',
            _filestore(database),
        )

    async def restore(self, database: str, names: Collection[str]) -> None:
        """Copy these files of the template back into a database's filestore."""
        if names:
            await self._host.shell(
                'while read -r name; do if [ -f "template/$name" ]; then '
                'mkdir -p "$1/${name%/*}"; rm -f "$1/$name"; ln "template/$name" "$1/$name"; '
                "fi; done",
                _filestore(database),
                stdin=_lines(names),
            )

    async def read(self, database: str, names: Collection[str]) -> dict[str, bytes]:
        """The contents of those of these files that a database's filestore has."""
        if not names:
            return {}
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, "files.tar")
            await self._host.shell(
                'cd "$1"; while read -r name; do if [ -f "$name" ]; then echo "$name"; fi; done '
                "| tar -cf - -T -",
                _filestore(database),
                stdin=_lines(names),
                stdout=archive,
            )
            with tarfile.open(archive) as tar:
                return {one.name: file.read() for one in tar if (file := tar.extractfile(one))}

    async def write(self, database: str, files: Mapping[str, bytes]) -> None:
        if not files:
            return
        for name in files:
            if not STORED_NAME.fullmatch(name):
                raise BadInput(f"{name!r} is not the name of a file in Odoo's filestore.")
        pack_files(files.items(), archive := io.BytesIO())
        await self._unpack(_filestore(database), archive.getvalue())

    async def purge_sessions(self) -> None:
        await self._host.shell("rm -rf data/sessions/*")


def pack_files(files: Iterable[tuple[str, bytes]], archive: BinaryIO) -> None:
    """Write pairs of a name and its content as a compressed tar archive."""
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
        for name, content in files:
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))


def _filestore(database: str) -> str:
    return f"data/filestore/{database}"


def _lines(names: Collection[str]) -> bytes:
    """The valid file names among these, one on a line, as input for a script."""
    return "".join(f"{name}\n" for name in set(names) if STORED_NAME.fullmatch(name)).encode()
