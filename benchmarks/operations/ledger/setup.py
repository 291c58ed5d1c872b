"""Steps that enter the story as the clerks recorded it, and lock its early months."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..company.days import spelled
from ..company.records import Letter
from ..steps.events import QUIETLY, Step, account_key, as_html, letter_steps
from .records import (
    ACTIVITY,
    BILL_NOTES,
    CLEARING,
    CONTACT_NOTES,
    EXPENSES,
    INCOME,
    LOCKED,
    NOTE_LINE,
    PAYABLE,
    PRODUCT_NOTES,
    TODAY,
    Entry,
)
from .story import Story


def setup_steps(story: Story) -> Iterator[Step]:
    """Everything is entered in the order of its dates, so ids tell nothing more."""
    values = {"name": CLEARING, "code": "213500", "account_type": "liability_current"}
    yield {"create": "account.account", "values": values}
    for name in (EXPENSES, INCOME):
        yield {"find": "account.account", "where": {"name": name}, "as": account_key(name)}
    entries = story.entries
    remarks = sorted((e for own in story.dealings for e in own.remarks), key=lambda e: e.day)
    moves = {each.key: _move(each, remarks) for each in entries if each.kind != "bank"}
    yield {"create": "account.move", "each": moves, "context": QUIETLY, "as": "_moves"}
    yield {"call": "$_moves", "method": "action_post", "context": QUIETLY}
    lines = {each.key: _bank_line(each) for each in entries if each.kind == "bank"}
    yield {"create": "account.bank.statement.line", "each": lines, "context": QUIETLY}
    yield from _matches(entries)
    for entry in entries:
        if file := entry.file:
            yield {"attach": f"${entry.key}", "name": file.name, "content": file.content}
    letters = [e for own in story.dealings for e in own.pen.books.letters[own.old_letters :]]
    yield from letter_steps(letters)
    yield from _remarks(remarks)
    yield {"write": "$company", "values": {"fiscalyear_lock_date": str(LOCKED)}}


def items_of(entries: Sequence[Entry]) -> list[object]:
    """The domain of the entries' items on Account Payable."""
    names = [each.name for each in entries if each.name]
    texts = [each.text for each in entries if not each.name]
    either = ["|", ["move_name", "in", names], ["statement_line_id.payment_ref", "in", texts]]
    return [["account_type", "=", "liability_payable"], *either]


def _move(entry: Entry, remarks: Sequence[Letter]) -> Step:
    values = {
        "name": entry.name,
        "move_type": entry.kind,
        "date": str(entry.day),
        "ref": entry.text,
    }
    if entry.kind == "entry":
        items = [_item(entry, PAYABLE, entry.amount), _item(entry, entry.account, -entry.amount)]
        return {**values, "line_ids": items}
    lines = [
        {"product_id": f"${e.product.key}", "quantity": e.quantity, "price_unit": e.price / 100}
        | {"tax_ids": ["$purchase_tax"] * entry.is_taxed}
        for e in entry.items
    ]
    notes = [e for e in remarks if (e.place.model, e.place.key) == (NOTE_LINE, entry.key)]
    lines += [{"display_type": "line_note", "name": "\n".join(_lines(each))} for each in notes]
    return {
        **values,
        "partner_id": f"${entry.partner.key}",
        "invoice_date": str(entry.day),
        "invoice_line_ids": lines,
        "narration": _written(remarks, BILL_NOTES, entry.key) or False,
    }


def _item(entry: Entry, account: str, cents: int) -> Step:
    key = "payable" if account == PAYABLE else account_key(account)
    booked = {"account_id": f"${key}", "partner_id": f"${entry.partner.key}"}
    return {"name": entry.text, **booked, "balance": cents / 100}


def _bank_line(entry: Entry) -> Step:
    amount = -entry.amount / 100
    money = {"name": entry.text, "account_id": "$bank_account", "balance": amount}
    line = {"journal_id": "$bank", "date": str(entry.day), "payment_ref": entry.text}
    return {
        **line,
        "amount": amount,
        "line_ids": [money, _item(entry, entry.account, entry.amount)],
    }


def _matches(entries: Sequence[Entry]) -> Iterator[Step]:
    groups = defaultdict(list)
    for entry in (each for each in entries if each.match and each.debit):
        groups[entry.match, entry.partner].append(entry)
    for group in groups.values():
        if len({each.debit > 0 for each in group}) > 1:
            yield {
                "find": "account.move.line",
                "where": items_of(group),
                "many": True,
                "as": "_all",
            }
            yield {"call": "$_all", "method": "reconcile", "context": QUIETLY}


def _written(remarks: Sequence[Letter], where: str, key: str) -> str:
    return "".join(_html(e) for e in remarks if (e.place.model, e.place.key) == (where, key))


def _lines(remark: Letter) -> list[str]:
    return [f"{spelled(remark.day)}, {remark.author.name}:", *remark.paragraphs[1:-2]]


def _html(remark: Letter) -> str:
    return as_html(_lines(remark))


def _remarks(remarks: Sequence[Letter]) -> Iterator[Step]:
    fields = [e.place for e in remarks if e.place.model in (CONTACT_NOTES, PRODUCT_NOTES)]
    for place in dict.fromkeys(fields):
        values = {place.model: _written(remarks, place.model, place.key)}
        yield {"write": f"${place.key}", "values": values, "context": QUIETLY}
    activities = [
        {"res_id": f"${each.place.key}.id", "summary": each.subject, "note": _html(each)}
        for each in remarks
        if each.place.model == ACTIVITY
    ]
    if activities:
        shared = {
            "res_model_id": "$ref(account.model_account_move)",
            "activity_type_id": "$ref(mail.mail_activity_data_todo)",
            "date_deadline": str(TODAY),
        }
        yield {"create": "mail.activity", "values": shared, "each": activities}
