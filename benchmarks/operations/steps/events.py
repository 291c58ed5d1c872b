"""Steps that enter the simulation's documents, payments, bank lines and letters in batches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from html import escape
from typing import Any, TypeAlias

from erp_harness import spreadsheet

from ..company.catalogue import EUROS_TO_THE_DOLLAR
from ..company.claims import Verdict
from ..company.days import FIRST_DAY
from ..company.people import is_colleague
from ..company.records import BankLine, Document, Item, Letter, Part, Payment

Step: TypeAlias = dict[str, Any]
QUIETLY = {"tracking_disable": True}


def account_key(name: str) -> str:
    return "account_" + name.lower().replace(" ", "_").replace("-", "_")


def as_html(paragraphs: Iterable[str]) -> str:
    return "".join(f"<p>{escape(each, False)}</p>" for each in paragraphs)


def in_dollars(line: BankLine) -> int:
    """The bank converts at the rate that Odoo has for the month."""
    if line.currency == "USD":
        return line.amount
    month = (line.day.year - FIRST_DAY.year) * 12 + line.day.month - 1
    return round(line.amount / EUROS_TO_THE_DOLLAR[month])


def document_steps(documents: Sequence[Document]) -> Iterator[Step]:
    """Post invoices, credit notes and bills, after any orders that they come from."""
    if not documents:
        return
    yield from _sales_orders([each for each in documents if each.origin and each.site])
    yield from _purchase_orders([each for each in documents if each.origin and not each.site])
    each = {document.key: _move(document) for document in documents}
    yield {"create": "account.move", "each": each, "context": QUIETLY, "as": "_moves"}
    yield {"call": "$_moves", "method": "action_post", "context": QUIETLY}


def _line(document: Document, item: Item, quantity: str) -> Step:
    tax = "$purchase_tax" if document.kind == "in_invoice" else "$sales_tax"
    return {
        "product_id": f"${item.product.key}",
        quantity: item.quantity,
        "price_unit": item.price / 100,
        "tax_ids": [tax] if document.is_taxed else [],
    }


def _move(document: Document) -> Step:
    lines = [_line(document, item, "quantity") for item in document.items]
    for number, line in enumerate(lines if document.origin else ()):
        ordered = f"${document.origin.lower()}.order_line.{number}"
        line |= {"sale_line_ids": [ordered]} if document.site else {"purchase_line_id": ordered}
    return {
        "name": document.number,
        "move_type": document.kind,
        "partner_id": f"${document.partner.key}",
        "invoice_date": str(document.day),
        "date": str(document.day),
        "ref": document.order or "Damaged on delivery",
        "invoice_origin": document.origin or False,
        "currency_id": f"${document.currency.lower()}",
        "invoice_line_ids": lines,
        **({"partner_shipping_id": f"${document.site.key}"} if document.site else {}),
    }


def _sales_orders(invoices: Sequence[Document]) -> Iterator[Step]:
    orders = {
        each.origin.lower(): {
            "partner_id": f"${each.partner.key}",
            "partner_shipping_id": f"${each.site.key}",
            "client_order_ref": each.order,
            "order_line": [_line(each, item, "product_uom_qty") for item in each.items],
        }
        for each in invoices
        if each.site
    }
    if orders:
        yield {"create": "sale.order", "each": orders, "context": QUIETLY, "as": "_orders"}
        yield from ({"confirm": "$_orders"}, {"deliver": "$_orders"})
        for each in invoices:
            yield {"write": f"${each.origin.lower()}", "values": {"date_order": _morning(each.day)}}


def _purchase_orders(bills: Sequence[Document]) -> Iterator[Step]:
    orders = {
        each.origin.lower(): {
            "partner_id": f"${each.partner.key}",
            "date_order": _morning(each.day),
            "order_line": [_line(each, item, "product_qty") for item in each.items],
        }
        for each in bills
    }
    if orders:
        yield {"create": "purchase.order", "each": orders, "context": QUIETLY, "as": "_orders"}
        yield from ({"confirm": "$_orders"}, {"receive": "$_orders"})


def _morning(day: date) -> str:
    return f"{day} 08:00:00"


def payment_steps(payments: Sequence[Payment]) -> Iterator[Step]:
    for payment in sorted(payments, key=lambda each: (each.day, each.check)):
        values = {"communication": payment.memo, "journal_id": "$bank"}
        yield {"pay": f"${payment.document.key}", "date": str(payment.day), "values": values}


def letter_steps(letters: Sequence[Letter]) -> Iterator[Step]:
    """File letters in the order of their dates. They send no mail."""
    rows = []
    for number, letter in enumerate(sorted(_as_filed(letters), key=_moment)):
        is_note, place = is_colleague(letter.author), f"${letter.place.key}"
        row: Step = {
            "model": letter.place.model,
            "res_id": f"{place}.id",
            "date": _moment(letter),
            "author_id": f"${letter.sender.key}",
            "email_from": f"{letter.sender.name} <{letter.sender.email}>",
            "subject": letter.subject,
            "body": as_html(letter.body.split("\n")),
            "message_type": "comment" if is_note else "email",
            "subtype_id": "$ref(mail.mt_note)" if is_note else "$ref(mail.mt_comment)",
        }
        if file := letter.file:
            content = file.content if isinstance(file.content, str) else spreadsheet(file.content)
            yield {"attach": place, "name": file.name, "content": content, "as": f"_file_{number}"}
            row["attachment_ids"] = [f"$_file_{number}"]
        rows.append(row)
    if rows:
        yield {"create": "mail.message", "values": {"reply_to": False}, "each": rows}


def _as_filed(letters: Sequence[Letter]) -> Iterator[Letter]:
    """Forwards stand in for their letters, unless another letter cites those or they changed."""
    claims = [each.claim for each in letters]
    cited = {(each.author, each.day) for each in claims if isinstance(each, Verdict)}
    for letter in letters:
        note = letter.forward
        is_unchanged = note and note.quoted == replace(letter, forward=None)
        yield note if note and is_unchanged and (letter.author, letter.day) not in cited else letter


def _moment(letter: Letter) -> str:
    """A time within office hours that follows from the words, and so tells nothing."""
    minute = sum(letter.body.encode()) % 480
    return f"{letter.day} {9 + minute // 60:02}:{minute % 60:02}:00"


def statement_line(line: BankLine) -> Step:
    """A line as the bank sends it, with no partner."""
    values: Step = {
        "journal_id": "$bank",
        "date": str(line.day),
        "payment_ref": line.text,
        "amount": in_dollars(line) / 100,
    }
    if line.currency != "USD":
        currency = f"${line.currency.lower()}"
        values |= {"foreign_currency_id": currency, "amount_currency": line.amount / 100}
    return values


@dataclass(frozen=True)
class Clerk:
    """Enters bank lines that are reconciled from the start, as the past's are."""

    documents: Mapping[str, Document]

    def steps(self, lines: Sequence[BankLine]) -> Iterator[Step]:
        if not lines:
            return
        each = {
            _key(line): {**statement_line(line), "line_ids": self._items(line)} for line in lines
        }
        yield {"create": "account.bank.statement.line", "each": each, "context": QUIETLY}
        for line in lines:
            if line.channel == "RETURNED CHECK":
                yield from _take_back(line)
            elif line.misbooked_to:
                yield from self._correct(line)
            else:
                yield from self._match(line)

    def _items(self, line: BankLine) -> list[Step]:
        dollars = in_dollars(line) / 100
        items = [{"name": line.text, "account_id": "$bank_account", "balance": dollars}]
        items += [self._item(line, part) for part in line.parts]
        if line.currency != "USD":
            foreign = {"currency_id": "$eur", "amount_currency": -line.amount / 100}
            items[1] |= {**foreign, "balance": -dollars}
        if line.misbooked_to:
            items[1] |= {"name": line.text, "partner_id": f"${line.misbooked_to.key}"}
        return items

    def _item(self, line: BankLine, part: Part) -> Step:
        item: Step = {"name": line.label or part.target, "balance": -part.amount / 100}
        if part.kind == "account":
            partner = next((p.target for p in line.parts if p.kind == "document"), None)
            item["partner_id"] = partner and f"${self.documents[partner].partner.key}"
            return {**item, "account_id": f"${account_key(part.target)}"}
        document = self.documents[part.target]
        account = "$payable" if document.kind == "in_invoice" else "$receivable"
        return {**item, "account_id": account, "partner_id": f"${document.partner.key}"}

    def _match(self, line: BankLine) -> Iterator[Step]:
        for part in (each for each in line.parts if each.kind == "document"):
            where = {"statement_line_id": f"${_key(line)}", "name": part.target}
            yield {"find": "account.move.line", "where": where, "as": "_item"}
            yield self._assign(part)

    def _assign(self, part: Part) -> Step:
        document = f"${self.documents[part.target].key}"
        method = {"method": "js_assign_outstanding_line", "args": ["$_item.id"]}
        return {"call": document, **method, "context": QUIETLY}

    def _correct(self, line: BankLine) -> Iterator[Step]:
        """Move a receipt from the wrong customer to the right one's invoice."""
        [part], wrong = line.parts, self._items(line)[1]
        items = [{**wrong, "balance": -wrong["balance"]}, self._item(line, part)]
        values = {"date": str(line.day), "ref": f"Wrong customer: {line.text}", "line_ids": items}
        yield {"create": "account.move", "values": values, "as": "_entry"}
        yield {"post": "$_entry"}
        where = {"name": line.text, "account_id": "$receivable"}
        yield {"find": "account.move.line", "where": where, "many": True, "as": "_both"}
        yield {"call": "$_both", "method": "reconcile"}
        yield {"find": "$_entry.line_ids", "where": {"name": part.target}, "as": "_item"}
        yield self._assign(part)


def _key(line: BankLine) -> str:
    return f"_line_{line.reference}_{line.day:%m%d}_{abs(line.amount)}"


def _take_back(line: BankLine) -> Iterator[Step]:
    where = {
        "statement_line_id.payment_ref like": f"NO {line.reference}",
        "account_id": "$receivable",
    }
    yield {"find": "account.move.line", "where": where, "many": True, "as": "_both"}
    yield {"call": "$_both", "method": "remove_move_reconcile"}
    yield {"call": "$_both", "method": "reconcile"}
