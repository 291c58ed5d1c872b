"""The warehouse's work: receipts, deliveries and returns."""

from .paper import Document, Line
from .vendors import VENDORS


def open_transfer(office, order):
    transfers = order.with_env(office.root).picking_ids
    waiting = transfers.filtered(lambda each: each.state not in ("done", "cancel"))
    transfer = waiting[:1].with_env(office.log_in("warehouse.1"))
    lock = transfer.company_id.fiscalyear_lock_date
    if lock and transfer.scheduled_date.date() <= lock:
        # Odoo refuses to validate a transfer that is scheduled in a locked period.
        transfer.scheduled_date = office.now.replace(tzinfo=None)
        office.save()
    return transfer


def validate(office, transfer, kind, rest=None, vendor=None):
    """Move everything, or with `rest` only a part. A `vendor` has sent a delivery note."""
    for number, move in enumerate(transfer.move_ids):
        short = rest and number == 0
        move.quantity = max(move.product_uom_qty * 0.6 // 1, 1) if short else move.product_uom_qty
    labels, printed = ["of a backorder"] if transfer.backorder_id else [], None
    if vendor:
        lines = [Line(move.product_id.display_name, move.quantity) for move in transfer.move_ids]
        number = f"DN-{office.next_number(f'{vendor} deliveries')}"
        note = Document(office[vendor], VENDORS[vendor].style, number, office.today, lines)
        note.title, note.remarks = "Delivery note", [f"Your order {transfer.origin}"]
        office.attach(transfer, note.file_name, note.pdf())
        printed = note.printed
    elif kind == "receipt":
        labels.append("no attachment")
    office.save()
    action = transfer.with_context(skip_sms=True).button_validate()
    if rest:
        dialog = office.env[action["res_model"]].with_context(action["context"]).create({})
        dialog.process() if rest == "backorder made" else dialog.process_cancel_backorder()
        labels += ["partial", rest]
    assert transfer.state == "done", action
    return office.did(kind, transfer, *labels, printed=printed)


def send_back(office, piece, kind, quantity):
    """Return some of the first product of a transfer."""
    env = office.log_in("warehouse.1")
    dialog = office.open_dialog("stock.return.picking", piece.record)
    dialog.product_return_moves[0].quantity = quantity
    back = env["stock.picking"].browse(dialog.action_create_returns()["res_id"])
    piece.followed_by(validate(office, back, kind), "returned later")
