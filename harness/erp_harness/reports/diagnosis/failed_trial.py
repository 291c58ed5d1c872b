"""A failed trial's evidence, arranged for the questions that the rules ask."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.check import CheckResult
from erp_harness.core.trace import CallEvent, Event, seen_by_agent
from erp_harness.reports.formatting import as_text, one_line
from erp_harness.reports.tau_file import actions_in, is_read
from erp_harness.runs.formats import Result

_EDIT = re.compile(r"write|create|web_save|load|(update|set|put|patch)(_.*)?", re.IGNORECASE)
_UNDOING = re.compile(r"cancel|unlink|delete|archive")
_BOOKKEEPING = re.compile(r"id|sequence|(write|create)_(date|uid)|(created|updated)_at")
_WORD = re.compile(r"[\w@+-]+(?:[.,][\w@+-]+)*")
_TIME = re.compile(r"(?<=^\d{4}-\d\d-\d\d)[ t].*")
_BLANKS = frozenset({"", "0", "false", "true", "none", "null"})
_COUNTING = frozenset({"count", "number", "many", "exactly", "one", "once", "single"})
_MOST_CELLS = 20_000


def normalize(value: Json) -> str:
    """Give a value one spelling: the same for 10 and "10.00", and for a day at any hour."""
    word = _TIME.sub("", str(value).strip().lower())
    try:
        return f"{float(word.replace(',', '')):.10g}"
    except ValueError:
        return word


def leaves(value: Json, *, keys: bool = False) -> Iterator[Json]:
    """Yield every scalar inside nested lists and dicts, and with `keys` the dicts' keys too."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            pending.extend([*item, *item.values()] if keys else item.values())
        elif isinstance(item, list | tuple):
            pending.extend(item)
        else:
            yield item


def terms(value: Json) -> set[str]:
    """Return the normalized scalars inside a value, and the words and quotations in its strings."""
    whole = list(leaves(value))
    quoted = (q for item in whole for q in re.findall(r"[\"'“]([^\"'”]+)[\"'”]", str(item)))
    words = (word for item in whole if isinstance(item, str) for word in _WORD.findall(item))
    return {normalize(item) for item in (*whole, *quoted, *words)}


@dataclass(frozen=True)
class WrittenCell:
    event: CallEvent
    change: Change
    column: str

    @cached_property
    def value(self) -> Json:
        return (self.change.after or {}).get(self.column)

    @cached_property
    def values(self) -> set[str]:
        """The normalized scalars in the value, without blanks and defaults that match anything."""
        return {normalize(leaf) for leaf in leaves(self.value)} - _BLANKS

    @property
    def is_given(self) -> bool:
        """Whether the call's arguments name this column."""
        return self.column in leaves([self.event.call.args, self.event.call.kwargs], keys=True)

    @property
    def row_name(self) -> str:
        return one_line(self.change.name or f"{self.change.table} {self.change.key}", 80)

    def __str__(self) -> str:
        return f"{self.column} of {self.row_name} to {one_line(as_text(self.value), 80)}"


class Mismatch:
    """An unmet expectation on records, reduced to the values that were wanted and found."""

    def __init__(self, check: CheckResult) -> None:
        expected, found = check.expected, check.found
        asked: Json = None
        self.count: Json = None
        """How many records were found, if the check counts them."""
        if isinstance(expected, dict) and isinstance(found, dict):
            asked, self.count = expected.get("count"), found.get("count")
            differing = [n for n in found if n != "count" and found[n] != expected.get(n)]
            expected = {name: expected.get(name) for name in differing}
            found = {name: found[name] for name in differing}
        self.check, self.wanted, self.got = check, terms(expected), terms(found)
        about = " ".join(map(str, leaves([check.name, expected], keys=True)))
        self.words = set(re.findall(r"\w+", about.lower()))
        if self.words & _COUNTING and isinstance(expected, int) and isinstance(found, int):
            asked, self.count = expected, found
        counts = isinstance(asked, int) and isinstance(self.count, int)
        self.surplus: int = self.count - asked if counts else 0
        """The number of records found beyond those wanted. It is negative if some are missing."""

    def names(self, column: str) -> bool:
        """Whether the check's name or its expected value mentions this column."""
        return column in self.words or set(column.removesuffix("_id").split("_")) <= self.words


class FailedTrial:
    """A failed trial's calls and checks, sorted into the lists that the rules ask about."""

    def __init__(self, result: Result, trace: Sequence[Event]) -> None:
        self.result = result
        self.trace = trace
        self.calls = [event for event in seen_by_agent(trace) if isinstance(event, CallEvent)]
        self.failed = [check for check in result.checks if not check.passed]
        self.attempts = [e for e in self.calls if e.changes or not is_read(e.call.method)]
        """The calls that were meant to change something."""
        self.writes = [e for e in self.attempts if e.changes or not e.error]
        self.edits = [e for e in self.calls if _EDIT.fullmatch(e.call.method)]
        """The calls that set fields, instead of running an action."""
        self.cancellations = [e for e in self.writes if _UNDOING.search(e.call.method)]
        self.stopped = result.stop is not None and result.stop.reason != "finished"
        met = [check for check in result.checks if check.passed and check.kind == "expectation"]
        # An answer of "DONE" costs nothing, and shows no work.
        self.met = [check for check in met if check.about in ("record", "other")]
        unmet = [check for check in self.failed if check.kind == "expectation"]
        self.mismatches = [Mismatch(c) for c in unmet if c.about in ("record", "other")]
        self.differences = [f for check in unmet if check.about == "effect" for f in check.findings]
        """The findings on how the effects differ from the solution's."""
        has_effect = self.writes and any(check.about == "effect" for check in met)
        partly_met = any(each.check.share for each in self.mismatches)
        self.made_progress = bool(self.met or has_effect or partly_met)
        self._given = {
            event.number: {normalize(leaf) for leaf in leaves([event.call.args, event.call.kwargs])}
            for event in self.writes
        }

    def last_edit(self, up_to_call: int) -> CallEvent | None:
        done = (event for event in reversed(self.edits) if event.changes or not event.error)
        return next((event for event in done if event.number <= up_to_call), None)

    def broken_guards(self, *abouts: str) -> list[CheckResult]:
        """Return the failed guards whose `about` is one of these."""
        guards = ("damage", "forged", "invariant", "trace")
        return [
            check
            for check in self.failed
            if check.about in abouts and (check.kind == "guard" or check.about in guards)
            if not (check.about == "record" and actions_in(check.expected))
        ]

    def blamed_calls(self, checks: Sequence[CheckResult]) -> list[CallEvent]:
        """Return the calls that the checks' findings name, directly or through a row."""
        findings = [finding for check in checks for finding in check.findings]
        numbers = {number for finding in findings for number in finding.calls}
        rows = {as_text([f.table, f.key]) for f in findings if f.table and not f.calls}
        return [
            event
            for event in self.calls
            if event.number in numbers
            or (rows and any(as_text([c.table, c.key]) in rows for c in event.changes))
        ]

    @cached_property
    def cells(self) -> list[WrittenCell]:
        """The last write to each cell, in the order of the calls."""
        last: dict[tuple[str, str, str], WrittenCell] = {}
        for event in self.writes:
            own = event.changes or [c for c in self.result.changes if event.number in c.calls]
            for change in own:
                for column in change.columns:
                    if not _BOOKKEEPING.fullmatch(column) and len(last) < _MOST_CELLS:
                        place = (change.table, str(change.key), column)
                        last[place] = WrittenCell(event, change, column)
        return sorted(last.values(), key=lambda cell: cell.event.number)

    def call_that_gave(self, cell: WrittenCell) -> CallEvent | None:
        """Return the latest call, up to the cell's own, whose arguments hold the cell's value."""
        earlier = (event for event in reversed(self.writes) if event.number <= cell.event.number)
        return next((event for event in earlier if cell.values & self._given[event.number]), None)
