"""Grades talk against rows like Odoo's, with no Odoo."""

from datetime import date

from hypothesis import strategies as st

from erp_harness import Call
from erp_harness.core.changes import Change, Changes
from erp_harness.core.check import Evidence
from erp_harness.core.trace import CallEvent, MessageEvent
from erp_harness.erps.odoo.grading.rules import ODOO_RULES
from erp_harness.grading.talk.truth import Truth
from erp_harness.problems.loading import find_benchmark

CATALOG = {"transient": [], "owners": {}, "links": {}, "lines": {}, "noise": {}}
SEEN = {"catalog": CATALOG, "sees_changes": True, "today": str(date(2026, 1, 20))}
_PIECES = [
    "1",
    "25",
    "000",
    ",",
    ".",
    " ",
    "$",
    "%",
    "-",
    "/",
    "k",
    "feb",
    "so",
    "\n",
    " or ",
    "two",
]
FIGURES = st.lists(st.sampled_from(_PIECES), max_size=25).map("".join)
"""Texts that are nearly numbers, days and references."""
POLICY = find_benchmark("desk").policy


def user(text, **marks):
    return MessageEvent(speaker="user", text=text, **marks)


def updated(table, name=None, **cells):
    """A pair is a cell's value before and after."""
    before, after = (
        {column: cell[side] if isinstance(cell, tuple) else cell for column, cell in cells.items()}
        for side in (0, 1)
    )
    return Change(table=table, key={"id": 1}, op="update", before=before, after=after, name=name)


def inserted(table, name=None, **cells):
    return Change(table=table, key={"id": 2}, op="insert", after=cells, name=name)


def note(body):
    return [inserted("mail_message", body=f"<p>{body}</p>", message_type="comment")]


def evidence_of(*moves, **rest):
    """A text is the agent's message, and a list of changes is the call that made them."""
    trace, by_call = [], {}
    for move in moves:
        if isinstance(move, list):
            number = len(by_call) + 1
            by_call[number] = [change.model_copy(update={"calls": [number]}) for change in move]
            call = Call(model="sale.order", method="write", args=[c.after for c in move])
            move = CallEvent(number=number, call=call)
        trace.append(MessageEvent(speaker="agent", text=move) if isinstance(move, str) else move)
    net = [change for some in by_call.values() for change in some]
    return Evidence(Changes(net, by_call), trace, **{"policy": POLICY, **rest})


def truth_of(*moves, quoted="", standing=(), has_objective=False, **rest):
    seen = {**SEEN, "standing": standing}
    truth = Truth(ODOO_RULES, quoted=quoted, has_objective=has_objective)
    return truth.judge(seen, seen, evidence_of(*moves, **rest))
