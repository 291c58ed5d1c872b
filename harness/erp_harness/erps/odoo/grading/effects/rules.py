"""Odoo's rules for comparing work with a solution."""

from collections.abc import Iterator

from erp_harness.core.changes import ref
from erp_harness.erps.odoo.grading.effects import (
    fields,
    ledger,
    loading,
    names,
    orders,
    stock,
    valuations,
    views,
)
from erp_harness.erps.odoo.grading.effects.records import LINES, TEXT_LINES, name_set, stage
from erp_harness.grading.effects.rows import Rows, RowState
from erp_harness.grading.effects.rules import CANCELLED, Amount, Effect, EffectRules


def _amounts(state: RowState, rows: Rows) -> Iterator[Amount]:
    """Yield the amounts of every effect, including cancelled and empty documents."""
    for area in (ledger, orders, stock):
        yield from area.amounts(state, rows)
    for table in ("sale_order", "purchase_order", "account_move", "account_payment"):
        for row in state.rows(table):
            source = ref(table, row["id"])
            if stage(row) == CANCELLED and rows.before.row(table, row["id"]):
                yield "cancelled", (source,), 1, source
    for lines in ("account_move_line", "sale_order_line", "purchase_order_line", "stock_move"):
        column, table = LINES[lines]
        for row in state.rows(table):
            if stage(row) == CANCELLED or rows.before.row(table, row["id"]):
                continue
            own = state.where(lines, column, row["id"])
            is_void = table == "account_move" and not any(r.get("balance") for r in own)
            if is_void or all(line.get("display_type") in TEXT_LINES for line in own):
                yield "empty", (ref(table, row["id"]),), 1, ref(table, row["id"])


EFFECT_RULES = EffectRules(
    load=loading.load,
    summed=(
        *(*orders.EFFECTS, *ledger.EFFECTS, *stock.EFFECTS, *orders.FOLLOWING),
        Effect("cancelled", "cancelled, {document:hidden}", "presence"),
        Effect(
            "empty", "left with no lines or amounts, {document:hidden}", "presence", primary=True
        ),
    ),
    amounts=_amounts,
    ledger=ledger.LEDGER,
    valuations=valuations.VALUATIONS,
    values=valuations.values,
    goods=frozenset(effect.name for effect in stock.EFFECTS),
    view=views.view,
    documents=fields.DOCUMENTS,
    stage=stage,
    unread=fields.NOT_COMPARED,
    always={
        "account_move": name_set("partner_bank_id"),
        "account_payment": name_set("partner_bank_id"),
        "sale_order": name_set("partner_shipping_id partner_invoice_id payment_term_id"),
        "mail_activity": name_set("res_id date_deadline user_id activity_type_id"),
        "mail_message": name_set("res_id"),
        "ir_attachment": name_set("res_id"),
    },
    company_columns=name_set("company_id company_ids"),
    solutions_choice=name_set("journal_id picking_type_id payment_method_line_id partner_id"),
    not_to_copy=name_set(
        """taxes_id supplier_taxes_id uom_id property_account_income_id property_account_expense_id
    property_payment_term_id property_supplier_payment_term_id property_account_position_id
    specific_property_product_pricelist credit_limit currency_id early_discount email phone vat
    payment_term_id pricelist_id fiscal_position_id partner_bank_id category_id
    website street barcode default_code ref parent_id tracking"""
    ),
    cues={
        "currency": r"currenc|euro|dollar|pound|franc|yen|[€£¥]",
        "payment_term": r"\b(terms?|net \d|\d+ days|on receipt|immediate)",
        "pricelist": r"price ?list|wholesale",
        "position": r"fiscal|exempt|export|no tax",
        "tax": r"\b(tax|VAT)",
        "delay": r"lead|deliver\w* (in|within)|\b(days|weeks?)\b",
        "min_q": r"minimum|at least|or more|from \d",
        "user_id": r"assign|responsible|salesperson|owner|\b(me|myself)\b",
        "weight": r"weigh|\bkg\b",
        "standard_price": r"\bcost",
        "list_price": r"price|sell",
        "date_start": r"\b(from|start|begin|effective|as of)",
        "date_end": r"\b(until|through|ends?|expir|last day)",
        "route": r"route|manufactur|make to order|dropship",
        "parent_id": r"\b(under|part of|belongs|works (at|for))",
    },
    nouns={
        "account_move": "invoices?|bills?|credit notes?|entry|entries",
        "account_payment": "payments?|transfers?",
        "sale_order": "orders?|quotations?",
        "purchase_order": "orders?|POs?|RFQs?",
        "stock_picking": "transfers?|deliver(y|ies)|shipments?|receipts?",
        "mrp_production": "orders?|runs?|batch(es)?",
    },
    dimensions={
        **{f"{name}_id": name for name in ("account", "journal", "location", "lot")},
        "location_dest_id": "location",
    },
    confined={
        "analytic_distribution": "analytic",
        **dict.fromkeys(("invoice_payment_term_id", "invoice_date_due"), "due"),
    },
    switches=frozenset({"locked", "acknowledged"}),
    leading=("state", "amount_total", "amount_residual"),
    aliases={
        "company_type": "is_company",
        "lst_price": "list_price",
        "property_product_pricelist": "specific_property_product_pricelist",
        "code": "code_store",
        "street2": "street",
        "percent_price": "price_discount",
    },
    kind=fields.kind,
    normalise=fields.normalise,
    is_derived=fields.is_derived,
    text=fields.text,
    label=names.invoice_label,
    names=names.names,
    settings=fields.settings,
    misnamed=names.other_product_named,
)
