"""Keeps what a problem's set-up wrote, so that the ERP has to work it out only once."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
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
    """A key that two instances share only if their data, date, ids and set-up `code` agree."""
    return cache_key(template, today, code, sorted(origin.sequences.items()))


def seed_key(origin: str, steps: Sequence[Step]) -> str:
    # Unsorted, since the order of a mapping's keys decides the order in which records are made.
    return cache_key(origin, repr(list(steps)))


@dataclass
class SeedCache:
    """A folder with the rows that each set-up wrote. Several processes may share it."""

    folder: Path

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
        return self.folder / f"{key}.zip"
