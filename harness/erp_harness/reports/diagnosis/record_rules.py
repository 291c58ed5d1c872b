"""Rules that tie an unmet check, or a difference from the solution, to the call behind it."""

import re
from itertools import product

from erp_harness.core.check import Finding
from erp_harness.reports.diagnosis.failed_trial import FailedTrial, Mismatch, WrittenCell, terms
from erp_harness.reports.diagnosis.formats import Diagnosis, MistakeKind
from erp_harness.reports.trial_text import call_arguments, check_failure, first_finding

_STATUS = re.compile(r"(.*_)?(state|status)")
_SIZE = re.compile(r"amount|quantity|qty")
_UNDONE = re.compile(r"cancel|revers|void|reject|delet|archiv")
_UNFINISHED_STATUS = re.compile(
    r"draft|new|pending|open|waiting|confirmed|assigned|progress|to[ _].*|no|not_paid|partial.*"
)
_UNFINISHED = re.compile(
    r"^Missing|\bis (empty|0|off)$|\bas draft\b|left open|not applied|in a draft|was not deleted$"
)


def value_in_wrong_place(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose a wanted value that was written to another record or another field."""
    damage = trial.broken_guards("damage", "record")
    harmful = {event.number for event in trial.blamed_calls(damage)}
    for cell in trial.cells:
        harmless = cell.event.number not in harmful and (trial.made_progress or harmful)
        if harmless or cell.change.op != "update":
            continue
        for mismatch in trial.mismatches:
            # A status or a number is too common to mean anything under another name.
            common = _STATUS.fullmatch(cell.column) or isinstance(cell.value, int | float)
            fits = mismatch.names(cell.column) or not common or cell.event.number in harmful
            if fits and cell.values & (mismatch.wanted - mismatch.got):
                why = f"It set {cell}: the wanted value, in the wrong place."
                return Diagnosis(kind="wrong_argument", call=cell.event.number, why=why)
    return None


def created_too_many(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose an agent that created more records than were asked for."""
    for mismatch in trial.mismatches:
        inserts = _made_for(trial, mismatch) or [c for c in trial.cells if c.change.op == "insert"]
        if mismatch.surplus > 0 and inserts:
            calls = list(dict.fromkeys(cell.event.number for cell in inserts))
            why = f"It made more than was asked for. {check_failure(mismatch.check)}"
            first_surplus = calls[max(0, len(calls) - mismatch.surplus)]
            return Diagnosis(kind="unintended_action", call=first_surplus, why=why)
    return None


def wrong_record_made(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose a new record of the wanted type and status that the check does not accept."""
    for mismatch in trial.mismatches:
        made = _made_for(trial, mismatch)
        rows = {str(cell.change.key) for cell in made}
        if mismatch.surplus >= 0 or len(rows) <= mismatch.count:
            continue
        wanted = terms(mismatch.check.expected)
        statuses = [
            cell
            for cell in trial.cells
            if cell.change.table == made[0].change.table and _STATUS.fullmatch(cell.column)
            if cell.column in str(mismatch.check.expected)
        ]
        if all(cell.values <= wanted for cell in statuses):
            name, failure = made[0].row_name, check_failure(mismatch.check)
            why = f"It made {name}, which is not as asked. {failure}"
            return Diagnosis(kind="wrong_argument", call=made[0].event.number, why=why)
    return None


def _made_for(trial: FailedTrial, mismatch: Mismatch) -> list[WrittenCell]:
    """Return the cells of the new rows whose type the check is about."""
    about = " ".join([mismatch.check.name, *(finding.text for finding in mismatch.check.findings)])
    types = set(re.findall(r"\w+", about.replace(".", "_")))
    return [c for c in trial.cells if c.change.op == "insert" and c.change.table in types]


def wrong_value(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose a wrong value that the check found and that a call wrote."""
    pairs = [pair for pair in product(trial.mismatches, trial.cells) if _explains(*pair)]
    pairs.sort(key=lambda pair: not pair[0].names(pair[1].column))
    return next(filter(None, (_diagnose_cell(trial, *pair) for pair in pairs)), None)


def _explains(mismatch: Mismatch, cell: WrittenCell) -> bool:
    """Whether this written cell can be the wrong value that the check found."""
    check = mismatch.check
    if keys := [f.key for f in check.findings if f.table == cell.change.table and f.key]:
        if cell.change.key not in keys:
            return False
        is_one_field = not isinstance(check.found, dict | list)
        if mismatch.names(cell.column) and cell.is_given and is_one_field:
            return True
    if cell.column.endswith("_id"):
        # The check shows the related record's name, and the row only its id.
        found_another = mismatch.got - mismatch.wanted - {"none", "false"}
        return mismatch.names(cell.column) and bool(found_another) and cell.is_given
    return bool(cell.values & (mismatch.got - mismatch.wanted))


def _diagnose_cell(trial: FailedTrial, mismatch: Mismatch, cell: WrittenCell) -> Diagnosis | None:
    """Find the call that gave the cell its wrong value, and diagnose that."""
    if _STATUS.fullmatch(cell.column):
        return _diagnose_status(trial, mismatch, cell) if mismatch.names(cell.column) else None
    given = trial.call_that_gave(cell)
    # A total that the ERP worked out may be off only because a later step is missing.
    has_draft = any(each.got & {"draft", "not_paid"} for each in trial.mismatches)
    if given is None and mismatch.names(cell.column) and not (has_draft or mismatch.check.share):
        given = trial.last_edit(cell.event.number)
    if given is None:
        return None
    why = f"It set {cell}. {check_failure(mismatch.check)}"
    return Diagnosis(kind="wrong_argument", call=given.number, why=why)


def _diagnose_status(trial: FailedTrial, mismatch: Mismatch, cell: WrittenCell) -> Diagnosis | None:
    """Diagnose a wrong status. Returns `None` if the work is only unfinished."""
    why = f"It set {cell}. {check_failure(mismatch.check)}"
    status = " ".join(cell.values)
    # The agent had reached the wanted status, and then changed it again.
    before = (cell.change.before or {}).get(cell.column)
    was_right = str(before).lower() in mismatch.wanted and cell.event is not trial.writes[0]
    kind: MistakeKind = "unintended_action" if was_right else "wrong_tool"
    diagnosis = Diagnosis(kind=kind, call=cell.event.number, why=why)
    if _UNDONE.search(status):
        return diagnosis
    edit = trial.last_edit(cell.event.number)
    if status.startswith("partial") and edit and _SIZE.search(call_arguments(edit.call)):
        return Diagnosis(kind="wrong_argument", call=edit.number, why=why)
    if cell.change.op == "insert" or _UNFINISHED_STATUS.fullmatch(status):
        return None
    return diagnosis if was_right or not trial.met else None


def wrong_operation(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose an agent that damaged, cancelled or only sent a note, instead of doing the work."""
    harmful = trial.blamed_calls(trial.broken_guards("damage"))
    never_made = any(each.surplus < 0 and not _made_for(trial, each) for each in trial.mismatches)
    on_track = trial.made_progress and not (harmful and never_made)
    if not trial.mismatches or not trial.writes or on_track:
        return None
    notes = [e for e in trial.writes if re.search(r"message|note|activity|send|print", e.call.name)]
    instead = harmful or trial.cancellations or (notes if len(notes) == len(trial.writes) else [])
    if not instead:
        return None
    event, check = instead[0], trial.mismatches[0].check
    if harmful and event in trial.edits:
        touched = [cell for cell in trial.cells if cell.event is event]
        updated = [cell.column for cell in touched if cell.change.op == "update"]
        if any(mismatch.names(column) for mismatch in trial.mismatches for column in updated):
            why = f"{event.call.title} went to the wrong record. {check_failure(check)}"
            return Diagnosis(kind="wrong_argument", call=event.number, why=why)
        if len(updated) == len(touched) and not never_made:
            return None
    why = f"{event.call.title} does not do what was asked. {check_failure(check)}"
    return Diagnosis(kind="wrong_tool", call=event.number, why=why)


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
    why = f"{event.call.title} went to the wrong record. {check_failure(damage[0])}"
    return Diagnosis(kind="wrong_argument", call=event.number, why=why)


def cancelled_instead(trial: FailedTrial) -> Diagnosis | None:
    """Diagnose an agent whose last write cancels or deletes, while the wanted result is missing."""
    missing = [finding for finding in trial.differences if not finding.calls]
    if trial.mismatches or trial.made_progress or not missing or not trial.cancellations:
        return None
    if (event := trial.cancellations[-1]) is not trial.writes[-1]:
        return None
    why = f"{event.call.title} does not do what was asked. {first_finding(missing)}"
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
