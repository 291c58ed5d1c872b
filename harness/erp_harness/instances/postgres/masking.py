"""Keeps passwords, keys and tokens out of changes and bundles."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.secret_fields import (
    MASKED,
    MASKED_ANEW,
    is_secret_name,
    secrets_in,
    without_secrets,
)
from erp_harness.instances.undo import images
from erp_harness.instances.undo.images import Layout

Place = tuple[str, tuple[str, ...], str]
"""A relation, a row's identity in it, and a column."""


@dataclass(frozen=True)
class SecretTables:
    """Where an ERP keeps secrets in columns whose names do not tell."""

    keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each table of keys, the columns that hold them."""

    parameters: str | None = None
    """A table in which the column `key` names what the column `value` holds."""

    def columns(self, table: str, columns: Iterable[str]) -> tuple[str, ...]:
        """Those of a table's columns that may hold secrets."""
        return self.keys.get(table) or _secret_columns(tuple(columns))


@lru_cache(maxsize=4096)
def _secret_columns(columns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(column for column in columns if is_secret_name(column))


def _secrets(tables: SecretTables, table: str, row: Mapping[str, Json]) -> list[str]:
    """The columns that hold a secret in this row."""
    named = tables.columns(table, row)
    if table == tables.parameters and is_secret_name(row["key"]):
        named = ("value",)
    return [column for column in named if row.get(column) and isinstance(row[column], str)]


def masked(change: Change, tables: SecretTables) -> Change:
    """Return a change with its secrets masked. It still shows whether a secret changed."""
    before, after = change.before or {}, change.after or {}
    columns = {c for row in (before, after) if row for c in _secrets(tables, change.table, row)}
    cells = (*before.items(), *after.items())
    nested = {c for c, value in cells if isinstance(value, dict | list) and any(secrets_in(value))}
    if not (columns or nested):
        return change
    old = {column: MASKED for column in columns if before.get(column)}
    new = {
        column: MASKED_ANEW if column in old and before[column] != after[column] else MASKED
        for column in columns
        if after.get(column)
    }
    for column in nested:
        was, now = ([*secrets_in(row.get(column))] for row in (before, after))
        if was:
            old[column] = without_secrets(before[column])
        if now:
            anew = was and sorted(was) != sorted(now)
            new[column] = without_secrets(after[column], MASKED_ANEW if anew else MASKED)
    return change.model_copy(
        update={
            "before": change.before and before | old,
            "after": change.after and after | new,
            "key": change.key | dict.fromkeys(columns & change.key.keys(), MASKED),
        }
    )


@dataclass
class Scrubber:
    """Replaces the secrets in a series of logged rows with placeholders.

    A secret that the rows brought in stays a placeholder. One that was in the database before them
    is `inherited`: to match the row on another instance, it must be looked up there.
    """

    _tables: SecretTables
    _series: int
    inherited: dict[str, Place] = field(default_factory=dict)
    _placeholders: dict[str, str] = field(default_factory=dict, repr=False)

    def scrub(self, relation: str, layout: Layout, image: str | None, *, old: bool) -> str | None:
        """Return a row's image with placeholders for its secrets. `old` marks an old image."""
        if image is None or not (
            layout.table == self._tables.parameters
            or self._tables.columns(layout.table, layout.columns)
        ):
            return image
        row = layout.values(image)
        replacements = {}
        for column in _secrets(self._tables, layout.table, row):
            if row[column] not in self._placeholders:
                # Eight characters, which is all that the index of an API key may have.
                placeholder = f"~{self._series:02}{len(self._placeholders):05}"
                self._placeholders[row[column]] = placeholder
                if old:
                    self.inherited[placeholder] = (relation, layout.identity(image), column)
            replacements[row[column]] = self._placeholders[row[column]]
        return substitute(image, replacements)


def substitute(image: str, replacements: Mapping[str, str]) -> str:
    """Replace those fields of a row's image that equal a key of `replacements`."""
    if not replacements:
        return image
    fields: Iterable[str | None] = images.split(image)
    return images.join([each and replacements.get(each, each) for each in fields])
