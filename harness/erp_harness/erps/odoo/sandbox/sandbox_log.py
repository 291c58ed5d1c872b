"""What the harness has written to a sandbox, as its database records it, and taking that back.

All that it needs is in that database, so another process can finish after a crash.
"""

import asyncio
import ssl
from collections.abc import Iterable
from typing import Self
from urllib.parse import parse_qs, urlencode, urlsplit

import asyncpg

from erp_harness.core.errors import BadInput, InstanceLost
from erp_harness.erps.odoo.sandbox.attribution import (
    CallSummary,
    Transaction,
    attribute,
    conflicting_rows,
    describe_rows,
    transactions,
)
from erp_harness.erps.odoo.server.database import clearing_statement
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.instances.postgres.watchdog import DATABASE_FAILURES
from erp_harness.instances.sandbox.safety import Sandbox, is_on_this_machine
from erp_harness.instances.undo.shared import LogEntry, SharedLog, SharedLogState, UndoBlocked

# Odoo's notices to its own processes and browsers, which it consumes or clears away by itself.
_UNLOGGED = (
    "^(orm_signaling_.*|bus_bus|mail_presence|res_device_log|res_users_log|ir_cron_trigger"
    "|ir_logging)$"
)
_OUTBOXES = ("mail_mail", "sms_sms", "snailmail_letter")
_RIGHTS = (
    "The role in --erp-dsn may not install the undo log ({}). That takes a superuser, for event "
    "triggers and session_replication_role. Name one, or leave out --erp-dsn to work by the API."
)


def dsn_with_tls(sandbox: Sandbox) -> str:
    """The DSN, with TLS verified on the way to another machine unless it says otherwise."""
    dsn = sandbox.options.erp_dsn or ""
    parts = urlsplit(dsn)
    if "sslmode" in parse_qs(parts.query) or is_on_this_machine(dsn):
        return dsn
    authority = sandbox.options.erp_ca_file or ssl.get_default_verify_paths().cafile
    more = {"sslmode": "verify-full", **({"sslrootcert": authority} if authority else {})}
    return f"{dsn}{'&' if parts.query else '?'}{urlencode(more)}"


class SandboxLog:
    def __init__(self, log: SharedLog, patience: float) -> None:
        self.log = log
        self._patience = patience

    @classmethod
    async def connect(cls, sandbox: Sandbox, patience: float) -> Self:
        """It writes nothing."""
        try:
            async with asyncio.timeout(patience):
                log = await SharedLog.connect(dsn_with_tls(sandbox))
        except asyncpg.InsufficientPrivilegeError as error:
            raise BadInput(_RIGHTS.format(error)) from error
        except (
            asyncpg.InvalidAuthorizationSpecificationError,
            asyncpg.InvalidCatalogNameError,
        ) as error:
            raise BadInput(
                f"Postgres refuses --erp-dsn: {error}. Check it and PGPASSWORD."
            ) from error
        except ValueError as error:
            raise BadInput(f"--erp-dsn cannot be used: {error}") from error
        except DATABASE_FAILURES as error:
            raise InstanceLost(f"The Postgres at --erp-dsn does not answer: {error!r}") from error
        try:
            name = await log.connection.fetchval("SELECT current_database()")
            if name != sandbox.name:
                raise BadInput(f'--erp-dsn leads to "{name}", and the sandbox is "{sandbox.name}".')
            if not await log.take():
                raise BadInput(f'Another run is using the sandbox "{name}". Wait for it to end.')
        except BaseException:
            log.close()
            raise
        return cls(log, patience)

    async def install(self) -> None:
        try:
            await self.log.install_shared(ignored=_UNLOGGED, patience=self._patience)
        except asyncpg.InsufficientPrivilegeError as error:
            await self.remove()
            raise BadInput(_RIGHTS.format(error)) from error

    async def remove(self) -> None:
        await self.log.remove(self._patience)

    async def settle(self, number: int, intent: CallSummary) -> str | None:
        """Finds a call's rows. Returns what is in doubt, if anything is."""
        entries = await self.log.during(number, self._patience)
        ours, doubt = attribute(intent, transactions(entries, self.log.layouts))
        await self.log.settle(number, ours, doubt)
        return doubt

    async def settle_interrupted(self) -> None:
        """Odoo works a call to its end even if its caller has died."""
        for number, about in await self.log.unsettled():
            quiet = 0
            try:
                async with asyncio.timeout(self._patience):
                    # Between its retries, Odoo has no transaction open.
                    while quiet < 10:
                        running = await self.log.may_be_running(number, self._patience)
                        quiet = 0 if running else quiet + 1
                        await asyncio.sleep(0.2)
            except TimeoutError:
                name = CallSummary.model_validate_json(about).name
                raise InstanceLost(f"Odoo may still be running {name}. Try again later.") from None
            await self.settle(number, CallSummary.model_validate_json(about))

    async def theirs(self, since: SharedLogState) -> list[Transaction]:
        return self._grouped(await self.log.theirs(since))

    async def ours(self, position: int) -> list[Transaction]:
        return self._grouped(await self.log.ours(position))

    async def undo_calls(self, to: SharedLogState) -> tuple[list[str], str | None]:
        """Undoes calls, the latest first, as far as that harms nobody else's work.

        Returns what had effects that no undo reaches, and what has to stay and why.
        """
        ours = await self.ours(to.position)
        if not ours:
            return [], None
        theirs = await self.theirs(to)
        why = await self._undo(to.position, theirs)
        if why:
            for start in await self.log.call_starts(to.position):
                if why := await self._undo(start, theirs):
                    break
        await self.log.connection.execute(await clearing_statement(self.log.connection, ODOO_19))
        rows = [row for each in ours for row in each.written]
        if any(table.startswith("ir_model_fields") for table, _ in rows):
            await self.log.connection.execute(
                f"INSERT INTO {ODOO_19.registry_signal} DEFAULT VALUES"
            )
        sent = [row for row in rows if row[0] in _OUTBOXES]
        effects = (
            [f"Messages were queued, and may have been sent: {describe_rows(sent)}."]
            if sent
            else []
        )
        left = (row for each in await self.ours(to.position) for row in each.written)
        return effects, why and f"Not undone, because {why}: {describe_rows(left)}."

    async def describe_used_numbers(self) -> list[str]:
        moved = await self.log.moved_sequences()
        # Odoo names them ir_sequence_<id>, and with a date range ir_sequence_<id>_<id>.
        parts = (name.split("_") for name in moved if name.startswith("public.ir_sequence_"))
        ids = [int(part[2]) for part in parts if part[2].isdigit()]
        query = "SELECT DISTINCT name FROM public.ir_sequence WHERE id = ANY ($1) ORDER BY 1"
        names = [name for (name,) in await self.log.connection.fetch(query, ids)]
        documents = f", and the numbering of {', '.join(names)} has gaps" if names else ""
        return [f"Record ids were used up in {len(moved)} sequences{documents}."] if moved else []

    async def _undo(self, position: int, theirs: Iterable[Transaction]) -> str | None:
        if rows := conflicting_rows(await self.ours(position), theirs):
            return f"someone else has since worked on {describe_rows(sorted(rows, key=str))}"
        try:
            await self.log.undo_ours(position, self._patience)
        except UndoBlocked as blocked:
            return str(blocked)
        return None

    def _grouped(self, entries: Iterable[LogEntry]) -> list[Transaction]:
        return list(transactions(entries, self.log.layouts).values())
