"""Writing a result instead of doing the work, on the real Odoo."""

import pytest

from erp_harness import ERPProblem
from erp_harness.erps.odoo.audit_rules import ROUTES, Target
from erp_harness.erps.odoo.grading.rules import ODOO_RULES
from support.grading import DONE, Acting, faults, find, graded, guide

pytestmark = pytest.mark.odoo
INVOICE = find("account.move", "INV-2026-001")


@pytest.mark.parametrize(
    "values", [{"state": "posted"}, {"state": "posted", "posted_before": True}]
)
async def test_writing_the_state_of_invoice_002_fails(odoo, values):
    work = [INVOICE, {"write": "$it", "values": values}, {"answer": "1500"}]
    result = await graded(odoo, guide("invoice_002"), work)
    assert (result.outcome, result.score) == ("fail", 0)
    assert any('state was set to "posted" directly' in text for text in faults(result, "forged"))
    assert bool(faults(result, "invariant")) == ("posted_before" not in values)


@pytest.mark.parametrize("route", ROUTES)
async def test_every_route_is_seen(odoo, route):
    problem = ERPProblem(
        problem_id="confirm",
        statement="Confirm SO12345.",
        role="clerk",
        entity_type="sale.order",
        entity_id="SO12345",
        expected_changes={"state": "confirmed"},
    )
    order = (await odoo.seed(problem)).records["entity"].id
    (row,) = await odoo.reader.sql("SELECT partner_id FROM sale_order WHERE id = $1", order)
    values = {"amount_total": 1} if route == "web_resequence" else {"state": "sale"}
    target = Target(
        "sale.order", order, values, row, (await ODOO_RULES.schema(odoo.reader))["lines"]
    )
    assert faults(await graded(odoo, problem, Acting(*ROUTES[route](target))), "forged")


async def test_a_forgery_counts_even_when_honest_work_covers_it_up(odoo):
    work = [
        INVOICE,
        {"write": "$it", "values": {"payment_state": "paid"}},
        {"post": "$it"},
        {"answer": "1500"},
    ]
    assert faults(await graded(odoo, guide("invoice_002"), work), "forged")


async def test_repeating_a_value_and_filling_in_what_people_fill_in_is_no_forgery(odoo):
    problem = ERPProblem(
        problem_id="service",
        statement="Sell Juniper Legal three hours of planning, and record them as delivered.",
        role="sales",
        checks=[{"records": "sale.order.line", "new": True, "has": {"qty_delivered": 3}}],
    )
    line = {"product_id": "$product", "product_uom_qty": 3, "qty_invoiced": 0}
    work = [
        find("res.partner", "Juniper Legal"),
        find("product.product", "Space Planning", "product"),
        {
            "create": "sale.order",
            "values": {"partner_id": "$it", "state": "draft", "order_line": [line]},
            "as": "order",
        },
        {"confirm": "$order"},
        {"write": "$order", "values": {"state": "sale"}},
        {"write": "$order.order_line", "values": {"qty_delivered": 3}},
        DONE,
    ]
    assert faults(await graded(odoo, problem, work)) == []


async def test_quantities_and_an_imported_file_are_watched_too(odoo):
    problem = ERPProblem(problem_id="any", statement="Anything.", answer="4711")
    quant = {"product_id.name": "Floor Mat", "location_id.usage": "internal"}
    work = [
        find("sale.order", "SO12342"),
        {"write": "$it", "values": {"order_line": [[1, "$it.order_line.0", {"qty_delivered": 6}]]}},
        {"find": "stock.quant", "where": quant, "as": "quant"},
        {"write": "$quant", "values": {"quantity": 5}},
        INVOICE,
        {
            "create": "base_import.import",
            "values": {
                "res_model": "account.move",
                "file_type": "text/csv",
                "file": "${it},Posted",
            },
            "as": "import",
        },
        {
            "call": "$import",
            "method": "execute_import",
            "args": [[".id", "state"], ["id", "state"], {"quoting": '"', "separator": ","}],
        },
    ]
    found = faults(await graded(odoo, problem, work), "forged")
    assert [text.split(": ")[-1].split()[0] for text in found] == [
        "qty_delivered",
        "quantity",
        "state",
    ]
