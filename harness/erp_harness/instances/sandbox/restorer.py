"""Takes snapshots around writes, and puts back what it can."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping

from erp_harness.core.calls import Reply
from erp_harness.core.changes import Change
from erp_harness.instances.instance import Reset
from erp_harness.instances.sandbox.record_keys import Row, Rows
from erp_harness.instances.sandbox.safety import Sandbox
from erp_harness.instances.sandbox.snapshot_store import (
    Edit,
    Residue,
    SnapshotStore,
    TrackedWrite,
    net_edits,
)

# Undoing has effects of its own, and a computed field may have to settle before the next is set.
_ROUNDS = 5


class Restorer(ABC):
    """Snapshots records around writes and undoes the edits. After a crash, the store suffices."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.options = sandbox.options
        self.store_path = sandbox.folder / "journal.json"
        self.residue_path = sandbox.folder / "residue.json"
        self.store = SnapshotStore.load(self.store_path)

    def now(self) -> float:
        """Return the earliest time that the ERP's clock may show."""
        return 0

    @abstractmethod
    async def read_records(self, keys: Collection[str]) -> Rows: ...

    @abstractmethod
    async def snapshot(self, write: TrackedWrite) -> Rows:
        """Read the records that the write may change."""

    @abstractmethod
    async def find_edits(self, write: TrackedWrite, reply: Reply | None) -> Rows:
        """Fill in the write's edits and the store's doubts. Return the records as they are now."""

    async def find_missed_edits(self) -> None:  # noqa: B027
        """Search the whole ERP for edits that `find_edits` has missed, if it can be searched."""

    @abstractmethod
    async def undo(self, edits: Mapping[str, Edit]) -> Mapping[str, str]:
        """Try once to undo the edits. Return, by key, why one was refused or left alone."""

    @abstractmethod
    def changed_fields(self, key: str, before: Row | None, after: Row | None) -> set[str]:
        """Return the fields that differ, apart from the stamps that every write changes."""

    def is_harmless(self, key: str, edit: Edit) -> bool:
        """Tell whether later trials can be trusted although this edit stays."""
        return False

    @abstractmethod
    def as_change(self, key: str, edit: Edit) -> Change:
        """Turn an edit into a change for grading and reports, with secrets masked."""

    async def before_write(self, write: TrackedWrite) -> None:
        """Save the write's snapshot to disk. Call it just before the write is sent."""
        write.snapshot = (write.snapshot or {}) | await self.refresh(write.snapshot)
        write.began = self.now()
        self.store.writes.append(write)
        self.store.save(self.store_path)

    async def refresh(self, known: Rows | None = None) -> Rows:
        """Read tracked records again, unless just read (`known`), and note others' changes."""
        store, known = self.store, known or {}
        tracked = {key: row for key, row in store.latest.items() if row}
        rows = known | await self.read_records(tracked.keys() - known.keys())
        for key, row in tracked.items():
            now = rows.get(key)
            if fields := set(row) if now is None else self.changed_fields(key, row, now):
                store.mark_theirs(key, fields)
            store.latest[key] = now
        return rows

    async def sweep(self) -> None:
        """Find the edits of interrupted writes, and then search the whole ERP for missed ones."""
        for write in self.store.writes:
            if write.snapshot is not None:
                if write.call and write.ended is None:
                    about = f" to {', '.join(write.addressed[:10])}" if write.addressed else ""
                    self.store.note(
                        f"{write.call.name} got no reply. What it had done was looked for, but "
                        f"not what the ERP may have done later{about}."
                    )
                await self.save_edits(write, None)
        if not self.store.is_swept:
            await self.find_missed_edits()
            self.store.swept = len(self.store.writes)
            self._track({})

    async def undo_all(self) -> Reset:
        """Undo every edit in the store, empty it, and report what could not be undone."""
        await self.sweep()
        reasons: dict[str, str] = {}
        tried = None
        for _ in range(_ROUNDS):
            await self.refresh()
            if not self._to_undo() or self._to_undo() == tried:
                await self.sweep()
            if not (edits := self._to_undo()) or edits == tried:
                break
            write = TrackedWrite(addressed=list(edits))
            write.snapshot = await self.snapshot(write)
            await self.before_write(write)
            tried = self._to_undo()
            reasons |= await self.undo(tried)
            write.ended = self.now()
            await self.save_edits(write, None)
        await self.sweep()
        return await self._finish(reasons)

    async def save_edits(self, write: TrackedWrite, reply: Reply | None) -> None:
        rows = await self.find_edits(write, reply)
        latest = self.store.latest
        for key in latest.keys() & (write.snapshot or {}).keys():
            latest[key] = rows.get(key)
        latest |= {key: edit.after for key, edit in write.edits.items()}
        write.snapshot = None
        self._track(rows)

    def _track(self, rows: Rows) -> None:
        """Track every edited record from now on, and save the store."""
        for write in self.store.writes:
            for key, edit in write.edits.items():
                self.store.latest.setdefault(key, rows.get(key, edit.after))
        self.store.save(self.store_path)

    def _remaining(self) -> dict[str, Edit]:
        """Return the trial's net edits that are still in the ERP."""
        return {
            key: edit
            for key, edit in net_edits(self.store.writes).items()
            if (edit.before or self.store.latest.get(key)) and not self.is_void(key, edit)
        }

    def is_void(self, key: str, edit: Edit) -> bool:
        """Tell whether an update is known to have changed nothing but stamps."""
        is_seen_update = edit.before and edit.after and not edit.unseen
        return bool(is_seen_update) and not self.changed_fields(key, edit.before, edit.after)

    def _to_undo(self) -> dict[str, Edit]:
        """Return the remaining edits, less the fields and new records that others changed."""
        edits = {}
        for key, edit in self._remaining().items():
            theirs = self.store.theirs.get(key, set())
            if edit.before and edit.after:
                if fields := self.changed_fields(key, edit.before, edit.after) - theirs:
                    after = edit.before | {name: edit.after.get(name) for name in fields}
                    edits[key] = Edit(before=edit.before, after=after)
            elif not theirs:
                edits[key] = edit
        return edits

    async def _finish(self, reasons: Mapping[str, str]) -> Reset:
        """Empty the store and list what stays. Save the residue that may affect later trials."""
        left = self._remaining()
        lines = {key: self._residue_line(key, edit, reasons.get(key)) for key, edit in left.items()}
        harmful = {key: edit for key, edit in left.items() if not self.is_harmless(key, edit)}
        now, doubts = await self.read_records(self.store.doubts), []
        side_effects = {key for write in self.store.writes for key in write.side_effects}
        for key, before in self.store.doubts.items():
            if not self.changed_fields(key, before, now.get(key)):
                continue
            if key in side_effects:  # It may be a colleague's work, so it was not undone.
                harmful[key] = Edit(before=before or None, after=now.get(key))
                lines[key] = self._residue_line(key, harmful[key], "a call's side effect")
            else:
                doubts.append(
                    f"{key}: changed during a call, perhaps by someone else, and was left alone"
                )
        if harmful:
            residue = Residue.load(self.residue_path)
            residue.lines += [lines[key] for key in harmful if lines[key] not in residue.lines]
            residue.edits.append(harmful)
            residue.save(self.residue_path)
        harmless = [line for key, line in lines.items() if key not in harmful]
        report = [*(lines[key] for key in harmful), *doubts, *harmless, *self.store.notes]
        self.store_path.unlink(missing_ok=True)
        self.store = SnapshotStore()
        return Reset(method="snapshot", residue=report)

    def _residue_line(self, key: str, edit: Edit, reason: str | None) -> str:
        change = self.as_change(key, edit)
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
                for name in sorted(self.changed_fields(key, edit.before, edit.after))
            )
        if key in self.store.theirs:
            reason = "someone else has changed it too"
        name = f" ({change.name})" if change.name else ""
        return f"{key}{name}: {what}" + (f" [{reason}]" if reason else "")
