"""Things that take long to make: built once, under a lock, and visible only when whole."""

import asyncio
import functools
import hashlib
import json
import re
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import structlog
from filelock import FileLock, Timeout

from erp_harness.core.errors import BadInput, MachineError
from erp_harness.instances.ownership import owner

log = structlog.get_logger()

_SHELVES = ("templates", "clusters", "odoo", "images", "seeds", "footprints")
# These hold a company's records.
_PRIVATE_SHELVES = ("templates", "clusters", "seeds", "footprints")
_KEY = re.compile(r"[0-9a-f]{12,}\b")


def cache_key(*ingredients: object) -> str:
    return hashlib.sha256(json.dumps(ingredients, default=str).encode()).hexdigest()[:16]


def lock_of(entry: Path) -> FileLock:
    return FileLock(entry.with_name(f"{entry.name}.lock"), thread_local=False)


@asynccontextmanager
async def locked(entry: Path) -> AsyncIterator[None]:
    """Holds the entry's lock, which the system releases if this process dies."""
    lock = lock_of(entry)
    waited = 0
    while True:
        try:
            entry.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(blocking=False)
            break
        except Timeout:
            if waited % 300 == 10:
                log.info("waiting for another process to finish building", entry=str(entry))
            waited += 1
            await asyncio.sleep(0.1)
        except OSError as error:
            raise _unwritable(entry.parent, error) from error
    try:
        yield
    finally:
        lock.release()


async def build_once(entry: Path, build: Callable[[Path], Awaitable[None]]) -> Path:
    """Returns the folder `entry`, which `build` fills under another name unless it exists."""
    if entry.is_dir():
        return entry
    async with locked(entry):
        if not entry.is_dir():
            partial = entry.with_name(f"{entry.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            try:
                partial.mkdir()
                await build(partial)
                partial.rename(entry)
            except OSError as error:
                raise MachineError(
                    f"Cannot build {entry}: {error}. If the disk is full, make room or name "
                    "another folder with --cache-dir."
                ) from error
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return entry


def discard(entry: Path) -> None:
    """Removes an entry, unless a live process is building it."""
    with suppress(Timeout, FileNotFoundError), lock_of(entry).acquire(blocking=False):
        partial = entry.with_name(f"{entry.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        # Renamed first, so that nobody takes half an entry for a whole one.
        shutil.rmtree(entry.rename(partial))


def remove_unfinished_entries(cache: Path) -> list[str]:
    """Removes what ended processes left unfinished, and says what."""
    removed = []
    for partial in _entries(cache):
        if partial.suffix == ".partial":
            with suppress(Timeout), lock_of(partial.with_suffix("")).acquire(blocking=False):
                shutil.rmtree(partial, ignore_errors=True)
                removed.append(f"folder {partial}")
    return removed


@functools.cache
def mark_in_use(cache: Path) -> FileLock:
    """Marks the cache as in use until this process ends, and closes its data to other users."""
    lock = lock_of(cache / "claims" / owner())
    try:
        (cache / "claims").mkdir(parents=True, exist_ok=True)
        for shelf in (cache / name for name in _PRIVATE_SHELVES):
            shelf.mkdir(mode=0o700, exist_ok=True)
            shelf.chmod(0o700)
        lock.acquire()
    except OSError as error:
        raise _unwritable(cache, error) from error
    _live_claims(cache)
    return lock


def empty_cache(cache: Path) -> list[str]:
    """Removes every entry, and says which shelves had any. Other files in the folder stay."""
    if live := _live_claims(cache):
        raise BadInput(
            f"{cache} is in use by process {', '.join(live)}. Let it finish, or end it with "
            "`erp-harness down` if it keeps instances warm."
        )
    entries = _entries(cache)
    for entry in entries:
        if entry.is_dir():
            discard(entry)
        elif entry.suffix != ".lock":
            entry.unlink(missing_ok=True)
    return sorted({f"the contents of {e.parent}" for e in entries if e.suffix != ".lock"})


def _entries(cache: Path) -> list[Path]:
    found = (entry for shelf in _SHELVES for entry in (cache / shelf).glob("*"))
    return sorted(entry for entry in found if _KEY.match(entry.name))


def _live_claims(cache: Path) -> list[str]:
    """The ids of the processes that hold one. The claims of others are removed on the way."""
    live = []
    for file in (cache / "claims").glob("*-*-*.lock"):
        try:
            with FileLock(file).acquire(blocking=False):
                file.unlink(missing_ok=True)
        except Timeout:
            live.append(file.stem.split("-")[1])
        except PermissionError:
            continue
    return live


def _unwritable(folder: Path, error: OSError) -> MachineError:
    return MachineError(
        f"Cannot write to {folder}: {error.strerror}. Name another folder with --cache-dir."
    )
