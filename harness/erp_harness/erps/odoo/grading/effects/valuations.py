"""The amounts from which the money misstated is worked out, each in its company's currency."""

from collections.abc import Iterator

from erp_harness.core.changes import ref
from erp_harness.erps.odoo.grading.effects import records
from erp_harness.erps.odoo.grading.effects.ledger import is_debt_line
from erp_harness.erps.odoo.grading.effects.orders import ORDERS
from erp_harness.erps.odoo.grading.effects.records import link, stage
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.rules import CANCELLED, Amount, Sides, Valuation, ValueKey


def _leaves_drafts(sides: Sides) -> bool:
    """Whether the solution's own result is a draft. Otherwise a draft is in nobody's books."""
    values = sides.solution.values
    return any(each.effect == "drafts" and abs(each.was + each.amount) > 1e-6 for each in values)


VALUATIONS = (
    Valuation("ledger", "ledger"),
    Valuation("open items", "open"),
    Valuation("outstanding payments", "open"),
    Valuation("drafts", "ledger", counts=_leaves_drafts),
    Valuation("payments", "payments"),
    Valuation("orders", "order amount", of_goods=True),
    Valuation("deliveries", "delivered", of_goods=True),
)


def values(state: RowState, rows: Rows) -> Iterator[Amount]:
    for move in state.rows("account_move"):
        is_of_draft_payment = move.get("origin_payment_id") and stage(move) == "draft"
        if stage(move) != CANCELLED and not is_of_draft_payment:
            for line in state.where("account_move_line", "move_id", move["id"]):
                yield from _of_entry_line(state, rows, move, line) if line.get("account_id") else ()
    for payment in state.rows("account_payment"):
        if stage(payment) == "posted" and not payment.get("move_id"):
            key = _in_company(rows, payment)._replace(
                partner=records.company_of(rows, payment.get("partner_id")),
                journal=link("account_journal", payment.get("journal_id")),
                day=str(payment.get("date"))[:7],
            )
            amount = payment.get("amount_company_currency_signed") or 0
            yield "payments", key, amount, ref("account_payment", payment["id"])
    for table in ORDERS:
        for order in state.rows(table):
            yield from _of_order(state, rows, table, order) if stage(order) != CANCELLED else ()


def _in_company(rows: Rows, document: Row) -> ValueKey:
    company = rows.latest("res_company", document.get("company_id"))
    currency = rows.latest("res_currency", company.get("currency_id"))
    return ValueKey(str(currency.get("name", "")), link("res_company", company.get("id")))


def _of_entry_line(state: RowState, rows: Rows, move: Row, line: Row) -> Iterator[Amount]:
    source, is_owed = ref("account_move", move["id"]), is_debt_line(rows, line)
    is_waiting = bool(state.row("outstanding", line["account_id"]))
    key = _in_company(rows, move)._replace(
        account=ref("account_account", line["account_id"]),
        role="debt" if is_owed else "tax" if line.get("tax_line_id") else None,
        partner=records.company_of(rows, line.get("partner_id")) if is_owed else None,
    )
    # Bank and cash journals may share the account on which their payments wait.
    journal = rows.latest("account_journal", move.get("journal_id"))
    is_of_bank = is_waiting and journal.get("type") in ("bank", "cash", "credit")
    booked = key._replace(
        journal=ref("account_journal", journal["id"]) if is_of_bank else None,
        day=str(move.get("date"))[:7],
    )
    is_draft = stage(move) == "draft"
    yield "drafts" if is_draft else "ledger", booked, line.get("balance") or 0, source
    if not is_draft and (is_owed or is_waiting):
        is_known = move.get("move_type") != "entry" or rows.before.row("account_move", move["id"])
        item = key._replace(document=source if is_known else None)
        name = "open items" if is_owed else "outstanding payments"
        yield name, item, line.get("amount_residual") or 0, source


def _of_order(state: RowState, rows: Rows, table: str, order: Row) -> Iterator[Amount]:
    source, (ordered, delivered) = ref(table, order["id"]), ORDERS[table]
    rate = order.get("currency_rate") or 1
    of_order = _in_company(rows, order)._replace(document=source)
    for line in state.where(f"{table}_line", "order_id", order["id"]):
        if line.get("display_type") or line.get("is_downpayment") or "price_subtotal" not in line:
            continue
        net, gross = (line.get(column) or 0 for column in ("price_subtotal", "price_total"))
        product = records.product_of(rows, line, net)
        key = of_order._replace(
            partner=records.company_of(rows, order.get("partner_id")), state=stage(order)
        )
        yield "orders", key._replace(product=product), round(net / rate, 2), source
        yield "orders", key._replace(product="tax"), round((gross - net) / rate, 2), source
        if line.get(ordered):
            value = net * (line.get(delivered) or 0) / line[ordered] / rate
            yield "deliveries", of_order._replace(product=product), round(value, 2), source
