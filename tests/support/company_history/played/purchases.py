"""Stories of goods that are ordered, received and billed."""

from odoo import Command

from . import transfers
from .bills import payables_clerk, vendor_document
from .paper import Line
from .vendors import VENDORS


def purchase(office, key, twist="", lead=None):
    env, draw = office.log_in("buyer.1"), office.random
    offers = env["product.supplierinfo"].search([("partner_id", "=", office[key].id)])
    products = offers.product_tmpl_id.product_variant_id.ids
    lines = [
        Command.create({"product_id": product, "product_qty": draw.choice([20, 24, 30, 40, 60])})
        for product in draw.sample(products, draw.randint(1, min(len(products), 4)))
    ]
    values = {"partner_id": office[key].id, "order_line": lines}
    values["payment_term_id"] = office[key].property_supplier_payment_term_id.id
    order = env["purchase.order"].create(values)
    office.save()
    order.button_confirm()
    office.did("purchase_order", order)
    yield lead or draw.randint(2, 6)
    yield from receive_and_bill(office, order, key, twist)


def receive_and_bill(office, order, key, twist=""):
    rest = twist if twist in ("backorder made", "no backorder") else None
    transfer = transfers.open_transfer(office, order)
    noted = rest or office.random.random() < 0.7
    receipt = transfers.validate(office, transfer, "receipt", rest, key if noted else None)
    if twist == "return":
        yield 1
        transfers.send_back(office, receipt, "vendor_return", 3)
    yield office.random.randint(2, 5)
    _bill(office, order, key, twist)
    if twist == "backorder made":
        yield 4
        yield from receive_and_bill(office, order, key)


def _bill(office, order, key, twist):
    env = office.log_in(payables_clerk(office))
    move = env["account.move"].browse(order.with_env(env).action_create_invoice()["res_id"])
    office.save()
    empty = move.invoice_line_ids.filtered(lambda line: not line.quantity)
    edits = [Command.delete(line.id) for line in empty]
    first = (move.invoice_line_ids - empty)[0]
    labels = ["against an order"]
    if twist == "price differs":
        edits.append(Command.update(first.id, {"price_unit": round(first.price_unit * 1.04, 2)}))
    elif twist == "freight added":
        freight = {"name": "Freight", "price_unit": 85, "account_id": office["618500"].id}
        edits.append(Command.create(freight | {"tax_ids": [Command.clear()]}))
    if twist:
        labels.append(twist if twist in ("price differs", "freight added") else "partial")
    move.write({"invoice_line_ids": edits})
    lines = [
        Line(line.product_id.name or line.name, line.quantity, line.price_unit, line.tax_ids.amount)
        for line in move.invoice_line_ids
    ]
    document = vendor_document(office, key, lines, 2, remarks=[f"Your order {order.name}"])
    centre = office[VENDORS[key].centres]
    move.write({"ref": document.number, "invoice_date": document.day, "cost_centre_id": centre.id})
    office.attach(move, document.file_name, document.pdf())
    office.save()
    move.action_post()
    office.did("bill", move, *labels, printed=document.printed, related=[order])
    office.to_pay.append(move)


def fixture_purchase(office):
    yield from receive_and_bill(office, office["open_purchase"], "summit_seating")
