"""What `expected_changes` means on a real Odoo, where some familiar spellings do not exist."""

from collections.abc import Mapping

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.problems.seeding import FIELD_ALIASES
from erp_harness.erps.odoo.versions import ODOO_19

_STATES = {
    "sale.order": {"confirmed": "sale", "cancelled": "cancel"},
    "purchase.order": {"confirmed": "purchase", "cancelled": "cancel"},
    "account.move": {"confirmed": "posted", "open": "posted", "cancelled": "cancel"},
}


def real_fields(model: str, expected: Mapping[str, Json]) -> dict[str, Json]:
    return dict(_real(model, name, value) for name, value in expected.items())


def _real(model: str, name: str, value: Json) -> tuple[str, Json]:
    if model in _STATES and name == "total":
        return "amount_total", value
    if model in _STATES and name in ("state", "status") and isinstance(value, str):
        if value == "done" and model != "account.move":
            raise BadInput(
                f'A {model} is never "done" in {ODOO_19.name}. Say what is meant: '
                "`locked: true`, or that it is delivered and invoiced."
            )
        if value == "paid" and model == "account.move":
            return "payment_state", {"one_of": ["paid", "in_payment"]}
        return "state", _STATES[model].get(value, value)
    real = FIELD_ALIASES.get(model, {}).get(name, name)
    if real != name and real.endswith("_rank"):
        return real, {"min": 1} if value else 0
    return real, value
