"""Payments, credit notes and the bank's lines, which Community reconciles by editing them."""

from collections import defaultdict

from odoo import Command

_WIRE_FEE = 18


def draft_credit(office, move, reason, quantity=None):
    """A credit note for everything, or for a `quantity` of the first line."""
    values = {"reason": reason, "journal_id": move.journal_id.id, "date": office.today}
    dialog = office.open_dialog("account.move.reversal", move, **values)
    dialog.refund_moves()
    office.save()
    note = office.env["account.move"].browse(dialog.new_move_ids.id)
    if quantity:
        first, *others = note.invoice_line_ids
        kept = Command.update(first.id, {"quantity": quantity})
        note.write({"invoice_line_ids": [kept, *(Command.delete(line.id) for line in others)]})
    return note


def pay(office, moves, *labels, **values):
    office.log_in("billing.1" if moves[0].is_sale_document() else "payables.1")
    values |= {"journal_id": office["bank"].id, "group_payment": True}
    action = office.open_dialog(
        "account.payment.register", moves, **values
    ).action_create_payments()
    payment = office.env["account.payment"].browse(action["res_id"])
    labels = [*labels, "grouped"] if len(moves) > 1 else labels
    office.did("payment", payment, *labels, related=list(moves))
    return payment


def settle(office, side, partners, cleared):
    """Pay the open documents of those partners who have most. Some payments reach the bank."""
    by_partner = defaultdict(lambda: office.root["account.move"])
    for move in getattr(office, side):
        if move.amount_residual:
            by_partner[move.partner_id.id] |= move.with_env(office.root)
    chosen = sorted(by_partner.values(), key=len, reverse=True)[:partners]
    for number, moves in enumerate(chosen):
        payment = pay(office, moves)
        if number < cleared and payment.currency_id == office["usd"]:
            office.start(bank_clears(office, payment), office.today)
    yield from ()


def _import_line(office, amount, text, partner=None):
    """Enter a line of the statement, and wait. Returns it with its item in the suspense account."""
    values = {"journal_id": office["bank"].id, "date": office.today, "amount": amount}
    # The bank's text is often all that names the partner.
    if partner and office.random.random() < 0.4:
        values["partner_id"] = partner.id
    lines = office.log_in("controller.1")["account.bank.statement.line"]
    line = lines.create(values | {"payment_ref": text.upper()})
    yield office.random.randint(0, 1)
    office.log_in("controller.1")
    suspense = line.journal_id.suspense_account_id
    return line, line.line_ids.filtered(lambda item: item.account_id == suspense)


def _match(item, other):
    item.write({"account_id": other.account_id.id, "partner_id": other.partner_id.id})
    (item | other.with_env(item.env)).reconcile()


def bank_clears(office, payment):
    yield 2
    payment = payment.with_env(office.log_in("controller.1"))
    waiting = payment.move_id.line_ids.filtered(
        lambda item: item.account_id == payment.outstanding_account_id
    )
    text = f"{'Deposit' if waiting.balance > 0 else 'ACH debit'} {payment.partner_id.name[:18]}"
    line, item = yield from _import_line(office, waiting.balance, text, payment.partner_id)
    _match(item, waiting)
    office.did("bank_line", line, "against a payment", related=[payment])


def bank_pays(office, move, short=False):
    move = move.with_env(office.log_in("controller.1"))
    due = move.line_ids.filtered(lambda item: item.display_type == "payment_term")
    amount, fee = due.amount_residual, _WIRE_FEE if short else 0
    cited = move.name if move.is_sale_document() else move.ref
    text = f"{'Wire' if short else 'ACH'} {move.partner_id.name[:18]} {cited}"
    line, item = yield from _import_line(office, amount - fee, text, move.partner_id)
    if short:
        line.move_id.button_draft()
        whole = {"balance": -amount, "amount_currency": -amount, "account_id": due.account_id.id}
        charge = {"account_id": office["620000"].id, "name": "Wire fee", "balance": fee}
        line.move_id.write({"line_ids": [Command.update(item.id, whole), Command.create(charge)]})
        line.move_id.action_post()
    _match(item, due)
    office.did("bank_line", line, "against a document", *["bank fee"] * short, related=[move])


def bank_fee(office):
    line, item = yield from _import_line(office, -35, "Monthly service charge")
    item.account_id = office["620000"]
    office.did("bank_line", line, "bank fee")


def unexplained_deposit(office):
    line, _ = yield from _import_line(office, 412, "Counter deposit")
    office.did("bank_line", line, "unexplained")
