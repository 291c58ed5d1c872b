"""Takes snapshots around writes, and puts back what it can."""

from collections.abc import AsyncIterator, Collection, Iterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from erp_harness.core.calls import Call, Reply
from erp_harness.instances.instance import Reset
from erp_harness.instances.sandbox.backend import SnapshotBackend
from erp_harness.instances.sandbox.snapshot_store import (
    Edit,
    Residue,
    Rows,
    SnapshotStore,
    TrackedWrite,
    net,
)

# Undoing has effects of its own, and a computed field may have to settle before the next is set.
_ROUNDS = 5


class Restorer:
    """The journal on disk is always enough to finish after a crash."""

    def __init__(self, erp: SnapshotBackend, folder: Path) -> None:
        self._erp = erp
        self._path = folder / "journal.json"
        self.residue_path = folder / "residue.json"
        self.journal = SnapshotStore.load(self._path) or SnapshotStore()

    async def begin(self) -> None:
        self.journal = await self._erp.begin()

    async def watch(self, keys: Collection[str]) -> None:
        """Keep a snapshot of these, and tell from now on when someone else changes them."""
        self.journal.latest |= await self._erp.read(set(keys) - self.journal.latest.keys())
        self.journal.save(self._path)

    async def prepare(self, call: Call, number: int | None) -> TrackedWrite:
        write = TrackedWrite(call=call, number=number, addressed=await self._erp.addressed(call))
        write.snapshot = await self._erp.around(write)
        return write

    @asynccontextmanager
    async def writing(self, write: TrackedWrite) -> AsyncIterator[list[Reply]]:
        """The body writes, and adds the reply to the list if there is one."""
        write.snapshot = (write.snapshot or {}) | await self.refresh(write.snapshot)
        write.began = self._erp.now()
        self.journal.writes.append(write)
        self.journal.save(self._path)
        replies: list[Reply] = []
        yield replies
        write.ended = self._erp.now()
        await self._settle(write, next(iter(replies), None))

    async def refresh(self, known: Rows | None = None) -> Rows:
        """Nothing of ours runs between writes, so what differs now was changed by others."""
        journal, known = self.journal, known or {}
        there = {key: row for key, row in journal.latest.items() if row}
        rows = known | await self._erp.read(there.keys() - known.keys())
        for key, row in there.items():
            if fields := self._erp.fields(key, row, rows[key]) if key in rows else set(row):
                journal.theirs.setdefault(key, set()).update(fields)
            journal.latest[key] = rows.get(key)
        return rows

    async def sweep(self) -> None:
        """Afterwards the journal holds all that can be seen."""
        journal = self.journal
        for write in journal.writes:
            if write.snapshot is not None:
                if write.call and write.ended is None:
                    about = f" to {', '.join(write.addressed[:10])}" if write.addressed else ""
                    journal.note(
                        f"{write.call.name} got no reply. What it had done was looked for, but "
                        f"not what the ERP may have done later{about}."
                    )
                await self._settle(write, None)
        if not journal.is_swept:
            await self._erp.sweep(journal)
            journal.swept = len(journal.writes)
            self._track({})

    async def restore(self) -> Reset:
        """Undo the whole journal, and end it."""
        await self.sweep()
        reasons: dict[str, str] = {}
        tried = None
        for _ in range(_ROUNDS):
            await self.refresh()
            if not self._ours() or self._ours() == tried:
                await self.sweep()
            if not (edits := self._ours()) or edits == tried:
                break
            write = TrackedWrite(addressed=list(edits))
            write.snapshot = await self._erp.around(write)
            async with self.writing(write):
                tried = self._ours()
                reasons |= await self._erp.undo(tried, self.journal)
        await self.sweep()
        return await self._close(reasons)

    async def _settle(self, write: TrackedWrite, reply: Reply | None) -> None:
        rows = await self._erp.observe(write, reply, self.journal)
        for key in self.journal.latest.keys() & (write.snapshot or {}).keys():
            self.journal.latest[key] = rows.get(key)
        self.journal.latest |= {key: edit.after for key, edit in write.edits.items()}
        write.snapshot = None
        self._track(rows)

    def _track(self, rows: Rows) -> None:
        for write in self.journal.writes:
            for key, edit in write.edits.items():
                self.journal.latest.setdefault(key, rows.get(key, edit.after))
        self.journal.save(self._path)

    def _left(self) -> dict[str, Edit]:
        return {
            key: edit
            for key, edit in net(self.journal.writes).items()
            if (edit.before or self.journal.latest.get(key))
            and (edit.unseen or self._fields(key, edit) or not (edit.before and edit.after))
        }

    def _ours(self) -> dict[str, Edit]:
        """What is left to undo. A field or a new record that someone else has changed is theirs."""
        edits = {}
        for key, edit in self._left().items():
            theirs = self.journal.theirs.get(key, set())
            if edit.before and edit.after:
                if fields := self._fields(key, edit) - theirs:
                    after = edit.before | {name: edit.after.get(name) for name in fields}
                    edits[key] = Edit(before=edit.before, after=after)
            elif not theirs:
                edits[key] = edit
        return edits

    def _fields(self, key: str, edit: Edit) -> set[str]:
        return self._erp.fields(key, edit.before or {}, edit.after or {})

    async def _close(self, reasons: Mapping[str, str]) -> Reset:
        left = self._left()
        lines = {key: self._line(key, edit, reasons.get(key)) for key, edit in left.items()}
        grave = {key: edit for key, edit in left.items() if not self._erp.harmless(key, edit)}
        now = await self._erp.read(self.journal.doubts)
        for key, edit in self._side_effects(now):
            grave[key], lines[key] = edit, self._line(key, edit, "a call's side effect")
            del self.journal.doubts[key]
        if grave:
            residue = Residue.load(self.residue_path) or Residue()
            residue.lines += [lines[key] for key in grave if lines[key] not in residue.lines]
            residue.edits.append(grave)
            residue.save(self.residue_path)
        slight = [line for key, line in lines.items() if key not in grave]
        residue_lines = [*(lines[key] for key in grave), *self._doubts(now), *slight]
        reset = Reset(method="snapshot", residue=[*residue_lines, *self.journal.notes])
        self._path.unlink(missing_ok=True)
        self.journal = SnapshotStore()
        return reset

    def _side_effects(self, now: Rows) -> list[tuple[str, Edit]]:
        """What is left of those under --erp-watch. They may be a colleague's, so none is undone."""
        keys = {key for write in self.journal.writes for key in write.side_effects}
        edits = {
            key: Edit(before=before or None, after=now.get(key))
            for key, before in self.journal.doubts.items()
            if key in keys
        }
        return [(key, edit) for key, edit in edits.items() if self._fields(key, edit)]

    def _doubts(self, now: Rows) -> Iterator[str]:
        for key, before in self.journal.doubts.items():
            if self._erp.fields(key, before, now.get(key, {})):
                yield f"{key}: changed during a call, perhaps by someone else, and was left alone"

    def _line(self, key: str, edit: Edit, reason: str | None) -> str:
        change = self._erp.shown(key, edit)
        before, after = change.before or {}, change.after or {}
        if edit.before is None:
            archived = after.get("active") is False
            what = "created, and is " + ("archived" if archived else after.get("state") or "there")
        elif edit.after is None:
            what = "deleted"
        elif edit.unseen:
            what = "written to before a snapshot of it was taken"
        else:
            what = "; ".join(
                f"{name} was {before.get(name)!r:.60} and is {after.get(name)!r:.60}"
                for name in sorted(self._fields(key, edit))
            )
        if key in self.journal.theirs:
            reason = "someone else has changed it too"
        name = f" ({change.name})" if change.name else ""
        return f"{key}{name}: {what}" + (f" [{reason}]" if reason else "")
