"""A sandbox with no way in but its API, as an instance."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import structlog

from erp_harness.core.calls import Call, CallError, Json, Reply
from erp_harness.core.changes import Change, Changes, Refusal
from erp_harness.core.errors import BadInput, HarnessError, InstanceLost
from erp_harness.core.read_only import only_reads
from erp_harness.core.reader import Facts, Reader, Record
from erp_harness.instances.instance import ADMIN, Account, Checkpoint, Reset
from erp_harness.instances.sandbox.backend import SnapshotBackend
from erp_harness.instances.sandbox.irreversible import Irreversible, by_its_name, changed
from erp_harness.instances.sandbox.restorer import Restorer
from erp_harness.instances.sandbox.safety import Sandbox
from erp_harness.instances.sandbox.snapshot_store import (
    Edit,
    Residue,
    TrackedWrite,
    key_of,
    net,
    parts_of,
)
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem

log = structlog.get_logger()


@dataclass(frozen=True)
class _Mark:
    writes: int
    records: Mapping[str, Record]


class SnapshotInstance:
    """It is its own `Reader`. A reset undoes the set-up too, so that nothing stays behind."""

    def __init__(self, erp: SnapshotBackend, sandbox: Sandbox) -> None:
        self._erp = erp
        self._options = sandbox.options
        self._restorer = Restorer(erp, sandbox.folder)
        self._turn = asyncio.Lock()
        self._begun = False
        self._silence: InstanceLost | None = None
        self._refused: list[Refusal] = []
        self.records: Mapping[str, Record] = {}

    @property
    def facts(self) -> Facts:
        return self._erp.facts

    @property
    def reader(self) -> Reader:
        return self

    def account(self, role: str) -> Account:
        return self._erp.account(role)

    async def seed(self, problem: Problem) -> Checkpoint:
        await self.verify()
        earlier = self._earlier_residue()
        await self._begin()
        if earlier:
            self._restorer.journal.note(f"The trial began with {earlier} left by earlier ones.")
        steps = self._erp.seed_steps(problem)
        played = await play(
            steps, lambda call: self.call(call, ADMIN), self._erp.verbs, today=self.facts.today
        )
        self.records = played.records
        return await self.checkpoint()

    async def checkpoint(self) -> Checkpoint:
        async with self._turn:
            await self._restorer.sweep()
            await self._restorer.watch([key_of(r.model, r.id) for r in self.records.values()])
            return _Mark(len(self._restorer.journal.writes), self.records)

    async def call(self, call: Call, role: str, number: int | None = None) -> Reply:
        async with self._turn:
            if only_reads(call):
                return await self._erp.send(call, role)
            await self._begin()
            write = await self._restorer.prepare(call, number)
            if refusal := await self._confined(write) or await self._irreversible(call, write):
                return refusal
            async with self._restorer.writing(write) as replies:
                try:
                    replies.append(await self._erp.send(call, role))
                except InstanceLost as error:
                    self._silence = error
                    raise
            return replies[0]

    async def changes(self, since: Checkpoint) -> Changes:
        assert isinstance(since, _Mark)
        async with self._turn:
            # The call may yet commit, so its snapshot is kept for as long as possible.
            if self._silence:
                raise self._silence
            await self._restorer.sweep()
            await self._restorer.refresh()
        journal = self._restorer.journal
        if journal.theirs:
            raise HarnessError(
                f"Someone else changed {', '.join(list(journal.theirs)[:5])} during the trial, "
                "so the agent cannot be judged by it. Try again when nobody works on that."
            )
        writes = [_with_side_effects(write) for write in journal.writes[since.writes :]]
        by_call = {w.number: self._shown([w]) for w in writes if w.number is not None}
        by_call = {number: changes for number, changes in by_call.items() if changes}
        return Changes(
            self._shown(writes),
            by_call,
            coverage="api",
            refused=list(self._refused),
            uncertain=list(self._uncertain(writes)),
        )

    async def restore(self) -> Reset:
        async with self._turn:
            self._begun, self._silence, self._refused = False, None, []
            return await self._restorer.restore()

    async def verify(self) -> None:
        """There is no template to compare with. This undoes what a crash or a failure left."""
        for line in (await self.restore()).residue:
            log.warning("left in the sandbox", what=line)

    async def close(self) -> None:
        try:
            await self.verify()
        except InstanceLost:
            log.warning("the sandbox was not put back: run `erp-harness restore` once it answers")
        finally:
            with suppress(InstanceLost):
                await self._erp.aclose()

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        if not only_reads(call):
            raise BadInput(f"A check can only read, and {call.name} may write.")
        reply = await self._erp.look(call, self._restorer.journal)
        if reply.error:
            raise BadInput(f"{call.name}: {reply.error.message}")
        return reply.value

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        raise BadInput("This sandbox gives no SQL. Check its records instead, or add --erp-dsn.")

    async def _begin(self) -> None:
        if not self._begun:
            await self._restorer.begin()
            self._begun = True

    async def _confined(self, write: TrackedWrite) -> Reply | None:
        if not (self._options.erp_confine and write.call and write.number is not None):
            return None
        prefix, call = self._options.erp_prefix, write.call
        if not (key := await self._erp.outside(write, self._restorer.journal.made, prefix)):
            return None
        rows = {key: row} if (row := (write.snapshot or {}).get(key)) else {}
        given = (v for v in (*call.args, call.kwargs.get("vals")) if isinstance(v, Mapping))
        attempt = by_its_name(call.method, rows) or Irreversible(
            f"change {key}", changed(rows, [*next(given, ["state"])]), [] if rows else [call.method]
        )
        remedy = f"Give the record the prefix {prefix}, or leave out --erp-confine."
        self._refused.append(replace(self._refusal(write.number, attempt), remedy=remedy))
        message = f"Writes are confined to test records, and {key} is none."
        return Reply(error=CallError(kind="access", message=message))

    async def _irreversible(self, call: Call, write: TrackedWrite) -> Reply | None:
        if self._options.erp_with_residue or write.call is None:
            return None
        journal = self._restorer.journal
        found = await self._erp.irreversible(write, journal)
        if found and found.edits and not journal.is_swept:
            # The sweep may find that the trial has made those records itself.
            await self._restorer.sweep()
            found = await self._erp.irreversible(write, journal)
        if found and write.number is not None:
            self._refused.append(self._refusal(write.number, found))
        return found.reply(call) if found else None

    def _refusal(self, number: int, attempt: Irreversible) -> Refusal:
        changes = [self._change(key, edit, [number]) for key, edit in attempt.edits.items()]
        return Refusal(number, attempt.what, changes, attempt.steps)

    def _earlier_residue(self) -> str | None:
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

    def _shown(self, writes: list[TrackedWrite]) -> list[Change]:
        changes = []
        for key, edit in net(writes).items():
            causes = [write for write in writes if key in write.edits]
            if edit.incidental:
                continue
            if edit.unseen:
                # As a side effect it may have changed nothing, so it is only uncertain.
                if not any(_is_blind(write, key) for write in causes):
                    continue
                edit = Edit(before=edit.before, after={**(edit.after or {}), "some_fields": "new"})
            elif edit.before and edit.after and not self._erp.fields(key, edit.before, edit.after):
                continue
            calls = [write.number for write in causes if write.number is not None]
            changes.append(self._change(key, edit, calls))
        return changes

    def _uncertain(self, writes: list[TrackedWrite]) -> Iterator[Change]:
        for write in writes:
            unseen = {k: e for k, e in write.edits.items() if e.unseen and not _is_blind(write, k)}
            watched = {k: e for k, e in write.watched.items() if k not in write.edits}
            for key, edit in (unseen | watched).items():
                if write.number is not None and not self._erp.harmless(key, edit):
                    change = self._change(key, edit, [write.number])
                    yield from [change] if change.columns or edit.unseen else []

    def _change(self, key: str, edit: Edit, calls: list[int]) -> Change:
        return self._erp.shown(key, edit).model_copy(update={"calls": calls})


async def open_snapshots(records: SnapshotBackend, sandbox: Sandbox) -> SnapshotInstance:
    """Open the records, and undo what an earlier run left."""
    try:
        await records.open()
        instance = SnapshotInstance(records, sandbox)
        await instance.verify()
    except BaseException:
        await records.aclose()
        raise
    return instance


async def restore_snapshots(
    records: SnapshotBackend, sandbox: Sandbox, *, take_over: bool, accept: bool
) -> Reset:
    try:
        await records.open(take_over=take_over)
        restorer = Restorer(records, sandbox.folder)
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


def _with_side_effects(write: TrackedWrite) -> TrackedWrite:
    return write.model_copy(update={"edits": write.side_effects | write.edits})


def _is_blind(write: TrackedWrite, key: str) -> bool:
    """A call such as an import, which changes records of its model without giving their ids."""
    call = write.call
    if call is None or call.method == "create" or parts_of(key)[0] != call.model:
        return False
    return not any(parts_of(each)[0] == call.model for each in write.addressed)
