"""The work that `erp-harness speed` measures: a sale, and edits to many rows."""

from datetime import date
from pathlib import Path

from erp_harness.agents.reference import StepsAgent
from erp_harness.core.calls import Call, Send
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem

ROLE = "clerk"
FIRST_CALL = Call(model="res.partner", method="search_count", args=[[("id", "=", 1)]])
GROWTH = Path(__file__).with_name("grow.sql")

_INDUSTRY = "res.partner.industry"
_CUSTOMER, _PRODUCT = "Test Customer", "Test Service"

SALE = Problem(
    "sale",
    f"Sell {_CUSTOMER} three of {_PRODUCT}, and post the invoice.",
    role=ROLE,
    setup=[
        {"create": "res.partner", "values": {"name": _CUSTOMER}, "as": "customer"},
        {
            "create": "product.product",
            "values": {
                "name": _PRODUCT,
                "type": "service",
                "invoice_policy": "order",
                "list_price": 100,
            },
        },
    ],
    checks=[{"records": "account.move", "where": {"state": "posted"}, "new": True, "count": 1}],
    solutions=[
        [
            {"find": "res.partner", "where": {"name": _CUSTOMER}, "as": "customer"},
            {"find": "product.product", "where": {"name": _PRODUCT}, "as": "product"},
            {
                "create": "sale.order",
                "values": {
                    "partner_id": "$customer",
                    "order_line": [{"product_id": "$product", "product_uom_qty": 3}],
                },
                "as": "order",
            },
            {"confirm": "$order"},
            {"invoice": "$order", "posted": True, "as": "invoice"},
        ]
    ],
)


class Sales(BaseBenchmark):
    _problems = (SALE,)


def sale_agent() -> StepsAgent:
    return StepsAgent(SALE.solutions[0], ODOO_VERBS)


async def play_sale(send: Send, today: date) -> None:
    await play(SALE.solutions[0], send, ODOO_VERBS, today=today)


def many_rows(rows: int) -> Problem:
    """A problem whose solution writes this many rows. Half are edited, and half are new."""
    old, new = ([{"name": f"Test {kind} {n:05}"} for n in range(rows // 2)] for kind in "AB")
    return Problem(
        f"rows_{rows}",
        "Mark the TEST industries as OLD, and enter the new ones.",
        role="admin",
        setup=[{"create": _INDUSTRY, "values": {"full_name": "TEST"}, "each": old}],
        solutions=[
            [
                {"find": _INDUSTRY, "where": {"full_name": "TEST"}, "many": True, "as": "all"},
                {"write": "$all", "values": {"full_name": "OLD"}},
                {"create": _INDUSTRY, "each": new},
            ]
        ],
    )
