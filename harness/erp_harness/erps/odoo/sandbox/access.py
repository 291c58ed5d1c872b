"""Opens an Odoo sandbox for trials, and puts it back after a crash."""

from contextlib import AsyncExitStack, aclosing, closing

from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Capability
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.erps.odoo.sandbox.connection import SandboxConnection
from erp_harness.erps.odoo.sandbox.logged_instance import ACCEPT, RESTORE, LoggedInstance
from erp_harness.erps.odoo.sandbox.outgoing import require_no_outgoing
from erp_harness.erps.odoo.sandbox.sandbox_log import SandboxLog
from erp_harness.erps.odoo.sandbox.snapshots import OdooSnapshots
from erp_harness.erps.odoo.server.managed import postgres_errors
from erp_harness.instances.instance import Instance, Reset
from erp_harness.instances.sandbox.safety import Sandbox
from erp_harness.instances.undo.shared import BEGINNING

_CAPABILITIES = frozenset(Capability)
_OWNER = "SELECT tableowner FROM pg_tables WHERE (schemaname, tablename) = ('public', 'res_users')"
_NEWEST = {"fields": ["create_date"], "order": "id desc", "limit": 1}
_HAS_PARAMETER = """SELECT true FROM public.ir_config_parameter
    WHERE id = $1 AND starts_with(create_date::text, $2)"""


class OdooSandbox:
    """Opens an Odoo sandbox: with the undo log if there is --erp-dsn, or else with snapshots."""

    numbers_documents = True

    def name(self, options: SandboxOptions) -> str:
        if not options.erp_url:
            message = "--erp-dsn needs --erp-url for Odoo, or --erp sql for the database alone."
            raise BadInput(message)
        if not options.erp_db:
            raise BadInput("Name the Odoo database at --erp-url with --erp-db.")
        return options.erp_db

    async def open(self, sandbox: Sandbox) -> Instance:
        await require_no_outgoing(sandbox)
        if sandbox.options.erp_dsn:
            return await open_logged(sandbox)
        return await OdooSnapshots(sandbox).open()

    async def restore(self, sandbox: Sandbox, *, take_over: bool, accept: bool) -> Reset:
        if sandbox.options.erp_dsn:
            return await restore_logged(sandbox, take_over=take_over, accept=accept)
        return await OdooSnapshots(sandbox).recover(take_over=take_over, accept=accept)


async def open_logged(sandbox: Sandbox) -> Instance:
    """Claim the sandbox, check that --erp-dsn is its database, and install the undo log."""
    if sandbox.options.erp_confine:
        raise BadInput("--erp-confine works by the API alone. Leave out it or --erp-dsn.")
    connection = SandboxConnection(sandbox)
    async with AsyncExitStack() as exits:
        exits.push_async_callback(connection.aclose)
        facts = await connection.connect(_CAPABILITIES)
        with postgres_errors("at --erp-dsn"):
            writes = await SandboxLog.connect(sandbox)
            exits.callback(writes.log.close)
            if await writes.log.attach():
                raise BadInput(f"An earlier run has left the sandbox unfinished. {RESTORE}")
            await connection.claim()
            owner = await writes.log.connection.fetchval(_OWNER)
            # A copy has the same name and uuid, but not the parameter that `claim` has just made.
            [newest] = await connection.ask("ir.config_parameter", "search_read", **_NEWEST)
            parameter = newest["id"], newest["create_date"]
            if not (owner and await writes.log.connection.fetchval(_HAS_PARAMETER, *parameter)):
                await connection.release()
                raise BadInput(
                    f"--erp-dsn leads to another database than the one at {connection.url}, and "
                    "nothing was written to it. Check both."
                )
        exits.pop_all()
    instance = LoggedInstance(connection, writes, facts, owner)
    try:
        await instance.begin()
    except BaseException:
        await instance.close()
        raise
    return instance


async def restore_logged(
    sandbox: Sandbox, *, take_over: bool = False, accept: bool = False
) -> Reset:
    """Undo what an interrupted run left. Remove the undo log if nothing stays, or on `accept`."""
    reset = Reset(method="undo")
    with postgres_errors("at --erp-dsn"):
        writes = await SandboxLog.connect(sandbox)
        with closing(writes.log):
            if found := await writes.log.attach():
                await writes.settle_interrupted()
                effects, left = await writes.undo_calls(BEGINNING)
                unresolved = [*await writes.log.doubts(), *([left] if left else [])]
                reset.residue = [*unresolved, *effects, *await writes.describe_used_numbers()]
                if unresolved and not accept:
                    return reset.model_copy(update={"reason": ACCEPT})
                await writes.remove()
    async with aclosing(SandboxConnection(sandbox)) as connection:
        await connection.connect(_CAPABILITIES)
        # Whoever installed the log held the claim, and no longer holds the log's lock.
        await connection.claim(take_over=take_over or found)
        await connection.release()
    return reset
