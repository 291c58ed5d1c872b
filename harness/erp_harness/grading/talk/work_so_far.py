"""The work that a trial has done up to some moment, as the guard on claims sees it."""

import re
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
from erp_harness.grading.english.values import Value
from erp_harness.grading.english.verbs import WorkKind

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d)?")
_TYPED_DAY = re.compile(r"'(\d{4}-\d\d-\d\d[ T\d:]*)'")
_NO_FIGURE = re.compile(r"(^|_)(u?ids?|sequence|rank|color|number|priority)$")
# A time is stored in UTC, and may be spoken of as the day that it is at a customer's site.
_ZONES = (timedelta(hours=-10), timedelta(hours=10))


@dataclass
class CellValues:
    """Values found in rows or replies."""

    days: set[date] = field(default_factory=set)
    numbers: dict[str, set[Decimal]] = field(default_factory=dict)
    """By column, without their signs."""
    texts: set[str] = field(default_factory=set)

    def add(self, value: Json, column: str = "") -> None:
        if isinstance(value, Mapping):
            for name, cell in value.items():
                self.add(cell, str(name))
        elif isinstance(value, list | tuple):
            for item in value:
                self.add(item, column)
        elif isinstance(value, str):
            self.texts.add(value[:2000].casefold())
            self.days.update(_days(value[:2000]))
        elif (number := _number(value)) is not None and not _NO_FIGURE.search(column):
            self.numbers.setdefault(column, set()).add(round(abs(number), 2))

    def figures(self, columns: str = "") -> set[Decimal]:
        """Those of the columns that match."""
        return {n for name, some in self.numbers.items() if re.search(columns, name) for n in some}

    def holds(self, words: str) -> bool:
        return any(words in text for text in self.texts)


Row: TypeAlias = Mapping[str, Json]


async def _no_documents(reader: Reader) -> list[Row]:
    return []


@dataclass(frozen=True)
class TalkRules:
    """What the checks on talk have to know of an ERP. By default, any work may be any deed."""

    signs: Mapping[WorkKind, Sequence[Callable[[Change], bool]]] = field(default_factory=dict)
    """A deed has left its mark if any changed row shows any of its signs."""

    deeds_of: Callable[[CallEvent, Sequence[Change]], Iterable[WorkKind]] = lambda *_: ()
    """The deeds that show in a call, and not in its rows alone."""

    shown: Mapping[TopicName, Callable[["Progress"], bool]] = field(default_factory=dict)
    """For every topic or none, whether the work so far may be what it speaks of."""

    has_credit_note: Callable[["Progress"], bool] = lambda work: False
    wrong_figures: Callable[[str, "Progress"], Iterable[tuple[str, Value]]] = lambda text, work: ()
    """The figures of a text that the changed rows deny, each with its sentence."""

    total: str = "total"
    """The column that holds a document's total."""

    notes: Callable[[Evidence], Iterable[str]] = lambda evidence: ()
    """The texts that the agent posted on records."""

    telling: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By model, the fields that `protected` guards. Of any other it guards all stored ones."""

    standing: Callable[[Reader], Awaitable[Sequence[Row]]] = _no_documents
    """The documents that a problem names, as they are before the trial."""

    is_order: Callable[[Row], bool] = lambda row: False
    invoices_posted: Callable[[Sequence[Row]], bool] = lambda documents: False
    """Whether there are invoices among those documents, and all of them are posted."""

    was_true: Callable[[TopicName, Sequence[Row], CellValues], bool | None] = (
        lambda topic, documents, read: None
    )
    """Whether a topic was so before the trial, by those documents and by what the agent read."""


@dataclass
class Progress:
    talk: TalkRules
    stamps: frozenset[str]
    wrote: Callable[[Iterable[Change]], bool]
    """Whether any of these changes is to business data."""

    complete: bool
    """Whether every changed row can be seen."""
    worked: bool = False
    """Business data has changed, or may have."""
    deeds: set[WorkKind] = field(default_factory=set)
    changes: list[Change] = field(default_factory=list)
    """Of business data, in order."""
    names: set[str] = field(default_factory=set)
    """Of the changed records."""
    new: CellValues = field(default_factory=CellValues)
    """What changed cells hold now, and by how much they changed."""
    old: CellValues = field(default_factory=CellValues)
    """What they held."""
    rows: CellValues = field(default_factory=CellValues)
    """All that the changed rows hold or held."""
    typed: CellValues = field(default_factory=CellValues)
    """The days among the arguments of the calls that write."""
    read: CellValues = field(default_factory=CellValues)

    def follow(self, event: CallEvent, changes: Sequence[Change]) -> None:
        self.read.add(event.value)
        self.add(changes)
        self.deeds.update(self.talk.deeds_of(event, changes))
        # A day may be typed into a dialog, which is no business data.
        if not only_reads(event.call):
            self.typed.add(_TYPED_DAY.findall(str([event.call.args, event.call.kwargs])))
        if not self.complete and event.reached and not only_reads(event.call):
            self.worked = True

    def add(self, changes: Iterable[Change]) -> None:
        for change in changes:
            business = self.wrote([change])
            for deed, signs in self.talk.signs.items():
                counts = deed not in self.deeds and (business or deed in ("mail", "note"))
                if counts and any(sign(change) for sign in signs):
                    self.deeds.add(deed)
            if business:
                self._take(change)
                self.worked = True

    def has_done(self, deed: WorkKind | None) -> bool:
        """Where the kind of deed cannot be told from the rows, any work may be it."""
        return deed in self.deeds if self.knows(deed) else self.worked

    def knows(self, deed: WorkKind | None) -> bool:
        return self.complete and deed in self.talk.signs

    def _take(self, change: Change) -> None:
        before, after = (
            {column: cell for column, cell in (row or {}).items() if column not in self.stamps}
            for row in (change.before, change.after)
        )
        self.changes.append(change)
        self.names.add((change.name or "").casefold())
        self.rows.add([before, after, change.name])
        for column in set(change.columns) - self.stamps:
            was, now = before.get(column), after.get(column)
            self.old.add(was, column)
            self.new.add(now, column)
            if (first := _number(was)) is not None and (last := _number(now)) is not None:
                self.new.add(last - first, column)


def _number(value: Json) -> Decimal | None:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    return Decimal(str(value)) if -1e18 < value < 1e18 else None


def _days(text: str) -> Iterator[date]:
    for written in _MOMENT.findall(text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(written)
            yield moment.date()
            if moment.hour or moment.minute:
                yield from ((moment + shift).date() for shift in _ZONES)
