"""Which fields are copied when a set-up creates a record, and by which a step finds one."""

from collections.abc import Mapping

_REPARTITION = "repartition_type factor_percent account_id tag_ids"

COPIED: Mapping[str, str] = {
    "res.partner": """name is_company parent_id type street street2 city zip state_id country_id vat
        email phone ref company_id property_payment_term_id property_supplier_payment_term_id
        property_account_position_id property_account_receivable_id property_account_payable_id
        specific_property_product_pricelist""",
    "res.partner.bank": "acc_number partner_id allow_out_payment",
    "product.product": """name default_code barcode type is_storable tracking uom_id categ_id
        list_price standard_price sale_ok purchase_ok invoice_policy purchase_method taxes_id
        supplier_taxes_id property_account_income_id property_account_expense_id""",
    "product.category": """name parent_id property_account_income_categ_id
        property_account_expense_categ_id""",
    "product.pricelist": "name currency_id",
    "uom.uom": "name relative_factor relative_uom_id category_id uom_type factor",
    "account.account": "code name account_type reconcile currency_id",
    "account.journal": "name code type currency_id default_account_id",
    "account.tax": """name type_tax_use amount_type amount price_include_override
        include_base_amount tax_group_id country_id invoice_repartition_line_ids
        refund_repartition_line_ids""",
    "account.tax.repartition.line": _REPARTITION,
    "account.payment.term": """name early_discount discount_percentage discount_days
        early_pay_discount_computation line_ids""",
    "account.payment.term.line": "value value_amount delay_type nb_days days_next_month",
    "stock.lot": "name product_id",
}
"""Free text and totals are left out, since they may tell of later work."""
COPIED_BY_DEFAULT = "name code"
"""Of any other model, together with its required fields."""
NEVER_CREATED = ("res.company", "res.users", "stock.warehouse", "account.analytic.plan")

KEYS: Mapping[str, str] = {
    "account.account": "code",
    "account.tax": "name type_tax_use",
    "product.product": "default_code",
    "res.partner.bank": "acc_number",
    "sale.order.line": "order_id product_id",
    "purchase.order.line": "order_id product_id",
    "stock.lot": "name product_id",
}
"""Any other record, and one whose keys are empty, is found by its name."""
