"""Rules that tie a difference from the solution to the call behind it."""

import re
from dataclasses import dataclass
from functools import cached_property

from erp_harness.core.check import Finding
from erp_harness.reports.diagnosis.failed_trial import (
    FailedTrial,
    WrittenCell,
    is_edit,
    is_undoing,
    terms,
)
from erp_harness.reports.diagnosis.formats import Diagnosis, MistakeKind
from erp_harness.reports.trial_text import check_failure, first_finding

_UNFINISHED = re.compile(
    r"^Missing|\bis (empty|0|off)$|\bas draft\b|left open|not applied|in a draft|was not deleted$"
)


@dataclass(frozen=True)
class _Difference:
    """A finding on effects, split into what the agent left and what the solution has.

    Such a finding reads `Record: this. The solution has that`.
    """

    finding: Finding
    ours: str
    theirs: str

    @classmethod
    def all(cls, trial: FailedTrial) -> list["_Difference"]:
        """Split each of the trial's findings on effects."""
        lines = ((each, *each.line.partition(". The solution has ")) for each in trial.differences)
        return [cls(finding, ours, theirs) for finding, ours, _, theirs in lines]

    @property
    def is_unfinished(self) -> bool:
        """Whether the difference is work that was left undone."""
        return _UNFINISHED.search(self.ours) is not None

    @property
    def is_extra(self) -> bool:
        """Whether the agent made something that the solution does not have."""
        return self.theirs == "none" or self.ours.endswith("is not in the solution")

    @cached_property
    def _found(self) -> set[str]:
        """The values that the agent's work has and the solution lacks."""
        return terms(self.ours.split('": ', 1)[-1]) - terms(self.theirs)

    def is_explained_by(self, cell: WrittenCell) -> bool:
        """Whether the cell holds a value that the work has and the solution has not."""
        # A document whose lines alone were edited has no calls of its own.
        calls = self.finding.calls
        is_near = cell.event.number in calls if calls else cell.change.op == "update"
        return is_near and bool(cell.values & self._found)

    def diagnosis(self, kind: MistakeKind, call: int) -> Diagnosis:
        """Build a diagnosis that puts this difference down to the call."""
        return Diagnosis(kind=kind, call=call, why=f"Differs: {first_finding([self.finding])}")


def changed_wrong_record(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose an agent that did the work on another record than the solution's."""
    damage = trial.broken_guards("damage")
    harmful, undone = trial.blamed_calls(damage), [f for f in trial.differences if not f.calls]
    if (
        trial.mismatches
        or trial.made_progress
        or not undone
        or not harmful
        or harmful != trial.writes
    ):
        return None
    event, kinds = harmful[0], {each.line.partition(' "')[0] for each in damage[0].findings}
    is_alike = any(f'{kind} "' in each.line for kind in kinds for each in undone)
    if not is_alike or all(change.op == "insert" for change in event.changes):
        return None
    why = f"{event.call.name} went to the wrong record. {check_failure(damage[0])}"
    return Diagnosis(kind="wrong_argument", call=event.number, why=why)


def cancelled_instead(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose an agent whose last write cancels or deletes, while the wanted result is missing."""
    if (
        trial.mismatches
        or trial.made_progress
        or not trial.writes
        or not is_undoing(trial.writes[-1])
    ):
        return None
    event, missing = trial.writes[-1], [f for f in trial.differences if not f.calls]
    if not missing:
        return None
    why = f"{event.call.name} does not do what was asked. {first_finding(missing)}"
    return Diagnosis(kind="wrong_tool", call=event.number, why=why)


def gave_differing_value(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose a call whose arguments hold the value that differs from the solution."""
    for each in _Difference.all(trial):
        cells = [] if each.is_unfinished or each.is_extra else trial.cells
        if given := next(
            filter(None, (trial.call_that_gave(c) for c in cells if each.is_explained_by(c))), None
        ):
            return each.diagnosis("wrong_argument", given.number)
    return None


def departed_from_solution(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose work that meets the checks, but adds to the solution or differs from it."""
    every = _Difference.all(trial)
    for each in every:
        if trial.mismatches or each.is_unfinished or not each.finding.calls:
            continue
        calls = sorted(each.finding.calls)
        if re.search(r"\bas draft\b", each.theirs):
            return each.diagnosis("unintended_action", calls[-1])
        if all(other.is_extra for other in every):
            return each.diagnosis("unintended_action", calls[0])
        if _was_changed(trial, each):
            edits = [e.number for e in trial.writes if e.number <= calls[-1] and is_edit(e)]
            return each.diagnosis("wrong_argument", (edits or calls)[-1])
    return None


def _was_changed(trial: FailedTrial, difference: _Difference) -> bool:
    """Whether the agent's calls wrote the part of the record that differs, and not just another."""
    finding = difference.finding
    for cell in (each for each in trial.cells if each.event.number in finding.calls):
        is_new = cell.change.op == "insert"
        is_the_record = (cell.change.table, cell.change.key) == (finding.table, finding.key)
        # A finding names a related record, and the row holds only its id.
        is_typed = cell.is_given and (is_new or cell.column.endswith("_id"))
        if difference.is_explained_by(cell) or is_typed or (is_new and is_the_record):
            return True
    return False
