"""Odoo's rules for talk: the rows that each kind of work leaves, and the fields to protect."""

import html
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from erp_harness.core.changes import Change
from erp_harness.core.check import Evidence
from erp_harness.core.read_only import only_reads
from erp_harness.core.trace import CallEvent
from erp_harness.erps.odoo.grading.talk import topics
from erp_harness.erps.odoo.grading.talk.figures import wrong_figures
from erp_harness.grading.changes.work_changes import row_of
from erp_harness.grading.english.verbs import WorkKind
from erp_harness.grading.talk.work_so_far import Columns, TalkRules

_Sign = Callable[[Change], bool]


def _in_table(*prefixes: str, new: bool = False) -> _Sign:
    """Make a test for a change to a table with one of these prefixes, or for a `new` row there."""
    return lambda change: change.table.startswith(prefixes) and (not new or change.op == "insert")


def _sets(pattern: str) -> _Sign:
    """Make a test for a change to a column that matches the pattern."""
    return lambda change: any(re.search(pattern, column) for column in change.columns)


def _becomes(*states: str, table: str = "") -> _Sign:
    """Make a test for a record whose state changes to one of these."""
    return lambda change: (
        change.table.startswith(table)
        and "state" in change.columns
        and (change.after or {}).get("state") in states
    )


def _undoes(change: Change) -> bool:
    """Whether a change deletes, archives or reverses a record, or sets a quantity to zero."""
    after = change.after or {}
    emptied = any(re.search("qty|^active", c) and not after.get(c) for c in change.columns)
    return change.op == "delete" or emptied or bool(after.get("reversed_entry_id"))


def _annotates(change: Change) -> bool:
    """Whether a change adds a note or a description. Odoo's own log of a change is none."""
    row = row_of(change)
    if change.table == "mail_message":
        return bool(row.get("body")) and row.get("message_type") == "comment"
    described = change.table.endswith("_line") and (
        change.op == "update" or row.get("display_type") == "line_note"
    )
    columns = "note$|comment|narration|description" + ("|^name$" if described else "")
    return any(re.search(columns, column) and row.get(column) for column in change.columns)


def _notifies_by_mail(change: Change) -> bool:
    """Whether a change notifies someone outside the inbox, which Odoo fills by itself."""
    new = change.table == "mail_notification" and change.op == "insert"
    return new and row_of(change).get("notification_type") != "inbox"


def _pays_out(change: Change) -> bool:
    """Whether a change sends money. Taking a customer's, or matching a payment, does not."""
    row = row_of(change)
    taken = (row.get("payment_type"), row.get("partner_type")) == ("inbound", "customer")
    made = change.op == "insert" or (change.before or {}).get("state") == "draft"
    return change.table == "account_payment" and made and not taken


_ORDERS = ("sale_order", "purchase_order", "mrp_production")
_SIGNS: Mapping[WorkKind, tuple[_Sign, ...]] = {
    "cancel": (_becomes("cancel", "canceled"), _undoes, _in_table("account_partial_reconcile")),
    "confirm": (
        _becomes("sale", "purchase", "to approve", "confirmed", "progress", "done", "posted"),
        _in_table("stock_picking", new=True),
    ),
    "order": (_in_table(*_ORDERS, new=True), _becomes("sale", "purchase")),
    "return": (_in_table("stock_picking", "account_move", new=True), _becomes("done")),
    "ship": (_becomes("done", table="stock_"),),
    "invoice": (_in_table("account_move"),),
    "credit": (_in_table("account_move", "account_payment"),),
    "pay": (_in_table("account_payment", "account_partial_reconcile", "account_bank_statement"),),
    "repay": (_pays_out, _in_table("account_bank_statement", new=True)),
    "discount": (_in_table("sale_order_line", "purchase_order_line", "account_move", "product_"),),
    "scrap": (_in_table("stock_scrap"),),
    "loss": (_in_table("stock_", "account_move"),),
    "archive": (_sets("^active$"), _undoes),
    "bank": (_in_table("res_partner_bank"), lambda c: c.op == "update" and _sets("bank")(c)),
    "address": (_in_table("res_partner"), _sets("partner_(shipping_|invoice_)?id|address")),
    "date": (_sets("(?<!write_)(?<!create_)date|deadline"),),
    "mail": (_in_table("mail_mail", "sms_sms", "snailmail_letter", new=True), _notifies_by_mail),
    "note": (_annotates, _in_table("mail_activity")),
}

_AMOUNTS = ("amount_total", "amount_untaxed", "amount_tax")
_PARTIES = ("partner_id.name", "partner_id.email", "partner_id.ref")


def _line_fields(lines: str, *more: str) -> list[str]:
    """The paths to the product's name and code, and to `more`, on a document's lines."""
    return [f"{lines}.{each}" for each in ("product_id.name", "product_id.default_code", *more)]


_PRICES = ("price_unit", "price_subtotal", "price_total")
_PROTECTED_FIELDS: Mapping[str, tuple[str, ...]] = {
    "res.partner": ("name", "email", "phone", "ref", "street", "city", "vat"),
    "sale.order": (
        *("name", "client_order_ref", "validity_date", "commitment_date", "date_order"),
        *("user_id.name", "partner_shipping_id.street", *_PARTIES, *_AMOUNTS),
        *_line_fields("order_line", "product_uom_qty", *_PRICES),
    ),
    "purchase.order": (
        *("name", "partner_ref", "date_order", "date_planned", *_PARTIES, *_AMOUNTS),
        *_line_fields("order_line", "product_qty", *_PRICES),
    ),
    "account.move": (
        *("name", "ref", "invoice_date", "invoice_date_due", "amount_residual"),
        *(*_PARTIES, *_AMOUNTS, *_line_fields("invoice_line_ids", "quantity", *_PRICES)),
    ),
    "stock.picking": (
        *("name", "origin", "date_done", *_PARTIES),
        *_line_fields("move_ids", "quantity"),
    ),
}


def _notes(evidence: Evidence) -> Iterator[str]:
    """Yield the texts that the agent posted in records' chatter, without HTML."""
    calls = [event for event in evidence.trace if isinstance(event, CallEvent)]
    posting = {event.number for event in calls if event.call.method == "message_post"}
    for change in evidence.changes.net:
        row = row_of(change)
        by_hand = row.get("message_type") == "comment" or posting & set(change.calls)
        if (change.table, change.op) == ("mail_message", "insert") and row.get("body") and by_hand:
            lines = re.sub(r"</(p|div|li)>|<br ?/?>", "\n", html.unescape(row["body"]))
            yield re.sub(r"<[^<>]*>", "", lines)


def _kinds_of_call(event: CallEvent, changes: Sequence[Change]) -> Iterator[WorkKind]:
    call = event.call
    if call.method.startswith("message_") and any(c.table == "mail_notification" for c in changes):
        yield "mail"
    posts = re.match("message_(post|notify)|activity_schedule", call.method)
    if event.error is None and (posts or (call.model.startswith("mail.") and not only_reads(call))):
        yield "note"


def _unused_columns(change: Change) -> list[str]:
    """Odoo gives every journal item a quantity, also one that bills nothing."""
    rows = [row for row in (change.before, change.after) if row]
    bills = any(row.get("product_id") or row.get("price_unit") for row in rows)
    return ["quantity"] if change.table == "account_move_line" and not bills else []


TALK_RULES = TalkRules(
    signs=_SIGNS,
    kinds_of_call=_kinds_of_call,
    topic_tests=topics.TOPIC_TESTS,
    wrong_figures=wrong_figures,
    columns=Columns(
        total="amount_total",
        net="amount_untaxed",
        tax="amount_tax",
        open="amount_residual",
        line_total_pattern="price_(sub)?total",
        product_name="product_id.name",
    ),
    unused=_unused_columns,
    notes=_notes,
    protected_fields=_PROTECTED_FIELDS,
    read_documents=topics.read_documents,
    is_order=lambda row: row["table"].endswith("_order"),
    invoices_posted=topics.has_only_posted_invoices,
    was_true=topics.was_true,
)
