"""The steps that validate a transfer as the clerk did, for a set-up or a solution."""

from collections import Counter, defaultdict

from erp_harness.erps.odoo.history.state import Row, State
from erp_harness.erps.odoo.history.steps import Reference, Steps
from erp_harness.problems.step_syntax import escaped

OPEN = {"state not in": ["done", "cancel"]}


async def done_moves(later: State, picking: Row) -> list[Row]:
    moves = await later.get_all("stock.move", picking["move_ids"])
    return [move for move in moves if move["state"] == "done" and move["quantity"]]


async def lots_of(later: State, move: Row) -> list[tuple[Row, float]]:
    """Return each lot or serial number that a move carried, with its quantity."""
    lines = await later.get_all("stock.move.line", move["move_line_ids"])
    return [
        (await later.get("stock.lot", line["lot_id"]), line["quantity"])
        for line in lines
        if line["lot_id"]
    ]


async def quantities_of(later: State, picking: Row, reference: Reference) -> Row:
    """Return what was moved of each product: a number, or one for each of its order lines."""
    moves = await later.get_all("stock.move", picking["move_ids"])
    # A line of which nothing came has gone to a backorder, and was on this transfer before.
    following = list(picking["backorder_ids"])
    while following:
        backorder = await later.get("stock.picking", following.pop())
        following += backorder["backorder_ids"]
        moves += await later.get_all("stock.move", backorder["move_ids"])
    moved = defaultdict[int, Counter[int]](Counter)
    for move in sorted(moves, key=lambda move: move["id"]):
        line = move.get("purchase_line_id") or move.get("sale_line_id") or 0
        is_moved = move["state"] == "done" and move["picking_id"] == picking["id"]
        moved[move["product_id"]][line] += move["quantity"] * is_moved
    found = {}
    for product, lines in moved.items():
        if any(each := list(lines.values())):
            found[await reference("product.product", product)] = each if each[1:] else each[0]
    return found


async def validate(steps: Steps, picking: Row, transfer: str, reference: Reference) -> None:
    """Add the steps that validate the open `transfer` with the quantities and lots of `picking`."""
    later, is_receipt = steps.states.later, picking["picking_type_code"] == "incoming"
    quantities = await quantities_of(later, picking, reference)
    for move in await done_moves(later, picking):
        if not (lots := await lots_of(later, move)):
            continue
        product = await reference("product.product", move["product_id"])
        lines = []
        for lot, quantity in lots:
            named = (
                {"lot_name": escaped(lot["name"])}
                if is_receipt
                else {"lot_id": await reference("stock.lot", lot["id"])}
            )
            lines.append({"product_id": product, "quantity": quantity, **named})
        found = steps.add(
            {"find": f"{transfer}.move_ids", "where": {"product_id": product}}, "move"
        )
        steps.add({"delete": f"{found}.move_line_ids"})
        steps.add({"write": found, "values": {"move_line_ids": lines}})
    step = {"receive" if is_receipt else "deliver": transfer, "quantities": quantities}
    steps.add(step if picking["backorder_ids"] else {**step, "backorder": False})
