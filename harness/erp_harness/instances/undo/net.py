"""From logged writes to their net effect."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, Changes
from erp_harness.instances.undo.images import Layout
from erp_harness.instances.undo.states import RowWrite


class Span(NamedTuple):
    """The call with this number wrote the log's rows after `start`, up to and including `end`."""

    start: int
    end: int
    number: int


@dataclass
class _Row:
    """All images of one row, +1 for each time it was written and -1 for each time it was replaced.

    Weighing them, unlike taking the first and the last, does not depend on the order in which
    nested triggers fired.
    """

    weights: dict[str, int] = field(default_factory=dict)
    layouts: dict[str, Layout] = field(default_factory=dict)
    calls: set[int] = field(default_factory=set)

    def count(self, image: str, layout: Layout, sign: int, call: int | None) -> None:
        self.weights[image] = self.weights.get(image, 0) + sign
        self.layouts[image] = layout
        if call is not None:
            self.calls.add(call)

    @property
    def balance(self) -> int:
        return sum(self.weights.values())


_Tables = defaultdict[str, defaultdict[tuple[str, ...], _Row]]


def net_changes(writes: Iterable[RowWrite], spans: Sequence[Span] = ()) -> Changes:
    """Reduce logged writes to each row's net change, in all and by call. `spans` are in order."""
    whole = _empty_tables()
    calls: defaultdict[int, _Tables] = defaultdict(_empty_tables)
    for write in writes:
        if write.old == write.new:
            continue
        call = call_at(write.position, spans)
        for image, sign in ((write.old, -1), (write.new, 1)):
            if image is not None:
                identity = write.layout.identity(image)
                for tables in (whole,) if call is None else (whole, calls[call]):
                    tables[write.layout.table][identity].count(image, write.layout, sign, call)
    lister = _ChangeLister()
    by_call = {call: lister.list(tables) for call, tables in calls.items()}
    return Changes(lister.list(whole), {call: rows for call, rows in by_call.items() if rows})


def _empty_tables() -> _Tables:
    return defaultdict(lambda: defaultdict(_Row))


def call_at(position: int, spans: Sequence[Span]) -> int | None:
    index = bisect_left(spans, position, key=lambda span: span.end)
    return spans[index].number if index < len(spans) and spans[index].start < position else None


class _ChangeLister:
    """Turns counted rows into `Change`s, and decodes each image only once."""

    def __init__(self) -> None:
        self._decoded: dict[tuple[str, str], dict[str, Json]] = {}

    def list(self, tables: _Tables) -> list[Change]:
        rows = (row for each in tables.values() for row in each.values())
        return [
            change for row in rows if any(row.weights.values()) for change in self._row_changes(row)
        ]

    def _row_changes(self, row: _Row) -> Iterator[Change]:
        gone = [image for image, weight in row.weights.items() if weight < 0]
        come = [image for image, weight in row.weights.items() if weight > 0]
        balance = row.balance
        before = self._decode_image(row, gone[0]) if balance <= 0 else None
        after = self._decode_image(row, come[-1]) if balance >= 0 else None
        op: Literal["insert", "update", "delete"] = (
            "update" if balance == 0 else "insert" if balance > 0 else "delete"
        )
        layout = row.layouts[come[-1] if after is not None else gone[0]]
        values = after or before or {}
        key = {column: values[column] for column in layout.key or layout.columns}
        # Only a table without a key can gain or lose several copies of one row.
        for _ in range(abs(balance) or 1):
            change = Change(
                table=layout.table, key=key, op=op, before=before, after=after,
                calls=sorted(row.calls),
            )  # fmt: skip
            # Images differ without their values differing when 1.0 is rewritten as 1.00.
            if op != "update" or change.columns:
                yield change

    def _decode_image(self, row: _Row, image: str) -> dict[str, Json]:
        layout = row.layouts[image]
        if (layout.table, image) not in self._decoded:
            self._decoded[layout.table, image] = layout.values(image)
        return self._decoded[layout.table, image]
