"""Takes snapshots around writes, and puts back what it can."""

from collections.abc import Collection, Iterator, Mapping

from erp_harness.core.calls import Call, Reply
from erp_harness.instances.instance import Reset
from erp_harness.instances.sandbox.backend import SnapshotBackend
from erp_harness.instances.sandbox.record_keys import Rows
from erp_harness.instances.sandbox.snapshot_store import (
    Edit,
    Residue,
    SnapshotStore,
    TrackedWrite,
    net_edits,
)

# Undoing has effects of its own, and a computed field may have to settle before the next is set.
_ROUNDS = 5


class Restorer:
    """Takes snapshots around each write, and undoes the edits at the end of a trial.

    It keeps the store on disk up to date, so that another process can finish after a crash.
    """

    def __init__(self, backend: SnapshotBackend) -> None:
        self._backend = backend
        self.residue_path = backend.sandbox.folder / "residue.json"

    async def watch(self, keys: Collection[str]) -> None:
        """Start to track these records, so that other people's changes to them are noticed."""
        latest = self._backend.store.latest
        latest |= await self._backend.read(set(keys) - latest.keys())
        self._backend.save()

    async def prepare(self, call: Call, number: int | None) -> TrackedWrite:
        """Take a snapshot of the records that a call may change. Nothing is sent or saved."""
        write = TrackedWrite(
            call=call, number=number, addressed=await self._backend.addressed(call)
        )
        write.snapshot = await self._backend.snapshot(write)
        return write

    async def before_write(self, write: TrackedWrite) -> None:
        """Save the write's snapshot to disk. Call it just before the write is sent."""
        write.snapshot = (write.snapshot or {}) | await self.refresh(write.snapshot)
        write.began = self._backend.now()
        self._backend.store.writes.append(write)
        self._backend.save()

    async def after_write(self, write: TrackedWrite, reply: Reply | None = None) -> None:
        """Find and save the edits of a write that has ended."""
        write.ended = self._backend.now()
        await self._save_edits(write, reply)

    async def refresh(self, known: Rows | None = None) -> Rows:
        """Read the tracked records again, and note the fields that other people changed.

        `known` are records that have just been read. Call it only between writes.
        """
        store, known = self._backend.store, known or {}
        tracked = {key: row for key, row in store.latest.items() if row}
        rows = known | await self._backend.read(tracked.keys() - known.keys())
        for key, row in tracked.items():
            now = rows.get(key)
            if fields := set(row) if now is None else self._backend.changed_fields(key, row, now):
                store.mark_theirs(key, fields)
            store.latest[key] = now
        return rows

    async def sweep(self) -> None:
        """Find the edits of interrupted writes, and then search the whole ERP for missed ones."""
        store = self._backend.store
        for write in store.writes:
            if write.snapshot is not None:
                if write.call and write.ended is None:
                    about = f" to {', '.join(write.addressed[:10])}" if write.addressed else ""
                    store.note(
                        f"{write.call.name} got no reply. What it had done was looked for, but "
                        f"not what the ERP may have done later{about}."
                    )
                await self._save_edits(write, None)
        if not store.is_swept:
            await self._backend.sweep()
            store.swept = len(store.writes)
            self._track({})

    async def restore(self) -> Reset:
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
            write.snapshot = await self._backend.snapshot(write)
            await self.before_write(write)
            tried = self._to_undo()
            reasons |= await self._backend.undo(tried)
            await self.after_write(write)
        await self.sweep()
        return await self._finish(reasons)

    async def _save_edits(self, write: TrackedWrite, reply: Reply | None) -> None:
        rows = await self._backend.find_edits(write, reply)
        latest = self._backend.store.latest
        for key in latest.keys() & (write.snapshot or {}).keys():
            latest[key] = rows.get(key)
        latest |= {key: edit.after for key, edit in write.edits.items()}
        write.snapshot = None
        self._track(rows)

    def _track(self, rows: Rows) -> None:
        """Track every edited record from now on, and save the store."""
        for write in self._backend.store.writes:
            for key, edit in write.edits.items():
                self._backend.store.latest.setdefault(key, rows.get(key, edit.after))
        self._backend.save()

    def _remaining(self) -> dict[str, Edit]:
        """Return the trial's net edits that are still in the ERP."""
        return {
            key: edit
            for key, edit in net_edits(self._backend.store.writes).items()
            if (edit.before or self._backend.store.latest.get(key))
            and (edit.unseen or self._changed_fields(key, edit) or not (edit.before and edit.after))
        }

    def _to_undo(self) -> dict[str, Edit]:
        """Return the remaining edits, less the fields and new records that others changed."""
        edits = {}
        for key, edit in self._remaining().items():
            theirs = self._backend.store.theirs.get(key, set())
            if edit.before and edit.after:
                if fields := self._changed_fields(key, edit) - theirs:
                    after = edit.before | {name: edit.after.get(name) for name in fields}
                    edits[key] = Edit(before=edit.before, after=after)
            elif not theirs:
                edits[key] = edit
        return edits

    def _changed_fields(self, key: str, edit: Edit) -> set[str]:
        return self._backend.changed_fields(key, edit.before or {}, edit.after or {})

    async def _finish(self, reasons: Mapping[str, str]) -> Reset:
        """Empty the store and list what stays. Save the residue that may affect later trials."""
        left = self._remaining()
        lines = {key: self._describe(key, edit, reasons.get(key)) for key, edit in left.items()}
        harmful = {
            key: edit for key, edit in left.items() if not self._backend.is_harmless(key, edit)
        }
        now = await self._backend.read(self._backend.store.doubts)
        for key, edit in self._side_effects(now):
            harmful[key], lines[key] = edit, self._describe(key, edit, "a call's side effect")
            del self._backend.store.doubts[key]
        if harmful:
            residue = Residue.load(self.residue_path) or Residue()
            residue.lines += [lines[key] for key in harmful if lines[key] not in residue.lines]
            residue.edits.append(harmful)
            residue.save(self.residue_path)
        harmless = [line for key, line in lines.items() if key not in harmful]
        residue_lines = [*(lines[key] for key in harmful), *self._describe_doubts(now), *harmless]
        reset = Reset(method="snapshot", residue=[*residue_lines, *self._backend.store.notes])
        self._backend.store_path.unlink(missing_ok=True)
        self._backend.store = SnapshotStore()
        return reset

    def _side_effects(self, now: Rows) -> list[tuple[str, Edit]]:
        """Return calls' remaining side effects on the models under --erp-watch.

        They may be a colleague's work, so none is undone.
        """
        keys = {key for write in self._backend.store.writes for key in write.side_effects}
        edits = {
            key: Edit(before=before or None, after=now.get(key))
            for key, before in self._backend.store.doubts.items()
            if key in keys
        }
        return [(key, edit) for key, edit in edits.items() if self._changed_fields(key, edit)]

    def _describe_doubts(self, now: Rows) -> Iterator[str]:
        """Yield a line for each record that an unknown author changed during a call."""
        for key, before in self._backend.store.doubts.items():
            if self._backend.changed_fields(key, before, now.get(key, {})):
                yield f"{key}: changed during a call, perhaps by someone else, and was left alone"

    def _describe(self, key: str, edit: Edit, reason: str | None) -> str:
        """Say in one line what is left of an edit, and why."""
        change = self._backend.as_change(key, edit)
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
                for name in sorted(self._changed_fields(key, edit))
            )
        if key in self._backend.store.theirs:
            reason = "someone else has changed it too"
        name = f" ({change.name})" if change.name else ""
        return f"{key}{name}: {what}" + (f" [{reason}]" if reason else "")
