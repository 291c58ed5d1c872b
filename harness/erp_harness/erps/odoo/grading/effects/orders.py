"""The effects of sales and purchase orders."""

from collections.abc import Iterator
from functools import partial

from erp_harness.core.changes import ref
from erp_harness.erps.odoo.grading.effects import ledger, records
from erp_harness.erps.odoo.grading.effects.records import DISCOUNT, link, stage
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.rules import CANCELLED, Amount, Effect, Sides

ORDERS = {
    "sale_order": ("product_uom_qty", "qty_delivered"),
    "purchase_order": ("product_qty", "qty_received"),
}
"""For a table of orders, its lines' columns for the ordered and the delivered quantity."""


def amounts(state: RowState, rows: Rows) -> Iterator[Amount]:
    for table in ORDERS:
        for order in state.rows(table):
            if stage(order) != CANCELLED:
                yield from _order_amounts(state, rows, table, order)


def _order_amounts(state: RowState, rows: Rows, table: str, order: Row) -> Iterator[Amount]:
    source, (ordered, delivered) = ref(table, order["id"]), ORDERS[table]
    partner = records.address_of(rows, order.get("partner_id"))
    company = link("res_company", order.get("company_id"))
    currency = link("res_currency", order.get("currency_id"))
    lines = state.where(f"{table}_line", "order_id", order["id"])
    lines = [r for r in lines if not (r.get("display_type") or r.get("is_downpayment"))]
    days = [state.day(line.get("date_planned")) for line in lines]
    # A day that is written to the order itself does not reach its lines.
    own = state.day(order.get("date_planned"))
    if own and own != min(filter(None, days), default=own):
        days = [own] * len(lines)
    for line, day in zip(lines, days, strict=True):
        if "price_subtotal" not in line:
            continue
        amount, quantity = line["price_subtotal"] or 0, partial(records.quantity_of, rows, line)
        product = records.product_of(rows, line, amount)
        if product != DISCOUNT:
            key = (product, partner, source, stage(order), day, company)
            yield "ordered", key, quantity(ordered), source
            yield "delivered", (product, source), quantity(delivered), source
            yield "invoiced", (product, source), quantity("qty_invoiced"), source
        yield "order amount", (product, currency, source, partner), amount, source
        for tax, has_rate in records.taxes_of(state, f"{table}_line", line):
            if has_rate:
                yield "order tax", (tax, source), amount, source
        for analytic, share in records.analytic_shares(line):
            yield "order analytic", (analytic, source), amount * share, source
        if table == "sale_order":
            yield "order discount", (source,), ledger.discount_shown(line, product, amount), source


def _is_day_fixed(sides: Sides) -> bool:
    """Whether a purchase's promised day was asked for, or the work entered one without ground."""
    work, solution, told = sides
    # Odoo works out a day that nobody enters from lead times and from the day of the order.
    days = {each.key[4] for each in solution.sums_of("ordered")}
    if "date_planned" in solution.typed:
        return "date_planned" in work.typed or any(day and told.may_give_day(day) for day in days)
    dated = [record for record in work.records if "date_planned" in record.chosen]
    is_edit = any(record.op == "update" for record in dated)
    days |= {record.before.get("date_planned") for record in work.records}
    new = {record.values.get("date_planned") for record in dated} - days
    return any(is_edit or not told.has_day(day) for day in new if day)


def _has_no_credit_note(sides: Sides) -> bool:
    """Whether invoiced quantities count. A reversal lowers them, and a typed credit does not."""
    return not records.has_credit_note(*sides[:2])


_ORDERED = "ordered, of {product}, with {partner}, on {document}, as {state:word}, for {day:day}"
_LINE = "of {product}, on {document}"
EFFECTS = (
    Effect("ordered", _ORDERED + ", by {company}", "quantity", _is_day_fixed, "day", primary=True),
    Effect(
        "order amount",
        "before tax, for {product}, in {currency}, on {document}, with {partner}",
        is_fixed=partial(ledger.has_no_discount_line, "order amount"),
        in_doubt="product",
    ),
)
FOLLOWING = (
    Effect("order tax", "taxed, under {tax}, on {document}"),
    Effect("delivered", "delivered or received, " + _LINE, "quantity"),
    Effect("invoiced", "counted as invoiced, " + _LINE, "quantity", _has_no_credit_note),
    Effect("order analytic", "assigned, to {analytic account}, on {document}", share=2e-4),
    Effect(
        "order discount", "shown as a discount, on {document}", is_fixed=ledger.discount_must_show
    ),
)
"""A mistake in an invoice or a transfer shows in these too, so they are compared after those."""
