"""The effects of transfers, counts, scrap and manufacturing."""

from collections.abc import Iterator, Set

from erp_harness.erps.odoo.grading.effects import records
from erp_harness.erps.odoo.grading.effects.ledger import DAY, STATE
from erp_harness.erps.odoo.grading.effects.records import MOVE_DOCUMENTS, link, stage, sums_of
from erp_harness.grading.changes.refs import Ref, ref
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.rules import ALL, CANCELLED, Amount, Dimension, Effect, Sides

_ORDER_LINES = {"sale_order": "sale_line_id", "purchase_order": "purchase_line_id"}
_OUTSIDE = ("customer", "supplier")


def amounts(state: RowState, rows: Rows) -> Iterator[Amount]:
    """Yield what moves, counts, scrap and manufacturing in this state add to each effect."""
    for move in state.rows("stock_move"):
        if stage(move) != CANCELLED and move.get("location_id"):
            yield from _StockMove(state, rows, move).amounts()
    for quant in state.rows("stock_quant"):
        if quant.get("inventory_quantity_set"):
            key = (_product_ref(quant), _location_ref(quant, "location_id"), _lot_ref(quant))
            off = (quant.get("inventory_quantity") or 0) - (quant.get("quantity") or 0)
            yield "to count", key, off, ref("product_product", quant["product_id"])
    for scrap in state.rows("stock_scrap"):
        if stage(scrap) == "draft":
            key = (_product_ref(scrap), _location_ref(scrap, "location_id"), _lot_ref(scrap))
            quantity = _quantity_in_own_unit(rows, scrap, "scrap_qty")
            yield "to scrap", key, quantity, ref("stock_scrap", scrap["id"])
    for table, effect in (("mrp_production", "made"), ("mrp_unbuild", "unbuilt")):
        for order in state.rows(table):
            if stage(order) in ("draft", "confirmed"):
                quantity = _quantity_in_own_unit(rows, order, "product_qty")
                yield effect, (_product_ref(order), stage(order)), quantity, ref(table, order["id"])
    yield from _component_amounts(state, rows)


def _component_amounts(state: RowState, rows: Rows) -> Iterator[Amount]:
    """Yield how much of each component a bill of materials needs for one unit."""
    for line in state.rows("mrp_bom_line"):
        bom = state.row("mrp_bom", line.get("bom_id"))
        made = rows.latest("product_template", bom.get("product_tmpl_id"))
        batch = records.in_own_unit(rows, made, bom.get("product_qty"), bom.get("product_uom_id"))
        if batch and bom.get("active"):
            source = ref("mrp_bom", bom["id"])
            quantity = _quantity_in_own_unit(rows, line, "product_qty") / batch
            yield "parts", (_product_ref(line), source), quantity, source


def _product_ref(row: Row) -> Ref | None:
    return link("product_product", row.get("product_id"))


def _location_ref(row: Row, column: str) -> Ref | None:
    return link("stock_location", row.get(column))


def _lot_ref(row: Row) -> Ref | None:
    return link("stock_lot", row.get("lot_id"))


def _quantity_in_own_unit(rows: Rows, row: Row, column: str) -> float:
    template = records.template_of(rows, row.get("product_id"))
    return records.in_own_unit(rows, template, row.get(column), row.get("product_uom_id"))


class _StockMove:
    """Works out what one stock move adds to each effect."""

    def __init__(self, state: RowState, rows: Rows, move: Row) -> None:
        self._state, self._rows, self._move = state, rows, move
        documents = (link(table, move.get(column)) for column, table in MOVE_DOCUMENTS.items())
        self._source = next(filter(None, documents), ref("stock_move", move["id"]))
        picking = state.row("stock_picking", move.get("picking_id"))
        self._address = records.address_of(
            rows, picking.get("partner_id") or move.get("partner_id")
        )

    def amounts(self) -> Iterator[Amount]:
        move = self._move
        lines = self._state.where("stock_move_line", "move_id", move["id"])
        if stage(move) == "done":
            for line in lines:
                yield self._end(line, "location_dest_id", "result_package_id", 1)
                yield self._end(line, "location_id", "package_id", -1)
            return
        ends = ("location_id", "location_dest_id")
        address = (
            self._address
            if any(self._location_usage(move, end) in _OUTSIDE for end in ends)
            else None
        )
        places = [_location_ref(move, end) for end in ends]
        key = (_product_ref(move), *places, address, stage(move), self._order())
        yield "to move", key, move.get("product_qty") or 0, self._source
        for line in lines:
            held = (
                _product_ref(line),
                self._source,
                _lot_ref(line),
                _location_ref(line, "location_id"),
            )
            yield "reserved", held, line.get("quantity_product_uom") or 0, self._source

    def _end(self, line: Row, location: str, package: str, sign: int) -> Amount:
        """Return the change of stock at the source or the destination of a done move line."""
        usage = self._location_usage(line, location)
        key = (
            _product_ref(line),
            _lot_ref(line),
            _location_ref(line, location),
            link("stock_package", line.get(package)),
            link("res_partner", line.get("owner_id")),
            self._state.day(self._move.get("date")),
            self._address if usage in _OUTSIDE else None,
            "scrap" if usage == "inventory" and self._move.get("scrap_id") else None,
        )
        effect = "stock" if usage in ("internal", "transit") else "gone or come"
        return effect, key, sign * (line.get("quantity_product_uom") or 0), self._source

    def _order(self) -> Ref | None:
        """The order whose delivered quantity the move will change."""
        for table, column in _ORDER_LINES.items():
            if line := self._rows.latest(f"{table}_line", self._move.get(column)):
                return link(table, line.get("order_id"))
        return None

    def _location_usage(self, row: Row, column: str) -> str | None:
        return self._rows.latest("stock_location", row.get(column)).get("usage")


def _doubt_unless_reserving_matters(sides: Sides) -> Set[str]:
    """Put reservations in doubt, unless they are the work or were taken from another document."""
    work, solution, told = sides
    is_the_work = "quantity" in solution.typed and not sums_of(solution, "stock")
    touched = {each for record in solution.records for each in (record.ref, *record.owners)}
    touched |= {each.source for each in solution.sums}
    is_taken = any(s.amount < 0 and s.source not in touched for s in sums_of(work, "reserved"))
    return set() if is_the_work or is_taken or told.asks(r"reserv|availab") else {ALL}


PRODUCT = Dimension("product", "of {}")
_AT, _LOT = Dimension("location", "at {}"), Dimension("lot", "in lot {}")
_FROM, _TO = Dimension("location", "from {}"), Dimension("location", "to {}")
_ADDRESS = Dimension("partner", "for {}")
_STOCK = (
    *(PRODUCT, _LOT, _AT, Dimension("package", "in {}"), Dimension("owner", "owned by {}")),
    *(DAY, _ADDRESS, Dimension("scrap order", "as {}", "word")),
)

EFFECTS = (
    Effect("stock", "", _STOCK, "change", primary=True),
    Effect("gone or come", "", _STOCK, "change"),
    Effect("made", "to be made", (PRODUCT, STATE), "quantity"),
    Effect("unbuilt", "to be unbuilt", (PRODUCT, STATE), "quantity", primary=True),
    Effect(
        "to move",
        "still to be moved",
        (PRODUCT, _FROM, _TO, _ADDRESS, STATE, Dimension("order", "under {}")),
        "quantity",
    ),
    Effect(
        "reserved",
        "reserved",
        (PRODUCT, Dimension("document", "for {}"), _LOT, _AT),
        "quantity",
        _doubt_unless_reserving_matters,
    ),
    Effect("to count", "counted but not applied", (PRODUCT, _AT, _LOT), "change", primary=True),
    Effect("to scrap", "in a draft scrap order", (PRODUCT, _AT, _LOT), "quantity", primary=True),
    Effect(
        "parts",
        "needed for one unit",
        (PRODUCT, Dimension("document", "in {}")),
        "quantity",
        primary=True,
    ),
)
