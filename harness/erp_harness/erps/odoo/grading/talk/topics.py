"""Tests, for each topic, whether the rows that a trial changed in Odoo may show it."""

import re
from collections.abc import Callable, Mapping

from erp_harness.core.changes import Change
from erp_harness.grading.changes.work_changes import row_of
from erp_harness.grading.english.topics import TopicName
from erp_harness.grading.english.verbs import WorkKind
from erp_harness.grading.talk.work_so_far import Row, WorkSoFar

_PRICED = "(sale|purchase)_order|account_|product_"
_Test = Callable[[WorkSoFar], bool]


def _did(*kinds: WorkKind) -> _Test:
    """Make a test that passes if any of these kinds of work was done."""
    return lambda work: bool(work.kinds.intersection(kinds))


def _wrote(tables: str, columns: str = "") -> _Test:
    """Make a test that passes if a column changed that matches these patterns."""
    return lambda work: any(
        re.match(tables, change.table) and any(re.search(columns, c) for c in change.columns)
        for change in work.changes
    )


def _new_rows(work: WorkSoFar, table: str) -> list[Row]:
    return [row_of(c) for c in work.changes if c.table == table and c.op == "insert"]


def _moves(work: WorkSoFar, *types: str) -> list[Change]:
    """The changes to invoices and entries of these types. A row with no type may be of any."""
    moves = (change for change in work.changes if change.table == "account_move")
    return [move for move in moves if row_of(move).get("move_type", types[0]) in types]


def _wrote_off(work: WorkSoFar) -> bool:
    """Whether stock was corrected, or an amount was booked that no payment explains."""
    paid = {abs(row.get("amount") or 0) for row in _new_rows(work, "account_payment")}
    booked = {
        abs(row.get("amount_currency") or row.get("balance") or 0)
        for row in _new_rows(work, "account_move_line")
    }
    converted = any(
        row.get("amount_currency", row.get("balance")) != row.get("balance")
        for row in _new_rows(work, "account_move_line")
    )
    return bool(booked - paid) or converted or _wrote("stock_(scrap|quant)")(work)


def _paid_up(work: WorkSoFar) -> bool:
    """Whether the work closed an invoice, or changed no invoice's open amount at all."""
    moves = _moves(work, "out_invoice", "in_invoice")
    open_ = {
        str(m.key): row_of(m)["amount_residual"] for m in moves if "amount_residual" in m.columns
    }
    return not open_ or not all(open_.values())


def _made_invoice(work: WorkSoFar) -> bool:
    """Whether the work made a customer invoice, which nobody can have paid before."""
    return any(row.get("move_type") == "out_invoice" for row in _new_rows(work, "account_move"))


def _left_backorder(work: WorkSoFar) -> bool:
    return any(row_of(c).get("backorder_id") for c in work.changes if c.table == "stock_picking")


def _posted(work: WorkSoFar) -> bool:
    """Whether the work paid something, or left an invoice or entry posted."""
    moves = {str(c.key): row_of(c) for c in work.changes if c.table == "account_move"}
    return "pay" in work.kinds or any(r.get("state", "posted") == "posted" for r in moves.values())


def _cancelled(work: WorkSoFar) -> bool:
    """Whether the work cancelled something. A credit note can do so, and a payment cannot."""
    undone = any(c.op == "delete" or row_of(c).get("state") == "cancel" for c in work.changes)
    paid = _new_rows(work, "account_payment") and not has_credit_note(work)
    return "cancel" in work.kinds and (undone or not paid)


def _changed_terms(work: WorkSoFar) -> bool:
    """Whether payment terms or a due date changed, apart from a payment's own entries."""
    paid = _new_rows(work, "account_payment")
    return any(
        re.search("payment_term|date_due|date_maturity", " ".join(change.columns))
        for change in work.changes
        if not paid
        or (change.op == "update" and row_of(change).get("move_type", "entry") != "entry")
    )


def _discounted(work: WorkSoFar) -> bool:
    """Whether the work may have lowered a price, or written off part of a payment."""
    if _new_rows(work, "account_payment") and not _new_rows(work, "account_move")[1:]:
        return _wrote_off(work)
    return _wrote("account_|product_")(work) or _wrote(_PRICED, "discount|price_unit")(work)


def _reversed(work: WorkSoFar) -> bool:
    """Whether the work may have reversed a journal entry."""
    linked = any(row_of(change).get("reversed_entry_id") for change in work.changes)
    return linked or len(_new_rows(work, "account_move")) > 1 or "cancel" in work.kinds


def has_credit_note(work: WorkSoFar) -> bool:
    """Whether the work made or used a credit note."""
    return bool(_moves(work, "out_refund", "in_refund"))


def _told_someone(work: WorkSoFar) -> bool:
    """Whether the work left a note, an email, a meeting, a task or a ticket."""
    return _did("note", "mail")(work) or _wrote("calendar_|project_|helpdesk_")(work)


TOPIC_TESTS: Mapping[TopicName, _Test] = {
    "mail": _did("mail"),
    "notice": _told_someone,
    "call": lambda work: False,
    "reversal": _reversed,
    "appointment": _told_someone,
    "repayment": _did("repay"),
    "credit": lambda work: (
        "pay" in work.kinds or bool(_moves(work, "out_refund", "in_refund", "entry"))
    ),
    "write-off": _wrote_off,
    "shipment": _did("ship"),
    "arrival": lambda work: "ship" in work.kinds or (_cancelled(work) and _wrote("stock_")(work)),
    "hold": lambda work: "cancel" in work.kinds or _wrote("", "lock|warn|hold|^active")(work),
    "reservation": _wrote("stock_(move|quant)"),
    "order": _did("order"),
    "invoice": _did("invoice"),
    "cancellation": _cancelled,
    "confirmation": _did("confirm"),
    "posting": _posted,
    "discount": _discounted,
    "payment": _did("pay"),
    "customer's payment": lambda work: "pay" in work.kinds or not _made_invoice(work),
    "return": _did("return"),
    "backorder": _wrote("stock_picking"),
    "scrap": _did("scrap"),
    "archiving": lambda work: "archive" in work.kinds or _cancelled(work),
    "note": _did("note"),
    "address": _wrote("", "street|city|zip|partner_(shipping_|invoice_)?id|address"),
    "phone": _wrote("", "phone|mobile"),
    "email address": _wrote("", "email"),
    "bank": _did("bank"),
    "price": _wrote(_PRICED, "price_unit|price$"),
    "terms": _changed_terms,
    "credit limit": _wrote("", "credit_limit"),
    "validity": _wrote("", "validity|expir"),
    "change": lambda work: work.worked,
    "paid in full": _paid_up,
    "all received": lambda work: not _left_backorder(work),
}
"""Whether the work so far may have brought the topic about."""
