"""Works out what may change from what a problem's hooks and Python checks look at."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Changes
from erp_harness.core.check import Check, CheckResult, Evidence
from erp_harness.core.reader import Reader
from erp_harness.core.used_records import UsedRecords
from erp_harness.grading.changes.region import Region
from erp_harness.grading.rules import GradingRules


async def regions_used_by_code(
    used: UsedRecords, reader: Reader, rules: GradingRules, changes: Changes
) -> list[Region]:
    """Return the regions of the records that the benchmark's code created or read singly."""
    for model, domain in used.counted:
        used.add(model, *await reader.read(model, "search", domain, limit=1))
    for model, values in used.sought:
        gone = [c for c in changes.net if Region(model).holds(c) and _had_values(c.before, values)]
        used.add(model, *(change.key.get("id") for change in gone if len(gone) == 1))
    inserts = [change for change in changes.net if change.op == "insert"]
    regions = []
    for model, ids in used.ids.items():
        found = await rules.regions_of(reader, model, sorted(ids, key=str), delete=True)
        regions += [replace(region, create=any(map(region.holds, inserts))) for region in found]
    for model, ids in used.found.items():
        new = [c.key["id"] for c in inserts if Region(model).holds(c) and c.key.get("id") in ids]
        found = await rules.regions_of(reader, model, new)
        regions += [replace(region, create=True) for region in found]
    return regions


def _had_values(row: Mapping[str, Json] | None, values: Mapping[str, Json]) -> bool:
    def holds(name: str, value: Json) -> bool:
        held = (row or {}).get("name" if name == "display_name" else name)
        return value in held.values() if isinstance(held, Mapping) else str(held) == str(value)

    return row is not None and all(holds(name, value) for name, value in values.items())


@dataclass
class TrackedCheck:
    """Wraps a check written in Python, and notes which records it reads."""

    inner: Check
    used: UsedRecords

    async def observe(self, reader: Reader) -> Json:
        return await self.inner.observe(_TrackingReader(reader, self.used))

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        return self.inner.judge(before, after, evidence)


class _TrackingReader:
    def __init__(self, reader: Reader, used: UsedRecords) -> None:
        self.facts, self.records, self.sql = reader.facts, reader.records, reader.sql
        self._reader, self._used = reader, used

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        value = await self._reader.read(model, method, *args, **kwargs)
        self._used.note(Call(model=model, method=method, args=list(args), kwargs=kwargs), value)
        return value
