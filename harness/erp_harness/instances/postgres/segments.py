"""Segments, the rows and files that lead from one state to the next, and the set-ups' cache."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal, Self

import structlog
from pydantic import BaseModel

from erp_harness.core.reader import Record
from erp_harness.core.storage import write_file
from erp_harness.instances.cache import cache_key, locked
from erp_harness.instances.postgres.masking import Place
from erp_harness.instances.undo.images import raw_fields
from erp_harness.instances.undo.states import LogState, Redo, RedoWrite, RowWrite

log = structlog.get_logger()

MOST_BYTES = 2 * 2**30
"""The most that an archive may unpack to."""
_FILE_NAME = re.compile(r"[0-9a-f]{2,3}/[0-9a-f]{40}")
_LARGE = 2**14
"""A cell of this many characters is stored once, however many of a segment's images hold it."""


class SegmentContents(BaseModel):
    """All of a segment but its files. It is stored as `segment.json`."""

    format: Literal[1, 2] = 2
    redo: Redo
    records: dict[str, Record] = {}
    calls: list[int | None] = []
    """For each write of a trial, the call that made it."""
    inherited: dict[str, Place] = {}
    """Where to find the secrets that placeholders replace."""
    cells: list[tuple[int, int, int, str]] = []
    """Only in the archive: a write, its old (1) or new (2) image, a field, and its file."""


@dataclass(frozen=True)
class Segment:
    contents: SegmentContents
    files: Mapping[str, bytes] = field(default_factory=dict)
    """New files of the filestore, which the database only names."""

    @property
    def writes(self) -> list[RedoWrite]:
        return self.contents.redo.writes

    @property
    def relations(self) -> set[str]:
        return {relation for relation, _, _ in self.writes}

    def touches(self, tables: Iterable[str]) -> bool:
        return not self.relations.isdisjoint(f"public.{table}" for table in tables)

    def with_writes(self, writes: Sequence[RedoWrite]) -> "Segment":
        redo = self.contents.redo.model_copy(update={"writes": writes})
        return Segment(self.contents.model_copy(update={"redo": redo}), self.files)

    def pack(self) -> bytes:
        """Write a zip archive, in which each large value is a file of its own."""
        names: dict[str, str] = {}
        places = []

        def small(number: int, side: int, image: str | None) -> str | None:
            if image is None or len(image) < _LARGE:
                return image
            fields = raw_fields(image)
            for place, cell in enumerate(fields):
                if len(cell) >= _LARGE:
                    name = names.setdefault(cell, f"{len(names)}.txt")
                    places.append((number, side, place, name))
                    fields[place] = ""
            return f"({','.join(fields)})"

        writes = [
            (relation, small(number, 1, old), small(number, 2, new))
            for number, (relation, old, new) in enumerate(self.writes)
        ]
        contents = self.with_writes(writes).contents
        contents.cells = places
        cells = {name: cell.encode() for cell, name in names.items()}
        members = {f"files/{name}": data for name, data in self.files.items()}
        return zipped({"segment.json": contents.model_dump_json().encode(), **cells, **members})

    @classmethod
    def unpack(cls, archive: bytes) -> Self:
        """Read a segment from a zip archive. Raises `ValueError` unless `pack` made it."""
        members = unzipped(archive)
        contents = SegmentContents.model_validate_json(members.pop("segment.json", b""))
        try:
            _restore_large_cells(contents, members)
        except (LookupError, TypeError) as error:
            raise ValueError("a large cell is missing or misplaced") from error
        files = {name.removeprefix("files/"): data for name, data in members.items()}
        if stray := [name for name in files if not _FILE_NAME.fullmatch(name)]:
            raise ValueError(f"{stray[0]!r} is not a file of a filestore")
        return cls(contents, files)


def _restore_large_cells(contents: SegmentContents, members: dict[str, bytes]) -> None:
    if sum(len(members[name]) for *_, name in contents.cells) > MOST_BYTES:
        raise ValueError(f"it unpacks to more than {MOST_BYTES >> 30} GiB")
    cells = {name: members.pop(name).decode() for name in {name for *_, name in contents.cells}}
    writes = contents.redo.writes
    for number, side, place, name in contents.cells:
        relation, old, new = writes[number]
        fields = raw_fields((old if side == 1 else new) or "")
        fields[place] = cells[name]
        image = f"({','.join(fields)})"
        writes[number] = (relation, image, new) if side == 1 else (relation, old, image)
    contents.cells = []


def file_references(writes: Iterable[RowWrite], column: str) -> Counter[str]:
    """For each file of the filestore, how many attachments more refer to it after these writes."""
    references: Counter[str] = Counter()
    for write in writes:
        for image, sign in ((write.old, -1), (write.new, 1)):
            name = image and write.layout.values(image)[column]
            if name and _FILE_NAME.fullmatch(name):
                references[name] += sign
    return references


def zipped(members: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            is_text = name.endswith((".json", ".txt"))
            method = zipfile.ZIP_DEFLATED if is_text else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), data, method, compresslevel=1)
    return buffer.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it unpacks to more than {MOST_BYTES >> 30} GiB")
            return {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise ValueError(f"it is not a whole zip archive ({error})") from error


def origin_key(template: str, today: date, origin: LogState, code: str) -> str:
    """A key that two instances share only if their data, date, ids and set-up `code` agree."""
    return cache_key(template, today, code, sorted(origin.sequences.items()))


@dataclass
class SeedCache:
    """A folder with the rows that each set-up wrote. Several processes may share it."""

    folder: Path

    def get(self, key: str) -> Segment | None:
        try:
            return Segment.unpack(self._seed_path(key).read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            log.warning("setting a problem up again: its cached seed is damaged", cause=str(error))
            return None

    def put(self, key: str, segment: Segment) -> None:
        write_file(self._seed_path(key), segment.pack())

    def remove(self, key: str) -> None:
        self._seed_path(key).unlink(missing_ok=True)

    def lock(self, key: str) -> AbstractAsyncContextManager[None]:
        """Lock a key while its set-up is played, since two plays differ in their time stamps."""
        return locked(self._seed_path(key))

    def _seed_path(self, key: str) -> Path:
        return self.folder / f"{key}.zip"
