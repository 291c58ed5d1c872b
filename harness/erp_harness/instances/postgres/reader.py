"""What checks see of an instance that keeps its data in Postgres."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from decimal import Decimal
from uuid import UUID

import asyncpg

from erp_harness.core.calls import Call, Json, Reply
from erp_harness.core.errors import BadInput, InstanceLost
from erp_harness.core.reader import Facts, Record
from erp_harness.instances.postgres.watchdog import DATABASE_FAILURES, Watchdog

_SESSION = {
    "default_transaction_read_only": "on",
    "statement_timeout": "60s",
    "DateStyle": "ISO, YMD",
    "TimeZone": "UTC",
    "jit": "off",
}
# The classes of SQLSTATE that the server causes: connection, resources, shutdown, internal.
_SERVER_ERRORS = ("08", "3D", "53", "57P", "58", "XX")
# Postgres evaluates these keywords itself, so queries get now() for them, outside quotes.
_PINNED = {
    "current_date": "(now()::date)",
    "current_timestamp": "now()",
    "localtimestamp": "(now()::timestamp)",
}
_CLOCK_WORDS = re.compile(
    rf"""'[^']*'|"[^"]*"|--.*|/\*[\s\S]*?\*/|(?<![\w.$])({"|".join(_PINNED)})\b(\s*\(\d\))?""",
    re.IGNORECASE,
)


@dataclass(eq=False)
class PostgresReader:
    facts: Facts
    _dsn: Callable[[], str]
    _watchdog: Watchdog
    _send: Callable[[Call], Awaitable[Reply]]
    role: str
    records: Mapping[str, Record] = field(default_factory=dict)
    _pool: asyncpg.Pool | None = None
    _connected_to: str = field(default="", repr=False)
    _opening: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        reply = await self._send(call)
        if reply.error:
            # The ERP outlives its Postgres, and then refuses everything.
            await self.sql("SELECT 1")
            raise BadInput(f"{call.name}: {reply.error.message}")
        return reply.value

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        if self._watchdog.lost:
            raise InstanceLost(self._watchdog.lost)
        query = _CLOCK_WORDS.sub(lambda m: _PINNED[m[1].lower()] if m[1] else m[0], query)
        why = f"Postgres did not answer a query within {self._watchdog.deadline:g} seconds."
        loop = asyncio.get_running_loop()
        timer = loop.call_later(self._watchdog.deadline, self._watchdog.give_up, why)
        try:
            rows = await (await self._connections()).fetch(query, *args)
        except DATABASE_FAILURES as error:
            if self._watchdog.lost or not _is_caused_by_query(error):
                self._watchdog.give_up(f"Postgres failed during a query: {error}")
                raise InstanceLost(self._watchdog.lost) from error
            raise BadInput(f"Postgres refused the query: {error}") from error
        finally:
            timer.cancel()
        return [{name: _as_json(value) for name, value in row.items()} for row in rows]

    def disconnect(self) -> None:
        if self._pool:
            self._pool.terminate()
        self._pool = None

    async def _connections(self) -> asyncpg.Pool:
        """The pool of connections. It is opened again when the DSN has changed."""
        async with self._opening:
            if self._pool is None or self._connected_to != self._dsn():
                self.disconnect()
                self._connected_to = self._dsn()
                self._pool = await asyncpg.create_pool(
                    self._connected_to,
                    min_size=0,
                    max_size=4,
                    server_settings={**_SESSION, "role": self.role},
                    init=_set_codecs,
                    timeout=self._watchdog.deadline,
                )
            return self._pool


async def decode_json(connection: asyncpg.Connection) -> None:
    """Make a connection give and take JSON columns as Python values."""
    for name in ("json", "jsonb"):
        await connection.set_type_codec(
            name, schema="pg_catalog", encoder=json.dumps, decoder=json.loads
        )


async def _set_codecs(connection: asyncpg.Connection) -> None:
    """Make values look as they do in changes: JSON decoded, and dates as text."""
    await decode_json(connection)
    for name in ("date", "timestamp", "timestamptz"):
        await connection.set_type_codec(name, schema="pg_catalog", encoder=str, decoder=str)


def _is_caused_by_query(error: Exception) -> bool:
    if isinstance(error, asyncpg.PostgresError):
        return not str(error.sqlstate).startswith(_SERVER_ERRORS)
    # asyncpg has no class of its own for a wrong number of arguments.
    return isinstance(error, ValueError) or "argument" in str(error)


def _as_json(value: object) -> Json:
    match value:
        case Decimal():
            return float(value)
        case list() | tuple() | asyncpg.Record():
            return [_as_json(item) for item in value]
        case bytes():
            return "\\x" + value.hex()
        case date() | time() | timedelta() | UUID():
            return str(value)
    return value
