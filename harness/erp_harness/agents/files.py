"""The files that a program is given, and what it leaves: files and output, without secrets."""

import asyncio
import errno
import hashlib
import io
import json
import os
import tarfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath, PureWindowsPath

from erp_harness.agents.file_filter import FileFilter
from erp_harness.agents.workdir import ANSWER, UNTOUCHED
from erp_harness.core.agent import AgentView
from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.storage import disk_errors
from erp_harness.core.text_files import decoded

STATEMENT = "problem.md"
CONFIG = "erp_config.json"
MAX_GIVEN_FILES = 50_000
_MEGABYTE = 1024 * 1024

# Refusals of a name that the agent chose, as opposed to failures of the disk.
_BAD_NAME = (errno.ENAMETOOLONG, errno.EILSEQ, errno.EINVAL, errno.EEXIST, errno.EISDIR)


@dataclass(frozen=True)
class InputFile:
    """The content of one file in a program's working directory: its code, or a document."""

    content: bytes
    executable: bool = False


def agent_files(
    paths: Sequence[Path], megabytes: int, file_filter: FileFilter | None = None
) -> dict[str, InputFile]:
    """Read --agent-files. As with `cp -rL`, a folder keeps its name, and `.` gives its content."""
    files: dict[str, InputFile] = {}
    room = megabytes * _MEGABYTE
    file_filter = file_filter or FileFilter({})
    try:
        for name, path in chain.from_iterable(_walk(each, file_filter) for each in paths):
            if name in files or name in (STATEMENT, CONFIG, ANSWER):
                raise BadInput(f"--agent-files: the name {name} is taken. Rename {path}.")
            room -= path.stat().st_size
            if room <= 0 or len(files) == MAX_GIVEN_FILES:
                raise BadInput(
                    f"--agent-files holds over {megabytes} MB (--agent-disk) or "
                    f"{MAX_GIVEN_FILES:,} files. Put libraries in an --agent-image."
                )
            files[name] = InputFile(path.read_bytes(), bool(path.stat().st_mode & 0o100))
    except OSError as error:
        raise BadInput(f"--agent-files: cannot read {error.filename}: {error.strerror}.") from error
    return files


def digest(files: Mapping[str, InputFile]) -> str:
    """Return a short hash of the files' names and contents."""
    hashes = {name: hashlib.sha256(file.content).hexdigest() for name, file in files.items()}
    return hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()[:16]


def _walk(path: Path, file_filter: FileFilter) -> Iterator[tuple[str, Path]]:
    """Yield each allowed file at or under `path`, with its name in the working directory."""

    def fail(error: OSError) -> None:
        raise error

    if not file_filter.allows(path, named=True):
        return
    if path.is_file():
        yield path.name, path
        return
    top = PurePosixPath("" if path.name == ".." else path.name)
    for folder, folders, names in os.walk(path, onerror=fail, followlinks=True):
        files = [file for name in sorted(names) if (file := Path(folder, name)).is_file()]
        file_filter.note_benchmark_files(files)
        # A link back to a folder above would be followed for ever.
        above = {each.resolve() for each in (Path(folder), *Path(folder).absolute().parents)}
        inside = [Path(folder, name) for name in sorted(folders)]
        folders[:] = [f.name for f in inside if f.resolve() not in above and file_filter.allows(f)]
        for file in filter(file_filter.allows, files):
            yield str(top / file.relative_to(path).as_posix()), file


def trial_files(view: AgentView, config: Mapping[str, Json]) -> dict[str, bytes]:
    """Return a trial's documents, `problem.md` and `erp_config.json`, by name."""
    for name in view.documents:
        if not _stays_inside(name):
            raise BadInput(f"{view.problem_id}: {name!r} cannot name a document. Use a plain name.")
    statement = view.statement
    if view.policy and view.policy not in statement:
        statement = f"{statement.rstrip()}\n\n# Policy\n\n{view.policy}"
    return {
        **view.documents,
        STATEMENT: statement.encode(errors="replace"),
        CONFIG: json.dumps(config, indent=2).encode(),
    }


def pack(code: Mapping[str, InputFile], trial: Mapping[str, bytes]) -> bytes:
    """Pack the agent's code and the trial's files into a tar archive for `workdir.fill`."""
    buffer = io.BytesIO()
    files = {**code, **{name: InputFile(content) for name, content in trial.items()}}
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, file in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(file.content), 0o755 if file.executable else 0o644
            member.mtime = int(time.time()) if name in trial else UNTOUCHED
            tar.addfile(member, io.BytesIO(file.content))
    return buffer.getvalue()


@dataclass(frozen=True)
class CollectedFiles:
    """The files that a program left, whether its disk was full, and any flaw of its answer file."""

    files: Mapping[str, bytes]
    full: bool
    answer_error: str

    @classmethod
    def unpack(cls, archive: bytes, secrets: Sequence[str]) -> "CollectedFiles":
        """Read what `workdir.collect` gave."""
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            files = {
                member.name: mask_secrets(source.read(), secrets)
                for member in tar
                if member.isfile()
                and _stays_inside(member.name)
                and not any(secret in member.name for secret in secrets)
                and (source := tar.extractfile(member))
            }
            return cls(files, "full" in tar.pax_headers, tar.pax_headers.get("answer", ""))

    def save(self, folder: Path) -> None:
        with disk_errors(folder):
            for name, content in self.files.items():
                try:
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(content)
                except OSError as error:
                    if error.errno not in _BAD_NAME:
                        raise


def _stays_inside(name: str) -> bool:
    """Whether a relative file name stays inside its folder, on any operating system."""
    # Windows splits at both kinds of slash, and knows drives too.
    path = PureWindowsPath(name)
    return bool(path.parts) and not path.anchor and ".." not in path.parts


def read_answer(data: bytes) -> str:
    """Decode an answer file, in whatever encoding an editor or a shell saved it."""
    return decoded(data).replace("\0", "").strip()


def mask_secrets(data: bytes, secrets: Sequence[str]) -> bytes:
    for secret in secrets:
        data = data.replace(secret.encode(errors="replace"), b"[masked]")
    return data


class Output:
    """Collects a program's stdout and stderr up to a size limit, and saves them without secrets."""

    class TooLarge(Exception):
        """The program printed more than it may."""

    def __init__(self, megabytes: int, secrets: Sequence[str]) -> None:
        self._room = megabytes * _MEGABYTE
        self._secrets = secrets
        self._printed = {"stdout": bytearray(), "stderr": bytearray()}

    async def read(self, stdout: asyncio.StreamReader, stderr: asyncio.StreamReader) -> None:
        """Read both streams to their ends. Raises `TooLarge` as soon as they pass the limit."""
        streams = zip((stdout, stderr), self._printed.values(), strict=True)
        readers = [asyncio.create_task(self._read_capped(stream, kept)) for stream, kept in streams]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()

    async def _read_capped(self, stream: asyncio.StreamReader, kept: bytearray) -> None:
        while data := await stream.read(64 * 1024):
            kept += data
            self._room -= len(data)
            if self._room < 0:
                raise self.TooLarge

    def error_summary(self) -> str:
        """Return the last line on stderr, which is where most programs say why they failed."""
        tail = mask_secrets(bytes(self._printed["stderr"][-8192:]), self._secrets)
        lines = tail.decode(errors="replace").strip().splitlines()
        return lines[-1][:500] if lines else ""

    def save(self, folder: Path) -> None:
        with disk_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
            for name, printed in self._printed.items():
                (folder / f"{name}.txt").write_bytes(mask_secrets(bytes(printed), self._secrets))
