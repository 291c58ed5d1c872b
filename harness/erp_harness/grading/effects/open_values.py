"""Finds the values that the author left open and in which the work differs from the solution."""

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
    """Which differences are only doubts, because the work chose a value that was left open."""

    dimensions: Mapping[str, str] = field(default_factory=dict)
    """The ERP's `EffectRules.dimensions`."""
    everything: bool = False
    numbers: bool = False
    days: bool = False
    columns: set[str] = field(default_factory=set)

    @property
    def any(self) -> bool:
        """Whether anything is open."""
        return self.everything or bool(self.columns)

    def add(self, column: str, kind: str) -> None:
        """Open a column of this type, and whatever can follow from another value in it.

        Another vendor may mean other prices and days. Another amount means no other account.
        """
        self.columns.add(column)
        self.numbers |= kind in NUMBERS
        self.days |= kind in DAYS
        plain = (*NUMBERS, *DAYS, *TEXTS, "selection", "boolean")
        self.everything |= kind not in plain and column not in self.dimensions

    def covers(self, column: str, kind: str) -> bool:
        """Whether a difference in a column of this type is only a doubt."""
        by_type = (self.numbers and kind in NUMBERS) or (self.days and kind in DAYS)
        return self.everything or by_type or column in self.columns


def opened_by_checks(work: WorkSummary, solution: WorkSummary, rules: EffectRules) -> OpenValues:
    """Return what is open because a check with a range found another value than the solution's."""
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
                if column in fields and set(_changed_values(ours, column)) != set(
                    _changed_values(theirs, column)
                ):
                    opened.add(column, fields[column].type)


def holds(region: Region, record: ChangedRecord) -> bool:
    """Whether the record is one of the region's, or a line of one that is open as a whole."""
    row = {**record.values, **record.before, "id": record.ref}
    if region.is_of(record.table) and region.matches(
        {c: _id_in_ref(row.get(c)) for c in region.where}
    ):
        return True
    owners = (owner.partition(":") for owner in record.owners)
    return region.columns is None and any(
        region.holds_row(t, _id_in_ref(key)) for t, _, key in owners
    )


def _id_in_ref(value: Json) -> Json:
    key = str(value).rpartition(":")[2]
    return int(key) if key.isdecimal() else key


def _changed_values(records: Sequence[ChangedRecord], column: str) -> Iterator[str]:
    return (str(record.values.get(column)) for record in records if record.changed(column))


def _cells(outcome: WorkSummary, region: Region, rules: EffectRules) -> set[tuple[str, str, str]]:
    """Return the region's edited cells that the effects read, with their new values."""
    return {
        (record.ref, column, str(record.values.get(column)))
        for record in outcome.records
        if record.table in rules.documents and record.op != "insert" and holds(region, record)
        for column in rules.unread.get(record.table, ())
        if record.changed(column)
    }
