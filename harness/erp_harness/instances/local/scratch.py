"""Private folders for child processes, in memory where there is room, named for their owner."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from erp_harness.instances.ownership import is_abandoned, owner

_PREFIX = "erp-harness."
_MEMORY = Path("/dev/shm")
_ROOM_BYTES = 2 << 30


def new_scratch() -> Path:
    """Make a private temporary folder. The next run or `clean` removes it if it is left."""
    roomy = os.access(_MEMORY, os.W_OK) and shutil.disk_usage(_MEMORY).free > _ROOM_BYTES
    return Path(tempfile.mkdtemp(prefix=f"{_PREFIX}{owner()}.", dir=_MEMORY if roomy else None))


@contextmanager
def scratch() -> Iterator[Path]:
    folder = new_scratch()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned_scratch() -> list[str]:
    """Remove the temporary folders of ended processes. Return what was removed."""
    removed = []
    for parent in (_MEMORY, Path(tempfile.gettempdir())):
        for folder in parent.glob(f"{_PREFIX}*.*"):
            if is_abandoned(folder.name.split(".")[1]):
                shutil.rmtree(folder, ignore_errors=True)
                if not folder.exists():
                    removed.append(f"folder {folder}")
    return removed
