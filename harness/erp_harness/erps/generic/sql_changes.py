"""Finds what an open transaction has written."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import asyncpg

from erp_harness.core.changes import Change
from erp_harness.erps.generic.database import ERPDatabase
from erp_harness.instances.postgres.masking import SecretTables, masked
from erp_harness.instances.record_changes import record_change
from erp_harness.instances.sandbox.record_keys import Row

RowId = tuple[str, str, int]
"""A table, a key, and which copy it is, since a table with no primary key can hold a row twice."""
Written = dict[RowId, tuple[Row | None, Row | None]]
"""Each row when the transaction began, and now."""

_TABLES = Path(__file__).with_name("tables.sql").read_text("utf-8")


@dataclass
class TransactionDiff:
    """Compares an open transaction with a second connection that shares its snapshot."""

    database: ERPDatabase
    connection: "asyncpg.Connection[asyncpg.Record]"
    _counts: dict[str, int] = field(default_factory=dict)
    _written: Written = field(default_factory=dict)

    async def begin(self) -> None:
        """Give the second connection the snapshot of the transaction that has just begun."""
        snapshot = await self.database.conn.fetchval("SELECT pg_export_snapshot()")
        await self.connection.execute(
            "ROLLBACK; BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; "
            f"SET TRANSACTION SNAPSHOT '{snapshot}'"
        )
        self._counts = {t["name"]: t["written"] for t in await self.database.fetch(_TABLES)}
        self._written = {}

    async def written(self) -> Written:
        """Return every row that the transaction has touched, as it was and as it is."""
        for table in await self.database.fetch(_TABLES):
            if table["written"] != self._counts.get(table["name"], 0):
                self._counts[table["name"]] = table["written"]
                self._written = self._written | await self._rows(table)
        return self._written

    async def _rows(self, table: asyncpg.Record) -> Written:
        """Compare one table. New rows have a young `xmin`, and those they replace an `xmax`."""
        key = (
            "CASE WHEN $1::text[] = '{}' THEN to_jsonb(r) ELSE "
            "(SELECT jsonb_object_agg(c, to_jsonb(r) -> c) FROM unnest($1::text[]) c) END::text"
        )
        source, columns = f"FROM ONLY {table['quoted']} r", table["key"]
        marked = [
            *await self.database.fetch(f"SELECT {key} {source} WHERE age(xmin) <= 0", columns),
            *await self.connection.fetch(f"SELECT {key} {source} WHERE xmax::text <> '0'", columns),
        ]
        keys = {row[0] for row in marked} | {k for t, k, _ in self._written if t == table["name"]}
        query = (
            f"SELECT {key}, row_number() OVER (PARTITION BY {key}), to_jsonb(r)::text "
            f"{source} WHERE {key} = ANY ($2::text[])"
        )
        old, new = [
            {
                (table["name"], each, copy): json.loads(row)
                for each, copy, row in await side.fetch(query, columns, list(keys))
            }
            for side in (self.connection, self.database)
        ]
        row_ids = {*old, *new, *(row_id for row_id in self._written if row_id[0] == table["name"])}
        return {row_id: (old.get(row_id), new.get(row_id)) for row_id in sorted(row_ids)}


def changes_between(earlier: Written, later: Written, secrets: SecretTables) -> Iterator[Change]:
    for row_id, (first, after) in later.items():
        before = earlier[row_id][1] if row_id in earlier else first
        if before != after:
            yield masked(record_change(row_id[0], json.loads(row_id[1]), before, after), secrets)
