"""Pay suppliers at the lowest cost, with too little cash and with terms that must be found."""

from collections.abc import Iterator

from erp_harness import Draw, Objective, Problem

from ..company.days import money
from ..company.handbook import handbook
from ..company.history import company
from ..payment_run.drawing import LEVELS, THEMES, Run, draw_run
from ..payment_run.grading import Grader, read_books
from ..payment_run.position import TODAY
from ..payment_run.setup import setup_steps
from ..payment_run.solution import solution_steps
from ..steps.events import Step

CASES = tuple(THEMES)


def problem(draw: Draw) -> Problem:
    return posed(draw_run(draw, company()), draw.level)


def posed(run: Run, level: str) -> Problem:
    truth, bills = run.truth, run.story.unpaid
    grader = Grader(truth, bills, run.best, run.free)
    objective = Objective(
        "Cost of the run",
        optimum=run.optimum,
        read=read_books,
        violations=grader.violations,
        cost=grader.cost,
    )
    return Problem(
        difficulty=LEVELS[level].difficulty,
        today=TODAY,
        statement="Make today's payment run to our suppliers, as handbook.txt requires.",
        documents=handbook("payment_run"),
        budget={"steps": 1000, "calls": 20_000, "seconds": 7200},
        setup=list(setup_steps(run, company())),
        checks=[objective, grader],
        footprint=_footprint(run),
        solutions=[list(solution_steps(truth, bills, run.best))],
        evidence=list(_evidence(run)),
        answer_discussion=f"{money(truth.cash)} is available. One cheapest plan sends "
        f"{money(truth.transfers(run.best).total())}, for {', '.join(run.best)}.",
    )


def _footprint(run: Run) -> Step:
    """The objective judges every new payment, entry and match."""
    references = [each.document.order for each in run.story.unpaid]
    references += [each.credit_reference for each in run.story.unpaid if each.credit]
    fields = ["amount_residual", "amount_residual_signed", "payment_state", "partner_bank_id"]
    allow = [
        {"model": "account.payment", "create": True},
        {"model": "account.move", "create": True, "where": {"move_type": "entry"}},
        {"model": "account.partial.reconcile", "create": True},
        {"model": "account.move", "where": {"ref": references}, "fields": fields},
    ]
    return {"allow": allow}


def _evidence(run: Run) -> Iterator[str]:
    yield (
        "This list is complete: it has every clause, letter and remark that changes what is to be "
        "paid, where to, at what cost, or with how much cash. All others change nothing, because "
        "they lack authority, were withdrawn or made good, or are beside the point. Bills, credit "
        "notes, bank accounts, the bank's balance and registered checks are in Odoo."
    )
    yield from run.papers
    yield from ("\n    ".join(each.sources) for each in run.story.facts)
