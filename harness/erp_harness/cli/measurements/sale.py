"""The work that is measured: from a quotation to a posted invoice."""

from datetime import date

from erp_harness.agents.reference import StepsAgent
from erp_harness.core.calls import Send
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem

ROLE = "clerk"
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


def seller() -> StepsAgent:
    return StepsAgent(SALE.solutions[0])


async def sell(send: Send, today: date) -> None:
    await play(SALE.solutions[0], send, today=today)
