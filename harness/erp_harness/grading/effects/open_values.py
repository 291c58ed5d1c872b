"""Finds the values that the author left open and in which the work differs from the solution."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from erp_harness.core.calls import Json
from erp_harness.core.changes import table_in
from erp_harness.grading.changes.region import Region
from erp_harness.grading.effects.rules import ALL, Effect, EffectRules, Sides
from erp_harness.grading.effects.summary import ChangedRecord

NUMBERS = ("integer", "float", "monetary")
DAYS = ("date", "datetime")
TEXTS = ("char", "text", "html")


@dataclass
class OpenValues:
    """Which differences are only doubts, because the work chose a value that was left open."""

    dimensions: Mapping[str, str] = field(default_factory=dict)
    """The ERP's `EffectRules.dimensions`."""
    confined: Mapping[str, str] = field(default_factory=dict)
    """The ERP's `EffectRules.confined`."""
    everything: bool = False
    numbers: bool = False
    days: bool = False
    columns: set[str] = field(default_factory=set)

    def add(self, column: str, kind: str) -> None:
        """Open a column of this type, and whatever can follow from another value in it.

        Another vendor may mean other prices and days. Another amount means no other account.
        """
        self.columns.add(column)
        if column in self.confined:
            return
        self.numbers |= kind in NUMBERS
        self.days |= kind in DAYS
        plain = (*NUMBERS, *DAYS, *TEXTS, "selection", "boolean")
        self.everything |= kind not in plain and column not in self.dimensions

    def covers(self, column: str, kind: str) -> bool:
        by_type = (self.numbers and kind in NUMBERS) or (self.days and kind in DAYS)
        return self.everything or by_type or column in self.columns

    def dimensions_of(self, effect: Effect) -> set[str]:
        """Return the names of the effect's dimensions that are open, or `ALL`."""
        names = {self.dimensions.get(name, name.removesuffix("_id")) for name in self.columns}
        days = {each.name for each in effect.dimensions if self.days and each.type == "day"}
        is_whole = self.everything or effect.name in map(self.confined.get, self.columns)
        return {ALL} if is_whole else names | days


def open_values(sides: Sides, rules: EffectRules, allowed: Sequence[Region] = ()) -> OpenValues:
    """Find where a check's range, or an allowed region, let the work depart from the solution."""
    opened, (work, solution, _) = OpenValues(rules.dimensions, rules.confined), sides
    for name, choice in work.choices.items():
        if solution.choices.get(name, choice) != choice:
            opened.add(choice.column, choice.type)
    for region in allowed:
        ours, theirs = both = [
            [r for r in side.records if r.table in rules.documents and holds(region, r)]
            for side in (work, solution)
        ]
        counts = [Counter(record.op for record in side) for side in both]
        opened.everything |= bool(region.create) and counts[0]["insert"] > counts[1]["insert"]
        opened.everything |= region.delete and counts[0]["delete"] != counts[1]["delete"]
        if region.columns is None:
            opened.everything |= _edited_cells(ours, rules) != _edited_cells(theirs, rules)
        for record in [*ours, *theirs][:1]:
            fields = work.fields.get(record.table, {}) | solution.fields.get(record.table, {})
            for column in rules.unread.get(record.table, set()) & set(region.columns or ()):
                new = [{str(r.values.get(column)) for r in s if r.changed(column)} for s in both]
                if column in fields and new[0] != new[1]:
                    opened.add(column, fields[column].type)
    return opened


def holds(region: Region, record: ChangedRecord) -> bool:
    """Whether the record is one of the region's, or a line of one that is open as a whole."""
    row = {**record.values, **record.before, "id": record.ref}
    ids = {column: _id_in_ref(row.get(column)) for column in region.where}
    owners = record.owners if region.columns is None else []
    is_line = any(region.contains_row(table_in(each), _id_in_ref(each)) for each in owners)
    return is_line or (region.is_of(record.table) and region.matches(ids))


def _id_in_ref(value: Json) -> Json:
    key = str(value).rpartition(":")[2]
    return int(key) if key.isdecimal() else key


def _edited_cells(records: Sequence[ChangedRecord], rules: EffectRules) -> set[tuple[str, ...]]:
    return {
        (record.ref, column, str(record.values.get(column)))
        for record in records
        for column in rules.unread.get(record.table, ())
        if record.op != "insert" and record.changed(column)
    }
