"""Checks that together make one named decision."""

from collections.abc import Iterator
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult, Decision, Evidence
from erp_harness.core.reader import Record
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.checks.combined import Combined
from erp_harness.grading.checks.records import OneRecordCheck, RecordsCheck, Unchanged


@dataclass
class Decided(Combined):
    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        result = super().judge(before, after, evidence)
        decision = Decision(
            name=result.name,
            passed=result.passed,
            found=result.found,
            expected=result.expected["all_of"],
            records=[*_records_seen(self, before), *_records_seen(self, after)],
        )
        return result.model_copy(update={"decisions": [decision]})


def _records_seen(check: BuiltInCheck, seen: Json) -> Iterator[Record]:
    if isinstance(check, Combined):
        for part, own in zip(check.parts, seen, strict=True):
            yield from _records_seen(part, own)
    elif isinstance(check, OneRecordCheck | Unchanged):
        yield Record(model=seen["table"], id=seen["id"])
    elif isinstance(check, RecordsCheck):
        yield from (Record(model=seen["table"], id=row["id"]) for row in seen["rows"])
