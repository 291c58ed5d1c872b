"""Checks on records.

What a reference stands for is settled when a check first observes, which is before the agent
begins. Nothing that the agent does can therefore move what is expected.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader, Record
from erp_harness.grading.answers import wrong
from erp_harness.grading.base_checks import ReadingCheck
from erp_harness.grading.comparing import Found, shown
from erp_harness.grading.lookup import expectation, locate_one, lookup, search_terms
from erp_harness.grading.regions import Zone, record_zones
from erp_harness.grading.rules import GradingRules
from erp_harness.problems.checks import RecordsSpec

_MOST_SHOWN = 20


@dataclass
class Subject:
    """One record, which several checks may look at with a single read."""

    reference: str | int
    model: str | None = None
    wanted: Mapping[str, Json] = field(default_factory=dict)
    is_entity: bool = False
    """It is the problem's entity, which the set-up has usually found already."""
    _settled: tuple[Record, Json] | None = None

    async def settle(self, reader: Reader) -> tuple[Record, Json]:
        if self._settled is None:
            record = reader.records.get("entity") if self.is_entity else None
            record = record or await locate_one(reader, self.reference, self.model)
            self._settled = record, await expectation(reader, self.wanted)
        return self._settled

    async def observe(self, reader: Reader) -> Json:
        record, want = await self.settle(reader)
        found = await lookup(reader).one(record, want)
        row = next(iter(found["rows"]), None)
        return {
            "row": row,
            "shape": found["shape"],
            "want": want,
            "timezone": reader.facts.timezone,
            "table": lookup(reader).table(record.model),
            "id": record.id,
            "title": f'{record.model} "{_name(row or {"id": record.id})}"',
        }

    async def zones(
        self, reader: Reader, profile: GradingRules, delete: bool = False
    ) -> list[Zone]:
        record, _ = await self.settle(reader)
        return await record_zones(reader, profile, [record], delete=delete)


def found_in(before: Json, after: Json) -> Found:
    if before["row"] is None:
        raise BadInput(
            f"{before['title']} does not exist when the trial begins. Correct the check."
        )
    return Found(after["row"], after["shape"], after["timezone"], before["row"])


def record_result(name: str, before: Json, fault: str | None, **shown_: Json) -> CheckResult:
    where = {"table": before["table"], "key": {"id": before["id"]}}
    findings = [Finding(text=f"{before['title']}: {fault}", **where)] if fault else []
    return CheckResult(name=name, passed=not fault, about="record", findings=findings, **shown_)


@dataclass
class FieldCheck(ReadingCheck):
    subject: Subject
    path: str
    prefix: str | None = None

    async def observe(self, reader: Reader) -> Json:
        return await self.subject.observe(reader)

    async def named(self, reader: Reader, profile: GradingRules) -> list[Zone]:
        return await self.subject.zones(reader, profile)

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        cell, want = found_in(before, after).at(self.path), before["want"][self.path]
        expected, found, fault = shown(want), shown(cell.value), None
        if after["row"] is None:
            found = fault = "deleted"
        elif not cell.meets(want):
            fault = f"{self.path} is {_told(found)}, and should be {_told(expected)}"
        name = f"{self.prefix or before['title']}: {self.path}"
        return record_result(name, before, fault, expected=expected, found=found)


@dataclass
class Gone(ReadingCheck):
    subject: Subject
    or_archived: bool
    name: str | None = None

    async def observe(self, reader: Reader) -> Json:
        return await self.subject.observe(reader)

    async def named(self, reader: Reader, profile: GradingRules) -> list[Zone]:
        return await self.subject.zones(reader, profile, delete=True)

    async def allowed(self, reader: Reader, profile: GradingRules) -> list[Zone]:
        zones = await self.named(reader, profile) if self.or_archived else []
        return [replace(zone, columns=["active"]) for zone in zones]

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        row = found_in(before, after).value
        found = "deleted" if row is None else "archived" if row.get("active") is False else "there"
        expected = ["deleted", "archived"] if self.or_archived else ["deleted"]
        fault = None if found in expected else "it still exists"
        name = self.name or f"{before['title']} is gone"
        return record_result(name, before, fault, expected=" or ".join(expected), found=found)


@dataclass
class Unchanged(ReadingCheck):
    subject: Subject
    name: str | None = None

    async def observe(self, reader: Reader) -> Json:
        if not self.subject.wanted:
            record = await locate_one(reader, self.subject.reference, self.subject.model)
            wanted = dict.fromkeys(await lookup(reader).stored(record.model))
            self.subject = Subject(record.id, record.model, wanted, _settled=(record, wanted))
        return await self.subject.observe(reader)

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        record = found_in(before, after)
        paths = before["want"] or {**before["row"], **(after["row"] or {})}
        cells = {path: record.at(path) for path in paths}
        cells = {path: c for path, c in cells.items() if _bare(c.was) != _bare(c.value)}
        fault = f"{', '.join(cells)} changed" if cells else None
        result = record_result(
            self.name or f"{before['title']} is unchanged",
            before,
            "deleted" if after["row"] is None else fault,
            expected={path: shown(cell.was) for path, cell in cells.items()} or "unchanged",
            found={path: shown(cell.value) for path, cell in cells.items()} or "unchanged",
        )
        return result.model_copy(update={"kind": "guard"})


@dataclass
class Search:
    """The records that a search finds, each time that it is made."""

    spec: RecordsSpec
    _settled: tuple[list[Json], Json] | None = None

    async def observe(self, reader: Reader) -> Json:
        spec, erp = self.spec, lookup(reader)
        if self._settled is None:
            terms = await search_terms(reader, spec.where)
            terms = [await erp.existing(spec.records), *terms] if spec.new else terms
            want = await expectation(
                reader, {"has": spec.has, "sum": spec.sum, "count": spec.count}
            )
            self._settled = terms, want
        terms, want = self._settled
        wanted = {**dict.fromkeys([*want["sum"], spec.reported or "id"]), **want["has"]}
        found = await erp.search(spec.records, terms, wanted)
        table = erp.table(spec.records)
        return {**found, "want": want, "timezone": reader.facts.timezone, "table": table}


@dataclass
class RecordsCheck(ReadingCheck):
    search: Search

    async def observe(self, reader: Reader) -> Json:
        return await self.search.observe(reader)

    async def named(self, reader: Reader, profile: GradingRules) -> list[Zone]:
        model, rows = self.search.spec.records, (await self.observe(reader))["rows"]
        records = [Record(model=model, id=row["id"]) for row in rows]
        zones = await record_zones(reader, profile, records, delete=self.search.spec.count == 0)
        return [replace(zone, create=True) for zone in zones]

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        spec, want = self.search.spec, before["want"]
        rows = Found(after["rows"], after["shape"], after["timezone"], before["rows"])
        found: dict[str, Json] = {"count": len(after["rows"])}
        findings = []
        if not Found(found["count"], was=len(before["rows"])).meets(want["count"]):
            text = f"{found['count']} such records, and there should be {_told(want['count'])}"
            findings.append(Finding(text=f"{spec.records}: {text}"))
        for path, expected in want["sum"].items():
            total = rows.at(path).total
            found.setdefault("sum", {})[path] = total.value
            if not total.meets(expected):
                text = f"{path} adds up to {total.value:g}, and should to {_told(expected)}"
                findings.append(Finding(text=f"{spec.records}: {text}"))
        findings += self._each(rows, want["has"], after["table"])
        if want["has"]:
            found["has"] = [
                {path: shown(row.at(path).value) for path in want["has"]}
                for row in rows.items[:_MOST_SHOWN]
            ]
        where = {"where": spec.model_dump(mode="json")["where"]} if spec.where else {}
        return CheckResult(
            name=spec.name or f"{'new ' * spec.new}{spec.records} records",
            passed=not findings,
            expected=where | {key: shown(value) for key, value in want.items() if key in found},
            found=found,
            about="record",
            findings=findings[:_MOST_SHOWN],
        )

    def _each(self, rows: Found, has: Mapping[str, Json], table: str) -> list[Finding]:
        earlier = {row["id"]: row for row in rows.was}
        return [
            Finding(
                text=f'{self.search.spec.records} "{_name(row.value)}": {path} is '
                f"{_told(shown(cell.value))}, and should be {_told(shown(expected))}",
                table=table,
                key={"id": row.value["id"]},
            )
            for row in rows.items
            for path, expected in has.items()
            for cell in [replace(row, was=earlier.get(row.value["id"])).at(path)]
            if not cell.meets(expected)
        ]


@dataclass
class Reported(ReadingCheck):
    """The answer is a value that only exists once the work is done, such as a new record's id."""

    source: Subject | Search
    path: str

    async def observe(self, reader: Reader) -> Json:
        return await self.source.observe(reader)

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        rows = Found(after["rows"] if "rows" in after else after["row"], after["shape"])
        values = [item.value for item in rows.at(self.path).items]
        values = [_name(value) if isinstance(value, Mapping) else value for value in values]
        expected = values[0] if len(values) == 1 else values
        fault: str | None = f"There is no {self.path} that the answer could give"
        if values and all(value not in (None, "", "/") for value in values):
            money = rows.at(self.path).shape.get("type") == "monetary"
            fault = wrong(
                expected, evidence.answer, "money" if money else "auto", None, evidence.statement
            )
        return CheckResult(
            name=f"the answer gives the {self.path}",
            passed=not fault,
            expected=expected,
            found=evidence.answer,
            about="answer",
            findings=[Finding(text=fault)] if fault else [],
        )


def _name(row: Mapping[str, Json]) -> str:
    return str(row.get("display_name") or row.get("name") or row["id"])


def _told(value: Json) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_told(item)}" for key, item in value.items())
    if isinstance(value, list):
        return f"[{'; '.join(map(_told, value[:_MOST_SHOWN]))}]"
    return (
        "empty" if value is None else f'"{value[:200]}"' if isinstance(value, str) else str(value)
    )


def _bare(value: Json) -> Json:
    """A related record that was merely renamed is still the same one."""
    if isinstance(value, list):
        return [_bare(item) for item in value]
    return value["id"] if isinstance(value, Mapping) and "display_name" in value else value
