"""What the harness's own checks can do beyond the `Check` protocol."""

from erp_harness.core.calls import Json
from erp_harness.core.changes import Changes
from erp_harness.core.check import CheckResult, Evidence
from erp_harness.core.reader import Reader
from erp_harness.grading.changes.region import Region


class BuiltInCheck:
    """The base of built-in checks. What one observes depends on the database alone."""

    async def observe(self, reader: Reader) -> Json:
        return None

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        raise NotImplementedError

    def may_differ(self, changes: Changes) -> bool:
        """Whether it must look again after these changes to the whole database."""
        return bool(changes.net)

    async def named(self, reader: Reader) -> list[Region]:
        """Return the records that it checks. With no solution, only those may change."""
        return []

    async def allowed(self, reader: Reader) -> list[Region]:
        """Return changes that count as doing the work, even if no solution makes them."""
        return []
