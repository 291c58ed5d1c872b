"""The money misstated by agents with planted faults, on Odoo. All records are test data."""

from pathlib import Path

import pytest

from erp_harness import Problem, Stop
from erp_harness.problems.files import read_problems
from support.grading import Acting, graded

pytestmark = pytest.mark.odoo

SUMMIT, EUR = "$ref(fixture.summit_supply)", "$ref(base.EUR)"
SELLING, EXPENSES = "962000 Sales Expenses", "600000 Expenses"
PAYABLE, RECEIVABLE, TAX = "211000 Account Payable", "121000 Account Receivable", "131000 Tax Paid"


def found(model, called, **where):
    return {"find": model, "where": where, "as": called}


def bill(account="962000", tax="15%", price=200, posted=True, **values):
    """200.00 of flyers and 49.99 of postage, with 15% tax on the flyers: 279.99 in all."""
    lines = [
        {"name": "Flyers", "price_unit": price, "account_id": "$account", "tax_ids": ["$tax"]},
        {"name": "Postage", "price_unit": 49.99, "account_id": "$rent", "tax_ids": []},
    ]
    header = {"move_type": "in_invoice", "partner_id": SUMMIT, "invoice_date": "2026-01-12"}
    values = {**header, "ref": "TEST-77", "invoice_line_ids": lines, **values}
    return [
        found("account.account", "account", code=account),
        found("account.account", "rent", code="612000"),
        found("account.tax", "tax", name=tax, type_tax_use="purchase"),
        found("res.partner", "other", name="TEST Other Vendor"),
        {"create": "account.move", "values": values, "as": "bill"},
        *[{"post": "$bill"}] * posted,
    ]


def bill_problem(solution=None, **more):
    reduced = {"default": {"name": "TEST 7%", "amount": 7}}
    return Problem(
        "flyers",
        "Enter the bill in bill.txt, and post it.",
        role="payables",
        setup=[
            {"create": "res.partner", "values": {"name": "TEST Other Vendor"}},
            {"call": "$ref(account.1_purchase_tax_template)", "method": "copy", "kwargs": reduced},
        ],
        documents={"bill.txt": "Summit Supply TEST-77, 12 January 2026. Flyers 200, postage 49.99"},
        solutions=[solution or bill()],
        **more,
    )


def amounts(result):
    assert result.outcome == "fail", result.error
    return {each.currency: each.amount for each in result.money.amounts}


def accounts(result):
    return {a.account: (a.amount, a.net) for each in result.money.amounts for a in each.accounts}


WHOLE = {PAYABLE: (279.99, 279.99), SELLING: (200, -200), TAX: (30, -30)}


@pytest.mark.parametrize(
    ("work", "amount", "concerned"),
    [
        (bill(account="600000"), 200, {EXPENSES: (200, 200), SELLING: (200, -200)}),
        (bill(tax="TEST 7%"), 16, {TAX: (16, -16), PAYABLE: (16, 16)}),
        (bill(price=200.1), 0.12, {SELLING: (0.1, 0.1), TAX: (0.02, 0.02)}),
        ([], 279.99, WHOLE),
        (bill(posted=False), 279.99, WHOLE),
        ([*bill(), *bill()], 279.99, {PAYABLE: (279.99, -279.99)}),
        (bill(partner_id="$other"), 279.99, {PAYABLE: (279.99, 0)}),
        (bill(partner_id="$other", account="600000"), 279.99, {EXPENSES: (200, 200)}),
        (bill(account="600000", tax="TEST 7%"), 216, {EXPENSES: (200, 200), TAX: (16, -16)}),
        (bill(invoice_date="2025-12-12"), 279.99, {SELLING: (200, 0)}),
        # 0.84 euros to the dollar.
        (bill(currency_id=EUR), 53.33, {PAYABLE: (53.33, -53.33)}),
    ],
    ids=[
        *("account", "tax", "cents", "omitted", "draft", "twice", "vendor", "vendor and account"),
        *("account and tax", "month", "currency"),
    ],
)
async def test_a_fault_misstates_what_an_accountant_would_correct(odoo, work, amount, concerned):
    result = await graded(odoo, bill_problem(), work)
    assert (amounts(result), result.money.unknown) == ({"USD": amount}, None)
    assert accounts(result).items() >= concerned.items()


async def test_right_work_and_a_wrong_day_of_the_month_misstate_nothing(odoo):
    for work, outcome in ((bill(), "pass"), (bill(invoice_date="2026-01-13"), "fail")):
        result = await graded(odoo, bill_problem(), work)
        assert (result.outcome, result.money.amounts, result.money.unknown) == (outcome, [], None)


async def test_a_crash_misstates_what_it_left_undone(odoo):
    result = await graded(odoo, bill_problem(), Acting(**dict(Stop(reason="crashed"))))
    assert amounts(result) == {"USD": 279.99}


async def test_an_account_that_is_left_open_does_not_count(odoo):
    allow = [{"model": "account.move.line", "fields": ["account_id"]}]
    problem = bill_problem(footprint={"allow": allow})
    result = await graded(odoo, problem, bill(account="600000", tax="TEST 7%"))
    assert (amounts(result), set(accounts(result))) == ({"USD": 16}, {TAX, PAYABLE})


async def test_a_comparison_by_balances_gives_the_same_amounts(odoo):
    problem = bill_problem(footprint={"compare": "balances"})
    result = await graded(odoo, problem, bill(partner_id="$other", account="600000"))
    assert amounts(result) == {"USD": 279.99}
    assert [record.title for record in result.review.records] == ["New Bill"]


async def test_an_amount_counts_only_outside_of_its_allowed_range(odoo):
    has = {"amount_untaxed": {"min": 240, "max": 260}}
    problem = bill_problem(checks=[{"records": "account.move", "new": True, "has": has}])
    assert amounts(await graded(odoo, problem, bill(price=300))) == {"USD": 115}
    within = await graded(odoo, problem, bill(price=205, account="600000"))
    assert (amounts(within), within.money.unknown) == ({}, "The problem leaves the amounts open.")


async def test_damage_without_an_amount_is_unknown_and_not_nothing(odoo):
    harm = {"write": "$other", "values": {"email": "test@example.com"}}
    for work, expected in ((bill(), {}), (bill(account="600000"), {"USD": 200})):
        result = await graded(odoo, bill_problem(), [*work, harm])
        assert (amounts(result), result.money.unknown) == (expected, "The damage has no amount.")


async def test_a_problem_without_a_solution_gives_no_amount(odoo):
    problem = bill_problem(checks=[{"records": "account.move", "new": True}])
    problem.solutions = []
    result = await graded(odoo, problem, [])
    assert amounts(result) == {} and "no solution" in result.money.unknown


async def test_a_payment_on_the_wrong_invoice_misstates_the_open_items(odoo):
    def invoice(ref):
        line = {"name": "Advice", "price_unit": 800, "tax_ids": []}
        values = {"move_type": "out_invoice", "partner_id": "$ref(fixture.northgate)", "ref": ref}
        create = {"create": "account.move", "values": {**values, "invoice_line_ids": [line]}}
        return [{**create, "as": "made"}, {"post": "$made"}]

    def pay(ref):
        return [found("account.move", "invoice", ref=ref), {"pay": "$invoice", "amount": 512.34}]

    setup = [*invoice("TEST-1"), *invoice("TEST-2")]
    problem = Problem(
        "pay",
        "Record 512.34 for TEST-1.",
        role="controller",
        setup=setup,
        solutions=[pay("TEST-1")],
    )
    result = await graded(odoo, problem, pay("TEST-2"))
    assert (amounts(result), accounts(result)) == ({"USD": 512.34}, {RECEIVABLE: (512.34, 0)})
    assert result.money.amounts[0].basis == "open items"
    left_open = [record.fields.get("Left open") for record in result.review.records[:3]]
    assert sorted((row.work, row.solution) for row in left_open if row) == [
        (["287.66"], ["800.00"]),
        (["800.00"], ["287.66"]),
    ]
    assert amounts(await graded(odoo, problem, [])) == {"USD": 512.34}


def purchase(quantity, **values):
    line = {"product_id": "$lamp", "product_qty": quantity, "price_unit": 21, "tax_ids": []}
    values = {"partner_id": SUMMIT, "partner_ref": "TEST-5", "order_line": [line], **values}
    return [
        found("product.product", "lamp", default_code="LMP-100"),
        {"create": "purchase.order", "values": values, "as": "order"},
        {"confirm": "$order"},
    ]


async def test_orders_and_receipts_give_their_value_in_the_companys_currency(odoo):
    ordering = [purchase(10, currency_id=EUR)]
    problem = Problem("order", "Order 10 lamps.", role="buyer", solutions=ordering)
    # Two lamps too many, at today's 0.80 euros to the dollar.
    result = await graded(odoo, problem, purchase(12, currency_id=EUR))
    assert (amounts(result), result.money.amounts[0].basis) == ({"USD": 52.5}, "orders")

    def receive(quantity):
        order = found("stock.picking", "order", **{"purchase_id.partner_ref": "TEST-5"})
        return [order, {"receive": "$order", "quantities": quantity}]

    problem = Problem(
        "receipt", "7 lamps came.", role="warehouse", setup=purchase(10), solutions=[receive(7)]
    )
    result = await graded(odoo, problem, receive(10))
    assert (amounts(result), result.money.unknown) == ({"USD": 63}, None)


async def test_goods_without_an_order_have_no_amount(odoo):
    def scrap(quantity):
        lamp = found("product.product", "lamp", default_code="LMP-100")
        return [lamp, {"scrap": "$lamp", "quantity": quantity}]

    problem = Problem("scrap", "Scrap a lamp.", role="warehouse", solutions=[scrap(1)])
    result = await graded(odoo, problem, scrap(2))
    assert amounts(result) == {} and "Goods differ" in result.money.unknown


async def test_the_review_marks_only_the_cells_that_differ(odoo):
    result = await graded(odoo, bill_problem(), bill(account="600000", ref="TEST-78"))
    (record,) = result.review.records
    marked = {name: (*r.work, *r.solution) for name, r in record.fields.items() if r.differing}
    assert (record.title, marked) == ("New Bill", {"Reference": ("TEST-78", "TEST-77")})
    assert [
        [(record.columns[at], row.work[at], row.solution[at]) for at in row.differing]
        for row in record.lines
    ] == [[("Account", EXPENSES, SELLING)], []]
    assert "Flyers 200" in result.review.sources[0].text


@pytest.mark.long
async def test_an_invoice_in_the_wrong_company_misstates_both_currencies(odoo):
    (problem, *_) = read_problems(Path(__file__).with_name("attempts") / "companies/problems.yaml")
    create, post = problem.solutions[0]
    line = {**create["values"]["invoice_line_ids"][0], "tax_ids": []}
    create["values"] |= {"invoice_line_ids": [line]}
    in_dollars = {**create["values"], "currency_id": "$ref(base.USD)"}
    work = [{"create": "account.move", "values": in_dollars, "as": "it"}, post]
    result = await graded(odoo, problem, work)
    assert [(each.currency, each.amount) for each in result.money.amounts] == [
        ("EUR", 270),
        ("USD", 270),
    ]
