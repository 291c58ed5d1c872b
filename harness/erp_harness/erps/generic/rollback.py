"""A database as an instance: each trial is one transaction, which is never committed."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Self

import asyncpg

from erp_harness.core.calls import Call, CallError, Json, Reply
from erp_harness.core.changes import Changes, Refusal
from erp_harness.core.errors import BadInput, ERPError, InstanceLost
from erp_harness.core.reader import Capability, Facts, Reader, Record
from erp_harness.erps.generic.database import ERPDatabase
from erp_harness.erps.generic.entity_calls import READS, reading_call, serve
from erp_harness.erps.generic.sql_changes import TransactionDiff, changes_between
from erp_harness.erps.generic.sql_entities import SqlEntities
from erp_harness.instances.instance import ADMIN, Account, Checkpoint, Reset
from erp_harness.instances.postgres.masking import SecretTables
from erp_harness.instances.record_changes import CallChanges, RecordCheckpoint, with_call_numbers
from erp_harness.instances.sandbox.irreversible import Irreversible
from erp_harness.instances.sandbox.safety import Sandbox, database_tls
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem, seed_steps
from erp_harness.problems.steps import Verbs

# Sequences are not rolled back, so ids differ between trials and the reset is not exact.
_CAPABILITIES = frozenset({Capability.SQL, Capability.CHANGES})
_DATABASE_ERRORS = (asyncpg.PostgresError, asyncpg.InterfaceError, ERPError)
# SQLSTATEs of the connection, of others' writes and locks, and of the server.
_NOT_THE_CALLERS_ERROR = ("08", "40", "55P03", "53", "57P", "58", "XX")
_SESSION = (
    "SELECT set_config('default_transaction_isolation', 'repeatable read', false), "
    "set_config('statement_timeout', $1, false), set_config('lock_timeout', $2, false), "
    "current_date, current_setting('TimeZone'), current_setting('track_counts')"
)
# With any of these an agent could write outside its transaction.
_POWERFUL_ROLES = """SELECT rolname FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')
    AND (rolsuper OR rolname IN ('pg_read_server_files', 'pg_write_server_files',
                                 'pg_execute_server_program'))
    ORDER BY rolname <> session_user"""
# The transaction is never committed, so these would never be checked.
_DEFERRED = """SELECT DISTINCT format('%s.%I', connamespace::regnamespace, conname)
    FROM pg_constraint WHERE condeferred AND has_schema_privilege(connamespace, 'USAGE')
    AND connamespace <> pg_my_temp_schema() AND NOT pg_is_other_temp_schema(connamespace)"""
_SURVIVES_ROLLBACK = re.compile(r'\b(setval|dblink\w*)"?\s*\(', re.IGNORECASE)
_SEQUENCES = """SELECT format('%I.%I', schemaname, sequencename), last_value, increment_by
    FROM pg_sequences WHERE last_value IS NOT NULL"""


class RollbackInstance:
    """One transaction on a Postgres database. It is its own `Reader`: nobody else sees it."""

    facts: Facts

    def __init__(self, sandbox: Sandbox, secrets: SecretTables) -> None:
        self._secrets = secrets
        self._name, self._options = sandbox.name, sandbox.options
        self._timeout = sandbox.options.erp_timeout
        dsn, tls = sandbox.options.erp_dsn, database_tls(sandbox)
        self._database, self._second = ERPDatabase(dsn, tls=tls), ERPDatabase(dsn, tls=tls)
        self._entities = SqlEntities(self._database)
        self._transaction = AsyncExitStack()
        self._lock = asyncio.Lock()
        self.reader: Reader = self
        self._calls: list[CallChanges] = []
        self._refused: list[Refusal] = []
        self._sequences: dict[str, int] = {}
        self.records: Mapping[str, Record] = {}

    async def open(self) -> Self:
        """Connect, refuse a role that could write outside the transaction, and begin one."""
        try:
            async with self._exclusive():
                await self._database.connect()
                await self._second.connect()
                limits = (str(int(self._timeout * share)) for share in (500, 250))
                [(*_, today, timezone, counts)] = await self._database.conn.fetch(_SESSION, *limits)
                powerful = await self._database.conn.fetchval(_POWERFUL_ROLES)
            if counts != "on":
                raise BadInput(
                    "Postgres has track_counts off, so no change could be seen. Turn it on."
                )
            if powerful:
                raise BadInput(
                    f'The agent\'s SQL would run with the rights of "{powerful}": a superuser, or '
                    "a role that reaches the server's files. Name a plain role in --erp-dsn."
                )
            self.facts = Facts("sql", _CAPABILITIES, today, timezone)
            self._diff = TransactionDiff(self._database, self._second.conn)
            await self.restore()
        except BaseException:
            await self.close()
            raise
        return self

    def account(self, role: str) -> Account:
        return Account(role, 1)

    async def seed(self, problem: Problem) -> Checkpoint:
        await self.restore()
        steps, send = seed_steps(problem), partial(self.call, role=ADMIN)
        self.records = (await play(steps, send, Verbs(), today=self.facts.today)).records
        return await self.checkpoint()

    async def checkpoint(self) -> Checkpoint:
        async with self._exclusive():
            return RecordCheckpoint(self.records, len(self._calls), await self._diff.written())

    async def call(self, call: Call, role: str, number: int | None = None) -> Reply:
        statement = str([call.args, call.kwargs]) if call.name == "sql.execute" else ""
        if (used := _SURVIVES_ROLLBACK.search(statement)) and not self._options.erp_with_residue:
            found = Irreversible(f"use {used[1]}, which outlasts a rollback", steps=[used[1]])
            if number is not None:
                self._refused.append(Refusal(number, found.what, steps=found.steps))
            return found.reply(call)
        async with self._exclusive():
            if number is None or call.method in READS:
                return await self._dispatch(call)
            before = await self._diff.written()
            reply = await self._dispatch(call)
            after = await self._diff.written()
        if changes := list(changes_between(before, after, self._secrets)):
            self._calls.append((number, changes))
        return reply

    async def changes(self, since: Checkpoint) -> Changes:
        assert isinstance(since, RecordCheckpoint)
        async with self._exclusive():
            net = changes_between(since.state, await self._diff.written(), self._secrets)
        changes = with_call_numbers(net, self._calls[since.calls :])
        return replace(changes, refused=list(self._refused))

    async def restore(self) -> Reset:
        """Roll back the trial and its set-up, which releases their locks, and begin anew."""
        async with self._exclusive():
            await self._transaction.aclose()
            await self._transaction.enter_async_context(self._database.rollback())
            if deferred := [name for (name,) in await self._database.fetch(_DEFERRED)]:
                check_at_once = f"SET CONSTRAINTS {', '.join(deferred)} IMMEDIATE"
                await self._database.conn.execute(check_at_once)
            await self._diff.begin()
            sequences = await self._database.fetch(_SEQUENCES)
        # A sequence that was turned back will hand out ids that are taken.
        residue = [
            f"The sequence {name} was at {self._sequences[name]} and is at {value}."
            for name, value, step in sequences
            if (value - self._sequences.get(name, value)) * step < 0
        ]
        self._sequences = {name: value for name, value, _ in sequences}
        self._calls, self._refused = [], []
        return Reset(method="rollback", residue=residue)

    async def verify(self) -> None:
        await self.restore()

    async def close(self) -> None:
        """Drop the connections. Postgres rolls back whatever they leave open."""
        for database in (self._database, self._second):
            if hasattr(database, "conn"):
                database.conn.terminate()
        await self._transaction.aclose()
        await asyncio.gather(self._database.aclose(), self._second.aclose())

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        return await self._run_query(reading_call(model, method, args, kwargs))

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        return list(await self._run_query(Call(model="sql", method="execute", args=[query, args])))

    async def _run_query(self, call: Call) -> Json:
        async with self._exclusive():
            connection = self._database.conn
            await connection.execute("SAVEPOINT looking; SET LOCAL transaction_read_only = on")
            reply = await self._dispatch(call)
            await connection.execute("ROLLBACK TO looking; RELEASE looking")
        if reply.error:
            raise BadInput(f"Postgres refused the query: {reply.error.message}")
        return reply.value

    async def _dispatch(self, call: Call) -> Reply:
        """Carry out a record method or `sql.execute`. The caller's mistakes become the reply."""
        try:
            if call.name != "sql.execute":
                return await serve(self._entities, call)
            named = {name: value for name, value in call.kwargs.items() if name != "context"}
            return Reply(await self._entities.execute(*call.args, **named))
        except (*_DATABASE_ERRORS, TypeError, ValueError) as error:
            state = str(getattr(error, "sqlstate", ""))
            if state.startswith(_NOT_THE_CALLERS_ERROR) or self._database.conn.is_closed():
                raise
            return Reply(error=CallError(kind="user", message=" ".join(str(error).split())))

    @asynccontextmanager
    async def _exclusive(self) -> AsyncIterator[None]:
        """Run a block alone and within the timeout. A database failure raises `InstanceLost`."""
        name = self._name
        try:
            async with self._lock, asyncio.timeout(self._timeout):
                yield
        except TimeoutError:
            raise InstanceLost(f'"{name}" did not answer in {self._timeout:g} seconds.') from None
        except (*_DATABASE_ERRORS, OSError) as error:
            if "InvalidPassword" in str(error):
                raise BadInput(f'"{name}" rejects the password in PGPASSWORD.') from None
            raise InstanceLost(f'The database "{name}" failed the trial: {error}') from None
