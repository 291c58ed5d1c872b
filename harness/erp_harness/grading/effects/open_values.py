"""What a problem's author left open, and the work then chose otherwise than the solution."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from erp_harness.core.calls import Json
from erp_harness.grading.changes.region import Region
from erp_harness.grading.effects.rules import EffectRules
from erp_harness.grading.effects.summary import ChangedRecord, WorkSummary

NUMBERS = ("integer", "float", "monetary")
DAYS = ("date", "datetime")
TEXTS = ("char", "text", "html")


@dataclass
class OpenValues:
    """The differences that are doubts for that reason."""

    dimensions: Mapping[str, str] = field(default_factory=dict)
    """The ERP's `EffectRules.dimensions`."""
    everything: bool = False
    numbers: bool = False
    days: bool = False
    columns: set[str] = field(default_factory=set)

    @property
    def any(self) -> bool:
        return self.everything or bool(self.columns)

    def add(self, column: str, kind: str) -> None:
        """Another vendor may mean other prices and days. Another amount means no other account."""
        self.columns.add(column)
        self.numbers |= kind in NUMBERS
        self.days |= kind in DAYS
        plain = (*NUMBERS, *DAYS, *TEXTS, "selection", "boolean")
        self.everything |= kind not in plain and column not in self.dimensions

    def covers(self, column: str, kind: str) -> bool:
        by_type = (self.numbers and kind in NUMBERS) or (self.days and kind in DAYS)
        return self.everything or by_type or column in self.columns


def opened_by_checks(work: WorkSummary, solution: WorkSummary, rules: EffectRules) -> OpenValues:
    opened = OpenValues(rules.dimensions)
    for name, choice in work.choices.items():
        if name in solution.choices and choice != solution.choices[name]:
            opened.add(choice.column, choice.type)
    return opened


def open_allowed(
    opened: OpenValues,
    work: WorkSummary,
    solution: WorkSummary,
    regions: Sequence[Region],
    rules: EffectRules,
) -> None:
    """Adds what follows from changes that `footprint.allow` lets the work make to documents."""
    for region in regions:
        ours, theirs = (
            [r for r in side.records if r.table in rules.documents and holds(region, r)]
            for side in (work, solution)
        )
        counts = [Counter(record.op for record in side) for side in (ours, theirs)]
        opened.everything |= bool(region.create) and counts[0]["insert"] > counts[1]["insert"]
        opened.everything |= region.delete and counts[0]["delete"] != counts[1]["delete"]
        if region.columns is None:
            opened.everything |= _cells(work, region, rules) != _cells(solution, region, rules)
        for record in [*ours, *theirs][:1]:
            fields = work.fields.get(record.table, {}) | solution.fields.get(record.table, {})
            for column in rules.unread.get(record.table, set()) & set(region.columns or ()):
                if column in fields and set(_values(ours, column)) != set(_values(theirs, column)):
                    opened.add(column, fields[column].type)


def holds(region: Region, record: ChangedRecord) -> bool:
    """Whether the record is one of the region's, or a line of one that is open as a whole."""
    row = {**record.values, **record.before, "id": record.ref}
    if region.is_of(record.table) and region.matches({c: _key(row.get(c)) for c in region.where}):
        return True
    owners = (owner.partition(":") for owner in record.owners)
    return region.columns is None and any(region.holds_row(t, _key(key)) for t, _, key in owners)


def _key(value: Json) -> Json:
    key = str(value).rpartition(":")[2]
    return int(key) if key.isdecimal() else key


def _values(records: Sequence[ChangedRecord], column: str) -> Iterator[str]:
    return (str(record.values.get(column)) for record in records if record.changed(column))


def _cells(outcome: WorkSummary, region: Region, rules: EffectRules) -> set[tuple[str, str, str]]:
    return {
        (record.ref, column, str(record.values.get(column)))
        for record in outcome.records
        if record.table in rules.documents and record.op != "insert" and holds(region, record)
        for column in rules.unread.get(record.table, ())
        if record.changed(column)
    }
