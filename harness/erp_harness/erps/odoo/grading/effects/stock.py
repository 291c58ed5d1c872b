"""The effects of transfers, counts, scrap and manufacturing."""

from collections.abc import Iterator

from erp_harness.core.changes import Ref, ref
from erp_harness.erps.odoo.grading.effects import records
from erp_harness.erps.odoo.grading.effects.records import MOVE_DOCUMENTS, link, stage
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.rules import CANCELLED, Amount, Effect, Sides
from erp_harness.grading.effects.summary import Key

_OUTSIDE = ("customer", "supplier")
_TARGETS = {
    "product_id": "product_product",
    "lot_id": "stock_lot",
    "owner_id": "res_partner",
    **dict.fromkeys(("location_id", "location_dest_id"), "stock_location"),
    **dict.fromkeys(("package_id", "result_package_id"), "stock_package"),
}
_ENDS = (("location_dest_id", "result_package_id", 1), ("location_id", "package_id", -1))
"""A move line's columns for where goods arrive and where they leave, with the sign of each."""


def amounts(state: RowState, rows: Rows) -> Iterator[Amount]:
    for move in state.rows("stock_move"):
        if stage(move) != CANCELLED and move.get("location_id"):
            yield from _move_amounts(state, rows, move)
    for quant in state.rows("stock_quant"):
        if quant.get("inventory_quantity_set"):
            key = _refs(quant, "product_id", "location_id", "lot_id")
            off = (quant.get("inventory_quantity") or 0) - (quant.get("quantity") or 0)
            yield "to count", key, off, ref("product_product", quant["product_id"])
    for scrap in state.rows("stock_scrap"):
        if stage(scrap) == "draft":
            key = _refs(scrap, "product_id", "location_id", "lot_id")
            quantity = records.quantity_of(rows, scrap, "scrap_qty")
            yield "to scrap", key, quantity, ref("stock_scrap", scrap["id"])
    for table, effect in (("mrp_production", "made"), ("mrp_unbuild", "unbuilt")):
        for order in state.rows(table):
            if stage(order) in ("draft", "confirmed"):
                key, source = (*_refs(order, "product_id"), stage(order)), ref(table, order["id"])
                yield effect, key, records.quantity_of(rows, order, "product_qty"), source
    for line in state.rows("mrp_bom_line"):
        bom = state.row("mrp_bom", line.get("bom_id"))
        made = rows.latest("product_template", bom.get("product_tmpl_id"))
        batch = records.in_own_unit(rows, made, bom.get("product_qty"), bom.get("product_uom_id"))
        if batch and bom.get("active"):
            source = ref("mrp_bom", bom["id"])
            quantity = records.quantity_of(rows, line, "product_qty") / batch
            yield "parts", (*_refs(line, "product_id"), source), quantity, source


def _refs(row: Row, *columns: str) -> Key:
    """Return the records that these columns point to."""
    return tuple(link(_TARGETS[column], row.get(column)) for column in columns)


def _move_amounts(state: RowState, rows: Rows, move: Row) -> Iterator[Amount]:
    def usage(row: Row, column: str) -> str | None:
        return rows.latest("stock_location", row.get(column)).get("usage")

    documents = (link(table, move.get(column)) for column, table in MOVE_DOCUMENTS.items())
    source = next(filter(None, documents), ref("stock_move", move["id"]))
    picking = state.row("stock_picking", move.get("picking_id"))
    address = records.address_of(rows, picking.get("partner_id") or move.get("partner_id"))
    for line in state.where("stock_move_line", "move_id", move["id"]):
        quantity = line.get("quantity_product_uom") or 0
        if stage(move) != "done":
            product, *place = _refs(line, "product_id", "lot_id", "location_id")
            yield "reserved", (product, source, *place), quantity, source
            continue
        for location, package, sign in _ENDS:
            kind = usage(line, location)
            key = (
                *_refs(line, "product_id", "lot_id", location, package, "owner_id"),
                state.day(move.get("date")),
                address if kind in _OUTSIDE else None,
                "scrap" if kind == "inventory" and move.get("scrap_id") else None,
            )
            effect = "stock" if kind in ("internal", "transit") else "gone or come"
            yield effect, key, sign * quantity, source
    if stage(move) != "done":
        ends = ("location_id", "location_dest_id")
        outside = address if any(usage(move, end) in _OUTSIDE for end in ends) else None
        key = (*_refs(move, "product_id", *ends), outside, stage(move), _order_of(rows, move))
        yield "to move", key, move.get("product_qty") or 0, source


def _order_of(rows: Rows, move: Row) -> Ref | None:
    """Return the order whose delivered quantity the move will change."""
    for table, column in (("sale_order", "sale_line_id"), ("purchase_order", "purchase_line_id")):
        if line := rows.latest(f"{table}_line", move.get(column)):
            return link(table, line.get("order_id"))
    return None


def _reservations_count(sides: Sides) -> bool:
    """Whether reserving is the work itself, or goods were taken from an unrelated document."""
    work, solution, told = sides
    is_the_work = "quantity" in solution.typed and not solution.sums_of("stock")
    touched = solution.touched() | {each.source for each in solution.sums}
    is_taken = any(s.amount < 0 and s.source not in touched for s in work.sums_of("reserved"))
    return is_the_work or is_taken or told.asks(r"reserv|availab")


_STOCK = (
    ", of {product}, in lot {lot}, at {location}, in {package}, owned by {owner}, on {day:day}, "
    "for {partner}, as {scrap order:word}"
)
_TO_MOVE = "from {location}, to {location}, for {partner}, as {state:word}, under {order}"
_RESERVED = "reserved, of {product}, for {document}, in lot {lot}, at {location}"
_PLACE = "of {product}, at {location}, in lot {lot}"

EFFECTS = (
    Effect("stock", _STOCK, "change", primary=True),
    Effect("gone or come", _STOCK, "change"),
    Effect("made", "to be made, of {product}, as {state:word}", "quantity"),
    Effect("unbuilt", "to be unbuilt, of {product}, as {state:word}", "quantity", primary=True),
    Effect("to move", "still to be moved, of {product}, " + _TO_MOVE, "quantity"),
    Effect("reserved", _RESERVED, "quantity", _reservations_count),
    Effect("to count", "counted but not applied, " + _PLACE, "change", primary=True),
    Effect("to scrap", "in a draft scrap order, " + _PLACE, "quantity", primary=True),
    Effect("parts", "needed for one unit, of {product}, in {document}", "quantity", primary=True),
)
