"""Chooses how to isolate trials on an Odoo sandbox, by the access that there is to it."""

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.erps.odoo.sandbox import database
from erp_harness.erps.odoo.sandbox.backend import OdooBackend
from erp_harness.erps.odoo.sandbox.outgoing import require_no_outgoing
from erp_harness.instances.instance import Instance, Reset
from erp_harness.instances.sandbox.safety import Sandbox
from erp_harness.instances.sandbox.snapshots import open_snapshots, restore_snapshots


class OdooSandbox:
    """Opens an Odoo sandbox: with the undo log if there is --erp-dsn, or else with snapshots."""

    numbers_documents = True

    def name(self, options: SandboxOptions) -> str:
        if not options.erp_url:
            raise BadInput(
                "--erp-dsn needs --erp-url for Odoo, or --erp sql for the database alone."
            )
        if not options.erp_db:
            raise BadInput("Name the Odoo database at --erp-url with --erp-db.")
        return options.erp_db

    async def open(self, sandbox: Sandbox) -> Instance:
        await require_no_outgoing(sandbox)
        if sandbox.options.erp_dsn:
            return await database.open_instance(sandbox)
        return await open_snapshots(OdooBackend(sandbox))

    async def restore(self, sandbox: Sandbox, *, take_over: bool, accept: bool) -> Reset:
        if sandbox.options.erp_dsn:
            return await database.restore(sandbox, take_over=take_over, accept=accept)
        return await restore_snapshots(OdooBackend(sandbox), take_over=take_over, accept=accept)
