"""Keeps what a problem's set-up wrote, so that the ERP has to work it out only once."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from datetime import date
from pathlib import Path

import structlog

from erp_harness.core.storage import write_file
from erp_harness.instances.cache import cache_key, locked
from erp_harness.instances.postgres.segments import Segment
from erp_harness.instances.undo.states import LogState
from erp_harness.problems.problem import Step

log = structlog.get_logger()


def origin_key(template: str, today: date, origin: LogState, code: str) -> str:
    """A key for an instance's start, equal for two only if a set-up gives the same ids on both.

    `code` is a digest of the code that plays it: after an upgrade, steps may mean other calls.
    """
    return cache_key(template, today, code, sorted(origin.sequences.items()))


def seed_key(origin: str, steps: Sequence[Step]) -> str:
    """The cache key of a set-up's steps, played from the state that `origin_key` names."""
    # Unsorted, since the order of a mapping's keys decides the order in which records are made.
    return cache_key(origin, repr(list(steps)))


class SeedCache:
    """A folder with the rows that each set-up wrote. Several processes may share it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str) -> Segment | None:
        try:
            return Segment.unpack(self._path(key).read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            log.warning("setting a problem up again: its cached seed is damaged", cause=str(error))
            return None

    def put(self, key: str, segment: Segment) -> None:
        write_file(self._path(key), segment.pack())

    def remove(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def lock(self, key: str) -> AbstractAsyncContextManager[None]:
        """Lock a key while its set-up is played, since two plays differ in their time stamps."""
        return locked(self._path(key))

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.zip"
