"""Parts of the database that a problem names, to let them change or to protect them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.reader import Reader, Record
from erp_harness.grading.lookup import locate, lookup
from erp_harness.grading.rules import GradingRules
from erp_harness.problems.checks import Region


@dataclass(frozen=True)
class Zone:
    model: str
    where: Mapping[str, Sequence[Json]] = field(default_factory=dict)
    """For each of these columns, the values that a row of the zone may have."""
    columns: Sequence[str] | None = None
    """`None` stands for all of them, and for the rows' lines too."""
    create: int | bool = False
    delete: bool = False

    def holds(self, change: Change) -> bool:
        return self.is_of(change.table, change.model) and self.matches(
            {**(change.before or change.after or {}), **change.key}
        )

    def holds_row(self, table: str, key: Json) -> bool:
        return self.is_of(table) and self.matches({"id": key})

    def matches(self, row: Mapping[str, Json]) -> bool:
        return all(row.get(column) in values for column, values in self._sets.items())

    @cached_property
    def _sets(self) -> dict[str, set[Json]]:
        return {column: set(values) for column, values in self.where.items()}

    def is_of(self, table: str, model: str | None = None) -> bool:
        return self.model in (model, table) or self.model.replace(".", "_") == table


async def record_zones(
    reader: Reader,
    profile: GradingRules,
    records: Sequence[Record],
    columns: Sequence[str] | None = None,
    delete: bool = False,
) -> list[Zone]:
    """Some records keep part of their fields in a row of another model."""
    if not records:
        return []
    model, ids = records[0].model, [record.id for record in records]
    zones = [Zone(model, {"id": ids}, columns, delete=delete)]
    if model in profile.delegates:
        link, parent = profile.delegates[model]
        rows = (await lookup(reader).search(model, [["id", "in", ids]], {link: None}))["rows"]
        zones.append(
            Zone(parent, {"id": [row[link]["id"] for row in rows]}, columns, delete=delete)
        )
    return zones


async def region_zones(reader: Reader, profile: GradingRules, region: Region) -> list[Zone]:
    columns = region.fields or ([] if region.create or region.delete else None)
    records = [] if region.record is None else await locate(reader, region.record, region.model)
    model = records[0].model if records else str(region.model)
    if region.fields or not records:
        # Refuses a misspelt model or field, which would protect nothing.
        await lookup(reader).search(model, [["id", "in", []]], dict.fromkeys(region.fields))
    if records:
        return await record_zones(reader, profile, records, columns, region.delete)
    models = [model, *profile.delegates.get(model, ())[1:]]
    return [Zone(each, {}, columns, region.create, region.delete) for each in models]
