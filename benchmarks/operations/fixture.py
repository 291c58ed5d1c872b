"""The company of the benchmark `operations`."""

from typing import Any

from .company.days import FIRST_DAY
from .company.history import company
from .steps.past import past_steps

_ACCOUNTS = ["account.group_account_manager", "account.group_account_user"]
_PURCHASES = "purchase.group_purchase_user"
_STOCK = "stock.group_stock_user"
_SALES = "sales_team.group_sale_salesman_all_leads"
_CONTACTS = "base.group_partner_manager"


def fixture() -> dict[str, Any]:
    return {
        # Those of the default company, so that both share the installed modules.
        "modules": ["sale_management", "account", "stock", "purchase", "mrp", "contacts"],
        "roles": {
            "controller": _ACCOUNTS,
            "accountant": [*_ACCOUNTS, _PURCHASES, _STOCK, _SALES],
            "planner": [_PURCHASES, _STOCK, _SALES, "mrp.group_mrp_user"],
            "service": [_SALES, _STOCK, "account.group_account_invoice", _CONTACTS],
        },
        "start": str(FIRST_DAY),
        "steps": past_steps(company()),
    }
