"""A sandbox that is reached only through its API, as an instance."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace

import structlog

from erp_harness.core.calls import Call, CallError, Json, Reply
from erp_harness.core.changes import Change, Changes, Refusal
from erp_harness.core.errors import BadInput, HarnessError, InstanceLost
from erp_harness.core.read_only import only_reads
from erp_harness.core.reader import Facts, Reader, Record
from erp_harness.instances.instance import ADMIN, Account, Checkpoint, Reset
from erp_harness.instances.sandbox.backend import SnapshotBackend
from erp_harness.instances.sandbox.irreversible import (
    Irreversible,
    deletion_by_name,
    placeholder_edits,
)
from erp_harness.instances.sandbox.record_keys import (
    key_of,
    model_of,
)
from erp_harness.instances.sandbox.restorer import Restorer
from erp_harness.instances.sandbox.snapshot_store import (
    Edit,
    Residue,
    TrackedWrite,
    net_edits,
)
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem

log = structlog.get_logger()


@dataclass(frozen=True)
class _Checkpoint:
    writes: int
    records: Mapping[str, Record]


class SnapshotInstance:
    """An instance that finds and undoes changes by comparing snapshots of records.

    It is its own `Reader`. A restore undoes the set-up too, so that nothing stays behind.
    """

    def __init__(self, backend: SnapshotBackend) -> None:
        self._backend = backend
        self._options = backend.sandbox.options
        self._restorer = Restorer(backend)
        self._lock = asyncio.Lock()
        self._begun = False
        self._unanswered: InstanceLost | None = None
        self._refused: list[Refusal] = []
        self.records: Mapping[str, Record] = {}
        self.reader: Reader = self

    @property
    def facts(self) -> Facts:
        return self._backend.facts

    def account(self, role: str) -> Account:
        return self._backend.account(role)

    async def seed(self, problem: Problem) -> Checkpoint:
        await self.verify()
        earlier = self._earlier_residue()
        await self._begin()
        if earlier:
            self._backend.store.note(f"The trial began with {earlier} left by earlier ones.")
        steps = self._backend.seed_steps(problem)
        played = await play(
            steps, lambda call: self.call(call, ADMIN), self._backend.verbs, today=self.facts.today
        )
        self.records = played.records
        return await self.checkpoint()

    async def checkpoint(self) -> Checkpoint:
        async with self._lock:
            await self._restorer.sweep()
            await self._restorer.watch([key_of(r.model, r.id) for r in self.records.values()])
            return _Checkpoint(len(self._backend.store.writes), self.records)

    async def call(self, call: Call, role: str, number: int | None = None) -> Reply:
        async with self._lock:
            if only_reads(call):
                return await self._backend.send(call, role)
            await self._begin()
            write = await self._restorer.prepare(call, number)
            if refusal := await self._refuse_real_record(write) or await self._refuse_irreversible(
                call, write
            ):
                return refusal
            await self._restorer.before_write(write)
            try:
                reply = await self._backend.send(call, role)
            except InstanceLost as error:
                self._unanswered = error
                raise
            await self._restorer.after_write(write, reply)
            return reply

    async def changes(self, since: Checkpoint) -> Changes:
        assert isinstance(since, _Checkpoint)
        async with self._lock:
            # The call may yet commit, so its snapshot is kept for as long as possible.
            if self._unanswered:
                raise self._unanswered
            await self._restorer.sweep()
            await self._restorer.refresh()
        store = self._backend.store
        if store.theirs:
            raise HarnessError(
                f"Someone else changed {', '.join(list(store.theirs)[:5])} during the trial, "
                "so the agent cannot be judged by it. Try again when nobody works on that."
            )
        writes = [_with_side_effects(write) for write in store.writes[since.writes :]]
        by_call = {w.number: self._net_changes([w]) for w in writes if w.number is not None}
        by_call = {number: changes for number, changes in by_call.items() if changes}
        return Changes(
            self._net_changes(writes),
            by_call,
            coverage="api",
            refused=list(self._refused),
            uncertain=list(self._uncertain_changes(writes)),
        )

    async def restore(self) -> Reset:
        async with self._lock:
            self._begun, self._unanswered, self._refused = False, None, []
            return await self._restorer.restore()

    async def verify(self) -> None:
        """Undo what a crash or a failure left. There is no template to compare with."""
        for line in (await self.restore()).residue:
            log.warning("left in the sandbox", what=line)

    async def close(self) -> None:
        try:
            await self.verify()
        except InstanceLost:
            log.warning("the sandbox was not put back: run `erp-harness restore` once it answers")
        finally:
            with suppress(InstanceLost):
                await self._backend.aclose()

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        if not only_reads(call):
            raise BadInput(f"A check can only read, and {call.name} may write.")
        reply = await self._backend.read_for_check(call)
        if reply.error:
            raise BadInput(f"{call.name}: {reply.error.message}")
        return reply.value

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        raise BadInput("This sandbox gives no SQL. Check its records instead, or add --erp-dsn.")

    async def _begin(self) -> None:
        if not self._begun:
            await self._backend.begin()
            self._begun = True

    async def _refuse_real_record(self, write: TrackedWrite) -> Reply | None:
        """Under --erp-confine, return an error for an agent's write to a real record."""
        if not (self._options.erp_confine and write.call and write.number is not None):
            return None
        prefix, call = self._options.erp_prefix, write.call
        if not (key := await self._backend.real_record(write, prefix)):
            return None
        rows = {key: row} if (row := (write.snapshot or {}).get(key)) else {}
        given = (v for v in (*call.args, call.kwargs.get("vals")) if isinstance(v, Mapping))
        attempt = deletion_by_name(call.method, rows) or Irreversible(
            f"change {key}",
            placeholder_edits(rows, [*next(given, ["state"])]),
            [] if rows else [call.method],
        )
        remedy = f"Give the record the prefix {prefix}, or leave out --erp-confine."
        self._refused.append(replace(self._refusal(write.number, attempt), remedy=remedy))
        message = f"Writes are confined to test records, and {key} is not one."
        return Reply(error=CallError(kind="access", message=message))

    async def _refuse_irreversible(self, call: Call, write: TrackedWrite) -> Reply | None:
        """Return an error for a call that cannot be undone, unless --erp-with-residue is set."""
        if self._options.erp_with_residue or write.call is None:
            return None
        found = await self._backend.irreversible(write)
        if found and found.edits and not self._backend.store.is_swept:
            # The sweep may find that the trial has made those records itself.
            await self._restorer.sweep()
            found = await self._backend.irreversible(write)
        if found and write.number is not None:
            self._refused.append(self._refusal(write.number, found))
        return found.reply(call) if found else None

    def _refusal(self, number: int, attempt: Irreversible) -> Refusal:
        changes = [self._change(key, edit, [number]) for key, edit in attempt.edits.items()]
        return Refusal(number, attempt.what, changes, attempt.steps)

    def _earlier_residue(self) -> str | None:
        """Refuse to start if earlier trials left changes. With --erp-with-residue, count them."""
        path = self._restorer.residue_path
        if not (residue := Residue.load(path)):
            return None
        count = f"{len(residue.lines)} change{'s' * (len(residue.lines) > 1)}"
        if self._options.erp_with_residue:
            return count
        raise BadInput(
            f"An earlier trial left {count} in the sandbox that could sway this one, such as "
            f"{residue.lines[0]}. {path} has the earlier values. Put that right and run "
            "`erp-harness restore --accept`, or go on regardless with --erp-with-residue."
        )

    def _net_changes(self, writes: list[TrackedWrite]) -> list[Change]:
        """Return the writes' net changes that are graded."""
        changes = []
        for key, edit in net_edits(writes).items():
            causes = [write for write in writes if key in write.edits]
            if edit.incidental:
                continue
            if edit.unseen:
                # As a side effect it may have changed nothing, so it is only uncertain.
                if not any(_is_bulk_edit(write, key) for write in causes):
                    continue
                edit = Edit(before=edit.before, after={**(edit.after or {}), "some_fields": "new"})
            elif (
                edit.before
                and edit.after
                and not self._backend.changed_fields(key, edit.before, edit.after)
            ):
                continue
            calls = [write.number for write in causes if write.number is not None]
            changes.append(self._change(key, edit, calls))
        return changes

    def _uncertain_changes(self, writes: list[TrackedWrite]) -> Iterator[Change]:
        """Yield what changed during the agent's calls, but may be someone else's work."""
        for write in writes:
            unseen = {
                k: e for k, e in write.edits.items() if e.unseen and not _is_bulk_edit(write, k)
            }
            watched = {k: e for k, e in write.watched.items() if k not in write.edits}
            for key, edit in (unseen | watched).items():
                if write.number is not None and not self._backend.is_harmless(key, edit):
                    change = self._change(key, edit, [write.number])
                    yield from [change] if change.columns or edit.unseen else []

    def _change(self, key: str, edit: Edit, calls: list[int]) -> Change:
        return self._backend.as_change(key, edit).model_copy(update={"calls": calls})


async def open_snapshots(backend: SnapshotBackend) -> SnapshotInstance:
    """Open a sandbox as an instance, and undo what an earlier run left."""
    instance = SnapshotInstance(backend)
    try:
        await backend.open()
        await instance.verify()
    except BaseException:
        await backend.aclose()
        raise
    return instance


async def restore_snapshots(backend: SnapshotBackend, *, take_over: bool, accept: bool) -> Reset:
    """Undo what an interrupted run left, and list the residue. `accept` forgets the residue."""
    restorer = Restorer(backend)
    async with aclosing(backend):
        await backend.open(take_over=take_over)
        reset = await restorer.restore()
    if residue := Residue.load(restorer.residue_path):
        reset.residue = list(dict.fromkeys([*residue.lines, *reset.residue]))
        if accept:
            restorer.residue_path.unlink()
        else:
            reset.reason = f"The earlier values are in {restorer.residue_path}."
    return reset


def _with_side_effects(write: TrackedWrite) -> TrackedWrite:
    return write.model_copy(update={"edits": write.side_effects | write.edits})


def _is_bulk_edit(write: TrackedWrite, key: str) -> bool:
    """Tell whether the call changed a record of its model without ids, as an import does."""
    call = write.call
    if call is None or call.method == "create" or model_of(key) != call.model:
        return False
    return not any(model_of(each) == call.model for each in write.addressed)
