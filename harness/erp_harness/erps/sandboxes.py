"""Chooses how to isolate trials on a sandbox, by the access that there is to it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.run import RunOptions
from erp_harness.instances.instance import Instance, Reset
from erp_harness.instances.sandbox.records import Records
from erp_harness.instances.sandbox.restorer import Restorer
from erp_harness.instances.sandbox.safety import Sandbox, declared
from erp_harness.instances.sandbox.snapshot_store import Residue
from erp_harness.instances.sandbox.snapshots import SnapshotInstance


@dataclass(frozen=True)
class SandboxSource:
    sandbox: Sandbox
    options: RunOptions

    def capacity(self) -> int:
        return 1

    async def open(self) -> Instance:
        if self.options.erp == "sql":
            from erp_harness.erps.generic.rollback import RollbackInstance

            return await RollbackInstance(self.sandbox, self.options.erp_timeout).open()
        if self.options.erp == "odoo":
            from erp_harness.erps.odoo.sandbox.outgoing import require_cut_off

            await require_cut_off(self.sandbox, self.options.erp_timeout)
        if self.options.erp_dsn:
            from erp_harness.erps.odoo.sandbox import database

            return await database.open_instance(self.sandbox, self.options)
        records = await _records(self.sandbox, self.options)
        try:
            instance = SnapshotInstance(records, self.sandbox)
            await instance.verify()
        except BaseException:
            await records.aclose()
            raise
        return instance


@asynccontextmanager
async def sandbox_source(options: RunOptions) -> AsyncIterator[SandboxSource]:
    """Keeps other commands off the sandbox meanwhile."""
    if options.erp == "sql" and options.erp_url:
        raise BadInput("--erp sql works on the database alone. Leave out --erp-url.")
    if options.erp_dsn and options.erp not in ("odoo", "sql"):
        raise BadInput(f"--erp {options.erp} is reached by its API alone. Leave out --erp-dsn.")
    if options.ray:
        raise BadInput("A sandbox takes one trial at a time. Leave out --ray.")
    sandbox = declared(options)
    lock = sandbox.lock()
    try:
        yield SandboxSource(sandbox, options)
    finally:
        lock.release()


async def restore(options: RunOptions, *, take_over: bool, accept: bool) -> Reset:
    """Finish what a run left undone. The result also lists what earlier trials left."""
    async with sandbox_source(options) as source:
        if options.erp == "sql":
            return Reset(method="rollback")
        if options.erp_dsn:
            from erp_harness.erps.odoo.sandbox import database

            return await database.restore(
                source.sandbox, options, take_over=take_over, accept=accept
            )
        records = await _records(source.sandbox, options, take_over=take_over)
        try:
            restorer = Restorer(records, source.sandbox.folder)
            reset = await restorer.restore()
        finally:
            await records.aclose()
        if residue := Residue.load(restorer.residue_path):
            reset.residue = list(dict.fromkeys([*residue.lines, *reset.residue]))
            if accept:
                restorer.residue_path.unlink()
            else:
                reset.reason = f"The earlier values are in {restorer.residue_path}."
        return reset


async def _records(sandbox: Sandbox, options: RunOptions, *, take_over: bool = False) -> Records:
    from erp_harness.erps.generic.entity_records import EntityRecords
    from erp_harness.erps.odoo.sandbox.records import OdooRecords

    kind = OdooRecords if options.erp == "odoo" else EntityRecords
    records = kind(sandbox, options.erp_timeout)
    try:
        return await records.open(take_over=take_over)
    except BaseException:
        await records.aclose()
        raise
