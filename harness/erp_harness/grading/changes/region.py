"""Parts of the database that may change or are protected, and the rows that they name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, table_of
from erp_harness.core.reader import Reader
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import RegionSpec


@dataclass(frozen=True)
class Region:
    model: str
    where: Mapping[str, Sequence[Json]] = field(default_factory=dict)
    """For each of these columns, the values that a row of the region may have."""
    columns: Sequence[str] | None = None
    """`None` stands for all of them, and for the rows' lines too."""
    create: int | bool = False
    delete: bool = False

    def holds(self, change: Change) -> bool:
        row = {**(change.before or change.after or {}), **change.key}
        return self.is_of(change.table, change.model) and self.matches(row)

    def holds_row(self, table: str, key: Json) -> bool:
        return self.is_of(table) and self.matches({"id": key})

    def matches(self, row: Mapping[str, Json]) -> bool:
        return all(row.get(column) in values for column, values in self._where_sets.items())

    @cached_property
    def _where_sets(self) -> dict[str, set[Json]]:
        return {column: set(values) for column, values in self.where.items()}

    def is_of(self, table: str, model: str | None = None) -> bool:
        return self.model in (model, table) or table_of(self.model) == table


async def regions_of_records(
    reader: Reader, rules: GradingRules, model: str, ids: list[Json], delete: bool = False
) -> list[Region]:
    """Return the regions of these records, and of other rows that hold some of their fields."""
    if not ids:
        return []
    regions = [Region(model, {"id": ids}, delete=delete)]
    if model in rules.delegates:
        link, parent = rules.delegates[model]
        found = await rules.lookup(reader).search(model, [["id", "in", ids]], {link: None})
        parents = [row[link]["id"] for row in found["rows"]]
        regions.append(Region(parent, {"id": parents}, delete=delete))
    return regions


async def resolve_regions(
    reader: Reader, rules: GradingRules, specs: Sequence[RegionSpec]
) -> list[Region]:
    """Find the rows that entries of a problem's `footprint` stand for."""
    lookup, regions = rules.lookup(reader), []
    for spec in specs:
        columns = spec.fields or ([] if spec.create or spec.delete else None)
        records = [] if spec.record is None else await lookup.locate(spec.record, spec.model)
        model = records[0].model if records else str(spec.model)
        if spec.fields or not records:
            # Refuses a misspelt model or field, which would protect nothing.
            await lookup.search(model, [["id", "in", []]], dict.fromkeys(spec.fields))
        found = await regions_of_records(reader, rules, model, [r.id for r in records], spec.delete)
        regions += [replace(region, columns=columns) for region in found]
        models = [] if records else [model, *rules.delegates.get(model, ())[1:]]
        regions += [Region(each, {}, columns, spec.create, spec.delete) for each in models]
    return regions
