"""Opens a running Odoo whose database can be reached too, and puts it back after a crash."""

from contextlib import AsyncExitStack

from erp_harness.core.calls import Call
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Capability
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.odoo.sandbox.connection import SandboxConnection
from erp_harness.erps.odoo.sandbox.logged_instance import ACCEPT, RESTORE, LoggedInstance
from erp_harness.erps.odoo.sandbox.sandbox_log import SandboxLog
from erp_harness.erps.odoo.server.managed import postgres_errors
from erp_harness.instances.instance import Instance, Reset
from erp_harness.instances.sandbox.safety import Sandbox
from erp_harness.instances.undo.shared import BEGINNING

_CAPABILITIES = frozenset(Capability)
_OWNER = "SELECT tableowner FROM pg_tables WHERE (schemaname, tablename) = ('public', 'res_users')"
_NEWEST_PARAMETER = Call(
    model="ir.config_parameter",
    method="search_read",
    kwargs={"fields": ["create_date"], "order": "id desc", "limit": 1},
)
_HAS_PARAMETER = """SELECT true FROM public.ir_config_parameter
    WHERE id = $1 AND starts_with(create_date::text, $2)"""


async def open_instance(sandbox: Sandbox, options: RunOptions) -> Instance:
    if options.erp_confine:
        raise BadInput("--erp-confine works by the API alone. Leave out it or --erp-dsn.")
    link = SandboxConnection(sandbox, options.erp_timeout)
    async with AsyncExitStack() as exits:
        exits.push_async_callback(link.aclose)
        facts = await link.connect(_CAPABILITIES)
        with postgres_errors("at --erp-dsn"):
            ledger = await SandboxLog.connect(sandbox, options.erp_timeout)
            exits.callback(ledger.log.close)
            if await ledger.log.attach():
                raise BadInput(f"An earlier run has left the sandbox unfinished. {RESTORE}")
            await link.claim()
            owner = await ledger.log.connection.fetchval(_OWNER)
            if not (owner and await _is_one_database(link, ledger)):
                await link.release()
                raise BadInput(
                    f"--erp-dsn leads to another database than the one at {link.url}, and nothing "
                    "was written to it. Check both."
                )
        exits.pop_all()
    instance = LoggedInstance(link, ledger, facts, owner, options.erp_timeout)
    try:
        await instance.begin()
    except BaseException:
        await instance.close()
        raise
    return instance


async def _is_one_database(link: SandboxConnection, ledger: SandboxLog) -> bool:
    """A copy has the same name and uuid, but not the parameter that `claim` has just made."""
    reply = await link.send(_NEWEST_PARAMETER)
    [newest] = reply.value
    database = ledger.log.connection
    return bool(await database.fetchval(_HAS_PARAMETER, newest["id"], newest["create_date"]))


async def restore(
    sandbox: Sandbox, options: RunOptions, *, take_over: bool = False, accept: bool = False
) -> Reset:
    """The undo log stays for as long as something that it recorded does, until `accept`."""
    reset = Reset(method="undo")
    with postgres_errors("at --erp-dsn"):
        ledger = await SandboxLog.connect(sandbox, options.erp_timeout)
        try:
            if found := await ledger.log.attach():
                await ledger.settle_interrupted()
                effects, left = await ledger.undo_calls(BEGINNING)
                open_matters = [*await ledger.log.doubts(), *([left] if left else [])]
                reset.residue = [*open_matters, *effects, *await ledger.describe_used_numbers()]
                if open_matters and not accept:
                    return reset.model_copy(update={"reason": ACCEPT})
                await ledger.remove()
        finally:
            ledger.log.close()
    link = SandboxConnection(sandbox, options.erp_timeout)
    try:
        await link.connect(_CAPABILITIES)
        # Whoever installed the log held the claim, and no longer holds the log's lock.
        await link.claim(take_over=take_over or found)
        await link.release()
    finally:
        await link.aclose()
    return reset
