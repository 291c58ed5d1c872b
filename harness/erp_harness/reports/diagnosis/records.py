"""Rules that tie an unmet expectation on the records to the call behind it."""

import re

from erp_harness.core.trace import CallEvent
from erp_harness.reports import text
from erp_harness.reports.diagnosis.clues import Cell, Clues, Gap, is_edit, is_undoing, terms
from erp_harness.reports.diagnosis.formats import Diagnosis, Kind

_STATUS = re.compile(r"(.*_)?(state|status)")
_SIZE = re.compile(r"amount|quantity|qty")
_UNDONE = re.compile(r"cancel|revers|void|reject|delet|archiv")
_ON_THE_WAY = re.compile(
    r"draft|new|pending|open|waiting|confirmed|assigned|progress|to[ _].*|no|not_paid|partial.*"
)


def wrong_place(clues: Clues) -> Diagnosis | None:
    """The wanted value was written, but to another record or another field."""
    harmful = {event.number for event in clues.culprits(clues.broken("damage", "record"))}
    for cell in clues.cells:
        innocent = cell.event.number not in harmful and (clues.progress or harmful)
        if innocent or cell.change.op != "update":
            continue
        for gap in clues.gaps:
            # A status or a number is too common to mean anything under another name.
            common = _STATUS.fullmatch(cell.column) or isinstance(cell.value, int | float)
            fits = gap.names(cell.column) or not common or cell.event.number in harmful
            if fits and cell.values & (gap.wanted - gap.got):
                why = f"It set {cell}: the wanted value, in the wrong place."
                return Diagnosis(kind="wrong_argument", call=cell.event.number, why=why)
    return None


def too_many(clues: Clues) -> Diagnosis | None:
    """Something was created more often than it was asked for."""
    for gap in clues.gaps:
        inserts = _made_for(clues, gap) or [c for c in clues.cells if c.change.op == "insert"]
        if gap.surplus > 0 and inserts:
            calls = list(dict.fromkeys(cell.event.number for cell in inserts))
            why = f"It made more than was asked for. {text.complaint(gap.check)}"
            first_surplus = calls[max(0, len(calls) - gap.surplus)]
            return Diagnosis(kind="unintended_action", call=first_surplus, why=why)
    return None


def wrong_record_made(clues: Clues) -> Diagnosis | None:
    """It made a record of the wanted type and saw it through, yet the check does not find it."""
    for gap in clues.gaps:
        made = _made_for(clues, gap)
        rows = {str(cell.change.key) for cell in made}
        if gap.surplus >= 0 or len(rows) <= gap.counts[1]:
            continue
        wanted = terms(gap.check.expected)
        statuses = [
            cell
            for cell in clues.cells
            if cell.change.table == made[0].change.table and _STATUS.fullmatch(cell.column)
            if cell.column in str(gap.check.expected)
        ]
        if all(cell.values <= wanted for cell in statuses):
            why = f"It made {made[0].row}, which is not as asked. {text.complaint(gap.check)}"
            return Diagnosis(kind="wrong_argument", call=made[0].event.number, why=why)
    return None


def _made_for(clues: Clues, gap: Gap) -> list[Cell]:
    """The new rows of the type that the check is about."""
    about = " ".join([gap.check.name, *(finding.text for finding in gap.check.findings)])
    types = set(re.findall(r"\w+", about.replace(".", "_")))
    return [c for c in clues.cells if c.change.op == "insert" and c.change.table in types]


def wrong_value(clues: Clues) -> Diagnosis | None:
    """What the check found is something that a call put there."""
    pairs = [(gap, cell) for gap in clues.gaps for cell in clues.cells if _left_by(gap, cell)]
    pairs.sort(key=lambda pair: not pair[0].names(pair[1].column))
    return next(filter(None, (_blame(clues, gap, cell) for gap, cell in pairs)), None)


def _left_by(gap: Gap, cell: Cell) -> bool:
    if keys := gap.keys_in(cell.change.table):
        if cell.change.key not in keys:
            return False
        if gap.names(cell.column) and cell.is_given and gap.is_about_one_field:
            return True
    if cell.column.endswith("_id"):
        # The check shows the related record's name, and the row only its id.
        found_another = gap.got - gap.wanted - {"none", "false"}
        return gap.names(cell.column) and bool(found_another) and cell.is_given
    return bool(cell.values & (gap.got - gap.wanted))


def _blame(clues: Clues, gap: Gap, cell: Cell) -> Diagnosis | None:
    if _STATUS.fullmatch(cell.column):
        return _blame_status(clues, gap, cell) if gap.names(cell.column) else None
    given = clues.source(cell)
    # A total that the ERP worked out may be off only because a later step is missing.
    unfinished = gap.check.share or any(each.got & {"draft", "not_paid"} for each in clues.gaps)
    if given is None and gap.names(cell.column) and not unfinished:
        given = _last_edit(clues, cell)
    if given is None:
        return None
    why = f"It set {cell}. {text.complaint(gap.check)}"
    return Diagnosis(kind="wrong_argument", call=given.number, why=why)


def _blame_status(clues: Clues, gap: Gap, cell: Cell) -> Diagnosis | None:
    why = f"It set {cell}. {text.complaint(gap.check)}"
    status = " ".join(cell.values)
    if _UNDONE.search(status):
        kind: Kind = "unintended_action" if _was_right(clues, gap, cell) else "wrong_tool"
        return Diagnosis(kind=kind, call=cell.event.number, why=why)
    edit = _last_edit(clues, cell)
    if status.startswith("partial") and edit and _SIZE.search(text.arguments(edit.call)):
        return Diagnosis(kind="wrong_argument", call=edit.number, why=why)
    if cell.change.op == "insert" or _ON_THE_WAY.fullmatch(status):
        return None
    if _was_right(clues, gap, cell):
        return Diagnosis(kind="unintended_action", call=cell.event.number, why=why)
    if clues.met:
        return None
    return Diagnosis(kind="wrong_tool", call=cell.event.number, why=why)


def _was_right(clues: Clues, gap: Gap, cell: Cell) -> bool:
    """The agent had reached the wanted status, and then went on."""
    before = (cell.change.before or {}).get(cell.column)
    return str(before).lower() in gap.wanted and cell.event is not clues.writes[0]


def _last_edit(clues: Clues, cell: Cell) -> CallEvent | None:
    edits = [e for e in clues.writes if e.number <= cell.event.number and is_edit(e)]
    return edits[-1] if edits else None


def wrong_means(clues: Clues) -> Diagnosis | None:
    """What was asked did not come about, and what it did instead leads elsewhere."""
    harmful = clues.culprits(clues.broken("damage"))
    never_made = any(gap.surplus < 0 and not _made_for(clues, gap) for gap in clues.gaps)
    if not clues.gaps or not clues.writes or (clues.progress and not (harmful and never_made)):
        return None
    undoing = [event for event in clues.writes if is_undoing(event)]
    notes = [e for e in clues.writes if re.search(r"message|note|activity|send|print", e.call.name)]
    instead = harmful or undoing or (notes if len(notes) == len(clues.writes) else [])
    if not instead:
        return None
    event, check = instead[0], clues.gaps[0].check
    if is_edit(event) and harmful:
        touched = [cell for cell in clues.cells if cell.event is event]
        updated = [cell.column for cell in touched if cell.change.op == "update"]
        if any(gap.names(column) for gap in clues.gaps for column in updated):
            why = f"{event.call.name} went to the wrong record. {text.complaint(check)}"
            return Diagnosis(kind="wrong_argument", call=event.number, why=why)
        if len(updated) == len(touched) and not never_made:
            return None
    why = f"{event.call.name} does not do what was asked. {text.complaint(check)}"
    return Diagnosis(kind="wrong_tool", call=event.number, why=why)
