"""An ERP's Postgres, read and written directly."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import asyncpg

from erp_harness.core.calls import CallError
from erp_harness.core.errors import BadInput, ERPError
from erp_harness.core.used_records import note_used

_POOL_SIZE = 4
_CANNOT_CONNECT = (OSError, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError)


class ERPDatabase:
    """Queries Postgres through a pool, or through `conn` in a transaction. Nothing is retried."""

    conn: "asyncpg.Connection[asyncpg.Record]"

    def __init__(self, dsn: str | None = None, *, tls: ssl.SSLContext | None = None) -> None:
        self._dsn = dsn
        self._tls = tls
        self._pool: asyncpg.Pool[asyncpg.Record] | None = None
        self._lock = asyncio.Lock()
        self._rolling_back = False

    async def connect(self, dsn: str | None = None) -> Self:
        await self.aclose()
        self._dsn = dsn or self._dsn
        if not self._dsn:
            raise BadInput("ERPDatabase has no address. Call connect(dsn) first.")
        try:
            self.conn = await asyncpg.connect(self._dsn, ssl=self._tls)
            self._pool = await asyncpg.create_pool(
                self._dsn, min_size=0, max_size=_POOL_SIZE, ssl=self._tls
            )
        except _CANNOT_CONNECT as error:
            # The text of a parsing error quotes the address, and so perhaps its password.
            cause = "the dsn is malformed" if isinstance(error, ValueError) else repr(error)
            message = f"The database cannot be reached: {cause}. Check the dsn."
            raise ERPError(CallError(kind="unavailable", message=message)) from None
        return self

    async def query_entity(self, table: str, id: Any) -> asyncpg.Record | None:
        """The row with this `id`. `table` may name its schema, as in "sales.orders"."""
        note_used(table.rpartition(".")[2], id)
        rows = await self.fetch(f"SELECT * FROM {quoted_table(table)} WHERE id = $1", id)
        return rows[0] if rows else None

    async def update_entity(self, table: str, id: Any, values: Mapping[str, Any]) -> None:
        if not values:
            return
        note_used(table.rpartition(".")[2], id)
        columns = ", ".join(f"{_quote_name(name)} = ${n}" for n, name in enumerate(values, 2))
        query = f"UPDATE {quoted_table(table)} SET {columns} WHERE id = $1 RETURNING id"
        if not await self.fetch(query, id, *values.values()):
            raise ERPError(CallError(kind="missing", message=f"{table} has no row with id {id}."))

    async def fetch(self, query: str, *args: Any) -> list[asyncpg.Record]:
        async with self._connection() as connection:
            return list(await connection.fetch(query, *args))

    async def execute(self, query: str, *args: Any) -> str:
        async with self._connection() as connection:
            return str(await connection.execute(query, *args))

    @asynccontextmanager
    async def rollback(self) -> AsyncIterator[Self]:
        """Undo at the end whatever is done inside, which no other connection ever sees."""
        await self._open_pool()
        if self._rolling_back or self.conn.is_in_transaction():
            raise BadInput("This ERPDatabase is already in a transaction. Use one for each.")
        guard = Path(__file__).with_name("commit_guard.sql").read_text("utf-8")
        self._rolling_back = True
        try:
            # Should the transaction be ended early, what follows cannot write.
            await self.conn.execute("SET default_transaction_read_only = on")
            await self.conn.execute(f"BEGIN READ WRITE;\n{guard}")
            yield self
        finally:
            self._rolling_back = False
            if not self.conn.is_closed():
                async with self._lock:
                    await self.conn.execute("ROLLBACK; RESET default_transaction_read_only")

    async def aclose(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            await asyncio.gather(pool.close(), self.conn.close())

    async def __aenter__(self) -> Self:
        await self._open_pool()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _open_pool(self) -> "asyncpg.Pool[asyncpg.Record]":
        async with self._lock:
            if self._pool is None:
                await self.connect()
        assert self._pool
        return self._pool

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Any]:
        """Lend a pooled connection, or in a transaction `conn` under a savepoint."""
        pool = await self._open_pool()
        if not (self._rolling_back or self.conn.is_in_transaction()):
            async with pool.acquire() as connection:
                yield connection
            return
        async with self._lock:
            self._require_transaction()
            # One failed statement would otherwise spoil the rest of the transaction.
            await self.conn.execute("SAVEPOINT statement")
            try:
                yield self.conn
            except asyncpg.PostgresError:
                self._require_transaction()
                await self.conn.execute("ROLLBACK TO statement; RELEASE statement")
                raise
            self._require_transaction()
            await self.conn.execute("RELEASE statement")

    def _require_transaction(self) -> None:
        if not self.conn.is_in_transaction():
            raise BadInput("The transaction was ended from inside. Leave out COMMIT and ROLLBACK.")


def quoted_table(name: str) -> str:
    return ".".join(_quote_name(part) for part in name.split("."))


def _quote_name(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
