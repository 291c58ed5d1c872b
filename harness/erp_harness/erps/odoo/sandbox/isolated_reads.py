"""Reads for a check through the API, so that a colleague's work is not taken for the agent's."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from erp_harness.core.calls import Call, Json, Reply
from erp_harness.erps.odoo.sandbox.interference import Interference
from erp_harness.erps.odoo.sandbox.rows import OdooRows, as_stamp
from erp_harness.erps.odoo.sandbox.undo import ODOOBOT
from erp_harness.instances.sandbox.snapshot_store import SnapshotStore, key_of

_SEARCHES = ("search", "search_read", "search_count", "web_search_read")
_LISTS_RECORDS = ("read", "search_read", "web_read", "web_search_read")


@dataclass
class IsolatedReads:
    rows: OdooRows
    _layout: dict[str, Reply] = field(default_factory=dict)

    async def look(self, call: Call, journal: SnapshotStore) -> Reply:
        if call.model == "ir.model.fields":
            if str(call) not in self._layout:
                self._layout[str(call)] = await self.rows.link.send(call)
            return self._layout[str(call)]
        if not journal.since or call.model not in self.rows.stamped:
            return await self.rows.link.send(call)
        reply = await self.rows.link.send(await self._without_theirs(call, journal))
        # Before a sweep, a record may hold an edit that watching it would hide.
        if not reply.error and call.method in _LISTS_RECORDS and journal.is_swept:
            found = reply.value["records"] if isinstance(reply.value, dict) else reply.value
            await self._watch(await self._keys(call.model, found), journal)
        return reply

    async def _without_theirs(self, call: Call, journal: SnapshotStore) -> Call:
        if call.method not in _SEARCHES or not call.args:
            return call
        theirs = [
            ["create_date", ">=", as_stamp(journal.since)],
            ["create_uid", "not in", [*journal.accounts, ODOOBOT]],
        ]
        if not (ids := await self.rows.ids(call.model, theirs)):
            return call
        domain = [["id", "not in", ids], *call.args[0]]
        return call.model_copy(update={"args": [domain, *call.args[1:]]})

    async def _keys(self, model: str, found: Json) -> set[str]:
        """With the records within records, unless only their names were read."""
        keys, fields = set(), await self.rows.fields(model)
        for row in found if isinstance(found, list) else [found]:
            if isinstance(row, Mapping) and "id" in row:
                keys.add(key_of(model, row["id"]))
                for name, value in row.items():
                    named = isinstance(value, Mapping) and value.keys() <= {"id", "display_name"}
                    if (target := fields.get(name, {}).get("relation")) and not named:
                        keys |= await self._keys(target, value)
        return keys

    async def _watch(self, keys: set[str], journal: SnapshotStore) -> None:
        """From now on, the journal tells when someone else changes one of them."""
        for key, row in (await self.rows.read(keys - journal.latest.keys())).items():
            recent = (row.get("write_date") or "") >= as_stamp(journal.since)
            if recent and row["write_uid"] not in (*journal.accounts, ODOOBOT):
                raise Interference(f"Someone else changed {key}, which a check reads.")
            journal.latest[key] = row
