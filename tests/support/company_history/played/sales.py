"""Stories of customers' orders, from their arrival to their payment or credit note."""

from markupsafe import Markup
from odoo import Command

from . import money, transfers
from .master_data import GOODS, WHOLESALERS, add_customer
from .paper import Document, Line

_STYLES = ("table", "british", "plain")


def sale(office, key, channel, twist="", fate="", lead=None):
    if key == "newcomer" and key not in office.named:
        office.log_in("sales.1")
        add_customer(office, key, "Kestrel Test Robotics", "net_30")
    order = _enter_order(office, key, twist)
    labels = [twist] if twist == "discount" else []
    if channel == "quotation":
        _send_quotation(office, order)
        labels.append("quotation first")
        yield 3
        office.log_in("sales.1")
    printed = _record_source(office, order, key, channel)
    labels += {"phone": ["by phone", "no attachment"], "email": ["by email"]}.get(channel, [])
    order.action_confirm()
    piece = office.did("order", order, *labels, printed=printed)
    if twist == "cancelled":
        yield 2
        # Cancelling the delivery reads purchase lines, which Odoo 19.0 refuses to a salesperson.
        order = order.with_env(office.log_in("admin"))
        office.write_note(order, "The customer has put off the move, and cancels.")
        order.action_cancel()
        piece.labels.append("cancelled later")
        return
    if twist == "down payment":
        yield 0
        deposit = _invoice(office, order, "down payment")
        yield 3
        money.pay(office, deposit.record)
    yield lead or office.random.randint(1, 4)
    yield from deliver_and_invoice(office, order, twist, fate)


def _enter_order(office, key, twist):
    env, draw = office.log_in("sales.1"), office.random
    products = draw.sample(GOODS, draw.choice([1, 2, 2, 3, 4]))
    products += {"new product": ["screen"], "assembly": ["assembly"]}.get(twist, [])
    most = 24 if key in WHOLESALERS else 8
    lines = [
        {"product_id": office[p].id, "product_uom_qty": draw.randint(2, most)} for p in products
    ]
    if twist == "discount":
        lines = [line | {"discount": 5 if len(lines) > 2 else 10} for line in lines]
    values = {"partner_id": office[key].id, "order_line": list(map(Command.create, lines))}
    order = env["sale.order"].create(values)
    office.save()
    return order


def _lines(order):
    return [
        Line(
            f"{line.product_id.default_code} {line.product_id.name}",
            line.product_uom_qty,
            line.price_unit,
            line.tax_ids.amount,
            line.discount,
        )
        for line in order.order_line
    ]


def _send_quotation(office, order):
    """Odoo prints through its own web server, which a shell lacks, so the PDF is made here."""
    ours, currency = order.company_id.partner_id, order.currency_id.name
    document = Document(ours, "table", order.name, office.today, _lines(order), currency)
    document.title, document.to = "Quotation", order.partner_id.name
    file = office.upload(f"Quotation - {order.name}.pdf", document.pdf(), order)
    values = {"attachment_ids": file.ids, "partner_ids": order.partner_id.ids}
    body = f"Your quotation {order.name} is ready for review."
    office.write_note(order, body, subtype_xmlid="mail.mt_comment", **values)
    order.action_quotation_sent()


def _record_source(office, order, key, channel):
    """File how the order arrived. Returns what its PDF shows, if it has one."""
    customer = order.partner_id
    if channel == "phone":
        office.write_note(order, "Ordered by phone.")
        return None
    if channel == "email":
        wanted = [f"{line.product_uom_qty:g} x {line.product_id.name}" for line in order.order_line]
        body = Markup("<br>").join(["Hello, please send us:", *wanted, "Thank you"])
        sender = {"author_id": customer.id, "email_from": customer.email, "subject": "Order"}
        office.write_note(order.sudo(), body, message_type="email", **sender)
        return None
    number, currency = f"PO-{office.next_number(key)}", order.currency_id.name
    style = "german" if currency == "EUR" else _STYLES[customer.id % len(_STYLES)]
    document = Document(customer, style, number, office.today, _lines(order), currency)
    document.title = "Bestellung" if currency == "EUR" else "Purchase order"
    if channel == "quotation":
        document.remarks.append(f"As per your quotation {order.name}")
    order.client_order_ref = number
    office.attach(order, document.file_name, document.pdf())
    office.save()
    return document.printed


def deliver_and_invoice(office, order, twist="", fate=""):
    rest = twist if twist in ("backorder made", "no backorder") else None
    delivery = transfers.validate(office, transfers.open_transfer(office, order), "delivery", rest)
    yield office.random.randint(0, 2)
    label = {"down payment": "down payment deducted", "freight added": twist}.get(twist)
    invoice = _invoice(office, order, "partial" if rest else label)
    if twist == "backorder made":
        office.start(_deliver_rest(office, order), office.today)
    if fate.startswith("credit"):
        yield from _credit(office, invoice, delivery, fate)
    else:
        yield from _collect(office, invoice.record, fate)


def _deliver_rest(office, order):
    yield 7
    yield from deliver_and_invoice(office, order)


def _invoice(office, order, label):
    env = office.log_in("billing.1")
    how = {"advance_payment_method": "percentage", "amount": 30} if label == "down payment" else {}
    before = order.with_env(env).invoice_ids
    office.open_dialog("sale.advance.payment.inv", order, **how).create_invoices()
    office.save()
    move = order.with_env(env).invoice_ids - before
    if label == "freight added":
        freight = {"product_id": office["freight"].id, "price_unit": 72.5}
        move.write({"invoice_line_ids": [Command.create(freight)]})
    move.action_post()
    labels = [label, "not on the document"] if label == "freight added" else [label] * bool(label)
    return office.did("invoice", move, *labels, related=[order])


def _collect(office, move, fate):
    if not fate:
        office.to_collect.append(move)
        return
    yield 4 if fate == "early discount" else office.random.randint(8, 18)
    if fate in ("bank", "short wire"):
        yield from money.bank_pays(office, move, short=fate == "short wire")
    elif fate == "partial":
        money.pay(office, move, "partial", amount=round(move.amount_total / 2, -1))
        yield 12
        money.pay(office, move)
    else:
        payment = money.pay(office, move)
        if fate == "cleared":
            yield from money.bank_clears(office, payment)


def _credit(office, invoice, delivery, fate):
    yield office.random.randint(3, 7)
    labels = [] if fate == "credit all" else ["partial"]
    if fate == "credit paid":
        money.pay(office, invoice.record)
        labels.append("on a paid invoice")
        yield 4
    elif fate == "credit return":
        transfers.send_back(office, delivery, "customer_return", 1)
        yield 1
    move = invoice.record.with_env(office.log_in("billing.1"))
    product = move.invoice_line_ids[0].product_id.name
    reason = {
        "credit all": "Invoiced to the wrong party, credit in full",
        "credit return": f"1 x {product} returned",
    }.get(fate, f"1 x {product} arrived damaged")
    office.write_note(move, f"The customer rang. {reason}.")
    note = money.draft_credit(office, move, reason, quantity=1 if labels else None)
    note.action_post()
    invoice.followed_by(office.did("credit_note", note, *labels, note=reason), "credited later")
    office.to_collect.append(move)


def fixture_sale(office):
    yield from deliver_and_invoice(office, office["open_order"])
