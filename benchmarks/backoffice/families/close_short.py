"""Close a delivery or a receipt that will never be complete."""

from erp_harness import Draw, Problem

from ..company import VENDOR_TRADES, firms, references
from ..records import Data, by_code, create, customer, find, order, vendor
from ..supply import OPEN, charges, progress, purchase

CASES = (
    *("last_delivery", "last_receipt", "customer_waives_backorder", "vendor_drops_backorder"),
    "one_product_follows",
)


def problem(draw: Draw) -> Problem:
    buying = draw.case in ("last_receipt", "vendor_drops_backorder")
    (firm,) = firms(draw, 1, VENDOR_TRADES) if buying else firms(draw, 1)
    (number,), bought = references(draw, "P" if buying else "SO", 1), charges(draw, 2, 9, 20)
    lines = {line.product: line.quantity for line in bought}
    short, other = lines
    moved = {**lines, short: draw.randint(2, lines[short] - 2)}
    to_follow = draw.randint(2, 6) if draw.case == "one_product_follows" else 0
    moved[other] -= to_follow
    move: Data = {"receive" if buying else "deliver": "$order", "quantities": by_code(moved)}
    rest = find("stock.picking", "rest", origin=number, **OPEN)
    today = f"{moved[short]} of the {short.name} and everything else in full"
    news = {
        "last_delivery": f"{firm} collected {today} today, and wants no more. Book that.",
        "last_receipt": f"{firm} brought {today} today, and cannot supply more. Book that.",
        "customer_waives_backorder": f"{firm} no longer wants what has not been shipped yet.",
        "vendor_drops_backorder": f"{firm} cannot supply what has not arrived yet.",
        "one_product_follows": f"{firm} wants no more of the {short.name} than they have had, but "
        "still wants everything else.",
    }[draw.case]
    history: list[Data] = [move]
    steps: list[Data] = [rest, {"cancel": "$rest"}]
    if draw.case.startswith("last"):
        history, steps = [], [{**move, "backorder": False}]
    elif draw.case == "one_product_follows":
        line = find("$rest.move_ids", "line", product_id__default_code=short.code)
        steps = [rest, line, {"write": "$line", "values": {"product_uom_qty": 0}}]
    model = "purchase.order" if buying else "sale.order"
    values = purchase("$partner", bought) if buying else order("$partner", lines)
    dropped = str(lines[short] - moved[short])
    return Problem(
        role="warehouse",
        difficulty="medium",
        statement=f"About order {number}: {news} The warehouse must no longer expect to move "
        "what is dropped. The order itself stays confirmed, with its quantities as ordered, so "
        "that the shortfall is on record.\n\nAnswer with the number of units that are dropped.",
        answer=dropped,
        setup=[
            create(draw, "res.partner", partner=vendor(firm) if buying else customer(firm)),
            create(draw, model, order={**values, "name": number}),
            {"confirm": "$order"},
            *history,
        ],
        checks=progress(moved, to_follow, buying),
        solutions=[[find(model, "order", name=number), *steps, {"answer": dropped}]],
    )
