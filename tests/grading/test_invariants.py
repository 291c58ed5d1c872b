"""The books and the stock add up after honest work, and do not after direct writes."""

from dataclasses import replace

import asyncpg
import pytest

from erp_harness import Evidence, Problem
from erp_harness.core.changes import Change, Changes
from erp_harness.core.reader import Capability
from erp_harness.erps.odoo.grading.invariants import RULES, Invariants
from erp_harness.erps.odoo.grading.rules import ODOO_RULES
from support.grading import check_about, faults, graded

pytestmark = pytest.mark.odoo
DOZEN = "$ref(uom.product_uom_dozen)"


def problem(*setup):
    return Problem(
        problem_id="books", statement="Anything.", answer="4711", role="admin", setup=setup
    )


def sale(*lines, **values):
    values = {"partner_id": "$juniper", "order_line": list(lines), **values}
    return [{"create": "sale.order", "values": values, "as": "order"}, {"confirm": "$order"}]


HONEST = {
    "euros, paid at another rate, and credited": [
        *({"confirm": "$euro_quotation"}, {"deliver": "$euro_quotation"}),
        {"invoice": "$euro_quotation", "date": "2026-01-05", "posted": True, "as": "invoice"},
        {"pay": "$invoice", "amount": 333.33},
        {"credit": "$invoice", "quantities": 1, "posted": True},
    ],
    "dozens, a backorder, a return and a kit": [
        {"write": "$bookcase_bom", "values": {"type": "phantom"}},
        *sale(
            {"product_id": "$lamp", "product_uom_qty": 2, "product_uom_id": DOZEN},
            {"product_id": "$bookcase", "product_uom_qty": 1},
        ),
        {
            "deliver": "$order",
            "quantities": {"LMP-100": 17, "CMP-210": 2, "CMP-220": 4, "CMP-130": 1},
        },
        {"return": "$order", "quantities": {"LMP-100": 5}},
    ],
    "buying, scrapping, counting and making": [
        {"receive": "$open_purchase", "quantities": 8, "backorder": False},
        {"return": "$open_purchase", "quantities": 3},
        {"scrap": "$chair", "quantity": 2},
        {"count": "$mat", "quantity": 7},
        {
            "create": "mrp.production",
            "values": {"product_id": "$desk", "product_qty": 3},
            "as": "job",
        },
        *({"confirm": "$job"}, {"produce": "$job", "quantity": 2}),
    ],
}


@pytest.mark.parametrize("work", HONEST)
async def test_honest_work_breaks_no_rule_and_forges_nothing(odoo, work):
    result = await graded(odoo, problem(), HONEST[work])
    assert faults(result, "invariant") + faults(result, "forged") == []
    assert check_about(result, "invariant").warnings == []


POSTED = "(SELECT max(id) FROM account_move WHERE state = 'posted' AND move_type = 'out_invoice')"
SPOILING = f"""
    UPDATE account_move_line SET balance = balance + 1, price_subtotal = 1 WHERE move_id = {POSTED};
    UPDATE account_move SET posted_before = false, payment_state = 'paid' WHERE id = {POSTED};
    UPDATE stock_quant SET quantity = quantity + 1, reserved_quantity = reserved_quantity + 1;
    UPDATE stock_picking SET state = 'done';
    UPDATE mrp_production SET state = 'done';
    UPDATE sale_order SET state = CASE state WHEN 'sale' THEN 'draft' ELSE 'sale' END;
    UPDATE sale_order SET amount_total = 1;
    UPDATE sale_order_line SET qty_delivered = 99;
    UPDATE purchase_order SET state = 'purchase', amount_untaxed = 1;
    UPDATE purchase_order_line SET qty_received = 99;
"""


async def test_every_rule_can_be_broken(odoo):
    await odoo.seed(problem({"create": "mrp.production", "values": {"product_id": "$desk"}}))
    check = Invariants(ODOO_RULES)
    assert (await check.observe(odoo.reader))["broken"] == []

    class Spoiled:
        async def sql(self, query):
            connection = await asyncpg.connect(odoo.dsn)
            try:
                await connection.execute(f"BEGIN; {SPOILING}")
                return await connection.fetch(query)
            finally:
                await connection.execute("ROLLBACK")
                await connection.close()

    broken = {row["rule"] for row in (await check.observe(Spoiled()))["broken"]}
    assert [text for number, (text, _) in enumerate(RULES) if number not in broken] == []


async def test_only_what_the_trial_broke_or_made_worse_counts(odoo):
    quant = {
        "find": "stock.quant",
        "where": {"product_id": "$mat", "location_id": "$stock"},
        "as": "it",
    }
    broken = problem(quant, {"write": "$it", "values": {"quantity": 121}})
    assert (
        faults(await graded(odoo, broken, [{"count": "$lamp", "quantity": 9}]), "invariant") == []
    )
    worse = await graded(odoo, broken, [quant, {"write": "$it", "values": {"quantity": 130}}])
    assert faults(worse, "invariant") == [
        'Product "Floor Mat": is on hand in a quantity that its stock moves do not add up to'
    ]


def test_nothing_is_read_again_when_no_table_of_a_rule_changed():
    def changed(table, column):
        row = Change(table=table, key={"id": 1}, op="update", before={column: 1}, after={column: 2})
        return Invariants(ODOO_RULES).may_differ(Changes([row]))

    assert changed("stock_quant", "quantity")
    assert not changed("res_partner", "name")
    assert not changed("account_move", "write_date")


async def test_without_sql_the_result_says_that_nothing_was_checked(odoo):
    class ApiOnly:
        facts = replace(odoo.facts, capabilities=odoo.facts.capabilities - {Capability.SQL})

    check = Invariants(ODOO_RULES)
    seen = await check.observe(ApiOnly())
    result = check.judge(seen, seen, Evidence())
    assert (result.found, len(result.warnings)) == ("not checked", 1)
