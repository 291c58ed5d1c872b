"""What a call would do to a sandbox that no reset can undo."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from erp_harness.core.calls import Call, CallError, Reply
from erp_harness.instances.sandbox.snapshot_store import Edit, Rows

_WORD = re.compile("[A-Z]?[a-z]+")
_DELETES = {"unlink", "delete", "purge"}
_DELETES_PARTS = {"remove", "merge", "clear", "unreconcile", "unsubscribe", "discard"}


@dataclass(frozen=True)
class Irreversible:
    what: str
    """Completes "The call would"."""
    edits: Mapping[str, Edit] = field(default_factory=dict)
    """What it would do to records that existed before the trial, where that is known."""
    steps: Collection[str] = ()
    """The steps and methods by which a solution would do the same, if the edits do not tell."""

    def reply(self, call: Call) -> Reply:
        message = (
            f"{call.name} was not sent: it would {self.what}, which cannot be undone on this "
            "sandbox. Only the run's flag --erp-with-residue allows that."
        )
        return Reply(error=CallError(kind="access", message=message))


def by_its_name(method: str, rows: Rows) -> Irreversible | None:
    """For a method with a name such as `unlink`, `action_merge` or `BulkDelete` on these rows."""
    words = {word.lower() for word in _WORD.findall(method)}
    if words & _DELETES:
        return deletion(rows)
    if rows and (named := words & _DELETES_PARTS):
        what = f"delete parts of {listed(rows)}"
        return Irreversible(what, changed(rows, ["state"]), [method, *named])
    return None


def deletion(rows: Rows) -> Irreversible | None:
    edits = {key: Edit(before=row, after=None) for key, row in rows.items()}
    return Irreversible(f"delete {listed(rows)}", edits) if rows else None


def update(what: str, rows: Rows, fields: Collection[str]) -> Irreversible | None:
    return Irreversible(f"{what} {listed(rows)}", changed(rows, fields)) if rows else None


def changed(rows: Rows, fields: Collection[str]) -> dict[str, Edit]:
    """Edits that give these fields a new value, whatever it may be."""
    new = dict.fromkeys(fields, "another value")
    return {key: Edit(before=row, after=row | new) for key, row in rows.items()}


def listed(keys: Collection[str]) -> str:
    more = f" and {len(keys) - 3} more" if len(keys) > 3 else ""
    return ", ".join(sorted(keys)[:3]) + more
