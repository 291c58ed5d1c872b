"""What a call would do to a sandbox that no reset can undo."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from erp_harness.core.calls import Call, CallError, Reply
from erp_harness.instances.sandbox.record_keys import Rows
from erp_harness.instances.sandbox.snapshot_store import Edit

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
        """Build the error that the agent gets when the call is not sent."""
        message = (
            f"{call.name} was not sent: it would {self.what}, which cannot be undone on this "
            "sandbox. Only the run's flag --erp-with-residue allows that."
        )
        return Reply(error=CallError(kind="access", message=message))


def deletion_by_name(method: str, rows: Rows) -> Irreversible | None:
    """Predict what a method deletes from its name, such as `unlink` or `action_merge`."""
    words = {word.lower() for word in _WORD.findall(method)}
    if words & _DELETES:
        return deletion(rows)
    if rows and (named := words & _DELETES_PARTS):
        what = f"delete parts of {describe_keys(rows)}"
        return Irreversible(what, placeholder_edits(rows, ["state"]), [method, *named])
    return None


def deletion(rows: Rows) -> Irreversible | None:
    """Describe deleting these rows as an irreversible call, if there are any."""
    edits = {key: Edit(before=row, after=None) for key, row in rows.items()}
    return Irreversible(f"delete {describe_keys(rows)}", edits) if rows else None


def overwrite(what: str, rows: Rows, fields: Collection[str]) -> Irreversible | None:
    """Describe a lasting change to these records' fields, or return `None` for no records."""
    edits = placeholder_edits(rows, fields)
    return Irreversible(f"{what} {describe_keys(rows)}", edits) if rows else None


def placeholder_edits(rows: Rows, fields: Collection[str]) -> dict[str, Edit]:
    """Build edits that give these fields a new value, for when the real one is not known."""
    new = dict.fromkeys(fields, "another value")
    return {key: Edit(before=row, after=row | new) for key, row in rows.items()}


def describe_keys(keys: Collection[str]) -> str:
    more = f" and {len(keys) - 3} more" if len(keys) > 3 else ""
    return ", ".join(sorted(keys)[:3]) + more
