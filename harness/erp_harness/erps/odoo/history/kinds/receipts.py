"""Receiving the goods of a purchase order."""

from collections.abc import Sequence

from erp_harness.erps.odoo.history import transfers
from erp_harness.erps.odoo.history.draft import Kind, ProblemDraft
from erp_harness.erps.odoo.history.partners import address_of, company_of
from erp_harness.erps.odoo.history.source import Source, table
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.states import States
from erp_harness.erps.odoo.history.steps import Skip
from erp_harness.problems.step_syntax import escaped


class Receipts(Kind):
    name = "receipts"
    model = "stock.picking"
    done = (
        ("picking_type_code", "=", "incoming"),
        ("state", "=", "done"),
        ("return_id", "=", False),
    )
    role = "warehouse"

    async def moment(self, states: States, record: Row) -> str:
        return await states.validated_at(record)

    async def write(self, draft: ProblemDraft) -> None:
        later, receipt = draft.later, draft.record
        moves = await transfers.done_moves(later, receipt)
        if not moves or not all(move.get("purchase_line_id") for move in moves):
            raise Skip("it has goods that no purchase order has")
        returns = [each for move in moves for each in move["returned_move_ids"]]
        if any(move["state"] == "done" for move in await later.get_all("stock.move", returns)):
            raise Skip("goods were sent back later")
        ordered = await later.get("purchase.order.line", moves[0]["purchase_line_id"])
        order = await later.get("purchase.order", ordered["order_id"])
        await draft.setup.order("purchase.order", order["id"])
        source = draft.source = await _source(draft, order, moves)
        draft.statement = f"The goods in {source.name} have arrived. Record their receipt."
        if not source.shows(order["name"]):
            draft.statement += f" They are for the purchase order {order['name']}."
        asked = await later.get_all("stock.move", receipt["move_ids"])
        if receipt["backorder_ids"]:
            draft.statement += " The rest of the order will follow."
        elif any(m["state"] == "cancel" or m["quantity"] < m["product_uom_qty"] for m in asked):
            draft.statement += " The rest of the order will not come."
        where = {
            "origin": escaped(order["name"]),
            "picking_type_code": "incoming",
            **transfers.OPEN,
        }
        found = draft.solution.add({"find": self.model, "where": where}, "receipt")
        await transfers.validate(draft.solution, receipt, found, draft.find)
        for move in moves:
            line = draft.setup.names["purchase.order.line", move["purchase_line_id"]]
            where = {"purchase_line_id": line, "state": "done"}
            check = {"records": "stock.move", "where": where}
            draft.compare(
                "the quantities", {**check, "sum": {"quantity": await _received(draft, move)}}
            )


async def _received(draft: ProblemDraft, move: Row) -> float:
    """Return how much had moved for an order's line when this move was done, returns included."""
    line = await draft.later.get("purchase.order.line", move["purchase_line_id"])
    moves = await draft.later.get_all("stock.move", line["move_ids"])
    done = (each for each in moves if each["state"] == "done")
    until = (each for each in done if (each["date"], each["id"]) <= (move["date"], move["id"]))
    return float(sum(each["quantity"] for each in until))


async def _source(draft: ProblemDraft, order: Row, moves: Sequence[Row]) -> Source:
    later = draft.later
    products = [await draft.states.as_seen("product.product", m["product_id"]) for m in moves]
    lots = [await transfers.lots_of(later, move) for move in moves]
    if sources := await draft.attachments():
        for source in sources:
            if (
                all(source.shows_number(move["quantity"]) for move in moves)
                and all(map(source.shows_product, products))
                and all(source.shows(lot["name"]) for some in lots for lot, _ in some)
            ):
                return source
        raise Skip("the clerk's products, quantities or lots are not in the document")
    rows = [
        [
            product["display_name"],
            f"{move['quantity']:.15g} {(await later.get('uom.uom', move['product_uom']))['name']}",
            *[", ".join(f"{lot['name']} ({count:.15g})" for lot, count in some)] * any(lots),
        ]
        for move, product, some in zip(moves, products, lots, strict=True)
    ]
    return Source.written(
        "delivery_note.txt",
        f"Delivery note from {address_of(await company_of(draft, order['partner_id']))}",
        f"Your order: {order['name']}",
        table(["Product", "Quantity", *["Lots"] * any(lots)], rows),
    )
