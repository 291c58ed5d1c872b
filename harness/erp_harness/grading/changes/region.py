"""Parts of the database that may change or are protected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, table_of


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

    def contains_row(self, table: str, key: Json) -> bool:
        return self.is_of(table) and self.matches({"id": key})

    def matches(self, row: Mapping[str, Json]) -> bool:
        return all(row.get(column) in values for column, values in self._where_sets.items())

    @cached_property
    def _where_sets(self) -> dict[str, set[Json]]:
        return {column: set(values) for column, values in self.where.items()}

    def is_of(self, table: str, model: str | None = None) -> bool:
        return self.model in (model, table) or table_of(self.model) == table
