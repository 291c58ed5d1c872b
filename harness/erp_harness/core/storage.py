"""Writes files whole or not at all."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from erp_harness.core.errors import DiskError


@contextmanager
def disk_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "the disk is full" if full else error.strerror or str(error)
        remedy = "Free some space" if full else "Choose a place that you can write to"
        raise DiskError(f"Cannot write {path}: {cause}. {remedy}, then try again.") from error


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the body succeeds."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    with disk_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                if private:
                    partial.chmod(0o600)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_file(path: Path, content: bytes | str) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def keep_copy(path: Path) -> Path:
    """Copy a file to `NAME.old`, or `NAME.old2` and so on, overwriting no earlier copy."""
    content = path.read_bytes()
    copy, number = path.with_name(f"{path.name}.old"), 1
    while copy.exists() and not (copy.is_file() and copy.read_bytes() == content):
        number += 1
        copy = path.with_name(f"{path.name}.old{number}")
    write_file(copy, content)
    return copy
