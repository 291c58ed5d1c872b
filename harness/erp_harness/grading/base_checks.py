"""What the harness's own checks can do beyond the `Check` protocol."""

from typing import Protocol

from erp_harness.core.calls import Json
from erp_harness.core.changes import Changes
from erp_harness.core.check import Check
from erp_harness.core.reader import Reader
from erp_harness.grading.changes.region import Region


class BuiltInCheck(Check, Protocol):
    async def named(self, reader: Reader) -> list[Region]: ...

    async def allowed(self, reader: Reader) -> list[Region]: ...


class ReadingCheck:
    """Its observation depends on the database alone."""

    async def observe(self, reader: Reader) -> Json:
        return None

    def may_differ(self, changes: Changes) -> bool:
        """Whether it must look again after these changes to the whole database."""
        return bool(changes.net)

    async def named(self, reader: Reader) -> list[Region]:
        """What it is about. With no solution to learn from, this is what may change."""
        return []

    async def allowed(self, reader: Reader) -> list[Region]:
        """What it accepts as a way to do the work, whichever way the solutions took."""
        return []


class ChangesCheck(ReadingCheck):
    """What it reads depends on what the trial changed."""

    async def observe(self, reader: Reader) -> Json:
        return await self.observe_changes(reader, Changes())

    async def observe_changes(self, reader: Reader, changes: Changes) -> Json:
        raise NotImplementedError
