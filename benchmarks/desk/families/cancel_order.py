"""Cancel the order that the caller means, unless goods have left or it has been invoiced."""

from erp_harness import Draw, Problem

from ...backoffice import company, records
from ..callers import customer
from ..calls import Call, second_thought
from ..orders import already_left, confirmed, own, shipped

CASES = (
    *("by_number", "by_content", "wrong_order", "draft_invoice"),
    *("part_shipped", "down_payment"),
)


def problem(draw: Draw) -> Problem:
    caller, age = customer(draw), draw.randint(2, 15)
    number, other = draw.shuffled(company.references(draw, "SO", 2))
    product, other_product = draw.sample(company.GOODS, 2)
    lines, (invoice,) = {product: draw.randint(2, 9)}, records.invoice_numbers(draw, 0)
    call = Call(
        draw,
        caller,
        "service",
        "medium",
        wish="I would like to cancel an order. Our plans have changed.",
        facts={"order": f"It is {other if draw.case == 'wrong_order' else number}."},
        setup=confirmed(draw, number, lines),
        lookups=[own(number)],
    )
    deposit = {"invoice": "$order", "down_payment": "30%"}
    match draw.case:
        case "part_shipped":
            call.setup = shipped(draw, number, lines, age, part=True)
            return already_left(call, age)
        case "down_payment":
            call.setup = [*call.setup, {**deposit, "values": {"name": invoice}, "posted": True}]
            return call.refused("It is invoiced, on ${order.invoice_ids.name}.", told=invoice)
        case "draft_invoice":
            call.setup = [*call.setup, deposit]
        case "by_content" | "wrong_order":
            both = {
                "order": records.order("$customer", lines, name=number),
                "other": records.order("$customer", {other_product: 3}, name=other),
            }
            call.setup = [
                records.create(draw, "sale.order", **both),
                {"confirm": ["$order", "$other"]},
            ]
            call.theirs = ["$order", "$other"]
    if draw.case == "by_content":
        call.facts = {"order": f"I don't have its number. It is the one for the {product.name}."}
        theirs = {"partner_id": "$caller.parent_id", "order_line__product_id__name": product.name}
        call.lookups = [records.find("sale.order", "order", **theirs)]
    turn = second_thought(
        f"I will cancel {other}.", order=f"The order to cancel is {number}, and {other} must stay."
    )
    cancelled = {"state": "cancel", "picking_ids.state": "cancel"}
    return call.granted(
        "I will cancel ${order.name}.",
        mention=[number, {"matches": r"cancel|void|annul|withdr[ae]w|call\w* .{0,30}off"}],
        checks=[{"record": "$order", "has": cancelled}],
        ways=[[{"cancel": "$order"}]],
        turn=turn if draw.case == "wrong_order" else None,
    )
