"""The snapshots of one trial, kept on disk until the sandbox has been put back."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from erp_harness.core.calls import Call
from erp_harness.core.errors import BadInput
from erp_harness.core.storage import write_file
from erp_harness.instances.sandbox.record_keys import Row, Rows, model_of


def differing_fields(before: Row | None, after: Row | None) -> set[str]:
    old, new = before or {}, after or {}
    return {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


class Edit(BaseModel):
    """One record before and after a write. `None` means that it did not exist."""

    before: Row | None
    after: Row | None
    unseen: bool = False
    """The record was changed before any snapshot of it was taken."""
    incidental: bool = False
    """It is undone, but not graded, since others of its kind cannot be seen."""


class TrackedWrite(BaseModel):
    """One call that may write, or one round of undoing, with its snapshot and its edits."""

    call: Call | None = None
    number: int | None = None
    addressed: list[str] = []
    snapshot: Rows | None = None
    """Kept until the edits are known."""
    began: float = 0
    ended: float | None = None
    """Both by the ERP's clock."""
    edits: dict[str, Edit] = {}
    watched: dict[str, Edit] = {}
    """What changed under --erp-watch meanwhile, with nothing to say who changed it."""

    @property
    def side_effects(self) -> dict[str, Edit]:
        """The watched changes that count as the call's doing: none, if it only set values.

        Values are judged themselves, and what the ERP made of them may be a colleague's work.
        """
        return {} if self.call is None or self.call.method in ("create", "write") else self.watched

    def with_side_effects(self) -> Self:
        return self.model_copy(update={"edits": self.side_effects | self.edits})

    def is_bulk(self, key: str) -> bool:
        """Tell whether the call changed a record of its model without ids, as an import does."""
        if self.call is None or self.call.method == "create" or model_of(key) != self.call.model:
            return False
        return self.call.model not in map(model_of, self.addressed)


class StoredFile(BaseModel):
    """A JSON file in the sandbox's folder. A missing one loads as empty."""

    format: int = 1

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            stored = cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValidationError):
            stored = None
        if stored is None or stored.format != 1:
            raise BadInput(
                f"{path} is damaged, or of a newer erp-harness. Put the sandbox back by other "
                "means, and then delete that file."
            )
        return stored

    def save(self, path: Path) -> None:
        write_file(path, self.model_dump_json())


class SnapshotStore(StoredFile):
    """All that is known of one trial's writes, and of what others changed meanwhile."""

    since: float = 0
    accounts: list[int] = []
    """Those that the trial writes as."""
    writes: list[TrackedWrite] = []
    swept: int = 0
    """How many of the writes have been followed by a search of the whole ERP."""
    latest: dict[str, Row | None] = {}
    """The records that the problem names or the trial changed, as they were last seen."""
    theirs: dict[str, set[str]] = {}
    """Among those, the fields that someone else has changed."""
    doubts: Rows = {}
    """What changed during a write, by it or by someone else, with the values from before."""
    notes: list[str] = []

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def mark_theirs(self, key: str, fields: Iterable[str]) -> None:
        self.theirs.setdefault(key, set()).update(fields)

    @property
    def is_swept(self) -> bool:
        """Whether the whole ERP has been searched for edits since the last write."""
        return self.swept == len(self.writes)

    @property
    def made(self) -> set[str]:
        """The keys of the records that the trial created."""
        return {key for key, edit in net_edits(self.writes).items() if edit.before is None}


class Residue(StoredFile):
    """What earlier trials left that could affect a later one, with the values from before."""

    lines: list[str] = []
    edits: list[dict[str, Edit]] = []


def net_edits(writes: Sequence[TrackedWrite]) -> dict[str, Edit]:
    """Combine the writes' edits by record, without what others changed between them."""
    found: dict[str, Edit] = {}
    for write in writes:
        for key, edit in write.edits.items():
            first = found.setdefault(key, edit)
            after = edit.after
            if first.after and edit.before and after:
                changed = differing_fields(edit.before, after)
                after = first.after | {name: after.get(name) for name in changed}
            found[key] = first.model_copy(update={"after": after})
    return {key: edit for key, edit in found.items() if edit.before or edit.after}
