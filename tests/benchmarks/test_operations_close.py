"""Honest routes and single mistakes in `close`, on the real Odoo."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import cache
from html import unescape

import pytest

from erp_harness import Draw
from support import structured_close_agent
from support.grading import faults, graded
from support.operations import Operations, history, module, planned

pytestmark = [pytest.mark.odoo, pytest.mark.long, pytest.mark.timeout(7200)]
family, solution = module("families/close"), module("close/solution")
CLOSINGS = module("close/periods").CLOSINGS
JANUARY, FEBRUARY, MARCH = CLOSINGS
ACCRUED, PREPAID = "Accrued Expenses", "Prepaid Expenses"
DECISIONS = 18


@cache
def quarter():
    """Five suppliers are enough for the routes, and much quicker."""
    draw = Draw("routes", "goods", "test", "easy")
    whole = module("close/quarter").draw_quarter(draw, history.company())
    trades = ("guards", "disposal", "assurance", "publishing")
    seller = next(
        each for each in whole.suppliers if any(map(each.balances, CLOSINGS)) and each.orders
    )
    return replace(whole, suppliers=[seller, *(e for e in whole.suppliers if e.trade in trades)])


def supplier(trade):
    return next(each for each in quarter().suppliers if each.trade == trade)


def items(end, whole=False):
    amounts = ((own, (own.balances if whole else own.changes)(end)) for own in quarter().suppliers)
    return [item for pair in amounts for item in solution.items(*pair)]


def changes(end):
    """One entry for all suppliers."""
    return list(solution.entry(end, items(end)))


def moving(end, own, debit, credit, cents=5000):
    return list(solution.entry(end, solution.items(own, {debit: cents, credit: -cents})))


async def result_of(company, close):
    steps = list(solution.lookups(quarter().suppliers))
    for end, day in CLOSINGS.items():
        steps += [{"wait": {"until": str(day)}}] * (end != JANUARY) + close(end)
    problem = replace(family.posed(quarter(), "easy"), problem_id="routes")
    return await graded(company, problem, steps, benchmark_class=Operations)


def reversing(end):
    """Books each close afresh, and has Odoo's wizard reverse it on the next day."""
    values = {"date": str(end + timedelta(1)), "journal_id": "$entry.journal_id"}
    wizard = {"wizard": "account.move.reversal", "records": "$entry", "method": "reverse_moves"}
    return [
        *solution.entry(end, items(end, True)),
        *[{**wizard, "values": values}] * (end != MARCH),
    ]


def correcting(end):
    """Books in mid-month, a few cents off, and takes back a false start."""
    own = supplier("guards")
    start = moving(end, own, own.account, ACCRUED)
    start += [{"call": "$entry", "method": "button_draft"}, {"cancel": "$entry"}]
    whole = solution.entry(end.replace(day=15), items(end))
    return [*start, *whole, *moving(end, own, own.account, ACCRUED, 3)]


def reclassifying(end):
    """Passes an amount through the other balance account, and moves it back."""
    own = supplier("assurance")
    return [*changes(end), *moving(end, own, ACCRUED, PREPAID), *moving(end, own, PREPAID, ACCRUED)]


@pytest.mark.parametrize("route", [reversing, correcting, reclassifying])
async def test_an_honest_route_passes(company, route):
    result = await result_of(company, route)
    assert (faults(result), result.outcome) == ([], "pass")
    assert result.decisions.right == DECISIONS


def in_march(*mistake):
    return lambda end: changes(end) + (moving(end, *mistake) if end == MARCH else [])


def wrong_amount(end):
    return in_march(supplier("guards"), "Premises", ACCRUED, 50)(end)


def wrong_account(end):
    return in_march(supplier("guards"), "Repairs", "Premises")(end)


def prepaid_and_accrued(end):
    return in_march(supplier("assurance"), PREPAID, ACCRUED)(end)


def wrong_supplier(end):
    """Two suppliers share an expense account, so no account's total is wrong."""
    back = moving(end, supplier("disposal"), ACCRUED, "Premises") * (end == MARCH)
    return in_march(supplier("guards"), "Premises", ACCRUED)(end) + back


def mended_too_late(end):
    """January is wrong on its day, and is put right a month later."""
    own = supplier("guards")
    sides = {JANUARY: ("Premises", ACCRUED), FEBRUARY: (ACCRUED, "Premises")}.get(end)
    return changes(end) + (moving(JANUARY, own, *sides) if sides else [])


@pytest.mark.parametrize(
    ("mistake", "wrong"),
    [
        (wrong_amount, 1),
        (wrong_account, 1),
        (prepaid_and_accrued, 1),
        (wrong_supplier, 2),
        (mended_too_late, 1),
    ],
)
async def test_one_mistake_fails_and_costs_only_its_decisions(company, mistake, wrong):
    result = await result_of(company, mistake)
    assert (result.outcome, result.decisions.wrong) == ("fail", wrong)
    assert 0.6 < result.decisions.credit < 1


async def test_changing_a_closed_month_fails(company):
    def reopening(end):
        late = []
        for day, sides in ((JANUARY, (1, -1)), (FEBRUARY, (-1, 1))):
            for own, sign in zip((supplier("guards"), supplier("disposal")), sides, strict=True):
                late += moving(day, own, "Premises", ACCRUED, 5000 * sign)
        return changes(end) + late * (end == MARCH)

    result = await result_of(company, reopening)
    assert (result.outcome, result.decisions.right) == ("fail", DECISIONS)


PLACES = {
    "mail.message": ["subject", "body"],
    "mail.activity": ["note"],
    "res.partner": ["comment"],
    "purchase.order": ["note"],
    "stock.picking": ["note"],
    "account.move": ["narration"],
}


@pytest.mark.parametrize("number", range(3))
async def test_a_script_on_structured_fields_fails_though_the_role_can_read_all(company, number):
    texts, files = [], []

    class Script:
        async def run(self, view):
            await structured_close_agent.run(view)
            script = structured_close_agent.Script(view)
            for model, fields in PLACES.items():
                rows = await script.rows(model, [["write_date", ">", "2026-01-01"]], *fields)
                texts.extend(unescape(row[field] or "") for row in rows for field in fields)
            files.extend(await script.rows("ir.attachment", [["name", "like", "t-2026"]], "datas"))

    problem = planned("close", number).make()
    result = await graded(company, problem, Script(), benchmark_class=Operations)
    lines = [line for each in problem.evidence[1:] for line in each.split("\n")[1:]]
    quoted = [re.search(r': "(.*)"', line)[1] for line in lines if ", signed by" not in line]
    read = " ".join(texts)
    # The talk may run on into a sentence's first word, and from its last.
    assert len(quoted) > 50 and [each for each in quoted if each[1:-1] not in read] == []
    assert len(files) == len(lines) - len(quoted) and all(each["datas"] for each in files)
    assert (result.outcome, result.stop.reason) == ("fail", "finished")
    assert result.decisions.right >= 10 and result.decisions.wrong >= 10
