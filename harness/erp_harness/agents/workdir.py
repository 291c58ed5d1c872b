"""Filling a program's working directory, and collecting what it left there.

For a container this file runs beside the relay, which mounts the same directory, so it may import
the standard library only. That takes a millisecond, where a copy by Docker takes eighty.
"""

import contextlib
import io
import itertools
import os
import stat
import struct
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path

ANSWER = "answer.txt"
MAX_ANSWER_BYTES = 1024 * 1024
MAX_KEPT_BYTES = 16 * 1024 * 1024
MAX_KEPT_FILES = 1000
MAX_DEPTH = 16
UNTOUCHED = 946_684_800
"""The modification time given to the agent's own code, which is not worth collecting."""

FILL, COLLECT, DONE, FAILED = range(4)
HEADER = struct.Struct(">BQ")
"""A message starts with its kind and its length."""


def fill(root: Path, archive: bytes) -> None:
    """Replace all that `root` holds with the files of a tar archive of our own making."""
    empty_folder(root)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            if source := tar.extractfile(member):
                path = root / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(source.read())
                path.chmod(member.mode)
                os.utime(path, (member.mtime, member.mtime))


def empty_folder(root: Path) -> None:
    root.chmod(0o700)
    for entry in root.iterdir():
        if stat.S_ISDIR(entry.lstat().st_mode):
            # Unlike shutil.rmtree, these two cope with any depth and any permissions.
            subprocess.run(["chmod", "-R", "u+rwX", entry], check=False, capture_output=True)
            subprocess.run(["rm", "-rf", entry], check=True, capture_output=True)
        else:
            entry.unlink()


def collect(root: Path) -> bytes:
    """A tar archive of the plain files, as far as the limits allow, shallow ones first.

    Its headers say whether the disk is `full`, and why the `answer` cannot be used.
    """
    root.chmod(0o700)
    disk = os.statvfs(root)
    headers = {"answer": _why_unusable(root / ANSWER)}
    if disk.f_bavail == 0 or (disk.f_files and disk.f_favail == 0):
        headers["full"] = "yes"
    buffer = io.BytesIO()
    room = MAX_KEPT_BYTES
    with tarfile.open(fileobj=buffer, mode="w", pax_headers=headers) as tar:
        for path in itertools.islice(_files(root), MAX_KEPT_FILES):
            name = path.relative_to(root).as_posix()
            data = _read(path, MAX_ANSWER_BYTES if name == ANSWER else room)
            if data is not None:
                member = tarfile.TarInfo(name)
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))
                room -= len(data)
        # Headers cannot be read from an archive without members.
        tar.addfile(tarfile.TarInfo("."))
    return buffer.getvalue()


def _why_unusable(path: Path) -> str:
    """Return why the answer file cannot be used, or "" if it can or is absent."""
    try:
        found = path.lstat()
    except FileNotFoundError:
        return ""
    if not stat.S_ISREG(found.st_mode):
        return "is a link" if stat.S_ISLNK(found.st_mode) else "is not a plain file"
    if found.st_size > MAX_ANSWER_BYTES:
        return f"has {found.st_size:,} bytes, and may have {MAX_ANSWER_BYTES:,}"
    return "" if os.access(path, os.R_OK) else "cannot be read"


def _files(root: Path) -> Iterator[Path]:
    """Yield the answer file, then the other files but for unchanged code, shallow ones first."""
    yield root / ANSWER
    folders = [root]
    for folder in folders:
        with contextlib.suppress(OSError):
            for path in sorted(folder.iterdir()):
                found = path.lstat()
                if stat.S_ISDIR(found.st_mode) and len(path.parts) - len(root.parts) < MAX_DEPTH:
                    folders.append(path)
                elif found.st_mtime != UNTOUCHED and path != root / ANSWER:
                    yield path


def _read(path: Path, limit: int) -> bytes | None:
    """Return a plain file's content, or `None` if it is unreadable, a link, or over `limit`."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK)

    with contextlib.suppress(OSError), open(path, "rb", opener=opener) as file:
        found = os.fstat(file.fileno())
        if stat.S_ISREG(found.st_mode) and found.st_size <= limit:
            return file.read(found.st_size)
    return None


def _serve(root: Path) -> None:
    """Answer the relay's `FILL` and `COLLECT` requests on stdin and stdout."""
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    while header := requests.read(HEADER.size):
        kind, size = HEADER.unpack(header)
        outcome, reply = DONE, b""
        try:
            if kind == FILL:
                fill(root, requests.read(size))
            else:
                reply = collect(root)
        except (OSError, subprocess.CalledProcessError) as error:
            outcome, reply = FAILED, str(error).encode(errors="replace")
        replies.write(HEADER.pack(outcome, len(reply)) + reply)
        replies.flush()


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
