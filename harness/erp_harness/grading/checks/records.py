"""Checks on records.

What a reference stands for is settled when a check first observes, which is before the agent
begins. Nothing that the agent does can therefore move what is expected.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import AfterValidator, Field

from erp_harness.core.calls import Json
from erp_harness.core.changes import Changes
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Facts, Reader, Record
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.changes.region import Region
from erp_harness.grading.checks.matching import FoundValue, for_report, observed_rows
from erp_harness.grading.lookup import Lookup
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import AnswerType, CompanySpec, Expected, Names, OneRecordSpec
from erp_harness.grading.talk.answers import why_wrong

_MOST_SHOWN = 20


class RecordSpec(OneRecordSpec):
    """Fields of one record. Each field counts as a check of its own."""

    record: str | int
    """`$name`, an external id or, with `model`, a name or an id."""
    has: dict[str, Expected] = Field(min_length=1)
    """Fields, or paths such as `partner_id.email`, and their values."""
    reported: str | None = None
    """The field whose final value the agent must give as its answer."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        wanted = {**dict.fromkeys([self.reported] if self.reported else []), **self.has}
        subject = CheckedRecord(rules, self.record, self.model, wanted, self.company)
        yield from (FieldCheck(subject, path, self.name) for path in self.has)
        yield from [Reported(subject, self.reported)] if self.reported else []


def _digits_to_int(value: Json) -> Json:
    return int(value) if isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value) else value


class RecordsSpec(CompanySpec):
    """The records of a model that a search finds."""

    records: str
    """The model."""
    where: dict[str, Json] | list[Json] = Field(default={})
    """Fields and their values, or a domain."""
    new: bool = False
    """Take only records that were not there before the trial."""
    count: Annotated[Expected, AfterValidator(_digits_to_int)] = Field(default={"min": 1})
    has: dict[str, Expected] = Field(default={})
    """What each of them must have."""
    sum: dict[str, Expected] = Field(default={})
    """What their fields must add up to."""
    reported: str | None = None
    """The field whose final values the agent must give as its answer."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        check = RecordsCheck(rules, self)
        yield check
        yield from [Reported(check, self.reported)] if self.reported else []


class GoneSpec(OneRecordSpec):
    """A record that must be deleted."""

    gone: str | int
    or_archived: bool = False

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        wanted = {"active": None} if self.or_archived else {}
        subject = CheckedRecord(rules, self.gone, self.model, wanted, self.company)
        yield Gone(subject, self.or_archived, self.name)


class UnchangedSpec(OneRecordSpec):
    """A record that must stay as it was."""

    unchanged: str | int
    fields: Names = Field(default=[])
    """By default, all its own stored fields, which leaves out its lines."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        wanted = dict.fromkeys(self.fields)
        subject = CheckedRecord(rules, self.unchanged, self.model, wanted, self.company)
        yield Unchanged(subject, self.name)


@dataclass
class CheckedRecord:
    """One record, which several checks may look at with a single read."""

    rules: GradingRules
    reference: str | int
    model: str | None = None
    wanted: Mapping[str, Json] = field(default_factory=dict)
    company: str | int | None = None
    is_entity: bool = False
    """It is the problem's entity, which the set-up has usually found already."""
    _settled: tuple[Record, Json] | None = None

    async def lookup(self, reader: Reader) -> Lookup:
        erp = await self.rules.lookup(reader).in_company(self.company)
        self.company = erp.company or self.company  # Its id, which the agent cannot change.
        return erp

    async def settle(self, reader: Reader) -> tuple[Record, Json]:
        """Find the record and resolve its expected values, once, before the agent begins."""
        if self._settled is None:
            erp = await self.lookup(reader)
            record = reader.records.get("entity") if self.is_entity else None
            record = record or await erp.locate_one(self.reference, self.model)
            self._settled = record, await erp.expectation(self.wanted)
        return self._settled

    async def observe(self, reader: Reader) -> Json:
        record, want = await self.settle(reader)
        erp = await self.lookup(reader)
        found = await erp.one(record, want)
        row = next(iter(found["rows"]), None)
        return {
            "row": row,
            "shape": found["shape"],
            "want": want,
            "timezone": reader.facts.timezone,
            "table": erp.table(record.model),
            "id": record.id,
            "title": _title(record.model, row or {"id": record.id}, found, 0),
        }


def found_in(before: Json, after: Json) -> FoundValue:
    """Return the observed record with its earlier values. Refuse one that never existed."""
    if before["row"] is None:
        raise BadInput(
            f"{before['title']} does not exist when the trial begins. Correct the check."
        )
    return FoundValue(after["row"], after["shape"], after["timezone"], before["row"])


def record_result(name: str, before: Json, problem: str | None, **values: Json) -> CheckResult:
    """Build the result of a check on one record. It passes if there is no `problem`."""
    where = {"table": before["table"], "key": {"id": before["id"]}}
    findings = [Finding(text=f"{before['title']}: {problem}", **where)] if problem else []
    return CheckResult(name=name, passed=not problem, about="record", findings=findings, **values)


@dataclass
class OneRecordCheck(BuiltInCheck):
    """The base of checks that are about one record, and so let it change."""

    subject: CheckedRecord

    async def observe(self, reader: Reader) -> Json:
        return await self.subject.observe(reader)

    async def named(self, reader: Reader) -> list[Region]:
        record, _ = await self.subject.settle(reader)
        return await self.subject.rules.regions_of(reader, record.model, [record.id])


@dataclass
class FieldCheck(OneRecordCheck):
    path: str
    prefix: str | None = None

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        cell, want = found_in(before, after).at(self.path), before["want"][self.path]
        expected, found, problem = for_report(want), for_report(cell.value), None
        if after["row"] is None:
            found = problem = "deleted"
        elif not cell.meets(want):
            problem = _mismatch_text(self.path, cell, want)
        name = f"{self.prefix or before['title']}: {self.path}"
        return record_result(name, before, problem, expected=expected, found=found)


@dataclass
class Gone(OneRecordCheck):
    or_archived: bool
    name: str | None = None

    async def named(self, reader: Reader) -> list[Region]:
        return [replace(region, delete=True) for region in await super().named(reader)]

    async def allowed(self, reader: Reader) -> list[Region]:
        regions = await self.named(reader) if self.or_archived else []
        return [replace(region, columns=["active"]) for region in regions]

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        row = found_in(before, after).value
        found = "deleted" if row is None else "archived" if row.get("active") is False else "there"
        expected = ["deleted", "archived"] if self.or_archived else ["deleted"]
        problem = None if found in expected else "it still exists"
        name = self.name or f"{before['title']} is gone"
        return record_result(name, before, problem, expected=" or ".join(expected), found=found)


@dataclass
class Unchanged(BuiltInCheck):
    subject: CheckedRecord
    name: str | None = None

    async def observe(self, reader: Reader) -> Json:
        erp = await self.subject.lookup(reader)
        if not self.subject.wanted:
            record = await erp.locate_one(self.subject.reference, self.subject.model)
            wanted = dict.fromkeys(await erp.stored(record.model))
            self.subject = replace(self.subject, wanted=wanted, _settled=(record, wanted))
        observed = await self.subject.observe(reader)
        # A record that companies share has some values for each of them.
        observed["in"] = {}
        for key, name in erp.company_names().items() if erp.company is None else ():
            seen = await replace(self.subject, company=key).observe(reader)
            observed["in"][name] = seen["row"]
        return observed

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        record = found_in(before, after)
        paths = before["want"] or {**before["row"], **(after["row"] or {})}
        theirs = _left_to_others(before["table"], before["id"], evidence.changes)
        paths = [path for path in paths if path not in theirs]
        cells = _changed_cells(record, paths)
        for company, row in before["in"].items():
            if row and after["in"].get(company):
                there = _changed_cells(replace(record, was=row, value=after["in"][company]), paths)
                cells |= {
                    f"{path} in {company}": there[path] for path in there if path not in cells
                }
        problem = f"{', '.join(cells)} changed" if cells else None
        problem = "deleted" if after["row"] is None else problem
        was = {path: for_report(cell.was) for path, cell in cells.items()} or "unchanged"
        now = {path: for_report(cell.value) for path, cell in cells.items()} or "unchanged"
        name = self.name or f"{before['title']} is unchanged"
        return record_result(name, before, problem, expected=was, found=now, kind="guard")


@dataclass
class RecordsCheck(BuiltInCheck):
    """Checks the number, the fields and the sums of the records that a search finds."""

    rules: GradingRules
    spec: RecordsSpec
    _settled: tuple[list[Json], Json] | None = None
    _company: int | None = None

    async def observe(self, reader: Reader) -> Json:
        spec = self.spec
        erp = await self.rules.lookup(reader).in_company(self._company or spec.company)
        self._company = erp.company
        if self._settled is None:
            terms = await erp.search_terms(spec.where)
            terms = [await erp.existing(spec.records), *terms] if spec.new else terms
            want = await erp.expectation({"has": spec.has, "sum": spec.sum, "count": spec.count})
            self._settled = terms, want
        terms, want = self._settled
        wanted = {**dict.fromkeys([*want["sum"], spec.reported or "id"]), **want["has"]}
        found = await erp.search(spec.records, terms, wanted)
        table = erp.table(spec.records)
        company = erp.company_names().get(erp.company or 0)
        about = {"timezone": reader.facts.timezone, "table": table, "company": company}
        return {**found, "want": want, **about}

    async def named(self, reader: Reader) -> list[Region]:
        model, ids = self.spec.records, [row["id"] for row in (await self.observe(reader))["rows"]]
        regions = await self.rules.regions_of(reader, model, ids, delete=self.spec.count == 0)
        return [replace(region, create=True) for region in regions]

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        spec, want = self.spec, before["want"]
        if spec.new:
            before, after = _made_by_the_agent(before, after, evidence.changes)
        rows = FoundValue(after["rows"], after["shape"], after["timezone"], before["rows"])
        found: dict[str, Json] = {"count": len(after["rows"])}
        findings = []
        if not FoundValue(found["count"], was=len(before["rows"])).meets(want["count"]):
            such = f"such records in {after['company']}" if after["company"] else "such records"
            text = f"{found['count']} {such}, and there should be {_as_words(want['count'])}"
            findings.append(Finding(text=f"{spec.records}: {text}"))
        for path, expected in want["sum"].items():
            total = rows.at(path).total
            found.setdefault("sum", {})[path] = total.value
            if not total.meets(expected):
                text = (
                    f"the sum of {path} is {total.value:.15g}, and should be {_as_words(expected)}"
                )
                findings.append(Finding(text=f"{spec.records}: {text}"))
        earlier = {row["id"]: row for row in rows.was}
        for at, row in enumerate(rows.items):
            key, title = row.value["id"], _title(spec.records, row.value, after, at)
            for path, expected in want["has"].items():
                if not (cell := replace(row, was=earlier.get(key)).at(path)).meets(expected):
                    text = f"{title}: {_mismatch_text(path, cell, expected)}"
                    findings.append(Finding(text=text, table=after["table"], key={"id": key}))
        if want["has"]:
            found["has"] = [
                {path: for_report(row.at(path).value) for path in want["has"]}
                for row in rows.items[:_MOST_SHOWN]
            ]
        asked = {key: for_report(value) for key, value in want.items() if key in found}
        where = {"where": spec.model_dump(mode="json")["where"]} if spec.where else {}
        return CheckResult(
            name=spec.name or f"{'new ' * spec.new}{spec.records} records",
            passed=not findings,
            expected=where | asked,
            found=found,
            about="record",
            findings=findings[:_MOST_SHOWN],
        )


@dataclass
class Reported(BuiltInCheck):
    """Checks that the answer gives a value that the work produced, such as a new record's id."""

    source: CheckedRecord | RecordsCheck
    path: str

    async def observe(self, reader: Reader) -> Json:
        return await self.source.observe(reader)

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        cell = observed_rows(after).at(self.path)
        values = [item.value for item in cell.items]
        values = [_record_name(value) if isinstance(value, Mapping) else value for value in values]
        expected = values[0] if len(values) == 1 else values
        problem: str | None = f"There is no {self.path} that the answer could give"
        if values and all(value not in (None, "", "/") for value in values):
            kind: AnswerType = "money" if cell.shape.get("type") == "monetary" else "auto"
            problem = why_wrong(expected, evidence.answer, kind, None, evidence.statement)
        return CheckResult(
            name=f"the answer gives the {self.path}",
            passed=not problem,
            expected=expected,
            found=evidence.answer,
            about="answer",
            findings=[Finding(text=problem)] if problem else [],
        )


def _left_to_others(table: str, key: Json, changes: Changes) -> set[str]:
    """Return the columns of a row that another actor changed, and the agent did not."""
    theirs = (change for some in changes.by_others.values() for change in some)
    others, own = (
        {name for c in some if (c.table, c.key.get("id")) == (table, key) for name in c.columns}
        for some in (theirs, changes.net)
    )
    return others - own


def _made_by_the_agent(before: Json, after: Json, changes: Changes) -> tuple[Json, Json]:
    """Take out of two observations of new records those that events and jobs made."""
    theirs = {
        change.key.get("id")
        for some in changes.by_others.values()
        for change in some
        if change.op == "insert" and change.table == after["table"]
    }
    rows = [] if after is before else [row for row in after["rows"] if row["id"] not in theirs]
    return {**before, "rows": []}, {**after, "rows": rows}


def _mismatch_text(path: str, cell: FoundValue, expected: Json) -> str:
    found, wanted = (_as_words(for_report(each)) for each in (cell.value, expected))
    return f"{path} is {found}, and should be {wanted}"


def _changed_cells(record: FoundValue, paths: Iterable[str]) -> dict[str, FoundValue]:
    cells = {path: record.at(path) for path in paths}
    return {path: c for path, c in cells.items() if _ids_only(c.was) != _ids_only(c.value)}


def _title(model: str, row: Mapping[str, Json], found: Mapping[str, Json], at: int) -> str:
    """Name the row at this place of a search's result, with the company that it was read in."""
    company = "".join(f" in {name}" for name in found.get("companies", [])[at : at + 1])
    return f'{model} "{_record_name(row)}"{company}'


def _record_name(row: Mapping[str, Json]) -> str:
    return str(row.get("display_name") or row.get("name") or row["id"])


def _as_words(value: Json) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_as_words(item)}" for key, item in value.items())
    if isinstance(value, list):
        return f"[{'; '.join(map(_as_words, value[:_MOST_SHOWN]))}]"
    if isinstance(value, str):
        return f'"{value[:200]}"'
    return "empty" if value is None else str(value)


def _ids_only(value: Json) -> Json:
    """Replace related records by their ids, since a renamed one is still the same."""
    if isinstance(value, list):
        return [_ids_only(item) for item in value]
    return value["id"] if isinstance(value, Mapping) and "display_name" in value else value
