"""Tests whether Odoo's rows show a topic: the rows that a trial changed, and those before it."""

import re
from collections.abc import Callable, Mapping, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, table_of
from erp_harness.core.reader import Capability, Reader
from erp_harness.grading.changes.work_changes import row_of
from erp_harness.grading.english.topics import TopicName
from erp_harness.grading.english.verbs import WorkKind
from erp_harness.grading.talk.work_so_far import CellValues, Row, WorkSoFar

_PRICED = "(sale|purchase)_order|account_|product_"
_CREDIT_NOTES = ("out_refund", "in_refund")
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
    lines = _new_rows(work, "account_move_line")
    paid = {abs(row.get("amount") or 0) for row in _new_rows(work, "account_payment")}
    booked = {abs(row.get("amount_currency") or row.get("balance") or 0) for row in lines}
    converted = any(r.get("amount_currency", r.get("balance")) != r.get("balance") for r in lines)
    return bool(booked - paid) or converted or _wrote("stock_(scrap|quant)")(work)


def _paid_up(work: WorkSoFar) -> bool:
    """Whether the work closed an invoice, or changed no invoice's open amount at all."""
    moves = _moves(work, "out_invoice", "in_invoice")
    changed = [move for move in moves if "amount_residual" in move.columns]
    open_ = {str(move.key): row_of(move)["amount_residual"] for move in changed}
    return not open_ or not all(open_.values())


def _customer_may_have_paid(work: WorkSoFar) -> bool:
    new_types = [row.get("move_type") for row in _new_rows(work, "account_move")]
    return "pay" in work.kinds or "out_invoice" not in new_types


def _left_no_backorder(work: WorkSoFar) -> bool:
    transfers = [row_of(change) for change in work.changes if change.table == "stock_picking"]
    return not any(row.get("backorder_id") for row in transfers)


def _posted(work: WorkSoFar) -> bool:
    """Whether the work paid something, or left an invoice or entry posted."""
    moves = {str(c.key): row_of(c) for c in work.changes if c.table == "account_move"}
    return "pay" in work.kinds or any(r.get("state", "posted") == "posted" for r in moves.values())


def _cancelled(work: WorkSoFar) -> bool:
    """Whether the work cancelled something. A credit note can do so, and a payment cannot."""
    undone = any(c.op == "delete" or row_of(c).get("state") == "cancel" for c in work.changes)
    paid = _new_rows(work, "account_payment") and not _moves(work, *_CREDIT_NOTES)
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


def _may_have_reversed_entry(work: WorkSoFar) -> bool:
    linked = any(row_of(change).get("reversed_entry_id") for change in work.changes)
    return linked or len(_new_rows(work, "account_move")) > 1 or "cancel" in work.kinds


def _told_someone(work: WorkSoFar) -> bool:
    """Whether the work left a note, an email, a meeting, a task or a ticket."""
    return _did("note", "mail")(work) or _wrote("calendar_|project_|helpdesk_")(work)


TOPIC_TESTS: Mapping[TopicName, _Test] = {
    "mail": _did("mail"),
    "notice": _told_someone,
    "call": lambda work: False,
    "reversal": _may_have_reversed_entry,
    "appointment": _told_someone,
    "repayment": _did("repay"),
    "credit": lambda work: "pay" in work.kinds or bool(_moves(work, *_CREDIT_NOTES, "entry")),
    "credit note": lambda work: bool(_moves(work, *_CREDIT_NOTES)),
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
    "customer's payment": _customer_may_have_paid,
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
    "all received": _left_no_backorder,
}
"""Whether the work so far may have brought the topic about."""

_MODELS = ("sale.order", "purchase.order", "account.move", "stock.picking")
_COLUMNS = [
    *("name", "state", "move_type", "payment_state", "amount_total", "amount_residual"),
    *("delivery_status", "receipt_status", "return_id", "backorder_id"),
]
_PAID = "paid|in_payment|partial|inbound|outbound"
_ORDERS = "sale_order|purchase_order"
_EARLIER_SIGNS: Mapping[TopicName, tuple[str, str, str, str]] = {
    "shipment": ("sale_order", "delivery_status", "partial|full|started", ""),
    "cancellation": ("", "state", "cancel", "cancel"),
    "confirmation": (_ORDERS, "state", "sale|purchase|done", ""),
    "posting": ("account_move", "state", "posted", "posted"),
    "invoice": (_ORDERS, "table", "account_move", "invoiced|posted|.*_invoice"),
    "credit": ("", "move_type", ".*refund.*", ".*_refund|reversed|r(inv|bill).*"),
    "payment": ("account_move", "payment_state", "(?!not_paid$).+", _PAID),
    "return": ("sale_order", "return_id", ".+", "return of .*|.*/(in|ret)/.*"),
}
"""The tables that can tell, a column, and the values that show the topic there and in replies."""


async def read_documents(reader: Reader) -> list[dict[str, Json]]:
    """Read a short row for each document that the problem names, and for its orders' invoices."""
    facts = reader.facts
    if facts.is_sandbox or Capability.SQL not in facts.capabilities:
        return []
    # A column of a missing module is left out.
    cells = ", ".join(f"to_jsonb(t) ->> '{column}' AS {column}" for column in _COLUMNS)

    async def read(table: str, key: str, among: list[Json]) -> list[dict[str, Json]]:
        query = f"SELECT {cells} FROM {table} t WHERE {key} = ANY($1) ORDER BY id"
        rows = await reader.sql(query, among)
        return [{"table": table} | {k: v for k, v in row.items() if v is not None} for row in rows]

    found: list[dict[str, Json]] = []
    for model in _MODELS:
        if ids := [record.id for record in reader.records.values() if record.model == model]:
            rows = await read(table_of(model), "id", ids)
            found += rows
            if model.endswith(".order"):
                found += await read("account_move", "invoice_origin", [row["name"] for row in rows])
    return found


def was_true(topic: TopicName, documents: Sequence[Row], read: CellValues) -> bool | None:
    """Whether a topic was so before the trial; `None` if the documents and replies do not tell."""
    if topic == "discount":
        return any(read.figures("discount")) or (None if not documents else False)
    if topic not in _EARLIER_SIGNS:
        return None
    tables, column, signs, replies = _EARLIER_SIGNS[topic]
    in_rows = any(re.fullmatch(signs, str(row.get(column) or "")) for row in documents)
    if in_rows or (replies and any(re.fullmatch(replies, text) for text in read.texts)):
        return True
    return False if any(re.match(tables, row["table"]) for row in documents) else None


def has_only_posted_invoices(documents: Sequence[Row]) -> bool:
    moves = [row for row in documents if row["table"] == "account_move"]
    return bool(moves) and all(row["state"] == "posted" for row in moves)
