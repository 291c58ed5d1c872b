"""Edits that are a write's own although Odoo has not stamped them with its account."""

from dataclasses import dataclass

from erp_harness.erps.odoo.sandbox.rows import RowReader
from erp_harness.erps.odoo.sandbox.undo import ODOOBOT
from erp_harness.instances.sandbox.record_keys import Row, Rows, ids_by_model, key_of, model_of
from erp_harness.instances.sandbox.snapshot_store import Edit, SnapshotStore, TrackedWrite

_FOLLOWERS = "mail.followers"


@dataclass
class WriteSideEffects:
    """Adds to a write the followers, OdooBot's records and emptied links that it caused."""

    rows: RowReader

    async def add_followers(self, write: TrackedWrite) -> None:
        """Add to a write's edits the new followers of the records that it touched."""
        newest = max(map(int, ids_by_model(write.snapshot or {}).get(_FOLLOWERS, [0])))
        for key, row in (await self.followers_after(newest)).items():
            if key_of(row["res_model"], row["res_id"]) in {*write.addressed, *write.edits}:
                write.edits[key] = Edit(before=None, after=row)
        for key, edit in write.edits.items():
            edit.incidental = model_of(key) == _FOLLOWERS and key not in write.addressed

    async def add_made_as_odoobot(self, write: TrackedWrite, store: SnapshotStore) -> None:
        """Add OdooBot's records, such as receipts, made together with a new record of ours."""
        created_at = {
            target: edit.after.get("create_date")
            for key, edit in write.edits.items()
            if edit.before is None and edit.after
            for target in (await self._many2one_targets(key, edit.after)).values()
            if store.doubts.get(target) == {}
        }
        for key, row in (await self.rows.read(created_at)).items():
            if (row["create_uid"], row["create_date"]) == (ODOOBOT, created_at[key]):
                write.edits[key] = Edit(before=None, after=row)
                del store.doubts[key]

    async def only_lost_links(
        self, key: str, before: Row, names: set[str], write: TrackedWrite
    ) -> bool:
        """Tell whether Postgres emptied these fields, as the write deleted their targets."""
        deleted = {each for each, edit in write.edits.items() if edit.after is None}
        targets = await self._many2one_targets(key, before)
        return bool(names) and all(targets.get(name) in deleted for name in names)

    async def _many2one_targets(self, key: str, row: Row) -> dict[str, str]:
        return {
            name: key_of(about["relation"], row[name])
            for name, about in (await self.rows.fields(model_of(key))).items()
            if about["type"] == "many2one" and row.get(name)
        }

    async def followers_after(self, newest: int, limit: int | None = None) -> Rows:
        if _FOLLOWERS not in self.rows.labels:
            return {}
        ids = await self.rows.ids(_FOLLOWERS, [["id", ">", newest]], limit)
        return await self.rows.read([key_of(_FOLLOWERS, one) for one in ids])
