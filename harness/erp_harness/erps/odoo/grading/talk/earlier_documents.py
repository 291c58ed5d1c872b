"""How the documents that a problem names stood before the agent came."""

from erp_harness.core.calls import Json
from erp_harness.core.changes import table_of
from erp_harness.core.reader import Capability, Reader

_MODELS = ("sale.order", "purchase.order", "account.move", "stock.picking")
_COLUMNS = [
    *("name", "state", "move_type", "payment_state", "amount_total", "amount_residual"),
    *("delivery_status", "receipt_status", "return_id", "backorder_id"),
]


async def standing(reader: Reader) -> list[dict[str, Json]]:
    """One short row for each of those documents, and for each invoice of those that are orders."""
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
    """Which columns a table has depends on the installed modules."""
    cells = ", ".join(f"to_jsonb(t) ->> '{column}' AS {column}" for column in _COLUMNS)
    rows = await reader.sql(
        f"SELECT {cells} FROM {table} t WHERE {key} = ANY($1) ORDER BY id", among
    )
    return [{"table": table, **{k: v for k, v in row.items() if v is not None}} for row in rows]
