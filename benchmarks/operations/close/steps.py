"""Steps that bring Odoo up to date with the orders, receipts, bills and letters of some weeks."""

from collections.abc import Iterator, Sequence
from datetime import date

from ..company.days import later
from ..company.records import Letter
from ..steps.events import QUIETLY, Step, as_html, letter_steps
from .periods import START
from .records import ACCRUED, Bill, Dealings, Jotting, Order


def preparing(suppliers: Sequence[Dealings], other_mail: Sequence[Letter]) -> Iterator[Step]:
    """Add the account for accruals and last year's mail, and name the suppliers for the checks."""
    values = {"name": ACCRUED, "code": "213000", "account_type": "liability_current"}
    yield {"create": "account.account", "values": values}
    yield from ({"find": f"${each.supplier.record.key}", "as": each.key} for each in suppliers)
    old = [each for own in suppliers for each in own.new_letters if each.day < START]
    yield from letter_steps([*old, *other_mail])


def catching_up(suppliers: Sequence[Dealings], first: date, until: date) -> Iterator[Step]:
    """Enter what happened from one day until before another, in the order of its dates."""
    orders = sorted(((e, own) for own in suppliers for e in own.orders), key=lambda p: p[0].name)
    bills = sorted(((e, own) for own in suppliers for e in own.bills), key=lambda p: p[0].day)
    moves = [_bill(*pair, n) for n, pair in enumerate(bills) if first <= pair[0].day < until]
    billed = [each.order for each, _ in bills if first <= each.day < until]
    received = [each for each, _ in orders if first <= each.booked < until]
    for order, _ in orders:
        if order.placed < first and any(order is each for each in (*received, *billed)):
            yield {"find": "purchase.order", "where": {"name": order.name}, "as": _key(order)}
    yield from _place([pair for pair in orders if first <= pair[0].placed < until])
    yield from _receive(received)
    if moves:
        yield {"create": "account.move", "each": moves, "context": QUIETLY, "as": "_bills"}
        yield {"call": "$_bills", "method": "action_post", "context": QUIETLY}
    letters = [each for own in suppliers for each in own.new_letters]
    yield from letter_steps([each for each in letters if first <= each.day < until])
    jottings = sorted((e for own in suppliers for e in own.jottings), key=lambda each: each.day)
    yield from _jot([each for each in jottings if each.day < until], first)


def _jot(jottings: Sequence[Jotting], first: date) -> Iterator[Step]:
    """Add activities, and write the notes of a contact afresh if they have a new line."""
    new = [each for each in jottings if each.day >= first]
    rows = [
        {"res_id": f"${e.place.key}.id", "note": _html([e]), "date_deadline": str(later(e.day, 60))}
        for e in new
        if e.is_activity
    ]
    if rows:
        shared = {
            "res_model_id": "$ref(account.model_account_move)",
            "activity_type_id": "$ref(mail.mail_activity_data_todo)",
            "summary": "For the next call",
        }
        yield {"create": "mail.activity", "values": shared, "each": rows}
    for place in dict.fromkeys(each.place for each in new if not each.is_activity):
        lines = [each for each in jottings if each.place == place and not each.is_activity]
        yield {"write": f"${place.key}", "values": {"comment": _html(lines)}, "context": QUIETLY}


def _html(jottings: Sequence[Jotting]) -> str:
    return as_html(each.text for each in jottings)


def _key(order: Order) -> str:
    return f"_{order.name.lower()}_{order.placed:%m%d}"


def _place(orders: Sequence[tuple[Order, Dealings]]) -> Iterator[Step]:
    if not orders:
        return
    each = {_key(order): _order(order, own) for order, own in orders}
    yield {"create": "purchase.order", "each": each, "context": QUIETLY, "as": "_orders"}
    yield {"call": "$_orders", "method": "button_confirm", "context": QUIETLY}
    for order, _ in orders:
        values = {"date_approve": f"{order.placed} 10:00:00"}
        yield {"write": f"${_key(order)}", "values": values, "context": QUIETLY}


def _order(order: Order, own: Dealings) -> Step:
    line = {
        "product_id": f"${order.product.key}",
        "name": f"[{order.product.code}] {order.product.name}\n{order.pack} pieces to a carton",
        "product_qty": order.quantity,
        "price_unit": order.product.cost / 100,
        "date_planned": f"{later(order.placed, 10)} 12:00:00",
    }
    return {
        "name": order.name,
        "partner_id": f"${own.supplier.record.key}",
        "date_order": f"{order.placed} 10:00:00",
        "note": order.note or False,
        "order_line": [line],
    }


def _receive(orders: Sequence[Order]) -> Iterator[Step]:
    if orders:
        yield {"receive": [f"${_key(each)}" for each in orders]}
    for order in orders:
        values = {"date_done": f"{order.booked} 12:00:00", "note": order.receipt_note or False}
        yield {"write": f"${_key(order)}.picking_ids", "values": values, "context": QUIETLY}


def _bill(bill: Bill, own: Dealings, number: int) -> Step:
    line: Step = {
        "product_id": f"${bill.product.key}",
        "name": bill.label or bill.product.name,
        "quantity": bill.quantity,
        "price_unit": abs(bill.price) / 100,
        "tax_ids": ["$purchase_tax"],
    }
    if bill.order:
        line["purchase_line_id"] = f"${_key(bill.order)}.order_line.0"
    return {
        "move_type": "in_invoice" if bill.price > 0 else "in_refund",
        "partner_id": f"${own.supplier.record.key}",
        "invoice_date": str(bill.day),
        "date": str(bill.day),
        "ref": own.supplier.invoice_number(100 + 3 * number),
        "invoice_origin": bill.order.name if bill.order else False,
        "narration": bill.note or False,
        "invoice_line_ids": [line],
    }
