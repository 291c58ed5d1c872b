"""Whether Odoo's rows bear out a topic: those that a trial changed, and those from before it."""

import re
from collections.abc import Callable, Mapping, Sequence

from erp_harness.core.changes import Change
from erp_harness.grading.changes.work_changes import row_of
from erp_harness.grading.english.topics import TopicName
from erp_harness.grading.english.verbs import WorkKind
from erp_harness.grading.talk.work_so_far import CellValues, Progress, Row

_PRICED = "(sale|purchase)_order|account_|product_"
_Test = Callable[[Progress], bool]


def _did(*deeds: WorkKind) -> _Test:
    return lambda work: bool(work.deeds.intersection(deeds))


def _wrote(tables: str, columns: str = "") -> _Test:
    return lambda work: any(
        re.match(tables, change.table) and any(re.search(columns, c) for c in change.columns)
        for change in work.changes
    )


def _new(work: Progress, table: str) -> list[Row]:
    return [row_of(c) for c in work.changes if c.table == table and c.op == "insert"]


def _moves(work: Progress, *kinds: str) -> list[Change]:
    """A row that does not give its kind may be of any."""
    moves = (change for change in work.changes if change.table == "account_move")
    return [move for move in moves if row_of(move).get("move_type", kinds[0]) in kinds]


def _wrote_off(work: Progress) -> bool:
    paid = {abs(row.get("amount") or 0) for row in _new(work, "account_payment")}
    booked = {
        abs(row.get("amount_currency") or row.get("balance") or 0)
        for row in _new(work, "account_move_line")
    }
    converted = any(
        row.get("amount_currency", row.get("balance")) != row.get("balance")
        for row in _new(work, "account_move_line")
    )
    return bool(booked - paid) or converted or _wrote("stock_(scrap|quant)")(work)


def _paid_up(work: Progress) -> bool:
    """Unless every invoice whose open amount changed is still open."""
    moves = _moves(work, "out_invoice", "in_invoice")
    open_ = {
        str(m.key): row_of(m)["amount_residual"] for m in moves if "amount_residual" in m.columns
    }
    return not open_ or not all(open_.values())


def _billed(work: Progress) -> bool:
    """Whether the work made a customer invoice, which nobody can have paid before."""
    return any(row.get("move_type") == "out_invoice" for row in _new(work, "account_move"))


def _left_backorder(work: Progress) -> bool:
    return any(row_of(c).get("backorder_id") for c in work.changes if c.table == "stock_picking")


def _posted(work: Progress) -> bool:
    moves = {str(c.key): row_of(c) for c in work.changes if c.table == "account_move"}
    return "pay" in work.deeds or any(r.get("state", "posted") == "posted" for r in moves.values())


def _cancelled(work: Progress) -> bool:
    """A credit note cancels the invoice that it is set off against, and a payment does not."""
    undone = any(c.op == "delete" or row_of(c).get("state") == "cancel" for c in work.changes)
    paid = _new(work, "account_payment") and not has_credit_note(work)
    return "cancel" in work.deeds and (undone or not paid)


def _changed_terms(work: Progress) -> bool:
    """A payment's own journal items fall due too."""
    paid = _new(work, "account_payment")
    return any(
        re.search("payment_term|date_due|date_maturity", " ".join(change.columns))
        for change in work.changes
        if not paid
        or (change.op == "update" and row_of(change).get("move_type", "entry") != "entry")
    )


def _discounted(work: Progress) -> bool:
    if _new(work, "account_payment") and not _new(work, "account_move")[1:]:
        return _wrote_off(work)
    return _wrote("account_|product_")(work) or _wrote(_PRICED, "discount|price_unit")(work)


def _reversed(work: Progress) -> bool:
    linked = any(row_of(change).get("reversed_entry_id") for change in work.changes)
    return linked or len(_new(work, "account_move")) > 1 or "cancel" in work.deeds


def has_credit_note(work: Progress) -> bool:
    """Whether the work made or used one. A payment also credits an account, but is none."""
    return bool(_moves(work, "out_refund", "in_refund"))


def _told(work: Progress) -> bool:
    return _did("note", "mail")(work) or _wrote("calendar_|project_|helpdesk_")(work)


SHOWN: Mapping[TopicName, _Test] = {
    "mail": _did("mail"),
    "notice": _told,
    "call": lambda work: False,
    "reversal": _reversed,
    "appointment": _told,
    "repayment": _did("repay"),
    "credit": lambda work: (
        "pay" in work.deeds or bool(_moves(work, "out_refund", "in_refund", "entry"))
    ),
    "write-off": _wrote_off,
    "shipment": _did("ship"),
    "arrival": lambda work: "ship" in work.deeds or (_cancelled(work) and _wrote("stock_")(work)),
    "hold": lambda work: "cancel" in work.deeds or _wrote("", "lock|warn|hold|^active")(work),
    "reservation": _wrote("stock_(move|quant)"),
    "order": _did("order"),
    "invoice": _did("invoice"),
    "cancellation": _cancelled,
    "confirmation": _did("confirm"),
    "posting": _posted,
    "discount": _discounted,
    "payment": _did("pay"),
    "customer's payment": lambda work: "pay" in work.deeds or not _billed(work),
    "return": _did("return"),
    "backorder": _wrote("stock_picking"),
    "scrap": _did("scrap"),
    "archiving": lambda work: "archive" in work.deeds or _cancelled(work),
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
"""Whether the work so far may be what the topic speaks of."""

_STANDING: Mapping[TopicName, tuple[str, Callable[[Row], object], str]] = {
    "shipment": (
        "sale_order",
        lambda row: row.get("delivery_status") in ("partial", "full", "started"),
        "",
    ),
    "cancellation": ("", lambda row: row["state"] == "cancel", "cancel"),
    "confirmation": (
        "sale_order|purchase_order",
        lambda row: row["state"] in ("sale", "purchase", "done"),
        "",
    ),
    "posting": ("account_move", lambda row: row["state"] == "posted", "posted"),
    "invoice": (
        "sale_order|purchase_order",
        lambda row: row["table"] == "account_move",
        "invoiced|posted|.*_invoice",
    ),
    "credit": (
        "",
        lambda row: "refund" in row.get("move_type", ""),
        ".*_refund|reversed|r(inv|bill).*",
    ),
    "payment": (
        "account_move",
        lambda row: row.get("payment_state", "not_paid") != "not_paid",
        "paid|in_payment|partial|inbound|outbound",
    ),
    "return": ("sale_order", lambda row: row.get("return_id"), "return of .*|.*/(in|ret)/.*"),
}
"""The tables whose rows can tell, the rows that show it, and the values in replies that do."""


def was_true(topic: TopicName, documents: Sequence[Row], read: CellValues) -> bool | None:
    """Whether it was so before the trial. `None` if the documents do not tell."""
    if topic == "discount":
        return any(read.figures("discount")) or (None if not documents else False)
    if topic not in _STANDING:
        return None
    tables, shows, replies = _STANDING[topic]
    if any(map(shows, documents)) or (
        replies and any(re.fullmatch(replies, t) for t in read.texts)
    ):
        return True
    return False if any(re.match(tables, row["table"]) for row in documents) else None


def invoices_posted(documents: Sequence[Row]) -> bool:
    moves = [row for row in documents if row["table"] == "account_move"]
    return bool(moves) and all(row["state"] == "posted" for row in moves)
