"""Rules that tie a difference from the solution to the call behind it."""

import re
from dataclasses import dataclass
from functools import cached_property

from erp_harness.core.check import Finding
from erp_harness.reports import text
from erp_harness.reports.diagnosis.clues import Cell, Clues, is_edit, is_undoing, terms
from erp_harness.reports.diagnosis.formats import Diagnosis, Kind

_UNFINISHED = re.compile(
    r"^Missing|\bis (empty|0|off)$|\bas draft\b|left open|not applied|in a draft|was not deleted$"
)


@dataclass(frozen=True)
class _Difference:
    """A finding of the check on effects, which reads `Record: this. The solution has that`."""

    finding: Finding
    ours: str
    theirs: str

    @classmethod
    def all(cls, clues: Clues) -> list["_Difference"]:
        lines = ((each, *each.line.partition(". The solution has ")) for each in clues.differences)
        return [cls(finding, ours, theirs) for finding, ours, _, theirs in lines]

    @property
    def is_unfinished(self) -> bool:
        return _UNFINISHED.search(self.ours) is not None

    @property
    def is_extra(self) -> bool:
        return self.theirs == "none" or self.ours.endswith("is not in the solution")

    @cached_property
    def _found(self) -> set[str]:
        return terms(self.ours.split('": ', 1)[-1]) - terms(self.theirs)

    def left_by(self, cell: Cell) -> bool:
        """Whether the cell holds a value that the work has and the solution has not."""
        # A document whose lines alone were edited has no calls of its own.
        calls = self.finding.calls
        is_near = cell.event.number in calls if calls else cell.change.op == "update"
        return is_near and bool(cell.values & self._found)

    def blame(self, kind: Kind, call: int) -> Diagnosis:
        return Diagnosis(kind=kind, call=call, why=f"Differs: {text.first_of([self.finding])}")


def done_elsewhere(clues: Clues) -> Diagnosis | None:
    """It left the solution's record alone, and all that it wrote is damage."""
    damage = clues.broken("damage")
    harmful, undone = clues.culprits(damage), [f for f in clues.differences if not f.calls]
    if clues.gaps or clues.progress or not undone or not harmful or harmful != clues.writes:
        return None
    event, kinds = harmful[0], {each.line.partition(' "')[0] for each in damage[0].findings}
    is_alike = any(f'{kind} "' in each.line for kind in kinds for each in undone)
    if not is_alike or all(change.op == "insert" for change in event.changes):
        return None
    why = f"{event.call.name} went to the wrong record. {text.complaint(damage[0])}"
    return Diagnosis(kind="wrong_argument", call=event.number, why=why)


def undone_instead(clues: Clues) -> Diagnosis | None:
    """Its last deed was to cancel or delete, and the solution's result is missing."""
    if clues.gaps or clues.progress or not clues.writes or not is_undoing(clues.writes[-1]):
        return None
    event, missing = clues.writes[-1], [f for f in clues.differences if not f.calls]
    if not missing:
        return None
    why = f"{event.call.name} does not do what was asked. {text.first_of(missing)}"
    return Diagnosis(kind="wrong_tool", call=event.number, why=why)


def value_given(clues: Clues) -> Diagnosis | None:
    """A call gave the very value that differs."""
    for each in _Difference.all(clues):
        cells = [] if each.is_unfinished or each.is_extra else clues.cells
        if given := next(filter(None, (clues.source(c) for c in cells if each.left_by(c))), None):
            return each.blame("wrong_argument", given.number)
    return None


def other_result(clues: Clues) -> Diagnosis | None:
    """The checks are met, and what it made goes beyond the solution or departs from it."""
    every = _Difference.all(clues)
    for each in every:
        if clues.gaps or each.is_unfinished or not each.finding.calls:
            continue
        calls = sorted(each.finding.calls)
        if re.search(r"\bas draft\b", each.theirs):
            return each.blame("unintended_action", calls[-1])
        if all(other.is_extra for other in every):
            return each.blame("unintended_action", calls[0])
        if _was_changed(clues, each):
            edits = [e.number for e in clues.writes if e.number <= calls[-1] and is_edit(e)]
            return each.blame("wrong_argument", (edits or calls)[-1])
    return None


def _was_changed(clues: Clues, difference: _Difference) -> bool:
    """A record that a call touched may still differ only in what the call left alone."""
    finding = difference.finding
    for cell in (each for each in clues.cells if each.event.number in finding.calls):
        is_new = cell.change.op == "insert"
        is_the_record = (cell.change.table, cell.change.key) == (finding.table, finding.key)
        # A finding names a related record, and the row holds only its id.
        is_typed = cell.is_given and (is_new or cell.column.endswith("_id"))
        if difference.left_by(cell) or is_typed or (is_new and is_the_record):
            return True
    return False
