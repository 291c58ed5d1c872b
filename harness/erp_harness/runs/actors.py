"""Separates the agent's changes from those of other actors, so that guards judge only its own."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, Changes
from erp_harness.core.secret_fields import MASKED, MASKED_ANEW
from erp_harness.core.trace import CallEvent, Event

_Row = dict[str, Json] | None


class _Edit(NamedTuple):
    """One row before and after a call, or before and after the time between two calls."""

    before: _Row
    after: _Row
    by_agent: bool = True

    def cell(self, column: str) -> tuple[Json, Json]:
        return (self.before or {}).get(column), (self.after or {}).get(column)


def agents_changes(changes: Changes, trace: Sequence[Event]) -> Changes:
    """Move what other actors' calls wrote to `by_others`. A write of no call stays the agent's."""
    others = {e.number for e in trace if isinstance(e, CallEvent) and e.actor != "agent"}
    if not others:
        return changes
    net = _group_by_row(changes.net)
    steps = _group_by_row(step for _, some in sorted(changes.by_call.items()) for step in some)
    for row, history in steps.items():
        if theirs := [step for step in history if others.intersection(step.calls)]:
            if len(net[row]) > 1:  # Copies of one row, in a table without a key.
                del net[row][: sum(step.op == net[row][0].op for step in theirs)]
            else:
                net[row] = list(_agents_part(next(iter(net[row]), None), history, others))
    return replace(
        changes,
        net=[change for some in net.values() for change in some],
        by_call={n: some for n, some in changes.by_call.items() if n not in others},
        by_others={n: some for n, some in changes.by_call.items() if n in others},
        refused=[refusal for refusal in changes.refused if refusal.call not in others],
        uncertain=[change for change in changes.uncertain if others.isdisjoint(change.calls)],
    )


def _group_by_row(changes: Iterable[Change]) -> dict[str, list[Change]]:
    rows = defaultdict(list)
    for change in changes:
        rows[f"{change.table} {change.key}"].append(change)
    return rows


def _agents_part(
    net: Change | None, history: Sequence[Change], others: Collection[int]
) -> Iterator[Change]:
    """Yield the agent's net change, if any, to a row that another actor also wrote."""
    edits = list(_edits(net, history, others))
    if not (own := [edit for edit in edits if edit.by_agent]):
        return
    # Whether the agent's own inserts and deletes begin with no row, and end with none.
    turns = [edit for edit in own if edit.before is None or edit.after is None]
    inserted, deleted = turns and turns[0].before is None, turns and turns[-1].after is None
    base = (turns[-1].before or turns[-1].after if turns else own[-1].after) or {}
    columns = {column for edit in own for column in (*(edit.before or ()), *(edit.after or ()))}
    cells = {column: cell for column in sorted(columns) if (cell := _agents_cell(edits, column))}
    before = None if inserted else base | {column: old for column, (old, _) in cells.items()}
    after = None if deleted else base | {column: new for column, (_, new) in cells.items()}
    if before != after:
        op = "insert" if inserted else "delete" if deleted else "update"
        calls = [call for step in history for call in step.calls if call not in others]
        update = {"op": op, "before": before, "after": after, "calls": calls}
        yield (net or history[-1]).model_copy(update=update)


def _edits(
    net: Change | None, history: Sequence[Change], others: Collection[int]
) -> Iterator[_Edit]:
    """Yield a row's edits in order: those of calls, and those that happened between calls."""
    row, last = (net.before, net.after) if net else (history[0].before,) * 2
    for step in history:
        yield from _gap(row, step.before)
        yield _Edit(step.before, step.after, step.calls[0] not in others)
        row = step.after
    yield from _gap(row, last)
    # A masked secret looks the same in every gap, so only the net change shows such an edit.
    explained = {column for step in history for column in step.columns}
    if net and net.before and last and (rest := set(net.columns) - explained):
        yield _Edit(last | {column: net.before.get(column) for column in rest}, last)


def _gap(before: _Row, after: _Row) -> Iterator[_Edit]:
    """Yield the edit that no call made between these two states of a row, if there was one."""
    if before is None or after is None:
        yield from [_Edit(before, after)] if before != after else []
    elif changed := {c: v for c, v in before.items() if not _is_same(v, after.get(c, v))}:
        yield _Edit(after | changed, after)


def _is_same(one: Json, other: Json) -> bool:
    texts = {repr(value).replace(MASKED_ANEW, MASKED) for value in (one, other)}
    return one == other or len(texts) == 1


def _agents_cell(edits: Sequence[_Edit], column: str) -> tuple[Json, Json] | None:
    """Give a column's value before and after the agent's edits, unless they cancel out."""
    touching = (edit for edit in edits if edit.cell(column)[0] != edit.cell(column)[1])
    runs = [list(run) for by_agent, run in groupby(touching, lambda e: e.by_agent) if by_agent]
    cells = [(run[0].cell(column)[0], run[-1].cell(column)[1]) for run in runs]
    if not (cells := [(old, new) for old, new in cells if old != new]):
        return None
    old, new = cells[0][0], cells[-1][1]
    if cells[1:] and all(isinstance(value, float) for cell in cells for value in cell):
        # What others added to an amount in between is no effect of the agent's.
        old = round(new - sum(after - before for before, after in cells), 9)
    return cells[-1] if old == new else (old, new)
