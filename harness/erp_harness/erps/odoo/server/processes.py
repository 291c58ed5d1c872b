"""One server's Postgres, its Odoo, and the files on Odoo's host."""

import asyncio
import io
import re
import tarfile
import tempfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import AsyncExitStack
from pathlib import Path
from typing import BinaryIO

from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.runtimes.hosts import ServerHosts
from erp_harness.erps.odoo.server.database import ODOO_ROLE
from erp_harness.erps.odoo.server.program import OdooProgram
from erp_harness.erps.odoo.server.template_files import Template
from erp_harness.instances.postgres.clock import Clock
from erp_harness.instances.postgres.cluster import Cluster

# A folder and a checksum. Names come from a table that an administrator can write to.
STORED_NAME = re.compile(r"\w+/\w+", re.ASCII)
SEAL = Path(__file__).with_name("seal.sql").read_text("utf-8")
_PREPARE = Path(__file__).with_name("prepare.sql").read_text("utf-8")


class ServerProcesses:
    """Postgres and Odoo on their hosts, neither started yet. Both stop when `exits` closes."""

    def __init__(self, exits: AsyncExitStack, hosts: ServerHosts, clock: Clock) -> None:
        self.cluster = Cluster(hosts.postgres, hosts.postgres_port, clock, ODOO_ROLE)
        self.program = OdooProgram(hosts, self.cluster, clock)
        self.database = "building"
        self._shell = hosts.odoo.shell
        exits.push_async_callback(lambda: asyncio.gather(self.program.stop(), self.cluster.stop()))

    @property
    def _filestore(self) -> str:
        return f"data/filestore/{self.database}"

    async def start_empty(self) -> None:
        """Start Postgres with one empty database, which is ready for Odoo's tables."""
        await self.cluster.start()
        await self.cluster.create(self.database)
        async with self.cluster.connect(self.database, ODOO_ROLE) as connection:
            await connection.execute(_PREPARE)

    async def save_as(self, template: Template) -> None:
        """Remove the database's credentials, and write it and its filestore as a template."""
        await self.cluster.execute(SEAL, database=self.database)
        await self.cluster.dump(self.database, template.dump)
        script = 'mkdir -p "$1"; tar -czf - --exclude=./checklist -C "$1" .'
        await self._shell(script, self._filestore, stdout=template.filestore)
        template.write_manifest()

    async def unpack(self, archive: Path | bytes, folder: str) -> None:
        await self._shell('mkdir -p "$1"; tar -xzof - -C "$1"', folder, stdin=archive)

    async def clone_files(self, database: str) -> None:
        """Give a new database the template's files. Delete the old filestores and sessions."""
        # Hard links do: Odoo names a file by its content, and never rewrites one.
        script = "rm -rf data/filestore data/sessions/*; mkdir -p data/filestore; "
        await self._shell(script + 'cp -al template "data/filestore/$1"', database)

    async def restore_files(self, names: Collection[str]) -> None:
        script = (
            'while read -r name; do if [ -f "template/$name" ]; then '
            'mkdir -p "$1/${name%/*}"; rm -f "$1/$name"; ln "template/$name" "$1/$name"; fi; done'
        )
        await self._shell(script, self._filestore, stdin=_lines(names))

    async def read_files(self, names: Collection[str]) -> dict[str, bytes]:
        script = 'cd "$1"; while read -r n; do [ ! -f "$n" ] || echo "$n"; done | tar -cf - -T -'
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, "files.tar")
            await self._shell(script, self._filestore, stdin=_lines(names), stdout=archive)
            with tarfile.open(archive) as tar:
                return {one.name: file.read() for one in tar if (file := tar.extractfile(one))}

    async def write_files(self, files: Mapping[str, bytes]) -> None:
        for name in files:
            if not STORED_NAME.fullmatch(name):
                raise BadInput(f"{name!r} is not the name of a file in Odoo's filestore.")
        pack_files(files.items(), archive := io.BytesIO())
        await self.unpack(archive.getvalue(), self._filestore)

    async def purge_sessions(self) -> None:
        await self._shell("rm -rf data/sessions/*")


def pack_files(files: Iterable[tuple[str, bytes]], archive: BinaryIO) -> None:
    """Write pairs of a name and its content as a compressed tar archive."""
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
        for name, content in files:
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))


def _lines(names: Collection[str]) -> bytes:
    """The valid file names among these, one on a line, as input for a script."""
    return "".join(f"{name}\n" for name in set(names) if STORED_NAME.fullmatch(name)).encode()
