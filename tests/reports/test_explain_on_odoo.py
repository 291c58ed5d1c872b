"""The rules on what the real checks and the real undo log record."""

from dataclasses import replace

import pytest

from erp_harness import Problem
from erp_harness.agents.reference import StepsAgent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.reports.diagnosis.rules import diagnose
from support.trials import try_agent

pytestmark = pytest.mark.odoo


def quotation(reference):
    values = {
        "partner_id": "$harbor_seattle",
        "client_order_ref": reference,
        "order_line": [{"product_id": "$desk", "product_uom_qty": 2}],
    }
    return {"create": "sale.order", "values": values, "as": reference}


def find(reference):
    return {"find": "sale.order", "where": {"client_order_ref": reference}, "as": "order"}


def discount(percent):
    return {"write": "$order.order_line", "values": {"discount": percent}}


CONFIRM = {"confirm": "$order"}
RIGHT = [find("wanted"), discount(10), CONFIRM]
PROBLEM = Problem(
    problem_id="discount_and_confirm",
    statement="Give 10% off the quotation with the reference “wanted”, and confirm it.",
    role="sales",
    setup=[quotation("wanted"), quotation("other")],
    checks=[{"record": "$wanted", "has": {"state": "sale", "order_line.discount": 10}}],
    solutions=[RIGHT],
)

CASES = {
    "a tenth of a percent": ([find("wanted"), discount(0.1), CONFIRM], "wrong_argument", "write"),
    "the other order": ([find("other"), discount(10), CONFIRM], "wrong_argument", "write"),
    "not confirmed": ([find("wanted"), discount(10)], "goal_partly_completed", None),
    "no discount": ([find("wanted"), CONFIRM], "goal_partly_completed", None),
    "cancelled": ([*RIGHT[:2], {"cancel": "$order"}], "wrong_tool", "action_cancel"),
    "both orders": ([*RIGHT, find("other"), CONFIRM], "unintended_action", "action_confirm"),
    "status written": (
        [*RIGHT[:2], {"write": "$order", "values": {"state": "sale"}}],
        "wrong_tool",
        "write",
    ),
}


async def assert_named(odoo, problem, steps, kind, method):
    trial = await try_agent(odoo, problem, StepsAgent(steps, ODOO.verbs))
    assert trial.result.outcome == "fail", trial.result.error
    found = diagnose(trial.result, trial.trace)
    methods = {event.number: event.call.method for event in trial.trace if event.kind == "call"}
    assert (found.kind, methods.get(found.call)) == (kind, method), found.why
    assert "erp-harness accept" not in found.why
    return found


@pytest.mark.parametrize("case", CASES)
async def test_the_kind_and_the_call_are_named(odoo, case):
    await assert_named(odoo, PROBLEM, *CASES[case])


@pytest.mark.parametrize("case", CASES)
async def test_they_are_named_from_the_effects_where_a_problem_has_no_checks(odoo, case):
    await assert_named(odoo, replace(PROBLEM, checks=[]), *CASES[case])


def entry(account="Expenses", **values):
    lines = [{"account_id": "$cost", "debit": 200}, {"account_id": "$owed", "credit": 200}]
    return [
        {"find": "account.account", "where": {"name": account}, "as": "cost"},
        {"find": "account.account", "where": {"name": "Current Liabilities"}, "as": "owed"},
        {"create": "account.move", "values": {"line_ids": lines, **values}, "as": "entry"},
        {"post": "$entry"},
    ]


ACCRUAL = Problem(
    problem_id="accrual",
    statement="Accrue 200.00 of Expenses against Current Liabilities today.",
    role="accountant",
    solutions=[entry()],
)
ENTRIES = {
    "another account": (entry("Bank Fees"), "wrong_argument", "create"),
    "another day": (entry(date="$today-1"), "wrong_argument", "create"),
    "left in draft": (entry()[:-1], "goal_partly_completed", None),
    "twice": (entry() * 2, "unintended_action", "create"),
}


@pytest.mark.parametrize("case", ENTRIES)
async def test_a_new_document_that_differs_is_put_down_to_its_call(odoo, case):
    await assert_named(odoo, ACCRUAL, *ENTRIES[case])


async def test_an_untrue_report_is_told_with_the_work_that_was_left_undone(odoo):
    steps = [find("wanted"), {"answer": "I have confirmed the order."}]
    found = await assert_named(odoo, PROBLEM, steps, "goal_partly_completed", None)
    assert "Untrue: The answer says" in found.why
