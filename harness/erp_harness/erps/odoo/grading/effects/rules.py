"""Odoo's rules for comparing work with a solution."""

from collections.abc import Iterator

from erp_harness.erps.odoo.grading.effects import fields, ledger, loading, names, orders, stock
from erp_harness.erps.odoo.grading.effects.records import LINES, TEXT_LINES, stage
from erp_harness.grading.changes.refs import ref
from erp_harness.grading.effects.rows import Rows, RowState
from erp_harness.grading.effects.rules import CANCELLED, Amount, Dimension, Effect, EffectRules

_KNOWN_BY_STATE = ("sale_order", "purchase_order", "account_move", "account_payment")
_NEEDED_LINES = ("account_move_line", "sale_order_line", "purchase_order_line", "stock_move")
_DOCUMENT = Dimension("document", "")


def _amounts(state: RowState, rows: Rows) -> Iterator[Amount]:
    """Yield the amounts of every effect, including cancelled and empty documents."""
    for area in (ledger, orders, stock):
        yield from area.amounts(state, rows)
    for table in _KNOWN_BY_STATE:
        for row in state.rows(table):
            source = ref(table, row["id"])
            if stage(row) == CANCELLED and rows.before.row(table, row["id"]):
                yield "cancelled", (source,), 1, source
    for lines in _NEEDED_LINES:
        column, table = LINES[lines]
        for row in state.rows(table):
            if stage(row) == CANCELLED or rows.before.row(table, row["id"]):
                continue
            own = state.where(lines, column, row["id"])
            is_void = table == "account_move" and not any(r.get("balance") for r in own)
            if is_void or all(line.get("display_type") in TEXT_LINES for line in own):
                source = ref(table, row["id"])
                yield "empty", (source,), 1, source


EFFECT_RULES = EffectRules(
    load=loading.load,
    summed=(
        *(*orders.EFFECTS, *ledger.EFFECTS, *stock.EFFECTS, *orders.FOLLOWING),
        Effect("cancelled", "cancelled", (_DOCUMENT,), "presence"),
        Effect("empty", "left with no lines or amounts", (_DOCUMENT,), "presence", primary=True),
    ),
    amounts=_amounts,
    documents=fields.DOCUMENTS,
    stage=stage,
    unread=fields.NOT_COMPARED,
    always=fields.ALWAYS,
    solutions_choice=frozenset(
        {"journal_id", "picking_type_id", "payment_method_line_id", "partner_id"}
    ),
    not_to_copy=fields.NOT_TO_COPY,
    cues=fields.CUES,
    nouns=fields.NOUNS,
    dimensions={
        **{f"{name}_id": name for name in ("account", "journal", "location", "lot")},
        "location_dest_id": "location",
    },
    switches=frozenset({"locked", "acknowledged"}),
    leading=("state", "amount_total", "amount_residual"),
    aliases=fields.ALIASES,
    kind=fields.kind,
    normalise=fields.normalise,
    is_derived=fields.is_derived,
    text=fields.text,
    label=names.label,
    names=names.names,
    settings=fields.settings,
    misnamed=names.misnamed,
)
