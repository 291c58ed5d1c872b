"""Cuts evidence down to what is worth storing."""

from collections import Counter
from collections.abc import Iterable, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.check import Finding

ROWS_PER_TABLE = 2_000
_LONGEST_CELL = 2_000
_LONGEST_REPLY = 20_000


def trim_changes(
    changes: Sequence[Change], findings: Iterable[Finding] = ()
) -> tuple[list[Change], dict[str, int]]:
    """The rows to list, and for each table how many are left out.

    Rows that a finding names are left out last, and new rows first.
    """
    named = {(finding.table, str(finding.key)) for finding in findings}
    counts, kept = Counter[str](), set[int]()
    for change in sorted(
        changes, key=lambda c: ((c.table, str(c.key)) not in named, c.op == "insert")
    ):
        counts[change.table] += 1
        if counts[change.table] <= ROWS_PER_TABLE:
            kept.add(id(change))
    omitted = {table: n - ROWS_PER_TABLE for table, n in counts.items() if n > ROWS_PER_TABLE}
    return [trim_change(change) for change in changes if id(change) in kept], omitted


def trim_change(change: Change) -> Change:
    """Keep the columns that differ."""
    columns = change.columns

    def side(row: dict[str, Json] | None) -> dict[str, Json] | None:
        return None if row is None else {c: _cut(row.get(c), _LONGEST_CELL)[0] for c in columns}

    return change.model_copy(update={"before": side(change.before), "after": side(change.after)})


def trim_reply(value: Json) -> Json:
    return _cut(value, _LONGEST_REPLY)[0]


def _cut(value: Json, room: int) -> tuple[Json, int]:
    """The value in about `room` characters, in its own shape, and the room that is left."""
    if isinstance(value, str):
        keep = max(room, 80)
        if len(value) > keep:
            return f"{value[:keep]}… ({len(value) - keep} more characters)", 0
        return value, room - len(value) - 2
    if isinstance(value, dict):
        entries: dict[str, Json] = {}
        for key, item in value.items():
            if room <= 0:
                entries["…"] = f"{len(value) - len(entries)} more"
                break
            entries[key], room = _cut(item, room - len(str(key)))
        return entries, room
    if isinstance(value, list):
        items: list[Json] = []
        for item in value:
            if room <= 0:
                items.append(f"… {len(value) - len(items)} more")
                break
            item, room = _cut(item, room)
            items.append(item)
        return items, room
    return value, room - 4
