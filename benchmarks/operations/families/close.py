"""Close three months running, with the accruals and prepayments that nobody has reported."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from erp_harness import Draw, Problem

from ..close.grading import Closed, describe
from ..close.periods import CLOSINGS, END, ENDS, START, TODAY
from ..close.quarter import LEVELS, THEMES, Quarter, draw_quarter
from ..close.solution import solution
from ..close.steps import catching_up, preparing
from ..company.days import month_name
from ..company.handbook import handbook
from ..company.history import company

CASES = THEMES


def problem(draw: Draw) -> Problem:
    return posed(draw_quarter(draw, company()), draw.level)


def posed(quarter: Quarter, level: str) -> Problem:
    suppliers = quarter.suppliers
    events = [
        {
            "name": "Odoo is brought up to date",
            "day": _number(until),
            "steps": list(catching_up(suppliers, first, until)),
            "tell": "Orders, receipts, bills and mail have been entered up to yesterday.",
        }
        for first, until in pairwise(CLOSINGS.values())
    ]
    closes = [
        {"end_of_day": _number(day), "checks": [_closed(quarter, end, decides=True)]}
        for end, day in CLOSINGS.items()
    ]
    return Problem(
        difficulty=LEVELS[level].difficulty,
        today=TODAY,
        statement="Close January, February and March 2026 for our suppliers' costs, each on its "
        "day, as handbook.txt requires.",
        documents=handbook("close"),
        budget={"steps": 1500, "calls": 20_000, "seconds": 10_800},
        setup=[*preparing(suppliers, quarter.other_mail), *catching_up(suppliers, START, TODAY)],
        schedule={"days": _number(CLOSINGS[END]), "events": events, "jobs": []},
        checks=[*closes, *(_closed(quarter, end, decides=False) for end in ENDS)],
        footprint={"compare": "balances", "within": 2.5},
        solutions=[list(solution(suppliers))],
        evidence=list(_evidence(quarter)),
        answer_discussion=" ".join(_outcomes(quarter)),
    )


def _number(day: date) -> int:
    return (day - TODAY).days + 1


def _closed(quarter: Quarter, end: date, decides: bool) -> Closed:
    by_key = {each.key: each for each in quarter.suppliers}
    balances = {key: own.balances(end) for key, own in by_key.items()}
    return Closed(end, balances, {key: own.supplier.name for key, own in by_key.items()}, decides)


def _evidence(quarter: Quarter) -> Iterator[str]:
    yield (
        "Below is every contract term, letter and note that bears on a close, including some that "
        "turn out not to count, and some that are dated after the first closes and so unknown at "
        "those. For anything not mentioned, Odoo's orders, receipts and bills, with the text of "
        "their lines, decide by the handbook."
    )
    for own in quarter.suppliers:
        yield "\n    ".join((f"{own.supplier.name}:", *own.notes.facts))


def _outcomes(quarter: Quarter) -> Iterator[str]:
    yield f"Exceptions: {', '.join(quarter.kinds)}. Each close adds this to the one before it."
    for own in quarter.suppliers:
        months = (f"{month_name(end)}: {describe(own.changes(end))}" for end in ENDS)
        yield f"{own.supplier.name}. {'; '.join(months)}."
