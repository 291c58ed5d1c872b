"""Stories of vendor bills for services and supplies, which have no purchase order."""

from dataclasses import replace
from datetime import timedelta

from odoo import Command

from . import money
from .master_data import CENTRES, add_vendor
from .paper import Document, Line
from .vendors import LATECOMERS, VENDORS

_GENERAL = "600000"


def payables_clerk(office):
    return office.random.choice(["payables.1", "payables.1", "payables.2"])


def vendor_document(office, key, lines, age, **details):
    """The vendor's next bill, which was written `age` days ago."""
    vendor, partner, day = VENDORS[key], office[key], office.today - timedelta(age)
    terms = partner.property_supplier_payment_term_id
    number = vendor.numbers.format(n=office.next_number(key))
    currency = "USD" if partner.country_code == "US" else "EUR"
    due = day + timedelta(terms.line_ids[-1].nb_days)
    document = Document(partner, vendor.style, number, day, lines, currency, due=due, **details)
    if currency == "USD":
        document.remarks.append(f"Terms: {terms.name}")
    return document


class Bill:
    """A vendor's document, and the values that a careful clerk enters for it."""

    def __init__(self, office, key, twist):
        self.office, self.key, self.vendor = office, key, VENDORS[key]
        draw, items = office.random, self.vendor.items
        if not self.vendor.monthly and twist != "every item":
            items = [item for item in items if draw.random() < 0.6] or items[:1]
        age = {"late": 48, "corrected": 0}.get(twist, draw.randrange(1, 7))
        month = f"{office.today - timedelta(age):%B %Y}"
        lines = [
            Line(
                item.text.format(month=month),
                draw.randint(1, item.most),
                round(draw.uniform(item.low, item.high), 2),
                item.tax,
            )
            for item in items
        ]
        self.document = vendor_document(office, key, lines, age, scanned=twist == "scan")
        self.centre = draw.choice(self.vendor.centres.split())
        if " " in self.vendor.centres:
            self.document.remarks.append(f"Site: {CENTRES[self.centre]}")
        self.accounts = [item.account for item in items]

    def values(self):
        office, document = self.office, self.document
        lines = document.lines
        if self.vendor.summarised:
            lines = [Line(f"Phone and internet {document.day:%m/%y}", 1, float(document.net), 15)]
        project = self.vendor.project and {str(office[self.vendor.project].id): 100}
        return {
            "partner_id": office[self.key].id,
            "ref": document.number,
            "invoice_date": document.day,
            "currency_id": office[document.currency.lower()].id,
            "cost_centre_id": office[self.centre].id,
            "invoice_line_ids": [
                {
                    "name": line.text,
                    "quantity": line.quantity,
                    "price_unit": line.price,
                    "account_id": office[account].id,
                    "tax_ids": [Command.set(office[f"tax {line.tax}"].ids if line.tax else [])],
                    "analytic_distribution": project or False,
                }
                for line, account in zip(lines, self.accounts, strict=False)
            ],
        }

    def enter(self, values, attached=True):
        """Make the draft: by uploading the PDF and filling it in, or the other way round."""
        office, document = self.office, self.document
        env = office.log_in(payables_clerk(office))
        values = values | {
            "invoice_line_ids": list(map(Command.create, values["invoice_line_ids"]))
        }
        if attached and office.random.random() < 0.6:
            file = office.upload(document.file_name, document.pdf())
            journals = env["account.journal"].with_context(default_move_type="in_invoice")
            move = env["account.move"].browse(
                journals.create_document_from_attachment(file.ids)["res_id"]
            )
            office.save()
            move.write(values)
        else:
            move = env["account.move"].create(values | {"move_type": "in_invoice"})
            if attached:
                office.attach(move, document.file_name, document.pdf())
        office.save()
        return move

    def post(self, move, *labels, note=""):
        move.with_env(self.office.env).action_post()
        lock = move.company_id.fiscalyear_lock_date
        evident = {
            "no attachment": not move.attachment_ids,
            "scan without text": self.document.scanned,
            "lines summarised": self.vendor.summarised,
            "locked period": lock and self.document.day <= lock,
        }
        labels = [*labels, *(label for label, applies in evident.items() if applies)]
        return self.office.did("bill", move, *labels, note=note, printed=self.document.printed)


def expense(office, key, twist=""):
    office.log_in("payables.1")
    if key in LATECOMERS and key not in office.named:
        add_vendor(office, key)
    bill = Bill(office, key, twist)
    values, labels, note = bill.values(), [], ""
    if twist in _DEVIATIONS:
        deviate, *labels = _DEVIATIONS[twist]
        note = deviate(bill, values)
    move = bill.enter(values, attached=twist != "no attachment")
    if twist == "held":
        yield 3
        office.log_in("payables.2")
        labels.append("posted later")
    piece = bill.post(move, *labels, note=note)
    if twist in _SEQUELS:
        move = yield from _SEQUELS[twist](bill, piece)
    if twist == "direct debit":
        yield 8
        yield from money.bank_pays(office, move)
    elif twist == "early discount":
        yield 1
        money.pay(office, move)
    else:
        office.to_pay.append(move)


def _wrong_account(bill, values):
    line = values["invoice_line_ids"][0]
    line["account_id"] = bill.office[_GENERAL].id
    return f"{line['name']} was booked to {_GENERAL}, and belongs in {bill.accounts[0]}."


def _wrong_price(bill, values):
    line = values["invoice_line_ids"][0]
    right = line["price_unit"]
    first, second, *rest = f"{right:.2f}"
    swapped = float("".join([second, first, *rest]))
    line["price_unit"] = swapped if swapped != right and second != "." else round(right + 9, 2)
    return f"The price of {line['name']} was typed as {line['price_unit']}, and is {right}."


def _wrong_tax(bill, values):
    line = values["invoice_line_ids"][0]
    line["tax_ids"] = [Command.set(bill.office["tax 15"].ids)]
    return f"{line['name']} kept the default tax of 15%, and has {bill.document.lines[0].tax}%."


def _wrong_date(bill, values):
    values["invoice_date"] = bill.office.today
    return f"The bill has the day of its entry as its date, and is of {bill.document.day}."


def _binder(bill, values):
    values["binder_number"] = f"B{bill.office.today:%m}-{bill.office.random.randrange(10, 99)}"
    values["narration"] = "Approved by phone."
    return "binder_number and narration"


def _other_centre(bill, values):
    values["cost_centre_id"] = bill.office["SHW"].id
    for line in values["invoice_line_ids"]:
        line["analytic_distribution"] = {str(bill.office["Showroom Refit"].id): 100}
    return "cost_centre_id and analytic_distribution: the clerk was told that it is for the refit."


def _agreed_due_date(bill, values):
    values["invoice_payment_term_id"] = False
    values["invoice_date_due"] = bill.document.due + timedelta(21)
    return "invoice_date_due: three more weeks were agreed by phone."


def _own_words(bill, values):
    for number, line in enumerate(values["invoice_line_ids"], 1):
        line["name"] = f"As per job card {400 + number}"
    return "The lines' labels."


def _reverse(bill, piece):
    yield bill.office.random.randint(3, 9)
    office = bill.office
    office.log_in("payables.1")
    note = money.draft_credit(office, piece.record, "Entered wrongly")
    note.action_post()
    piece.followed_by(office.did("vendor_credit", note, "reversal"), "reversed later")
    move = bill.enter(bill.values())
    again = bill.post(move, "re-entered")
    piece.related.append(move)
    again.related.append(piece.record)
    return move


def _correct(bill, piece):
    yield 2
    move = piece.record.with_env(bill.office.log_in("payables.1"))
    move.button_draft()
    bill.office.save()
    move.invoice_line_ids[0].price_unit = bill.document.lines[0].price
    bill.office.save()
    move.action_post()
    piece.labels.append("reset and corrected")
    return move


def _reclassify(bill, piece):
    yield bill.office.random.randint(8, 18)
    office = bill.office
    env = office.log_in("controller.1")
    move = piece.record.with_env(env)
    line = move.invoice_line_ids[0]
    shared = {"name": f"Reclass {line.name}", "partner_id": move.partner_id.id}
    sides = {office[bill.accounts[0]].id: line.balance, line.account_id.id: -line.balance}
    lines = [Command.create(shared | {"account_id": a, "balance": b}) for a, b in sides.items()]
    # The controller cites our number or the vendor's, as it comes.
    cited = office.random.choice([move.name, move.ref])
    entry = env["account.move"].create({"ref": f"Reclass {cited}", "line_ids": lines})
    entry.action_post()
    piece.followed_by(office.did("reclassification", entry), "reclassified later")
    return move


def _credit(bill, piece):
    yield 6
    office = bill.office
    office.log_in("payables.1")
    line = replace(bill.document.lines[0], quantity=1)
    document = vendor_document(office, bill.key, [line], 1, title="Credit note")
    document.due, document.remarks = None, [f"Credits our invoice {bill.document.number}"]
    note = money.draft_credit(office, piece.record, "Billed in error", quantity=1)
    note.write({"ref": document.number, "invoice_date": document.day})
    office.attach(note, document.file_name, document.pdf())
    note.action_post()
    credit = office.did("vendor_credit", note, printed=document.printed)
    piece.followed_by(credit, "credited later")
    return piece.record


def _enter_twice(bill, piece):
    yield 7
    move = bill.enter(bill.values() | {"ref": f"{bill.document.number} copy"})
    note = f"The vendor sent {piece.record.name} again. It should not have been entered."
    bill.post(move, "clerk's mistake", note=note).related.append(piece.record)
    return piece.record


# What the clerk types differently, and the label that this earns.
_DEVIATIONS = {
    "wrong account": (_wrong_account, "clerk's mistake"),
    "wrong price": (_wrong_price, "clerk's mistake"),
    "wrong tax": (_wrong_tax, "clerk's mistake"),
    "wrong date": (_wrong_date, "clerk's mistake"),
    "binder": (_binder, "not on the document"),
    "other centre": (_other_centre, "not on the document"),
    "agreed due date": (_agreed_due_date, "not on the document"),
    "own words": (_own_words, "not on the document"),
    "reversed for its price": (_wrong_price,),
    "reversed for its account": (_wrong_account,),
    "corrected": (_wrong_price,),
    "reclassified": (_wrong_account,),
}
# What happens after posting. Each returns the bill that is left to pay.
_SEQUELS = {
    "reversed for its price": _reverse,
    "reversed for its account": _reverse,
    "corrected": _correct,
    "reclassified": _reclassify,
    "credited": _credit,
    "twice": _enter_twice,
}
