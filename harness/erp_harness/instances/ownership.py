"""Marks containers and temporary folders with their process, so that leftovers can be found."""

import hashlib
import os
import re
import shutil
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

OWNER_LABEL = "erp-harness.owner"
KIND_LABEL = "erp-harness.kind"

_OWNER = re.compile(r"(?P<machine>[0-9a-f]{12})-(?P<pid>\d{1,9})-(?P<birth>\d+)")
_PREFIX = "erp-harness."
_MEMORY = Path("/dev/shm")
_ROOM_BYTES = 2 << 30


def owner(pid: int | None = None) -> str:
    """A name for a process, by default this one, that a reused process id cannot match."""
    pid = pid or os.getpid()
    return f"{_machine()}-{pid}-{_process_start_time(pid)}"


def labels(kind: str) -> dict[str, str]:
    """The labels that every container, volume and network of ours carries."""
    return {OWNER_LABEL: owner(), KIND_LABEL: kind}


def is_abandoned(name: str) -> bool:
    """Whether the process with this `owner` name has ended. One out of sight counts as alive."""
    parts = _OWNER.fullmatch(name)
    if parts is None or parts["machine"] != _machine():
        return False
    try:
        process = psutil.Process(int(parts["pid"]))
        return process.status() == psutil.STATUS_ZOMBIE or owner(process.pid) != name
    except (psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
        return True
    except (psutil.AccessDenied, PermissionError):
        return False


def _machine() -> str:
    """An id of this host and its namespace, within which process ids are unique."""
    namespace = Path("/proc/self/ns/pid")
    where = f"{socket.gethostname()} {namespace.readlink() if namespace.exists() else ''}"
    return hashlib.sha256(where.encode()).hexdigest()[:12]


def _process_start_time(pid: int) -> int:
    if psutil.LINUX:
        # psutil's create_time moves when the system clock is set; ticks since boot do not.
        return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[19])
    return int(psutil.Process(pid).create_time())


def new_scratch() -> Path:
    """Make a private temporary folder. The next run or `clean` removes it if it is left."""
    roomy = os.access(_MEMORY, os.W_OK) and shutil.disk_usage(_MEMORY).free > _ROOM_BYTES
    return Path(tempfile.mkdtemp(prefix=f"{_PREFIX}{owner()}.", dir=_MEMORY if roomy else None))


@contextmanager
def scratch() -> Iterator[Path]:
    """Yield a temporary folder, and delete it afterwards."""
    folder = new_scratch()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned_scratch() -> list[str]:
    removed = []
    for parent in (_MEMORY, Path(tempfile.gettempdir())):
        for folder in parent.glob(f"{_PREFIX}*.*"):
            if is_abandoned(folder.name.split(".")[1]):
                shutil.rmtree(folder, ignore_errors=True)
                if not folder.exists():
                    removed.append(f"folder {folder}")
    return removed
