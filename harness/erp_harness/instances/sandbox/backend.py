"""What record snapshots need of an ERP's API."""

from collections.abc import Collection, Mapping
from typing import Protocol

from erp_harness.core.calls import Call, Reply
from erp_harness.core.changes import Change
from erp_harness.core.reader import Facts
from erp_harness.instances.instance import Account
from erp_harness.instances.sandbox.irreversible import Irreversible
from erp_harness.instances.sandbox.snapshot_store import (
    Edit,
    Row,
    Rows,
    SnapshotStore,
    TrackedWrite,
)
from erp_harness.problems.problem import Problem, Step
from erp_harness.problems.steps import Verbs


class SnapshotBackend(Protocol):
    verbs: Verbs

    def seed_steps(self, problem: Problem) -> list[Step]: ...

    async def open(self, *, take_over: bool = False) -> object: ...

    @property
    def facts(self) -> Facts: ...

    def account(self, role: str) -> Account: ...

    async def send(self, call: Call, role: str) -> Reply: ...

    async def look(self, call: Call, journal: SnapshotStore) -> Reply:
        """Read for a check, as far as possible without what others made during the trial."""

    async def begin(self) -> SnapshotStore: ...

    def now(self) -> float: ...

    async def addressed(self, call: Call) -> list[str]:
        """The records that a call says it is about."""

    async def outside(self, write: TrackedWrite, made: Collection[str], prefix: str) -> str | None:
        """What the write is about that is neither made by the trial nor named with the prefix."""

    async def irreversible(
        self, write: TrackedWrite, journal: SnapshotStore
    ) -> Irreversible | None:
        """What the write would do that `undo` could not take back, as far as can be foreseen."""

    async def read(self, keys: Collection[str]) -> Rows: ...

    async def around(self, write: TrackedWrite) -> Rows:
        """The records that the write may touch."""

    async def observe(
        self, write: TrackedWrite, reply: Reply | None, journal: SnapshotStore
    ) -> Rows:
        """Fill in the write's edits and the journal's doubts. Gives the records as they are now."""

    async def sweep(self, journal: SnapshotStore) -> None:
        """Search the whole ERP for edits that `observe` has missed."""

    async def undo(self, edits: Mapping[str, Edit], journal: SnapshotStore) -> Mapping[str, str]:
        """Try once. Gives the reasons for what was refused or left alone."""

    def fields(self, key: str, before: Row, after: Row) -> set[str]:
        """Those that differ, apart from the stamps that every write changes."""

    def harmless(self, key: str, edit: Edit) -> bool:
        """Whether later trials can be trusted although this is left."""

    def shown(self, key: str, edit: Edit) -> Change:
        """For grading and reports, without secrets."""

    async def aclose(self) -> None: ...
