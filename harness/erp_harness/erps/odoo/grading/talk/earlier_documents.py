"""Reads the state of a problem's documents before the trial, and tells what was true then."""

import re
from collections.abc import Callable, Mapping, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.changes import table_of
from erp_harness.core.reader import Capability, Reader
from erp_harness.grading.english.topics import TopicName
from erp_harness.grading.talk.work_so_far import CellValues, Row

_MODELS = ("sale.order", "purchase.order", "account.move", "stock.picking")
_COLUMNS = [
    *("name", "state", "move_type", "payment_state", "amount_total", "amount_residual"),
    *("delivery_status", "receipt_status", "return_id", "backorder_id"),
]
_EARLIER_SIGNS: Mapping[TopicName, tuple[str, Callable[[Row], object], str]] = {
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


async def read_documents(reader: Reader) -> list[dict[str, Json]]:
    """Read a short row for each document that the problem names, and for its orders' invoices."""
    facts = reader.facts
    if facts.is_sandbox or Capability.SQL not in facts.capabilities:
        return []
    found: list[dict[str, Json]] = []
    for model in _MODELS:
        if ids := [record.id for record in reader.records.values() if record.model == model]:
            rows = await _rows(reader, table_of(model), "id", ids)
            found += rows
            if model.endswith(".order"):
                names = [row["name"] for row in rows]
                found += await _rows(reader, "account_move", "invoice_origin", names)
    return found


async def _rows(reader: Reader, table: str, key: str, among: list[Json]) -> list[dict[str, Json]]:
    """Read the rows whose `key` is among the values. A column of a missing module is left out."""
    cells = ", ".join(f"to_jsonb(t) ->> '{column}' AS {column}" for column in _COLUMNS)
    rows = await reader.sql(
        f"SELECT {cells} FROM {table} t WHERE {key} = ANY($1) ORDER BY id", among
    )
    return [{"table": table, **{k: v for k, v in row.items() if v is not None}} for row in rows]


def was_true(topic: TopicName, documents: Sequence[Row], read: CellValues) -> bool | None:
    """Whether a topic was so before the trial; `None` if the documents and replies do not tell."""
    if topic == "discount":
        return any(read.figures("discount")) or (None if not documents else False)
    if topic not in _EARLIER_SIGNS:
        return None
    tables, shows, replies = _EARLIER_SIGNS[topic]
    if any(map(shows, documents)) or (
        replies and any(re.fullmatch(replies, t) for t in read.texts)
    ):
        return True
    return False if any(re.match(tables, row["table"]) for row in documents) else None


def invoices_posted(documents: Sequence[Row]) -> bool:
    """Whether there are invoices among the documents, and all of them are posted."""
    moves = [row for row in documents if row["table"] == "account_move"]
    return bool(moves) and all(row["state"] == "posted" for row in moves)
