"""Builds changes for the instances that compare records, and have no undo log."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, Changes
from erp_harness.core.reader import Record

CallChanges: TypeAlias = tuple[int, list[Change]]
"""A call's number, and what that call changed."""


@dataclass(frozen=True)
class RecordCheckpoint:
    records: Mapping[str, Record]
    calls: int = 0
    """How many calls the instance had noted by then."""
    state: Any = 0
    """What else the instance needs to compare with that moment."""


def record_change(model: str, key: dict[str, Json], before: Json, after: Json) -> Change:
    """Build the change of one record. `None` stands for a record that does not exist."""
    name = (after or before or {}).get("name")
    return Change(
        table=model,
        key=key,
        op="insert" if before is None else "delete" if after is None else "update",
        before=before,
        after=after,
        model=model,
        label=model,
        name=name if isinstance(name, str) else None,
    )


def with_call_numbers(net: Iterable[Change], calls: Sequence[CallChanges]) -> Changes:
    """Mark each change with the numbers of the calls that wrote its record."""
    writers: dict[str, list[int]] = defaultdict(list)
    for number, changes in calls:
        for record in set(map(_row_key, changes)):
            writers[record].append(number)
    return Changes(
        [change.model_copy(update={"calls": writers[_row_key(change)]}) for change in net],
        {n: [c.model_copy(update={"calls": [n]}) for c in changes] for n, changes in calls},
    )


def _row_key(change: Change) -> str:
    return f"{change.table} {change.key}"
