"""Reads for a check through the API, so that a colleague's work is not taken for the agent's."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from erp_harness.core.calls import Call, Json, Reply
from erp_harness.erps.odoo.sandbox.interference import Interference
from erp_harness.erps.odoo.sandbox.rows import RowReader, as_stamp
from erp_harness.erps.odoo.sandbox.undo import ODOOBOT
from erp_harness.instances.sandbox.record_keys import key_of
from erp_harness.instances.sandbox.snapshot_store import SnapshotStore

_SEARCHES = ("search", "search_read", "search_count", "web_search_read")
_RETURNS_VALUES = ("read", "search_read", "web_read", "web_search_read")


@dataclass
class IsolatedReads:
    rows: RowReader
    _schema_replies: dict[str, Reply] = field(default_factory=dict)

    async def read_for_check(self, call: Call, store: SnapshotStore) -> Reply:
        """Send a read, hide colleagues' new records, and track the records that it returns."""
        if call.model == "ir.model.fields":
            if str(call) not in self._schema_replies:
                self._schema_replies[str(call)] = await self.rows.connection.send(call)
            return self._schema_replies[str(call)]
        if not store.since or call.model not in self.rows.stamped:
            return await self.rows.connection.send(call)
        reply = await self.rows.connection.send(await self._without_theirs(call, store))
        # Before a sweep, a record may hold an edit that watching it would hide.
        if not reply.error and call.method in _RETURNS_VALUES and store.is_swept:
            found = reply.value["records"] if isinstance(reply.value, dict) else reply.value
            untracked = await self._keys(call.model, found) - store.latest.keys()
            for key, row in (await self.rows.read(untracked)).items():
                recent = (row.get("write_date") or "") >= as_stamp(store.since)
                if recent and row["write_uid"] not in (*store.accounts, ODOOBOT):
                    raise Interference(f"Someone else changed {key}, which a check reads.")
                store.latest[key] = row
        return reply

    async def _without_theirs(self, call: Call, store: SnapshotStore) -> Call:
        """Narrow a search so that it skips what colleagues created during the trial."""
        if call.method not in _SEARCHES or not call.args:
            return call
        theirs = [
            ["create_date", ">=", as_stamp(store.since)],
            ["create_uid", "not in", [*store.accounts, ODOOBOT]],
        ]
        if not (ids := await self.rows.ids(call.model, theirs)):
            return call
        domain = [["id", "not in", ids], *call.args[0]]
        return call.model_copy(update={"args": [domain, *call.args[1:]]})

    async def _keys(self, model: str, found: Json) -> set[str]:
        """Return the keys of the records found, and of nested ones read beyond their names."""
        keys, fields = set(), await self.rows.fields(model)
        for row in found if isinstance(found, list) else [found]:
            if isinstance(row, Mapping) and "id" in row:
                keys.add(key_of(model, row["id"]))
                for name, value in row.items():
                    named = isinstance(value, Mapping) and value.keys() <= {"id", "display_name"}
                    if (target := fields.get(name, {}).get("relation")) and not named:
                        keys |= await self._keys(target, value)
        return keys
