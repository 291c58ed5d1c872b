"""Enters a run's bills, earlier payments, bank lines and mail."""

from collections.abc import Iterator, Sequence

from ..company.days import later
from ..company.history import Company
from ..company.records import Payment, Place
from ..steps.events import QUIETLY, Clerk, Step, as_html, letter_steps, payment_steps
from .bills import BANKS, EARLIER_RUNS, Bill, Firm
from .drawing import Run
from .position import NEXT_RUN
from .story import Remark

LAST_ENTRY, LAST_PAYMENT = "last_entry", "last_payment"


def setup_steps(run: Run, company: Company) -> Iterator[Step]:
    story = run.story
    yield from _bank_accounts(story.firms)
    yield from _bills(story.bills)
    lines = sorted(run.lines, key=lambda each: (each.day, each.reference))
    yield from Clerk(company.office.documents).steps(lines)
    yield from _earlier_runs(story.firms, [e for e in story.bills if e.paid_on and not e.check])
    checks = [Payment(e.check, e.paid_on, e.document) for e in story.bills if e.check and e.paid_on]
    yield from payment_steps(checks)
    filed = {id(each) for books in company.everyone for each in books.letters}
    yield from letter_steps([e for b in run.everyone for e in b.letters if id(e) not in filed])
    yield from _remarks(sorted(story.remarks, key=lambda each: each.day))
    for model, name in (("account.move", LAST_ENTRY), ("account.payment", LAST_PAYMENT)):
        yield {"find": model, "where": {"id >": 0}, "order": "id desc", "limit": 1, "as": name}


def _account_key(firm: Firm, number: str) -> str:
    supplier = firm.books.supplier
    return f"{supplier.record.key}_account" + "_2" * (number != supplier.bank_account)


def _bank_accounts(firms: Sequence[Firm]) -> Iterator[Step]:
    """Every supplier has two, so that a second account points to nothing."""
    keys = {name: f"bank_{number}" for number, name in enumerate(BANKS)}
    yield {"create": "res.bank", "each": {key: {"name": name} for name, key in keys.items()}}
    new, old = {}, dict[str, list[str]]()
    for firm in firms:
        for number, bank in firm.accounts:
            key, supplier = _account_key(firm, number), firm.books.supplier
            if number == supplier.bank_account:
                old.setdefault(bank, []).append(f"${key}")
            else:
                owner = {"partner_id": f"${supplier.record.key}", "bank_id": f"${keys[bank]}"}
                new[key] = {**owner, "acc_number": number, "allow_out_payment": True}
    yield {"create": "res.partner.bank", "each": new, "context": QUIETLY}
    for bank, accounts in old.items():
        yield {"write": accounts, "values": {"bank_id": f"${keys[bank]}"}, "context": QUIETLY}


def _move(bill: Bill, quantity: int) -> Step:
    line = {
        "product_id": f"${bill.item.product.key}",
        "name": f"{bill.item.product.name}, for the {bill.job}",
        "quantity": quantity,
        "price_unit": bill.item.price / 100,
        "tax_ids": ["$purchase_tax"],
    }
    return {"partner_id": f"${bill.document.partner.key}", "invoice_line_ids": [line]}


def _bills(bills: Sequence[Bill]) -> Iterator[Step]:
    moves = {}
    for bill in bills:
        account = f"${_account_key(bill.firm, bill.firm.accounts[0][0])}"
        own = {"move_type": "in_invoice", "name": bill.number, "partner_bank_id": account}
        days = {"invoice_date": str(bill.day), "date": str(bill.day), "ref": bill.document.order}
        moves[bill.document.key] = _move(bill, bill.item.quantity) | own | days
    for bill in (each for each in bills if each.credit):
        day, own = str(later(bill.day, 2)), {"move_type": "in_refund", "ref": bill.credit_reference}
        days = {"invoice_date": day, "date": day}
        moves[f"{bill.document.key}_credit"] = _move(bill, bill.credit) | own | days
    yield {"create": "account.move", "each": moves, "context": QUIETLY, "as": "_moves"}
    yield {"call": "$_moves", "method": "action_post", "context": QUIETLY}


def _earlier_runs(firms: Sequence[Firm], bills: Sequence[Bill]) -> Iterator[Step]:
    """The bank has shown these transfers, and they are matched with their bills."""
    rows = []
    for bill in (each for day in EARLIER_RUNS for each in bills if each.paid_on == day):
        text, dollars = f"TRANSFER {bill.firm.name.upper()} {bill.document.order}", bill.total / 100
        owner = {"account_id": "$payable", "partner_id": f"${bill.document.partner.key}"}
        items = [
            {"name": text, "account_id": "$bank_account", "balance": -dollars},
            {"name": bill.number, "balance": dollars, **owner},
        ]
        line = {"journal_id": "$bank", "date": str(bill.paid_on), "payment_ref": text}
        rows.append({**line, "amount": -dollars, "line_ids": items})
    yield {"create": "account.bank.statement.line", "each": rows, "context": QUIETLY}
    for numbers in filter(None, ([e.number for e in bills if e.firm is firm] for firm in firms)):
        either = ["|", ["move_name", "in", numbers], ["name", "in", numbers]]
        where = [["account_type", "=", "liability_payable"], *either]
        yield {"find": "account.move.line", "where": where, "many": True, "as": "_items"}
        yield {"call": "$_items", "method": "reconcile", "context": QUIETLY}


def _remarks(remarks: Sequence[Remark]) -> Iterator[Step]:
    texts, activities = dict[tuple[Place, str], str](), []
    for each in remarks:
        place, text = each.place, as_html([each.text])
        if each.field == "activity":
            activities.append({"res_id": f"${place.key}.id", "note": text})
        else:
            texts[place, each.field] = texts.get((place, each.field), "") + text
    for (place, field), text in texts.items():
        yield {"write": f"${place.key}", "values": {field: text}, "context": QUIETLY}
    if activities:
        # A role sees others' activities only on records that it may change, such as bills.
        shared = {
            "res_model_id": "$ref(account.model_account_move)",
            "activity_type_id": "$ref(mail.mail_activity_data_todo)",
            "summary": "Follow up",
            "date_deadline": str(NEXT_RUN),
            "user_id": "$ref(base.user_admin)",
        }
        yield {"create": "mail.activity", "values": shared, "each": activities}
