"""Odoo's documents as a reviewer reads them: a header and lines, all as text."""

from collections.abc import Mapping

from erp_harness.core.changes import Ref, table_in
from erp_harness.erps.odoo.grading.effects import records
from erp_harness.erps.odoo.grading.effects.names import names
from erp_harness.erps.odoo.grading.effects.records import TEXT_LINES, UNIT_COLUMNS
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.summary import DESCRIPTION, FieldInfo, View, format_number

_Columns = Mapping[str, str]
"""The label of each column that is shown."""

_TOTALS = {
    "currency_id": "Currency",
    "amount_untaxed": "Untaxed",
    "amount_tax": "Tax",
    "amount_total": "Total",
}
_GOODS = {"name": DESCRIPTION, "product_id": "Product"}
_PRICES = {
    **dict.fromkeys(sorted(UNIT_COLUMNS), "Unit"),
    "price_unit": "Price",
    "discount": "Discount %",
    "tax_ids": "Taxes",
    "analytic_distribution": "Analytic",
    "price_subtotal": "Amount",
}
_ENTRY = {"ref": "Reference", "date": "Accounting date", "journal_id": "Journal", "state": "Status"}
_ENTRY_LINE = {"name": DESCRIPTION, "account_id": "Account", "partner_id": "Partner"}
_ENTRY_LINE |= {"debit": "Debit", "credit": "Credit", "amount_residual": "Left open"}
_HEADERS: Mapping[str, _Columns] = {
    "account_move": {
        "partner_id": "Partner",
        "invoice_date": "Date",
        **_ENTRY,
        "invoice_date_due": "Due",
        "partner_bank_id": "Bank account",
        **_TOTALS,
        "amount_residual": "Left open",
    },
    "account_payment": {
        "partner_id": "Partner",
        "payment_type": "Direction",
        "memo": "Memo",
        "date": "Date",
        "journal_id": "Journal",
        "state": "Status",
        "currency_id": "Currency",
        "amount": "Amount",
    },
    "sale_order": {
        "partner_id": "Customer",
        "client_order_ref": "Reference",
        "date_order": "Date",
        "partner_shipping_id": "Deliver to",
        "commitment_date": "Delivery date",
        "payment_term_id": "Terms",
        "state": "Status",
        **_TOTALS,
    },
    "purchase_order": {
        "partner_id": "Vendor",
        "partner_ref": "Reference",
        "date_order": "Date",
        "date_planned": "Expected",
        "payment_term_id": "Terms",
        "state": "Status",
        **_TOTALS,
    },
    "stock_picking": {
        "partner_id": "Partner",
        "origin": "Source",
        "location_id": "From",
        "location_dest_id": "To",
        "date_done": "Done on",
        "state": "Status",
    },
    "stock_scrap": {
        "product_id": "Product",
        "scrap_qty": "Quantity",
        "lot_id": "Lot",
        "location_id": "From",
        "state": "Status",
    },
    "mrp_production": {"product_id": "Product", "product_qty": "Quantity", "state": "Status"},
}
_LINES: Mapping[str, tuple[str, _Columns]] = {
    "account_move": (
        "account_move_line",
        {**_GOODS, "account_id": "Account", "quantity": "Quantity", **_PRICES},
    ),
    "sale_order": (
        "sale_order_line",
        {**_GOODS, "product_uom_qty": "Quantity", "qty_delivered": "Delivered", **_PRICES},
    ),
    "purchase_order": (
        "purchase_order_line",
        {**_GOODS, "product_qty": "Quantity", "qty_received": "Received", **_PRICES},
    ),
    "stock_picking": (
        "stock_move",
        {
            "product_id": "Product",
            "product_uom_qty": "Demand",
            "quantity": "Quantity",
            "product_uom": "Unit",
            "lots": "Lots",
            "location_dest_id": "To",
        },
    ),
}
_LONGEST = 200


def view(state: RowState, rows: Rows, document: Ref) -> View | None:
    """Return a document as it is in this state, or `None` if it is not there or is no document."""
    table = table_in(document)
    row = state.row(table, rows.at(document).get("id")) if table in _HEADERS else None
    if not row:
        return None
    is_entry = row.get("move_type") == "entry"
    header = _cells(state, rows, table, row, _ENTRY if is_entry else _HEADERS[table])
    if table not in _LINES:
        return View(header)
    of_lines, columns = _LINES[table]
    lines = state.where(of_lines, records.LINES[of_lines][0], row["id"])
    if is_entry:
        columns = _ENTRY_LINE
    elif table == "account_move":
        lines = [line for line in lines if line.get("display_type") == "product"]
    shown = [line for line in lines if line.get("display_type") not in TEXT_LINES]
    shown.sort(key=lambda line: (line.get("sequence") or 0, line["id"]))
    return View(header, [_cells(state, rows, of_lines, line, columns) for line in shown])


def _cells(state: RowState, rows: Rows, table: str, row: Row, columns: _Columns) -> dict[str, str]:
    cells: dict[str, str] = {}
    for column, label in columns.items():
        cells[label] = cells.get(label) or _text(state, rows, table, row, column)[:_LONGEST]
    return cells


def _text(state: RowState, rows: Rows, table: str, row: Row, column: str) -> str:
    if column == "tax_ids":
        return ", ".join(sorted(_name(rows, tax) for tax, _ in records.taxes_of(state, table, row)))
    if column == "lots":
        moved = state.where("stock_move_line", "move_id", row["id"])
        lots = [
            (_text(state, rows, "stock_move_line", m, "lot_id"), m.get("quantity")) for m in moved
        ]
        return ", ".join(sorted(f"{lot} ({format_number(n or 0)})" for lot, n in lots if lot))
    if column == "analytic_distribution":
        shares = records.analytic_shares(row)
        return ", ".join(sorted(f"{_name(rows, to)} {share:.0%}" for to, share in shares))
    value, about = row.get(column), rows.fields.get(table, {}).get(column, FieldInfo("", ""))
    if not value:
        return "0.00" if value == 0 and column.startswith("amount") else ""
    if about.relation:
        return _name(rows, f"{about.relation}:{value}")
    if isinstance(value, int | float):
        is_money = about.type == "monetary" or column == "price_unit"
        return f"{value:,.2f}" if is_money and round(value, 2) == value else format_number(value)
    if about.type == "datetime":
        return str(state.day(value))
    text = records.text_of(value)
    return about.options.get(text, text)


def _name(rows: Rows, record: Ref) -> str:
    return next(iter(names(rows, table_in(record), rows.at(record))), record)
