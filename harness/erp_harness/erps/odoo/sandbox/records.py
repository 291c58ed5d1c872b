"""Record snapshots of an Odoo. Its stamps tell who wrote a record, and when."""

import asyncio
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

from erp_harness.core.calls import Call, Json, Reply
from erp_harness.core.changes import Change, table_of
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Capability, Facts
from erp_harness.erps.odoo.problems.seeding import odoo_seed_steps
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.erps.odoo.sandbox.affected_records import AffectedRecords
from erp_harness.erps.odoo.sandbox.connection import SandboxConnection
from erp_harness.erps.odoo.sandbox.irreversible import Foresight
from erp_harness.erps.odoo.sandbox.isolated_reads import IsolatedReads
from erp_harness.erps.odoo.sandbox.rows import OdooRows, as_stamp, together
from erp_harness.erps.odoo.sandbox.unattributed_edits import UnattributedEdits, is_note_on
from erp_harness.erps.odoo.sandbox.undo import ODOOBOT, STAMPS, Undoing
from erp_harness.erps.odoo.server.database import SECRET_TABLES
from erp_harness.instances.instance import Account
from erp_harness.instances.postgres.masking import masked
from erp_harness.instances.sandbox.irreversible import Irreversible
from erp_harness.instances.sandbox.safety import KEY, Sandbox
from erp_harness.instances.sandbox.snapshot_store import (
    Edit,
    Row,
    Rows,
    SnapshotStore,
    TrackedWrite,
    by_model,
    differing,
    key_of,
    parts_of,
)
from erp_harness.problems.steps import Verbs

_MOST_WATCHED = 100_000
_MOST_QUANTS = 5000
_ALWAYS = ("mail.message", "mail.mail", "ir.attachment")
_LOGS = ("mail.", "bus.", "ir.logging", "ir.cron", "ir.sequence", "res.users.log", "res.device")
# Nobody decides anything by these.
_TRACES = {
    *("access_token", "customer_rank", "supplier_rank", "message_main_attachment_id", "in_date"),
    *("is_manually_modified", "made_sequence_gap", "posted_before", "checked", "extra_tax_data"),
    "date_approve",
}
# Nobody may delete these. They only tie documents together, and a document that stays is listed.
_TIES = ("stock.reference", "mrp.production.group")


class OdooRecords:
    verbs: Verbs = ODOO_VERBS
    seed_steps = staticmethod(odoo_seed_steps)

    facts: Facts

    def __init__(self, sandbox: Sandbox, timeout: float) -> None:
        self._link = SandboxConnection(sandbox, timeout)
        self._rows = OdooRows(self._link)
        self._reach = AffectedRecords(self._rows)
        self._unsigned = UnattributedEdits(self._rows)
        self._sights = IsolatedReads(self._rows)
        self._timeout = timeout
        self._foresight = Foresight(self._rows, self._reach)
        self._watched = set(sandbox.options.erp_watch)
        self._staff: set[int] = set()
        self._ahead = self._slack = 0.0
        self._claimed = False

    async def open(self, *, take_over: bool = False) -> Self:
        ask = self._link.ask
        self.facts = await self._link.connect(frozenset({Capability.CHANGES}))
        await self._rows.load()
        for model in self._watched - self._rows.labels.keys():
            raise BadInput(f'--erp-watch: this Odoo has no model "{model}".')
        for model in self._watched:
            await self._watched_ids(model)
        staff = await ask("res.users", "search_read", [["share", "=", False]], ["partner_id"])
        self._staff = {user["partner_id"][0] for user in staff}
        await self._link.claim(take_over=take_over)
        self._claimed = True
        await self._set_clock()
        return self

    def account(self, role: str) -> Account:
        account = self._link.account(role)
        return Account(account.login, account.uid)

    async def send(self, call: Call, role: str) -> Reply:
        return await self._link.send(call, role)

    async def look(self, call: Call, journal: SnapshotStore) -> Reply:
        return await self._sights.look(call, journal)

    async def begin(self) -> SnapshotStore:
        # Stamps are in whole seconds, so the trial takes a second that nothing earlier shares.
        since = await self._set_clock() + 1
        await asyncio.sleep(1)
        return SnapshotStore(since=since, accounts=sorted(self._link.uids))

    def now(self) -> float:
        """At the earliest. The ERP's clock is up to `_slack` ahead of it."""
        return time.monotonic() + self._ahead

    async def addressed(self, call: Call) -> list[str]:
        return await self._reach.addressed(call)

    async def outside(self, write: TrackedWrite, made: Collection[str], prefix: str) -> str | None:
        return await self._reach.outside(write, made, prefix)

    async def irreversible(
        self, write: TrackedWrite, journal: SnapshotStore
    ) -> Irreversible | None:
        return await self._foresight.irreversible(write, journal)

    async def read(self, keys: Collection[str]) -> Rows:
        return await self._rows.read(keys)

    async def around(self, write: TrackedWrite) -> Rows:
        rows = await self._reach.around(write.addressed)
        rows |= await self._unsigned.newest_follower()
        for model in self._watched:
            rows |= await self.read([key_of(model, i) for i in await self._watched_ids(model)])
        return rows | await self._stock(rows)

    async def observe(
        self, write: TrackedWrite, reply: Reply | None, journal: SnapshotStore
    ) -> Rows:
        snapshot = write.snapshot or {}
        rows = await self.read(snapshot)
        # Deletions come first, since they explain other edits.
        for key, before in sorted(snapshot.items(), key=lambda item: item[0] in rows):
            if parts_of(key)[0] not in self._rows.dialogs and rows.get(key) != before:
                await self._attribute(key, Edit(before=before, after=rows.get(key)), write, journal)
        done: set[str] = set()
        models = {parts_of(key)[0] for key in (*write.addressed, *write.edits)}
        models |= {write.call.model} if write.call else set()
        while models := (await self._reach.related(models) | {*_ALWAYS}) - done:
            done |= models
            models = await self._search(models, [write], journal, snapshot)
        await self._unsigned.add_made_as_odoobot(write, journal)
        await self._unsigned.add_followers(write)
        if write.call and write.call.model in self._rows.dialogs:
            journal.note(f"The dialog {write.call.model} keeps its records until Odoo clears them.")
        if write.call and (unstamped := {write.call.model} & self._unstamped()):
            journal.note(f"Records that were added to {unstamped.pop()} could not be seen.")
        if write.call and (files := await self._rows.files_in(write.call)):
            journal.note(f"No snapshot is taken of files: {write.call.model}.{', '.join(files)}.")
        return rows

    async def sweep(self, journal: SnapshotStore) -> None:
        await self._search(self._rows.stamped, journal.writes[journal.swept :], journal, {})
        journal.notes = [note for note in journal.notes if not note.startswith("Not seen")]
        shut = self._rows.closed - self._rows.dialogs
        if closed := sorted(model for model in shut if not model.startswith("bus.")):
            journal.note(f"Not seen, for lack of the right to read them: {', '.join(closed)}.")

    async def undo(self, edits: Mapping[str, Edit], journal: SnapshotStore) -> Mapping[str, str]:
        for key, edit in edits.items():
            after = edit.after or {}
            if edit.before is None and parts_of(key)[0] in ("mail.mail", "sms.sms"):
                journal.note(f"{key} was queued, and may have been sent.")
            elif (
                edit.before is None and after.get("state") and after.get("name") not in (None, "/")
            ):
                journal.note("The numbers that new documents took may stay used up.")
        return await Undoing(self._rows, journal, edits).run()

    def fields(self, key: str, before: Row, after: Row) -> set[str]:
        names = differing(before, after) - STAMPS
        names &= before.keys() & after.keys() if before and after else names
        return {name for name in names if before.get(name) or after.get(name)}

    def harmless(self, key: str, edit: Edit) -> bool:
        model = parts_of(key)[0]
        if model.startswith(_LOGS) or model in _TIES:
            return True
        if edit.before is None:
            after = edit.after or {}
            if model == "product.value":
                return not any(after.get(name) for name in ("product_id", "lot_id", "move_id"))
            state = after.get("state") or after.get("parent_state")
            return after.get("active") is False or state in ("cancel", "canceled")
        return bool(
            edit.after and not edit.unseen and self.fields(key, edit.before, edit.after) <= _TRACES
        )

    def shown(self, key: str, edit: Edit) -> Change:
        model, record_id = parts_of(key)
        after, row = edit.after, edit.after or edit.before or {}
        if after and model == "mail.mail" and not after.get("email_to"):
            outsiders = sorted({*after.get("recipient_ids", ())} - self._staff)
            after = after | {"email_to": ", ".join(f"contact {one}" for one in outsiders) or None}
        change = Change(
            table=table_of(model),
            key={"id": record_id},
            op="insert" if edit.before is None else "update" if after else "delete",
            before=edit.before,
            after=after,
            model=model,
            label=self._rows.labels.get(model),
            name=" ".join(row["name"].split())[:80] if isinstance(row.get("name"), str) else None,
        )
        return masked(change, SECRET_TABLES)

    async def aclose(self) -> None:
        try:
            # An unfinished journal keeps others out until `restore` has run.
            if self._claimed and not (self._link.sandbox.folder / "journal.json").exists():
                await self._link.release()
        finally:
            await self._link.aclose()

    async def _watched_ids(self, model: str) -> list[int]:
        ids = await self._rows.ids(model, [], _MOST_WATCHED + 1)
        if model in self._rows.closed:
            raise BadInput(
                f"--erp-watch: the key in {KEY} may not read {model}. Give it the right."
            )
        if len(ids) > _MOST_WATCHED:
            raise BadInput(
                f"--erp-watch: {model} has over {_MOST_WATCHED:,} records, too many to read around "
                "every call. Leave it out, or add --erp-dsn, which sees every row."
            )
        return ids

    async def _stock(self, near: Rows) -> Rows:
        """All of a small stock. Of a large one, that of the products in the snapshot."""
        if "stock.quant" not in self._rows.stamped:
            return {}
        ids = await self._rows.ids("stock.quant", [], _MOST_QUANTS + 1)
        if len(ids) > _MOST_QUANTS:
            products = by_model(near).get("product.product", [])
            ids = await self._rows.ids("stock.quant", [["product_id", "in", products]])
        return await self.read([key_of("stock.quant", each) for each in ids])

    async def _set_clock(self) -> float:
        asked = time.monotonic()
        stamp = (await self._link.clock()).timestamp()
        self._ahead, self._slack = stamp - time.monotonic(), 1 + time.monotonic() - asked
        today = datetime.fromtimestamp(stamp, ZoneInfo(self.facts.timezone)).date()
        self.facts = replace(self.facts, today=today)
        return stamp

    def _unstamped(self) -> set[str]:
        return self._rows.labels.keys() - self._rows.stamped - self._rows.dialogs

    def _during(self, write: TrackedWrite, stamp: Json) -> bool:
        ended = write.began + self._timeout if write.ended is None else write.ended
        return bool(stamp) and as_stamp(write.began) <= stamp <= as_stamp(ended + self._slack)

    async def _attribute(
        self, key: str, edit: Edit, write: TrackedWrite, journal: SnapshotStore
    ) -> None:
        """For a record of which there is a snapshot."""
        assert edit.before
        after = edit.after
        if after is None:
            ours = key in write.addressed or key in journal.latest or _is_part(edit.before, write)
        else:
            stamped = after.get("write_uid") in journal.accounts
            ours = "write_uid" not in after or (
                stamped and self._during(write, after["write_date"])
            )
        fields = self.fields(key, edit.before, after or {})
        unsigned = after and all(after.get(name) == edit.before.get(name) for name in STAMPS)
        if ours or (unsigned and await self._unsigned.lost_links(key, edit.before, fields, write)):
            write.edits[key] = edit
        elif after and unsigned and _are_links(after, fields):
            pass  # The other end of a link, where the edit is seen and undone.
        elif not after or unsigned or after["write_uid"] == ODOOBOT or key in write.addressed:
            journal.doubts.setdefault(key, edit.before)
            if fields and parts_of(key)[0] in self._watched:
                write.watched[key] = edit
            if key in write.addressed and fields:
                journal.theirs.setdefault(key, set()).update(fields)
        elif key in journal.latest and fields:
            journal.theirs.setdefault(key, set()).update(fields)

    async def _search(
        self,
        models: Collection[str],
        writes: Sequence[TrackedWrite],
        journal: SnapshotStore,
        known: Rows,
    ) -> set[str]:
        """Find edits of records that have no snapshot. Gives the models that had any."""
        since, authors = as_stamp(max(journal.since, writes[0].began)), [*journal.accounts, ODOOBOT]
        domain = [
            ["write_date", ">=", since],
            *("|", ["write_uid", "in", authors], ["create_uid", "in", authors]),
        ]
        searched = sorted(self._rows.stamped.intersection(models) - self._rows.closed)
        found = await together(self._rows.ids(model, domain) for model in searched)
        keys = {key_of(m, each) for m, ids in zip(searched, found, strict=True) for each in ids}
        keys -= {*known, *journal.latest, *(key for write in writes for key in write.edits)}
        rows = await self.read(keys)
        for key, row in sorted(rows.items(), key=lambda item: item[1]["id"]):
            if not self._link.is_claim(key, row):
                self._discover(key, row, writes, journal)
        return {parts_of(key)[0] for key in rows}

    def _discover(
        self, key: str, row: Row, writes: Sequence[TrackedWrite], journal: SnapshotStore
    ) -> None:
        new = (row["create_date"] or "") >= as_stamp(journal.since)
        new = new and row["create_uid"] in (*journal.accounts, ODOOBOT)
        author, stamp = (row[f"{'create' if new else 'write'}_{n}"] for n in ("uid", "date"))
        for write in (write for write in writes if self._during(write, stamp)):
            # Scheduled jobs write as OdooBot, and so do a few steps of workflows.
            if author == ODOOBOT and not parts_of(key)[0].startswith(_LOGS):
                journal.doubts.setdefault(key, {})
                if new and parts_of(key)[0] in self._watched:
                    write.watched[key] = Edit(before=None, after=row)
            elif author in journal.accounts or (new and is_note_on(row, journal.made)):
                write.edits[key] = Edit(before=None if new else row, after=row, unseen=not new)
                if row["write_uid"] not in (*journal.accounts, ODOOBOT):
                    journal.theirs.setdefault(key, set()).update(row)


def _are_links(row: Row, fields: set[str]) -> bool:
    return all(isinstance(row.get(name), list) for name in fields)


def _is_part(row: Row, write: TrackedWrite) -> bool:
    """A deletion leaves no stamp. It is the write's if the record pointed to an addressed one."""
    ids = {parts_of(key)[1] for key in write.addressed}
    return any(
        name.endswith("_id") and value in ids for name, value in row.items() if type(value) is int
    )
