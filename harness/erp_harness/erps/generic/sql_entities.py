"""Tables with an `id` column as entities, and statements, on an `ERPDatabase`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.erps.generic.database import ERPDatabase, quoted_table
from erp_harness.erps.generic.entity_calls import Entity, Id, Values
from erp_harness.erps.generic.rest import MOST_ENTITIES, limit_count

_STATEMENT = re.compile(r"[\s(]*(select|with|values|insert|update|delete|merge)\b", re.IGNORECASE)
_NOT_A_SUBQUERY = re.compile(r";|\b(insert|update|delete|merge|into)\b", re.IGNORECASE)


@dataclass(frozen=True)
class SqlEntities:
    """An `EntityStore` on tables. Values pass as JSON, and Postgres converts their types."""

    database: ERPDatabase

    async def get_entity(self, entity_type: str, entity_id: Id) -> Entity | None:
        source = f"FROM {quoted_table(entity_type)} r WHERE id::text = $1"
        return next(iter(await self._select_rows(source, entity_id)), None)

    async def list_entities(self, entity_type: str) -> list[Entity]:
        found = await self._select_rows(
            f"FROM {quoted_table(entity_type)} r LIMIT {MOST_ENTITIES + 1}"
        )
        limit_count(entity_type, found)
        return found

    async def create_entity(self, entity_type: str, values: Values) -> Entity:
        table = quoted_table(entity_type)
        source = f"({_columns(values)}) {_given(table, values)}" if values else "DEFAULT VALUES"
        query = f"INSERT INTO {table} AS r {source} RETURNING to_jsonb(r)::text"
        rows = await self.database.fetch(query, *[json.dumps(values)] * bool(values))
        return dict(json.loads(rows[0][0]))

    async def update_entity(self, entity_type: str, entity_id: Id, values: Values) -> None:
        if values:
            table = quoted_table(entity_type)
            setting = f"SET ({_columns(values)}) = ({_given(table, values)})"
            query = f"UPDATE {table} {setting} WHERE id::text = $2"
            await self.database.fetch(query, json.dumps(values), str(entity_id))

    async def delete_entity(self, entity_type: str, entity_id: Id) -> None:
        query = f"DELETE FROM {quoted_table(entity_type)} WHERE id::text = $1"
        await self.database.fetch(query, str(entity_id))

    async def execute(self, query: str, args: Sequence[Json] = ()) -> list[Entity]:
        """Run one statement that reads or writes rows. It is prepared, so none can follow it."""
        if not _STATEMENT.match(query):
            raise ValueError("a statement must be a SELECT, INSERT, UPDATE, DELETE or MERGE")
        bare = query.rstrip("; \t\r\n")
        if not _NOT_A_SUBQUERY.search(bare):
            query = f"SELECT * FROM (\n{bare}\n) AS reply LIMIT {MOST_ENTITIES + 1}"
        rows = await self.database.fetch(query, *args)
        if len(rows) > MOST_ENTITIES:
            raise ValueError(f"the statement gives over {MOST_ENTITIES:,} rows. Add a LIMIT.")
        return list(json.loads(json.dumps([dict(row) for row in rows], default=_float_or_text)))

    async def _select_rows(self, source: str, *ids: Id) -> list[Entity]:
        rows = await self.database.fetch(f"SELECT to_jsonb(r)::text {source}", *map(str, ids))
        return [json.loads(row[0]) for row in rows]


def _columns(values: Values) -> str:
    return ", ".join(map(quoted_table, values))


def _given(table: str, values: Values) -> str:
    """Return a SELECT that converts the JSON in $1 to these columns of the table."""
    return f"SELECT {_columns(values)} FROM jsonb_populate_record(NULL::{table}, $1::text::jsonb)"


def _float_or_text(value: object) -> Json:
    return float(value) if hasattr(value, "as_integer_ratio") else str(value)  # type: ignore[arg-type]
