"""The effects of sales and purchase orders."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from erp_harness.erps.odoo.grading.effects import ledger, records
from erp_harness.erps.odoo.grading.effects.ledger import CURRENCY, STATE
from erp_harness.erps.odoo.grading.effects.records import DISCOUNT, link, stage, sums_of
from erp_harness.grading.changes.refs import ref
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.rules import ALL, CANCELLED, Amount, Dimension, Effect, Sides


class _OrderTable(NamedTuple):
    """A table of orders, with its lines' columns for the ordered and the delivered quantity."""

    table: str
    ordered: str
    delivered: str


_KINDS = (
    _OrderTable("sale_order", "product_uom_qty", "qty_delivered"),
    _OrderTable("purchase_order", "product_qty", "qty_received"),
)


def amounts(state: RowState, rows: Rows) -> Iterator[Amount]:
    """Yield what the sales and purchase orders in this state add to each effect."""
    for kind in _KINDS:
        for order in state.rows(kind.table):
            lines = state.where(f"{kind.table}_line", "order_id", order["id"])
            lines = [r for r in lines if not (r.get("display_type") or r.get("is_downpayment"))]
            days = [state.day(line.get("date_planned")) for line in lines]
            # A day that is written to the order itself does not reach its lines.
            own = state.day(order.get("date_planned"))
            if own and own != min(filter(None, days), default=own):
                days = [own] * len(lines)
            for line, day in zip(lines, days, strict=True):
                if stage(order) != CANCELLED and "price_subtotal" in line:
                    yield from _order_line_amounts(state, rows, kind, order, line, day)


def _order_line_amounts(
    state: RowState, rows: Rows, kind: _OrderTable, order: Row, line: Row, day: str | None
) -> Iterator[Amount]:
    source, amount = ref(kind.table, order["id"]), line.get("price_subtotal") or 0
    product = records.product_of(rows, line, amount)
    template = records.template_of(rows, line.get("product_id"))

    def quantity(column: str) -> float:
        return records.in_own_unit(rows, template, line.get(column), line.get("product_uom_id"))

    partner = records.address_of(rows, order.get("partner_id"))
    company = link("res_company", order.get("company_id"))
    currency = link("res_currency", order.get("currency_id"))
    if product != DISCOUNT:
        key = (product, partner, source, stage(order), day, company)
        yield "ordered", key, quantity(kind.ordered), source
        yield "delivered", (product, source), quantity(kind.delivered), source
        yield "invoiced", (product, source), quantity("qty_invoiced"), source
    yield "order amount", (product, currency, source, partner), amount, source
    for tax, has_rate in records.taxes_of(state, f"{kind.table}_line", line):
        if has_rate:
            yield "order tax", (tax, source), amount, source
    for analytic, share in records.analytic_shares(line):
        yield "order analytic", (analytic, source), amount * share, source
    if kind.table == "sale_order":
        yield "order discount", (source,), ledger.discount_shown(line, product, amount), source


def _doubt_unless_day_fixed(sides: Sides) -> Set[str]:
    """Put a purchase's promised day in doubt, unless it was asked for or entered without ground."""
    work, solution, told = sides
    # Odoo works out a day that nobody enters from lead times and from the day of the order.
    days = {each.key[4] for each in sums_of(solution, "ordered")}
    if "date_planned" in solution.typed:
        is_fixed = "date_planned" in work.typed or any(d and told.may_give_day(d) for d in days)
    else:
        typed = {r.values.get("date_planned") for r in work.records if "date_planned" in r.chosen}
        is_edit = any(r.op == "update" and "date_planned" in r.chosen for r in work.records)
        known = days | {record.before.get("date_planned") for record in work.records}
        is_fixed = any(
            day not in known and (is_edit or not told.has_day(day)) for day in typed if day
        )
    return set() if is_fixed else {"day"}


def _doubt_if_credit_note(sides: Sides) -> Set[str]:
    """Put invoiced quantities in doubt if there is a credit note. Only a reversal lowers them."""
    return {ALL} if records.has_credit_note(*sides[:2]) else set()


_PRODUCT, _ORDER = Dimension("product", "of {}"), Dimension("document", "on {}")
_PARTNER, _DAY = Dimension("partner", "with {}"), Dimension("day", "for {}", "day")

EFFECTS = (
    Effect(
        "ordered",
        "ordered",
        (_PRODUCT, _PARTNER, _ORDER, STATE, _DAY, Dimension("company", "by {}")),
        "quantity",
        _doubt_unless_day_fixed,
        primary=True,
    ),
    Effect(
        "order amount",
        "before tax",
        (Dimension("product", "for {}"), CURRENCY, _ORDER, _PARTNER),
        doubtful=ledger.products_if_discounted("order amount"),
    ),
)
FOLLOWING = (
    Effect("order tax", "taxed", (Dimension("tax", "under {}"), _ORDER)),
    Effect("delivered", "delivered or received", (_PRODUCT, _ORDER), "quantity"),
    Effect(
        "invoiced", "counted as invoiced", (_PRODUCT, _ORDER), "quantity", _doubt_if_credit_note
    ),
    Effect(
        "order analytic", "assigned", (Dimension("analytic account", "to {}"), _ORDER), share=2e-4
    ),
    Effect(
        "order discount", "shown as a discount", (_ORDER,), "money", ledger.unless_discount_is_asked
    ),
)
"""A mistake in an invoice or a transfer shows in these too, so they are compared after those."""
