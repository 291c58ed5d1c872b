"""The company of the benchmark `operations`."""

from typing import Any

from .company.days import FIRST_DAY
from .company.history import company
from .steps.past import past_steps


def fixture() -> dict[str, Any]:
    return {
        # Those of the default company, so that both share the installed modules.
        "modules": ["sale_management", "account", "stock", "purchase", "mrp", "contacts"],
        "roles": {"controller": ["account.group_account_manager", "account.group_account_user"]},
        "start": str(FIRST_DAY),
        "steps": past_steps(company()),
    }
