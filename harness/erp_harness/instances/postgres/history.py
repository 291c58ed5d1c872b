"""The checkpoints of one instance, and the way back to each: undo, or failing that a clone."""

import asyncio
from collections import ChainMap, Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from erp_harness.core.errors import HarnessError
from erp_harness.core.reader import Record
from erp_harness.instances.instance import Checkpoint, Reset
from erp_harness.instances.postgres.application import ClonedServer, DatabaseRules
from erp_harness.instances.postgres.references import References, TouchedRows
from erp_harness.instances.postgres.segments import Segment, SegmentContents, file_references
from erp_harness.instances.postgres.watchdog import SLOW, Watchdog
from erp_harness.instances.undo.log import END, UndoLog
from erp_harness.instances.undo.states import LogState, LogSummary

MOST_UNDONE = 5000
"""Past this many logged rows, a clone is quicker."""


@dataclass(frozen=True)
class PackedSegment:
    """A segment as a bundle stores it, with the relations and rows that it touches."""

    packed: bytes
    relations: set[str]
    rows: TouchedRows


@dataclass(eq=False)
class LogCheckpoint:
    """A checkpoint in the undo log, and how to reach it again from the previous one."""

    state: LogState
    records: Mapping[str, Record] = field(default_factory=dict)
    segment: Segment | None = None
    """Leads here from the previous checkpoint. `None` if the schema or the models changed."""
    seed: str | None = None
    replay: Callable[[], Awaitable[object]] | None = None
    """Makes the calls again that led here. It is used only if there is no segment."""
    bundled: PackedSegment | None = None


class History:
    """The checkpoints of one instance, from its template onwards, and the resets to them.

    `load_database` makes the ERP load a new clone. What that writes counts as the template's.
    """

    log: UndoLog

    def __init__(
        self,
        server: ClonedServer,
        rules: DatabaseRules,
        watchdog: Watchdog,
        load_database: Callable[[], Awaitable[object]],
    ) -> None:
        self.checkpoints: list[LogCheckpoint] = []
        self.rules = rules
        self.references = References(rules.label)
        self.called = False
        """Whether the ERP may have cached something since its caches were last cleared."""
        self._server = server
        self._watchdog = watchdog
        self._load_database = load_database
        self._clearing = ""

    async def open(self) -> bool:
        """Connect to the undo log, and install it if there is none. Return whether it is new."""
        fresh = await self._connect()
        self.checkpoints = [LogCheckpoint(self.log.origin)]
        return fresh

    def disconnect(self) -> None:
        if hasattr(self, "log"):
            self.log.close()

    def find(self, checkpoint: Checkpoint) -> LogCheckpoint:
        """Return a checkpoint as this history's own. Raises if it is foreign or was undone."""
        for own in self.checkpoints:
            if own is checkpoint:
                return own
        raise HarnessError("The checkpoint is another instance's, or has been undone.")

    async def checkpoint(self, records: Mapping[str, Record] | None = None) -> LogCheckpoint:
        """Return a checkpoint of the present state. With `records` it is always a new one."""
        last = self.checkpoints[-1]
        state = await self.log.state(last.state)
        if records is None and state == last.state:
            return last
        records = last.records if records is None else records
        self.checkpoints.append(
            LogCheckpoint(state, records, await self.segment(last.state, state, records))
        )
        return self.checkpoints[-1]

    async def segment(
        self, since: LogState, until: LogState, records: Mapping[str, Record]
    ) -> Segment | None:
        """The rows and files written between two states. `None` if the schema or models changed."""
        redo = await self.log.export(since, until)
        relations = {relation for relation, _, _ in redo.writes} if redo else set()
        if redo is None or self.rules.models in relations:
            return None
        files = {}
        if self.rules.files[0] in relations:
            added = +await self._file_references(since.position, until.position)
            files = await self._server.read_files(added) if added else {}
        return Segment(SegmentContents(redo=redo, records=dict(records)), files)

    async def advance(self, segment: Segment) -> LogCheckpoint:
        """Apply a segment at the last checkpoint, where the database must be, and add a new one."""
        state, _ = await self.redo(segment)
        self.checkpoints.append(LogCheckpoint(state, segment.contents.records, segment))
        return self.checkpoints[-1]

    async def redo(self, segment: Segment) -> tuple[LogState, list[int]]:
        """Apply a segment, but add no checkpoint. Return what `UndoLog.redo` returns."""
        reached = await self.log.redo(segment.contents.redo, self.checkpoints[-1].state)
        if segment.files:
            await self._server.write_files(segment.files)
        await self._clear_caches()
        return reached

    async def reset_to(self, checkpoint: LogCheckpoint) -> Reset:
        """Return to a checkpoint by the undo log if possible, or else by a new clone."""
        del self.checkpoints[self.checkpoints.index(checkpoint) + 1 :]
        summary = await self.log.summary(checkpoint.state.position)
        reason = self._why_not_undo(summary)
        if reason is None:
            await self._undo(checkpoint, summary)
            return Reset(method="undo")
        self._watchdog.extend_deadline(SLOW)
        residue = await self._clone(restart=self.rules.modules in summary.relations)
        return Reset(method="clone", reason=reason, residue=residue)

    def _why_not_undo(self, summary: LogSummary) -> str | None:
        if summary.schema_ddl:
            return f"the schema changed ({summary.schema_ddl})"
        if self.rules.models in summary.relations:
            return f"{self.rules.erp}'s models changed"
        redone = sum(len(each.segment.writes) for each in self.checkpoints if each.segment)
        can_redo = all(each.segment or each.replay for each in self.checkpoints[1:])
        if summary.rows > MOST_UNDONE + redone and can_redo:
            return f"{summary.rows:,} rows were written"
        return None

    async def _undo(self, checkpoint: LogCheckpoint, summary: LogSummary) -> None:
        dropped: Sequence[str] = []
        if self.rules.files[0] in summary.relations:
            dropped = list(-await self._file_references(checkpoint.state.position))
        await self.log.undo(checkpoint.state, summary)
        await self._restore_files(dropped)
        # A call that was rolled back logs nothing, yet the ERP may have cached what it wrote.
        if summary.rows or self.called:
            await self._clear_caches()

    async def _file_references(self, after: int, until: int = END) -> Counter[str]:
        """For each stored file, how many references to it these logged rows added."""
        relation, column = self.rules.files
        writes = await self.log.writes(after, until, relation=relation)
        return await asyncio.to_thread(file_references, writes, column)

    async def _restore_files(self, names: Sequence[str]) -> None:
        """Put stored files back, which the ERP may have deleted while nothing referred to them."""
        ours = ChainMap(*(dict(each.segment.files) for each in self.checkpoints if each.segment))
        if seeded := {name: ours[name] for name in names if name in ours}:
            await self._server.write_files(seeded)
        if others := [name for name in names if name not in ours]:
            await self._server.restore_files(others)

    async def _clear_caches(self) -> None:
        await self.log.connection.execute(self._clearing)
        self.called = False

    async def _clone(self, *, restart: bool) -> list[str]:
        """Move to a new clone, and redo the checkpoints. Return notes on what could not be redone.

        `restart` is for a module's code, which stays in the process once it is imported.
        """
        self.log.close()
        await self._server.clone()
        if restart:
            await self._server.restart()
        await self._connect()
        later = self.checkpoints[1:]
        del self.checkpoints[1:]
        self.checkpoints[0].state = self.log.origin
        for checkpoint in later:
            if checkpoint.segment:
                checkpoint.state, _ = await self.redo(checkpoint.segment)
            elif checkpoint.replay:
                await checkpoint.replay()
                checkpoint.state = await self.log.state(self.checkpoints[-1].state)
            else:
                return ["A set-up that changed the schema was undone too, and has to run again."]
            self.checkpoints.append(checkpoint)
        return []

    async def _connect(self) -> bool:
        self.log = await UndoLog.connect(self._server.dsn(self._server.database))
        fresh = not await self.log.attach()
        if fresh:
            await self._load_database()
            await self.log.install(ignored=self.rules.unlogged)
        self._clearing = await self.rules.clearing(self.log.connection)
        return fresh
