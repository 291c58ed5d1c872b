"""Rules that tie a difference from the solution to the call behind it."""

import re

from erp_harness.core.check import Finding
from erp_harness.reports.diagnosis.failed_trial import FailedTrial, WrittenCell, terms
from erp_harness.reports.diagnosis.formats import Diagnosis, MistakeKind
from erp_harness.reports.trial_text import check_failure, first_finding

_UNFINISHED = re.compile(
    r"^Missing|\bis (empty|0|off)$|\bas draft\b|left open|not applied|in a draft|was not deleted$"
)


class _Difference:
    """A finding on effects, which reads `Record: this. The solution has that`, in its parts."""

    def __init__(self, finding: Finding) -> None:
        ours, _, self.theirs = finding.line.partition(". The solution has ")
        self.finding = finding
        self.is_unfinished = _UNFINISHED.search(ours) is not None
        self.is_extra = self.theirs == "none" or ours.endswith("is not in the solution")
        self._values_only_in_work = terms(ours.split('": ', 1)[-1]) - terms(self.theirs)

    def is_explained_by(self, cell: WrittenCell) -> bool:
        """Whether the cell holds a value that the work has and the solution has not."""
        # A document whose lines alone were edited has no calls of its own.
        calls = self.finding.calls
        is_near = cell.event.number in calls if calls else cell.change.op == "update"
        return is_near and bool(cell.values & self._values_only_in_work)

    def diagnosis(self, kind: MistakeKind, call: int) -> Diagnosis:
        """Build a diagnosis that puts this difference down to the call."""
        return Diagnosis(kind=kind, call=call, why=f"Differs: {first_finding([self.finding])}")


def changed_wrong_record(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose an agent that did the work on another record than the solution's."""
    damage = trial.broken_guards("damage")
    harmful, undone = trial.blamed_calls(damage), [f for f in trial.differences if not f.calls]
    if trial.mismatches or trial.made_progress or not harmful or harmful != trial.writes:
        return None
    event, kinds = harmful[0], {each.line.partition(' "')[0] for each in damage[0].findings}
    is_alike = any(f'{kind} "' in each.line for kind in kinds for each in undone)
    if not is_alike or all(change.op == "insert" for change in event.changes):
        return None
    why = f"{event.call.name} went to the wrong record. {check_failure(damage[0])}"
    return Diagnosis(kind="wrong_argument", call=event.number, why=why)


def cancelled_instead(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose an agent whose last write cancels or deletes, while the wanted result is missing."""
    missing = [finding for finding in trial.differences if not finding.calls]
    if trial.mismatches or trial.made_progress or not missing or not trial.cancellations:
        return None
    if (event := trial.cancellations[-1]) is not trial.writes[-1]:
        return None
    why = f"{event.call.name} does not do what was asked. {first_finding(missing)}"
    return Diagnosis(kind="wrong_tool", call=event.number, why=why)


def gave_differing_value(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose a call whose arguments hold the value that differs from the solution."""
    for each in map(_Difference, trial.differences):
        cells = [] if each.is_unfinished or each.is_extra else trial.cells
        calls = (trial.call_that_gave(cell) for cell in cells if each.is_explained_by(cell))
        if given := next(filter(None, calls), None):
            return each.diagnosis("wrong_argument", given.number)
    return None


def departed_from_solution(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose work that meets the checks, but adds to the solution or differs from it."""
    every = [_Difference(finding) for finding in trial.differences]
    for each in every:
        if trial.mismatches or each.is_unfinished or not each.finding.calls:
            continue
        calls = sorted(each.finding.calls)
        if re.search(r"\bas draft\b", each.theirs):
            return each.diagnosis("unintended_action", calls[-1])
        if all(other.is_extra for other in every):
            return each.diagnosis("unintended_action", calls[0])
        if _was_changed(trial, each):
            edit = trial.last_edit(calls[-1])
            return each.diagnosis("wrong_argument", edit.number if edit else calls[-1])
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
