"""Tells a call's transactions from those of colleagues and scheduled jobs.

Odoo reaches Postgres as one role for everybody. What tells them apart is when a transaction ran,
whose account Odoo stamped its rows with, and whether it wrote the records that the call named.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from pydantic import BaseModel

from erp_harness.core.calls import Call, Json, Reply, as_list
from erp_harness.core.changes import table_of
from erp_harness.core.read_only import only_reads
from erp_harness.instances.undo.images import Layout
from erp_harness.instances.undo.shared import LogEntry

_SUPERUSER = 1
_MOST_IDS = 12
_JOB_PROGRESS = "ir_cron_progress"
_JOBS = {"ir_cron", _JOB_PROGRESS}

RowId = tuple[str, Json]
"""A table, and the id of a row in it. A link's row stands for itself."""


class CallSummary(BaseModel):
    """A call's name, account and record ids. It is stored before the call is sent."""

    format: int = 1
    name: str
    uid: int
    table: str
    ids: list[int]
    may_write: bool

    @classmethod
    def of(cls, call: Call, uid: int) -> Self:
        ids = _integer_ids(call.kwargs.get("ids", call.args[0] if call.args else None))
        table = table_of(call.model)
        return cls(name=call.name, uid=uid, table=table, ids=ids, may_write=not only_reads(call))

    def answered(self, reply: Reply) -> Self:
        """Return a copy with the ids that the call created, and with whether it failed."""
        made = _integer_ids(reply.value) if self.name.endswith((".create", ".copy")) else []
        may_write = self.may_write and not reply.error
        return self.model_copy(update={"ids": [*self.ids, *made], "may_write": may_write})


def _integer_ids(value: Json) -> list[int]:
    return [each for each in as_list(value) if type(each) is int]


@dataclass
class Transaction:
    """The rows that one Postgres transaction wrote, and the Odoo accounts stamped on them."""

    accounts: set[int] = field(default_factory=set)
    written: dict[RowId, int] = field(default_factory=dict)
    """Each row, with the position of its last write."""
    replaced: set[RowId] = field(default_factory=set)
    """Those that were there before it."""
    about: set[RowId] = field(default_factory=set)
    """The records that its notes, activities and attachments belong to."""
    statements: list[str] = field(default_factory=list)

    @property
    def is_job(self) -> bool:
        return any(table == _JOB_PROGRESS for table, _ in self.written)

    def add(self, entry: LogEntry, layout: Layout) -> None:
        old, new = (layout.values(image) if image else {} for image in (entry.old, entry.new))
        row = layout.table, (new or old).get("id", entry.new or entry.old)
        if old and row not in self.written:
            self.replaced.add(row)
        self.written[row] = entry.position
        stamps = [(side.get("write_uid"), side.get("write_date")) for side in (old, new)]
        if new.get("write_uid") and all(stamps[1]) and stamps[0] != stamps[1]:
            self.accounts.add(new["write_uid"])
        if isinstance(model := new.get("res_model") or new.get("model"), str):
            self.about.add((table_of(model), new.get("res_id")))


def group_by_transaction(
    entries: Iterable[LogEntry], layouts: Mapping[str, Layout]
) -> dict[str, Transaction]:
    found: dict[str, Transaction] = defaultdict(Transaction)
    for entry in entries:
        if entry.kind in ("schema", "sequence"):
            found[entry.transaction].statements.append(entry.old or "")
        elif layout := layouts.get(entry.relation or ""):
            found[entry.transaction].add(entry, layout)
    return dict(found)


def attribute(call: CallSummary, during: Mapping[str, Transaction]) -> tuple[list[str], str | None]:
    """Return the ids of the call's own transactions, and a message if any is in doubt.

    `during` are the transactions that began and committed while the call ran, in order.
    """
    named = {(call.table, one) for one in call.ids}
    candidates = {
        name: each
        for name, each in during.items()
        if not each.is_job and (call.uid in each.accounts or each.accounts <= {_SUPERUSER})
    }
    stamped = [name for name, each in candidates.items() if call.uid in each.accounts]
    likely = stamped
    if len(stamped) != 1:
        likely = [name for name in stamped or candidates if named & during[name].written.keys()]
    ours = likely[:] if call.may_write and len(likely) == 1 else []
    unexplained = []
    for name, each in candidates.items():
        if name in ours:
            continue
        tables = {table for table, _ in each.written}
        # Odoo sends a call's mail after its commit, in a transaction that touches nothing else.
        if each.replaced and each.replaced <= {row for own in ours for row in during[own].written}:
            ours.append(name)
        elif name in stamped or (call.may_write and not ours and tables - _JOBS):
            unexplained.append(each)
    if not unexplained:
        return ours, None
    rows = describe_rows(row for each in unexplained for row in each.written)
    return ours, f"Whether {call.name} or someone else wrote {rows} is not known."


def conflicting_rows(ours: Iterable[Transaction], theirs: Iterable[Transaction]) -> set[RowId]:
    """Return our rows that others have since changed, or have attached a note or a file to."""
    first: dict[RowId, int] = {}
    made: set[RowId] = set()
    for each in ours:
        first = each.written | first
        made |= each.written.keys() - each.replaced
    found: set[RowId] = set()
    for each in theirs:
        found |= {row for row, at in each.written.items() if at > first.get(row, at)}
        found |= each.about & made
    return found


def describe_rows(rows: Iterable[RowId]) -> str:
    """List rows for a message, as in "sale_order 41, 42; sale_order_line 97"."""
    ids: dict[str, dict[Json, None]] = defaultdict(dict)
    for table, one in rows:
        ids[table][one] = None
    parts = [
        f"{table} {', '.join(map(str, each))}"
        if len(each) <= _MOST_IDS and all(isinstance(one, int) for one in each)
        else f"{table} ({len(each)} of its rows)"
        for table, each in ids.items()
    ]
    return "; ".join(parts) or "the schema"
