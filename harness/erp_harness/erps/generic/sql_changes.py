"""What an open transaction has written, told from a twin that shares its snapshot."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import asyncpg

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.erps.generic.database import ERPDatabase
from erp_harness.instances.postgres.masking import SecretTables, masked

Row = dict[str, Json]
Place = tuple[str, str, int]
"""A table, a key, and which copy it is, since a table with no primary key can hold a row twice."""
Written = dict[Place, tuple[Row | None, Row | None]]
"""Each row when the transaction began, and now."""

_TABLES = Path(__file__).with_name("tables.sql")


@dataclass
class Twin:
    database: ERPDatabase
    connection: "asyncpg.Connection[asyncpg.Record]"
    _counts: dict[str, int] = field(default_factory=dict)
    _written: Written = field(default_factory=dict)

    async def begin(self) -> None:
        snapshot = await self.database.conn.fetchval("SELECT pg_export_snapshot()")
        await self.connection.execute(
            "ROLLBACK; BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; "
            f"SET TRANSACTION SNAPSHOT '{snapshot}'"
        )
        self._counts = {t["name"]: t["written"] for t in await self._tables()}
        self._written = {}

    async def written(self) -> Written:
        for table in await self._tables():
            if table["written"] != self._counts.get(table["name"], 0):
                self._counts[table["name"]] = table["written"]
                self._written = self._written | await self._rows(table)
        return self._written

    async def _tables(self) -> list[asyncpg.Record]:
        return await self.database.fetch(_TABLES.read_text("utf-8"))

    async def _rows(self, table: asyncpg.Record) -> Written:
        """Our rows are younger than the transaction, and those they replace have an `xmax`."""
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
        places = {*old, *new, *(place for place in self._written if place[0] == table["name"])}
        return {place: (old.get(place), new.get(place)) for place in sorted(places)}


def between(
    earlier: Written, later: Written, calls: Mapping[int, set[Place]], secrets: SecretTables
) -> Iterator[Change]:
    for place, (first, after) in later.items():
        before = earlier[place][1] if place in earlier else first
        if before != after:
            name = (after or before or {}).get("name")
            change = Change(
                table=place[0],
                key=json.loads(place[1]),
                op="insert" if before is None else "delete" if after is None else "update",
                before=before,
                after=after,
                calls=[number for number, places in calls.items() if place in places],
                model=place[0],
                label=place[0],
                name=name if isinstance(name, str) else None,
            )
            yield masked(change, secrets)
