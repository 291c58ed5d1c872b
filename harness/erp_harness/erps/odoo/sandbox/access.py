"""Chooses how to isolate trials on an Odoo sandbox, by the access that there is to it."""

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.erps.odoo.sandbox import database
from erp_harness.erps.odoo.sandbox.outgoing import require_cut_off
from erp_harness.erps.odoo.sandbox.records import OdooRecords
from erp_harness.instances.instance import Instance, Reset
from erp_harness.instances.sandbox.safety import Sandbox
from erp_harness.instances.sandbox.snapshots import open_snapshots, restore_snapshots


class OdooSandbox:
    numbers_documents = True

    def name(self, options: SandboxOptions) -> str:
        if not options.erp_url:
            raise BadInput(
                "--erp-dsn needs --erp-url for Odoo, or --erp sql for the database alone."
            )
        if not options.erp_db:
            raise BadInput("Name the Odoo database at --erp-url with --erp-db.")
        return options.erp_db

    async def open(self, sandbox: Sandbox, options: RunOptions) -> Instance:
        await require_cut_off(sandbox, options.erp_timeout)
        if options.erp_dsn:
            return await database.open_instance(sandbox, options)
        return await open_snapshots(OdooRecords(sandbox, options.erp_timeout), sandbox)

    async def restore(
        self, sandbox: Sandbox, options: RunOptions, *, take_over: bool, accept: bool
    ) -> Reset:
        if options.erp_dsn:
            return await database.restore(sandbox, options, take_over=take_over, accept=accept)
        records = OdooRecords(sandbox, options.erp_timeout)
        return await restore_snapshots(records, sandbox, take_over=take_over, accept=accept)
