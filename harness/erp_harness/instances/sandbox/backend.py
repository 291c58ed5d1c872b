"""What record snapshots need from one kind of ERP's API."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping

from erp_harness.core.calls import Call, Reply
from erp_harness.core.changes import Change
from erp_harness.core.reader import Facts
from erp_harness.instances.instance import ADMIN, Account
from erp_harness.instances.sandbox.irreversible import Irreversible
from erp_harness.instances.sandbox.record_keys import Row, Rows
from erp_harness.instances.sandbox.safety import Sandbox
from erp_harness.instances.sandbox.snapshot_store import Edit, SnapshotStore, TrackedWrite
from erp_harness.problems.problem import Problem, Step
from erp_harness.problems.seeding import seed_steps
from erp_harness.problems.steps import Verbs


class SnapshotBackend(ABC):
    """Reads, compares and restores a sandbox's records through its API.

    The defaults suit an ERP that does not say who wrote a record, or when.
    """

    facts: Facts
    verbs = Verbs()
    seed_steps: Callable[[Problem], list[Step]] = staticmethod(seed_steps)

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.store_path = sandbox.folder / "journal.json"
        self.store = SnapshotStore.load(self.store_path) or SnapshotStore()

    def save(self) -> None:
        """Write `store` to disk."""
        self.store.save(self.store_path)

    @abstractmethod
    async def open(self, *, take_over: bool = False) -> None:
        """Connect and check the settings. `take_over` ignores another machine's claim."""

    @abstractmethod
    def account(self, role: str) -> Account: ...

    @abstractmethod
    async def send(self, call: Call, role: str) -> Reply: ...

    async def read_for_check(self, call: Call) -> Reply:
        """Read for a check, as far as possible without what others made during the trial."""
        return await self.send(call, ADMIN)

    @abstractmethod
    async def begin(self) -> None:
        """Start a trial, with an empty `store`."""

    def now(self) -> float:
        """Return the earliest time that the ERP's clock may show."""
        return 0

    @abstractmethod
    async def addressed(self, call: Call) -> list[str]:
        """Return the keys of the records that a call names."""

    @abstractmethod
    async def real_record(self, write: TrackedWrite, prefix: str) -> str | None:
        """Name a record of the write that the trial did not make, and that lacks the prefix."""

    @abstractmethod
    async def irreversible(self, write: TrackedWrite) -> Irreversible | None:
        """Predict what the write would do that `undo` could not reverse."""

    @abstractmethod
    async def read(self, keys: Collection[str]) -> Rows:
        """Read these records. Those that do not exist are left out."""

    @abstractmethod
    async def snapshot(self, write: TrackedWrite) -> Rows:
        """Read the records that the write may change."""

    @abstractmethod
    async def find_edits(self, write: TrackedWrite, reply: Reply | None) -> Rows:
        """Fill in the write's edits and the store's doubts. Return the records as they are now."""

    async def sweep(self) -> None:  # noqa: B027
        """Search the whole ERP for edits that `find_edits` has missed."""

    @abstractmethod
    async def undo(self, edits: Mapping[str, Edit]) -> Mapping[str, str]:
        """Try once to undo the edits. Return, by key, why one was refused or left alone."""

    @abstractmethod
    def changed_fields(self, key: str, before: Row, after: Row) -> set[str]:
        """Return the fields that differ, apart from the stamps that every write changes."""

    def is_harmless(self, key: str, edit: Edit) -> bool:
        """Tell whether later trials can be trusted although this edit stays."""
        return False

    @abstractmethod
    def as_change(self, key: str, edit: Edit) -> Change:
        """Turn an edit into a change for grading and reports, with secrets masked."""

    @abstractmethod
    async def aclose(self) -> None: ...
