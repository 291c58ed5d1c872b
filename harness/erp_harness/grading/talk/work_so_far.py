"""Collects the work that a trial has done so far, by the rules that its ERP gives for talk."""

import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import TypeAlias

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.check import Evidence
from erp_harness.core.read_only import only_reads
from erp_harness.core.reader import Reader
from erp_harness.core.trace import CallEvent
from erp_harness.grading.english.topics import TopicName
from erp_harness.grading.english.values import Kind, Value, references, values
from erp_harness.grading.english.verbs import WorkKind

_MOST_DOCUMENTS = 12
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d)?")
_TYPED_DAY = re.compile(r"'(\d{4}-\d\d-\d\d[ T\d:]*)'")
_NO_FIGURE = re.compile(r"(^|_)(u?ids?|sequence|rank|color|number|priority)$")
# A time is stored in UTC, and may be spoken of as the day that it is at a customer's site.
_ZONES = (timedelta(hours=-10), timedelta(hours=10))


@dataclass
class CellValues:
    """The days, numbers and texts that were found in some rows or replies."""

    days: set[date] = field(default_factory=set)
    numbers: dict[str, set[Decimal]] = field(default_factory=dict)
    """By column, without their signs."""
    texts: set[str] = field(default_factory=set)

    def add(self, value: Json, column: str = "") -> None:
        """Collect the values in a cell, a row, or any nesting of them."""
        if isinstance(value, Mapping):
            for name, cell in value.items():
                self.add(cell, str(name))
        elif isinstance(value, list | tuple):
            for item in value:
                self.add(item, column)
        elif isinstance(value, str):
            self.texts.add(value[:2000].casefold())
            self.days.update(_days_in(value[:2000]))
        elif (number := _number(value)) is not None and not _NO_FIGURE.search(column):
            self.numbers.setdefault(column, set()).add(round(abs(number), 2))

    def figures(self, columns: str = "") -> set[Decimal]:
        """The numbers of the columns whose names match this pattern."""
        return {n for name, some in self.numbers.items() if re.search(columns, name) for n in some}

    def keys(self, kind: Kind | None = None) -> set[str]:
        """The `Value.key` of each phone number, street or other value in the short texts."""
        return {v.key for text in self.texts if len(text) < 200 for v in values(text, kind)}

    def holds(self, words: str) -> bool:
        return any(words in text for text in self.texts)


Row: TypeAlias = Mapping[str, Json]


async def _no_documents(reader: Reader) -> list[Row]:
    return []


@dataclass(frozen=True)
class Columns:
    """The names of the columns that hold the figures of which agents speak."""

    total: str = "total"
    net: str = "net"
    tax: str = "tax"
    open: str = "open"
    payment: str = "amount"
    line_total_pattern: str = "subtotal"
    discount: str = "discount"
    product_name: str = "product.name"
    """The path from a document's line to the name of its product."""


@dataclass(frozen=True)
class TalkRules:
    """What the checks on talk need to know of an ERP. By default, any change fits any claim."""

    columns: Columns = Columns()
    signs: Mapping[WorkKind, Sequence[Callable[[Change], bool]]] = field(default_factory=dict)
    """A kind of work was done if any changed row passes any of its tests."""
    kinds_of_call: Callable[[CallEvent, Sequence[Change]], Iterable[WorkKind]] = lambda *_: ()
    """The kinds of work that show in a call, and not in its rows alone."""
    topic_tests: Mapping[TopicName, Callable[["WorkSoFar"], bool]] = field(default_factory=dict)
    """For every topic or for none, whether the work so far may have brought it about."""
    wrong_figures: Callable[[str, "WorkSoFar"], Iterable[tuple[str, Value]]] = lambda *_: ()
    """The figures of a text that the changed rows contradict, each with its sentence."""
    unused: Callable[[Change], Iterable[str]] = lambda change: ()
    """The columns of a row that the ERP fills although they mean nothing there."""
    notes: Callable[[Evidence], Iterable[str]] = lambda evidence: ()
    """The texts that the agent posted on records."""
    protected_fields: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By model, the fields that `protected` guards. Of any other it guards all stored ones."""
    read_documents: Callable[[Reader], Awaitable[Sequence[Row]]] = _no_documents
    """Reads the documents that a problem names, before the trial."""
    is_order: Callable[[Row], bool] = lambda row: False
    invoices_posted: Callable[[Sequence[Row]], bool] = lambda documents: False
    """Whether there are invoices among those documents, and all of them are posted."""
    was_true: Callable[[TopicName, Sequence[Row], CellValues], bool | None] = lambda *_: None
    """Whether a topic was so before the trial, by those documents and by what the agent read."""


@dataclass
class WorkSoFar:
    """What the agent has changed and read up to some moment of a trial."""

    talk: TalkRules
    stamps: frozenset[str]
    """Columns that never count."""
    wrote: Callable[[Iterable[Change]], bool]
    """Whether any of these changes is to business data."""
    complete: bool
    """Whether every changed row can be seen."""
    today: date
    documents: Sequence[Row]
    """The problem's documents before the trial."""
    more_follows: bool = False
    """A later call changes business data."""
    worked: bool = False
    """Business data has changed, or may have."""
    kinds: set[WorkKind] = field(default_factory=set)
    changes: list[Change] = field(default_factory=list)
    """The changes to business data, in order."""
    record_names: set[str] = field(default_factory=set)
    new: CellValues = field(default_factory=CellValues)
    """What changed cells hold now, and by how much they changed."""
    old: CellValues = field(default_factory=CellValues)
    """What they held."""
    rows: CellValues = field(default_factory=CellValues)
    """All that the changed rows hold or held."""
    typed: CellValues = field(default_factory=CellValues)
    """The days among the arguments of the calls that write."""
    read: CellValues = field(default_factory=CellValues)
    """What the ERP's replies held."""

    @property
    def chose_day(self) -> bool:
        """Whether a changed cell holds a day that the agent typed."""
        return bool(self.typed.days & self.new.days)

    @property
    def is_large(self) -> bool:
        """Whether so many documents changed that a report may derive any figure from them."""
        return len(self._last_numbers(self.talk.columns.total)) > _MOST_DOCUMENTS

    def sums(self, column: str) -> set[Decimal]:
        """For each table, the sum of what the work left in this column."""
        by_table: dict[str, Decimal] = defaultdict(Decimal)
        for (table, _), number in self._last_numbers(column).items():
            by_table[table] += number
        return set(by_table.values())

    def _last_numbers(self, column: str) -> dict[tuple[str, str], Decimal]:
        """By table and row, the last number that the work wrote to a column, without its sign."""
        cells = {
            (change.table, str(change.key)): _number((change.after or {}).get(column))
            for change in self.changes
            if column in change.columns
        }
        return {row: abs(number) for row, number in cells.items() if number is not None}

    def changed_all(self, sentence: str) -> bool:
        """Whether every document that the sentence names occurs in the changed rows."""
        return all(map(self.rows.holds, references(sentence)))

    def add_call(self, event: CallEvent, changes: Sequence[Change]) -> None:
        self.read.add(event.value)
        self.add(changes)
        self.kinds.update(self.talk.kinds_of_call(event, changes))
        if not only_reads(event.call):
            # A day may be typed into a dialog, which is no business data.
            self.typed.add(_TYPED_DAY.findall(str([event.call.args, event.call.kwargs])))
            self.worked |= event.reached and not self.complete

    def add(self, changes: Iterable[Change]) -> None:
        """Add changes, and note the kinds of work that they show."""
        for change in changes:
            business = self.wrote([change])
            for kind, signs in self.talk.signs.items():
                counts = kind not in self.kinds and (business or kind in ("mail", "note"))
                if counts and any(sign(change) for sign in signs):
                    self.kinds.add(kind)
            if business:
                self._add_cells(change)
                self.worked = True

    def has_done(self, kind: WorkKind | None) -> bool:
        """Whether this kind of work was done. Where the rows cannot tell, any work counts."""
        return kind in self.kinds if self.knows(kind) else self.worked

    def knows(self, kind: WorkKind | None) -> bool:
        """Whether the changed rows can tell if this kind of work was done."""
        return self.complete and kind in self.talk.signs

    def _add_cells(self, change: Change) -> None:
        """Add a change to business data, and its cells to `old`, `new` and `rows`."""
        ignored = self.stamps.union(self.talk.unused(change))
        before, after = (
            {column: cell for column, cell in (row or {}).items() if column not in ignored}
            for row in (change.before, change.after)
        )
        self.changes.append(change)
        self.record_names.add((change.name or "").casefold())
        self.rows.add([before, after, change.name])
        for column in set(change.columns) - ignored:
            was, now = before.get(column), after.get(column)
            self.old.add(was, column)
            self.new.add(now, column)
            if (first := _number(was)) is not None and (last := _number(now)) is not None:
                self.new.add(last - first, column)


def _number(value: Json) -> Decimal | None:
    """A cell as a number, or `None` if it is no number of a usual size."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    return Decimal(str(value)) if -1e18 < value < 1e18 else None


def _days_in(text: str) -> Iterator[date]:
    """The days written in a text. A time also gives its day in far-off time zones."""
    for written in _MOMENT.findall(text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(written)
            yield moment.date()
            if moment.hour or moment.minute:
                yield from ((moment + shift).date() for shift in _ZONES)
