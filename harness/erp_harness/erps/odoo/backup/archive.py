"""Reads a backup, and never writes it: a zip, a folder, or a plain, gzipped or custom dump."""

import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Literal, Self

from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.server.processes import STORED_NAME, pack_files

DUMP = "dump.sql"
_ADVICE = "Give the zip that Odoo's database manager makes, or a pg_dump file of one database."
# Dumps compress to between a fifth and a thirtieth.
_MAX_RATIO = 200
_ANY_RATIO_BYTES = 5_000_000
_MAX_LINE = 300_000_000
_READING_FAILS = (EOFError, zlib.error, zipfile.BadZipFile, gzip.BadGzipFile)


def damaged_backup(name: object, detail: object) -> BadInput:
    return BadInput(
        f"The backup {name} is truncated or damaged ({detail}). Copy it again, or make a new one."
    )


def not_a_backup(name: object, detail: str) -> BadInput:
    return BadInput(f"{name} is not a backup of an Odoo database: {detail}. {_ADVICE}")


def unpacked_limit(path: Path) -> int:
    """The most bytes that a compressed backup may unpack to."""
    return max(_ANY_RATIO_BYTES, _MAX_RATIO * path.stat().st_size)


def too_compressed(path: Path) -> BadInput:
    """Return the error for a backup that unpacks to too many times its size."""
    return BadInput(
        f"{path} unpacks to over {_MAX_RATIO} times its size, which no usual backup does. If it "
        "is one, unpack it, and give the folder or the plain dump."
    )


@dataclass(frozen=True)
class Backup:
    path: Path
    form: Literal["zip", "gzip", "plain", "custom"]
    """`custom` stands for whatever pg_restore reads from one file."""
    root: str = ""
    """In a zip, what comes before `dump.sql`. It is empty unless the zip was packed anew."""

    @classmethod
    def at(cls, path: Path) -> Self:
        path = path / DUMP if path.is_dir() else path
        with _explain_read_errors(path), path.open("rb") as file:
            head = file.read(512)
        if head.startswith(b"PK"):
            return cls(path, "zip", _root(path))
        if head.startswith((b"PGDMP", b"toc.dat\0")):
            return cls(path, "custom")
        if not head:
            raise damaged_backup(path, "it is empty")
        return cls(path, "gzip" if head.startswith(b"\x1f\x8b") else "plain")

    @property
    def filestore(self) -> Path | None:
        """The folder `filestore` beside a dump, if there is one. A zip has its files inside."""
        folder = self.path.with_name("filestore")
        return folder if self.form != "zip" and folder.is_dir() else None

    def digest(self) -> str:
        with _explain_read_errors(self.path), self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def stored_names(self) -> list[str]:
        """The names of the attached files in the backup. Odoo names a file by its content."""
        if self.form == "zip":
            with _explain_read_errors(self.path), zipfile.ZipFile(self.path) as archive:
                start = f"{self.root}filestore/"
                names = [n.removeprefix(start) for n in archive.namelist() if n.startswith(start)]
        else:
            files = self.filestore.glob("*/*") if self.filestore else ()
            names = [f"{file.parent.name}/{file.name}" for file in files if file.is_file()]
        return sorted(filter(STORED_NAME.fullmatch, names))

    @contextmanager
    def lines(self) -> Iterator[Iterator[str]]:
        """The lines of the SQL, which is UTF-8 and may have Windows's line ends."""
        with _explain_read_errors(self.path), ExitStack() as files:
            raw: IO[bytes] | gzip.GzipFile
            if self.form == "zip":
                archive = files.enter_context(zipfile.ZipFile(self.path))
                raw = files.enter_context(archive.open(self.root + DUMP))
            elif self.form == "gzip":
                raw = files.enter_context(gzip.GzipFile(self.path))
            else:
                raw = files.enter_context(self.path.open("rb"))
            head = raw.read(64)
            raw.seek(0)
            if head.startswith(b"PGDMP"):
                raise BadInput(f"Unpack {self.path}, and give the pg_dump file in it.")
            text = io.TextIOWrapper(raw, "utf-8-sig", newline=None if b"\r" in head else "\n")
            yield self._lines_within_limits(text)

    def _lines_within_limits(self, text: IO[str]) -> Iterator[str]:
        room = unpacked_limit(self.path)
        while line := text.readline(min(room, _MAX_LINE) + 1):
            if (room := room - len(line)) < 0:
                raise too_compressed(self.path)
            if len(line) > _MAX_LINE:
                raise not_a_backup(self.path, f"it has a line of over {_MAX_LINE:,} characters")
            yield line

    def copy_files(self, names: Collection[str], target: Path) -> int:
        """Write these attached files to a tar archive. Return how many the backup lacks."""
        present = sorted(set(names) & set(self.stored_names()))
        with target.open("wb") as archive:
            pack_files(self._read_files(present), archive)
        return len(set(names)) - len(present)

    def _read_files(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        with _explain_read_errors(self.path):
            if folder := self.filestore:
                yield from ((name, (folder / name).read_bytes()) for name in names)
            elif names:
                with zipfile.ZipFile(self.path) as archive:
                    yield from ((n, archive.read(f"{self.root}filestore/{n}")) for n in names)


def _root(path: Path) -> str:
    """Check a zip, and return the path inside it that comes before `dump.sql`."""
    with _explain_read_errors(path), zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
    # zipfile reads no more of an entry than its stated size.
    if sum(entry.file_size for entry in entries) > unpacked_limit(path):
        raise too_compressed(path)
    dumps = [entry for entry in entries if PurePosixPath(entry.filename).name == DUMP]
    if len(dumps) != 1:
        raise not_a_backup(path, f"it holds {'more than one' if dumps else 'no'} {DUMP}")
    if dumps[0].flag_bits & 1:
        raise BadInput(f"{path} is encrypted. Unpack it, and give the folder.")
    return dumps[0].filename.removesuffix(DUMP)


@contextmanager
def _explain_read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except _READING_FAILS as error:
        unfinished = "not a zip file" in str(error)
        raise damaged_backup(path, "the zip has no end" if unfinished else error) from error
    except UnicodeError as error:
        if "unexpected end" in str(error):
            raise damaged_backup(path, "it ends within a character") from error
        detail = "it is not SQL in UTF-8 (PowerShell's > writes UTF-16: use pg_dump --file)"
        raise not_a_backup(path, detail) from error
    except NotImplementedError as error:
        raise BadInput(f"Unpack {path}, and give the folder: {error}.") from error
    except OSError as error:
        if error.filename is None:
            raise
        raise BadInput(f"Cannot read {error.filename}: {error.strerror}.") from error
