"""Edits that are a write's own although Odoo has not stamped them with its account."""

from collections.abc import Collection
from dataclasses import dataclass

from erp_harness.erps.odoo.sandbox.rows import OdooRows
from erp_harness.erps.odoo.sandbox.undo import ODOOBOT
from erp_harness.instances.sandbox.snapshot_store import (
    Edit,
    Row,
    Rows,
    SnapshotStore,
    TrackedWrite,
    by_model,
    key_of,
    parts_of,
)

_FOLLOWERS = "mail.followers"


@dataclass
class UnattributedEdits:
    rows: OdooRows

    async def newest_follower(self) -> Rows:
        """For the snapshot. Followers have no stamps, so only their ids tell which are new."""
        return await self._followers_after(0, limit=1)

    async def add_followers(self, write: TrackedWrite) -> None:
        newest = max(map(int, by_model(write.snapshot or {}).get(_FOLLOWERS, [0])))
        for key, row in (await self._followers_after(newest)).items():
            if key_of(row["res_model"], row["res_id"]) in {*write.addressed, *write.edits}:
                write.edits[key] = Edit(before=None, after=row)
        for key, edit in write.edits.items():
            edit.incidental = parts_of(key)[0] == _FOLLOWERS and key not in write.addressed

    async def add_made_as_odoobot(self, write: TrackedWrite, journal: SnapshotStore) -> None:
        """Such as a purchase's receipt: it is as old as a new record that belongs to it."""
        born = {
            target: edit.after.get("create_date")
            for key, edit in write.edits.items()
            if edit.before is None and edit.after
            for target in (await self._targets(key, edit.after)).values()
            if journal.doubts.get(target) == {}
        }
        for key, row in (await self.rows.read(born)).items():
            if (row["create_uid"], row["create_date"]) == (ODOOBOT, born[key]):
                write.edits[key] = Edit(before=None, after=row)
                del journal.doubts[key]

    async def lost_links(self, key: str, before: Row, names: set[str], write: TrackedWrite) -> bool:
        """Postgres itself empties the fields that pointed to what the write has deleted."""
        deleted = {each for each, edit in write.edits.items() if edit.after is None}
        targets = await self._targets(key, before)
        return bool(names) and all(targets.get(name) in deleted for name in names)

    async def _targets(self, key: str, row: Row) -> dict[str, str]:
        return {
            name: key_of(about["relation"], row[name])
            for name, about in (await self.rows.fields(parts_of(key)[0])).items()
            if about["type"] == "many2one" and row.get(name)
        }

    async def _followers_after(self, newest: int, limit: int | None = None) -> Rows:
        if _FOLLOWERS not in self.rows.labels:
            return {}
        ids = await self.rows.ids(_FOLLOWERS, [["id", ">", newest]], limit)
        return await self.rows.read([key_of(_FOLLOWERS, one) for one in ids])


def is_note_on(row: Row, keys: Collection[str]) -> bool:
    return key_of(row.get("model") or "", row.get("res_id")) in keys
