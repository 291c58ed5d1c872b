"""The undo log of a database that others write to at the same time.

It holds them up for no longer than a moment, undoes none of their rows, and sets no sequence back.
"""

from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import NamedTuple

import asyncpg
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_delay, wait_fixed

from erp_harness.core.errors import InstanceDirty, MachineError
from erp_harness.instances.undo.log import UndoLog, sql

# Below Postgres's deadlock_timeout, so that it is always this session that gives way.
_LOCK_TIMEOUT = "SET lock_timeout = '300ms'"
_ENTRIES = "SELECT position, xid::text, kind, relation, old, new FROM erp_undo.log"
_LOCKED = (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError)
_CREATED = "CREATE SEQUENCE "


class SharedLogState(NamedTuple):
    position: int
    snapshot: str
    """Postgres's snapshot. A position cannot tell which transactions had committed."""


BEGINNING = SharedLogState(0, "1:1:")


class LogEntry(NamedTuple):
    """A logged row, or with the kind `schema` or `sequence` a statement, described in `old`."""

    position: int
    transaction: str
    kind: str
    relation: str | None
    old: str | None
    new: str | None


class UndoBlocked(Exception):
    """The error for an undo that would harm others' work or is impossible. Nothing has changed."""


class SharedLog(UndoLog):
    async def take(self) -> bool:
        """Lock the log until this connection ends. Return False if another session has it."""
        await self.connection.execute(_LOCK_TIMEOUT)
        return bool(await self.connection.fetchval("SELECT pg_try_advisory_lock(hashtext('undo'))"))

    async def install_shared(self, *, ignored: str, patience: float) -> None:
        """Install the log, locking one table at a time. After a failure, call `remove`."""
        async with self.connection.transaction():
            await self._create_schema(ignored, "shared")
            await self._store_baseline(checksum={})
        for name in self.layouts:
            watch = partial(self.connection.execute, "SELECT erp_undo.watch($1)", name)
            await _retry_while_locked(watch, name, patience)

    async def remove(self, patience: float) -> None:
        """Uninstall the log, locking one table at a time."""
        run = self.connection.execute
        await run("DROP EVENT TRIGGER IF EXISTS erp_undo_ddl")
        watched = await self.connection.fetch(
            "SELECT tgrelid::regclass::text FROM pg_trigger WHERE tgname = 'erp_undo_rows'"
        )
        for (name,) in watched:
            both = f"DROP TRIGGER erp_undo_rows ON {name}; DROP TRIGGER erp_undo_truncate ON {name}"
            await _retry_while_locked(partial(run, both), name, patience)
        await _retry_while_locked(self.uninstall, "the log", patience)

    async def shared_state(self) -> SharedLogState:
        query = "SELECT coalesce(max(position), 0), pg_current_snapshot()::text FROM erp_undo.log"
        [row] = await self.connection.fetch(query)
        return SharedLogState(*row)

    async def enter_call(self, about: str) -> int:
        """Record that a call is about to be sent, and return its number."""
        number: int = await self.connection.fetchval(
            "INSERT INTO erp_undo.calls (about, start) "
            "SELECT $1, coalesce(max(position), 0) FROM erp_undo.log RETURNING id",
            about,
        )
        return number

    async def unsettled(self) -> list[tuple[int, str]]:
        """The number and description of each call whose rows have not been identified yet."""
        rows = await self.connection.fetch("SELECT id, about FROM erp_undo.calls WHERE NOT settled")
        return [(number, about) for number, about in rows]

    async def may_be_running(self, call: int, seconds: float) -> bool:
        """Whether a transaction is open that began within `seconds` of the call."""
        query = (
            "SELECT count(*) FROM pg_stat_activity, erp_undo.calls c WHERE c.id = $1 "
            "AND datname = current_database() AND pid <> pg_backend_pid() "
            "AND backend_type = 'client backend' "
            "AND xact_start BETWEEN began AND began + make_interval(secs => $2)"
        )
        return bool(await self.connection.fetchval(query, call, seconds))

    async def during(self, call: int, seconds: float) -> list[LogEntry]:
        """The entries of the committed transactions that began within `seconds` of a call."""
        window = "l.began BETWEEN c.began AND c.began + make_interval(secs => $2)"
        condition = f"l JOIN erp_undo.calls c ON c.id = $1 WHERE position > start AND {window}"
        return await self._fetch_entries(condition, call, seconds)

    async def settle(self, call: int, transactions: Collection[str], doubt: str | None) -> None:
        """Record which transactions a call made, and what is in doubt about that."""
        await self.connection.execute(
            "WITH noted AS (UPDATE erp_undo.calls SET settled = true, doubt = $3 WHERE id = $1) "
            "UPDATE erp_undo.log SET call = $1, kind = replace(kind, 'seen', 'row') "
            "WHERE xid = ANY ($2::text[]::xid8[])",
            call,
            list(transactions),
            doubt,
        )

    async def doubts(self) -> list[str]:
        """The notes on calls whose rows could not be identified for certain."""
        rows = await self.connection.fetch("SELECT doubt FROM erp_undo.calls WHERE doubt > ''")
        return [doubt for (doubt,) in rows]

    async def ours(self, position: int) -> list[LogEntry]:
        """The entries that the harness's calls wrote after a position."""
        return await self._fetch_entries("WHERE call IS NOT NULL AND position > $1", position)

    async def theirs(self, since: SharedLogState) -> list[LogEntry]:
        """The entries that others have committed since a state."""
        return await self._fetch_entries(
            "WHERE call IS NULL AND xid >= pg_snapshot_xmin($1::text::pg_snapshot) "
            "AND NOT pg_visible_in_snapshot(xid, $1::text::pg_snapshot)",
            since.snapshot,
        )

    async def call_starts(self, position: int) -> list[int]:
        """The position just before each call that wrote after `position`, the latest first."""
        rows = await self.connection.fetch(
            "SELECT min(position) - 1 FROM erp_undo.log WHERE call IS NOT NULL AND position > $1 "
            "GROUP BY call ORDER BY 1 DESC",
            position,
        )
        return [start for (start,) in rows]

    async def undo_ours(self, position: int, patience: float) -> None:
        """Undo all that the harness's calls wrote after a position, or raise `UndoBlocked`."""
        statements = [e.old or "" for e in await self.ours(position) if e.kind != "row"]
        if lasting := [text for text in statements if not text.startswith(_CREATED)]:
            raise UndoBlocked(f"{lasting[0]} cannot be undone")
        undo = partial(self._undo_own_writes, position, statements)
        try:
            await _retry_while_locked(undo, "a row", patience)
        except InstanceDirty as error:
            why = f"someone else has changed the same rows ({error.__cause__})"
            raise UndoBlocked(why) from error

    async def drift(self) -> dict[str, tuple[object, object]]:
        """Each table's checksum minus its logged rows. Only an unlogged write changes it."""
        async with self.connection.transaction(isolation="repeatable_read"):
            await self.connection.execute("SET LOCAL lock_timeout = 0")
            rows = await self.connection.fetch(sql("drift"))
        return {name: (count, hashes) for name, count, hashes in rows}

    async def moved_sequences(self) -> list[str]:
        now = await self._read_sequences()
        return [name for name, was in self.origin.sequences.items() if now.get(name, was) != was]

    async def _undo_own_writes(self, position: int, created: Collection[str]) -> None:
        async with self.connection.transaction():
            await self._apply_rows(position, -1)
            for source, target, query in await self.connection.fetch(sql("dangling"), position):
                if await self.connection.fetchval(query):
                    why = f"with what others wrote, {source} would lack a row of {target}"
                    raise UndoBlocked(why)
            for statement in created:
                await self.connection.execute(f"DROP SEQUENCE {statement.removeprefix(_CREATED)}")
            forget = "DELETE FROM erp_undo.log WHERE call IS NOT NULL AND position > $1"
            await self.connection.execute(forget, position)

    async def _fetch_entries(self, condition: str, *arguments: object) -> list[LogEntry]:
        rows = await self.connection.fetch(f"{_ENTRIES} {condition} ORDER BY position", *arguments)
        return [LogEntry(*row) for row in rows]


async def _retry_while_locked(
    attempt: Callable[[], Awaitable[object]], what: str, seconds: float
) -> None:
    retry, stop = retry_if_exception_type(_LOCKED), stop_after_delay(seconds)
    try:
        await AsyncRetrying(retry=retry, stop=stop, wait=wait_fixed(0.2), reraise=True)(attempt)
    except _LOCKED as error:
        raise MachineError(
            f"Another transaction has kept {what} locked for {seconds:g} seconds. Wait "
            "for it to end, or find it in pg_stat_activity."
        ) from error
