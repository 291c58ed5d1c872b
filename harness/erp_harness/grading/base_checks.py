"""What the harness's own checks can do beyond the `Check` protocol."""

from typing import Protocol

from erp_harness.core.calls import Json
from erp_harness.core.changes import Changes
from erp_harness.core.check import Check
from erp_harness.core.reader import Reader
from erp_harness.grading.changes.region import Region


class BuiltInCheck(Check, Protocol):
    """A check of the harness's own, which also says which records may change."""

    async def named(self, reader: Reader) -> list[Region]: ...

    async def allowed(self, reader: Reader) -> list[Region]: ...


class ReadingCheck:
    """The base of built-in checks. What one observes depends on the database alone."""

    async def observe(self, reader: Reader) -> Json:
        return None

    def may_differ(self, changes: Changes) -> bool:
        """Whether it must look again after these changes to the whole database."""
        return bool(changes.net)

    async def named(self, reader: Reader) -> list[Region]:
        """Return the records that it checks. With no solution, only those may change."""
        return []

    async def allowed(self, reader: Reader) -> list[Region]:
        """Return changes that count as doing the work, even if no solution makes them."""
        return []


class ChangesCheck(ReadingCheck):
    """The base of checks that need the trial's changes to know what to read."""

    async def observe(self, reader: Reader) -> Json:
        return await self.observe_changes(reader, Changes())

    async def observe_changes(self, reader: Reader, changes: Changes) -> Json:
        """Read what is needed to judge these changes."""
        raise NotImplementedError
