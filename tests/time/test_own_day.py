"""A problem with a `today` is set up, worked on and graded on that day."""

from dataclasses import replace
from datetime import date

import pytest

from erp_harness import Problem
from support.grading import faults, find, graded

pytestmark = pytest.mark.odoo

SELL = [
    find("res.partner", "Juniper Legal"),
    {"create": "sale.order", "values": {"partner_id": "$it"}},
]
PROBLEM = Problem(
    "own_day",
    "Begin a quotation for Juniper Legal.",
    role="sales",
    today=date(2026, 3, 3),
    setup=[{"create": "res.partner", "values": {"name": "Test Newcomer"}, "as": "newcomer"}],
    checks=[
        {"records": "sale.order", "new": True, "count": 1, "has": {"date_order": "$today"}},
        {"record": "$newcomer", "has": {"create_date": "$today"}},
    ],
    solutions=[SELL],
)


async def test_the_day_holds_for_one_problem_only(odoo):
    for day, told in ((PROBLEM.today, "Tuesday, 2026-03-03"), (None, "Tuesday, 2026-01-20")):
        result = await graded(odoo, replace(PROBLEM, today=day), SELL)
        assert not faults(result)
        assert f"Today is {told}." in result.statement
        [order] = [change for change in result.changes if change.table == "sale_order"]
        assert order.after["date_order"].startswith(told[-10:])


async def test_a_day_before_the_business_date_is_refused(odoo):
    result = await graded(odoo, replace(PROBLEM, today=date(2026, 1, 19)), [])
    assert "has records up to its business date, 2026-01-20" in result.error
