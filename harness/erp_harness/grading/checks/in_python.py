"""A check written in Python that stands within a written one, such as `end_of_day`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.core.check import Check, CheckResult, Evidence
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.reader import Facts, Reader
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.decisions import with_its_decisions
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.shared_reads import SharedReads

GROUPS = ("any_of", "all_of", "checks")
"""The keys under which a written check holds others."""


@dataclass
class InPython(BuiltInCheck):
    inner: Check

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        yield self

    async def observe(self, reader: Reader) -> Json:
        # It may change what it is given, so it gets no shared replies.
        own = reader.unshared if isinstance(reader, SharedReads) else reader
        with self._as_the_authors_error():
            return await self.inner.observe(own)

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        with self._as_the_authors_error():
            return with_its_decisions(self.inner.judge(before, after, evidence))

    @contextmanager
    def _as_the_authors_error(self) -> Iterator[None]:
        try:
            yield
        except HarnessError:
            raise
        except Exception as error:
            name = type(self.inner).__name__
            raise BadInput(f"{name} raised {type(error).__name__}: {error}") from error


def python_checks(checks: Sequence[Json]) -> Iterator[Check]:
    """Yield those of a problem's checks that are written in Python, at any depth."""
    for check in checks:
        if isinstance(check, Mapping):
            yield from python_checks([each for key in GROUPS for each in check.get(key) or ()])
        else:
            yield check
