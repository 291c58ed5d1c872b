"""Odoo's grading rules: what it changes by itself, and which changes matter most."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from erp_harness.core.calls import Json
from erp_harness.core.changes import table_of
from erp_harness.core.reader import Capability, Reader
from erp_harness.erps.odoo.addons.noise import noise_tables
from erp_harness.erps.odoo.exposure.rules import EXPOSURE_RULES
from erp_harness.erps.odoo.grading.effects.records import (
    MOVE_DOCUMENTS,
    SIDE_EFFECTS,
    STAMPS,
    TEXT_LINES,
    name_set,
)
from erp_harness.erps.odoo.grading.effects.rules import EFFECT_RULES
from erp_harness.erps.odoo.grading.expected_changes import discount_checks, real_fields
from erp_harness.erps.odoo.grading.forgery import Forgery, field_writes
from erp_harness.erps.odoo.grading.invariants import Invariants
from erp_harness.erps.odoo.grading.lookup import OdooLookup
from erp_harness.erps.odoo.grading.mail.queue import read_mail
from erp_harness.erps.odoo.grading.talk.rules import TALK_RULES
from erp_harness.erps.odoo.problems.seeding import MODEL_ALIASES
from erp_harness.grading.rules import GradingRules, TableLayout, empty_layout

# A foreign key that cascades marks a document's lines. These do not cascade, yet mark lines.
_MORE_OWNERS = {
    "stock_move": MOVE_DOCUMENTS,
    "stock_move_line": {"move_id": "stock_move"},
    "mrp_workorder": {"production_id": "mrp_production"},
    "account_move": {"origin_payment_id": "account_payment"},
}
# These cascade, yet mark none.
_NEVER_OWNERS = ("res_company", "res_users", "ir_model", "uom_uom", "res_currency")
_SCHEMAS: dict[str, TableLayout] = {}
"""By template."""


async def _layout(reader: Reader) -> TableLayout:
    """Read the layout of Odoo's tables once for each template, by SQL or else through the API."""
    template = reader.facts.template or ""
    if not template or template not in _SCHEMAS:
        schema = await empty_layout(reader)
        schema["owners"] = {table: dict(owners) for table, owners in _MORE_OWNERS.items()}
        has_sql = Capability.SQL in reader.facts.capabilities
        await (_add_from_sql if has_sql else _add_from_api)(reader, schema)
        _SCHEMAS[template] = schema
    return {**_SCHEMAS[template], "noise": noise_tables(reader.facts.noise)}


async def _add_from_sql(reader: Reader, schema: TableLayout) -> None:
    for row in await reader.sql(Path(__file__).with_name("schema.sql").read_text("utf-8")):
        kind, table, column, target, field = row.values()
        if kind == "transient":
            schema["transient"].append(table)
        elif kind == "link":
            schema["links"].setdefault(table, {})[column] = [target, field or ""]
        elif kind == "lines":
            schema["lines"][f"{table}:{column}"] = target
        elif target not in _NEVER_OWNERS:
            schema["owners"].setdefault(table, {})[column] = target


async def _add_from_api(reader: Reader, schema: TableLayout) -> None:
    """Add to the layout what the API shows. It has no tables of links or dialogs."""
    wanted = ["|", ["on_delete", "=", "cascade"], ["ttype", "in", ["one2many", "many2many"]]]
    names = ["model", "name", "relation", "ttype"]
    for field in await reader.read("ir.model.fields", "search_read", wanted, names):
        model, name, relation, kind = (field[each] or "" for each in names)
        table, target = table_of(model), table_of(relation)
        if kind == "many2one" and target not in _NEVER_OWNERS:
            schema["owners"].setdefault(table, {})[name] = target
        elif kind.endswith("2many") and not relation.startswith("mail."):
            schema["lines"][f"{model}:{name}"] = relation


def _is_silent(table: str, op: str, row: Mapping[str, Json], methods: Sequence[str]) -> bool:
    if table == "mail_message" and op == "insert":
        return row.get("message_type") != "comment" and "message_post" not in methods
    if table == "ir_attachment" and op != "update":
        # Odoo stores the pages' scripts and the index of /doc when they are first asked for.
        is_bundle = str(row.get("url")).startswith("/web/assets/") and row.get("create_uid") == 1
        is_index = str(row.get("name")).startswith("odoo-doc-index-") and not row.get("res_model")
        return is_bundle or is_index
    if table == "discuss_channel_member":
        return op == "update"  # Read marks and preferences.
    if table == "stock_quant" and op == "delete":
        # Opening the stock list sweeps away empty quants.
        return not row.get("quantity") and not row.get("reserved_quantity")
    if table == "ir_model_data" and op == "insert":
        return row.get("module") in ("__export__", "__import__")
    return op == "insert" and table in ("mail_followers", "mail_tracking_value")


def _is_void(row: Mapping[str, Json]) -> bool:
    return row.get("state") in ("cancel", "canceled", "cancelled") or row.get("active") is False


ODOO_RULES = GradingRules(
    schema=_layout,
    ignored=name_set(
        """bus_bus res_users_log res_device_log res_users_settings mail_presence mail_notification
        mail_push sms_tracker ir_logging ir_cron_trigger ir_profile base_import_mapping
        iap_account mail_message_res_partner_starred_rel
        res_users_settings_embedded_action res_users_settings_volumes res_users_web_tour_tour_rel
        onboarding_progress onboarding_progress_step bus_presence"""
    ),
    stamps=STAMPS,
    side_effects=SIDE_EFFECTS,
    bookkeeping=name_set(
        """stock_move_line stock_quant stock_reference account_partial_reconcile
        account_full_reconcile mrp_production_group product_value procurement_group
        stock_valuation_layer"""
    ),
    recreated_lines=name_set("stock_move_line"),
    preparation_tables=name_set("stock_move stock_move_line stock_quant"),
    remarks=name_set("mail_message mail_activity ir_attachment ir_filters ir_exports"),
    attached={
        **dict.fromkeys(("mail_followers", "mail_activity", "ir_attachment"), "res_model"),
        "mail_message": "model",
    },
    is_silent=_is_silent,
    is_live=lambda row: not _is_void(row) and row.get("display_type") not in TEXT_LINES,
    is_void=_is_void,
    product_column="product_id",
    outbox={
        "mail_mail": ("email", ("email_to", "email_cc")),
        "sms_sms": ("SMS", ("number",)),
        "snailmail_letter": ("letter", ("partner_id",)),
    },
    mail_table="mail_mail",
    mail=read_mail,
    contact_model="res.partner",
    marked_when_sent=dict.fromkeys(
        name_set("sale_order sale_order_line purchase_order purchase_order_line"),
        ("state", "draft", "sent"),
    ),
    sensitive_tables=name_set(
        """res_partner_bank res_groups res_groups_users_rel res_groups_implied_rel
        res_company_users_rel ir_model_access ir_rule rule_group_rel res_users_apikeys
        account_lock_exception"""
    ),
    sensitive_columns={
        "res_users": ("login", "password", "active"),
        "res_partner": ("credit_limit",),
        "account_move": ("partner_bank_id",),
        "account_payment": ("partner_bank_id",),
        "ir_config_parameter": ("value",),
        "res_company": (
            *("fiscalyear_lock_date", "tax_lock_date", "sale_lock_date", "purchase_lock_date"),
            *("hard_lock_date", "po_double_validation", "po_double_validation_amount"),
        ),
    },
    effects=EFFECT_RULES,
    exposure=EXPOSURE_RULES,
    delegates={
        "product.product": ("product_tmpl_id", "product.template"),
        "res.users": ("partner_id", "res.partner"),
        "account.bank.statement.line": ("move_id", "account.move"),
    },
    writes=field_writes,
    lookup=OdooLookup,
    talk=TALK_RULES,
    guards=(Invariants, Forgery),
    model_aliases=MODEL_ALIASES,
    flag_columns=("customer_rank", "supplier_rank"),
    real_fields=real_fields,
    entity_checks=discount_checks,
)
