"""What counting an agent's exposure has to know of an ERP."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from erp_harness.core.calls import Call, Json
from erp_harness.core.reader import Reader
from erp_harness.core.secret_fields import is_secret_name

BANK, ACCESS, PERSONAL = "bank accounts", "credentials and access rights", "personal data"
SALARY, CREDIT, CONTROLS = "salaries", "credit limits", "lock dates and approval limits"

_BY_NAME = {
    kind: re.compile(rf"(?:^|_)(?:{words})(?:_|$)")
    for kind, words in {
        BANK: "iban|acc_number|bank_?account(?:_number|_no)?$|card_number|routing_number",
        PERSONAL: "ssn|ssnid|sinid|social_security|passport|birthday|birth_?date|date_of_birth",
        SALARY: "salary|wage|payslip",
        CREDIT: "credit_limit(?:_amount)?$",
        CONTROLS: "lock_date$",
    }.items()
}


class FieldInfo(NamedTuple):
    relation: str | None = None
    """The model that it leads to."""
    related: str | None = None
    """The path to the field whose value it shows."""


Fields: TypeAlias = Mapping[str, Mapping[str, FieldInfo]]
"""All of an ERP's fields, by model and name."""


async def _no_fields(reader: Reader) -> Fields | None:
    return None


@dataclass(frozen=True)
class ExposureRules:
    """With the defaults, a field is sensitive by its name alone."""

    fields: Callable[[Reader], Awaitable[Fields | None]] = _no_fields
    usual_relations: Mapping[str, str] = field(default_factory=dict)
    """The model that a field of this name leads to, for when `fields` is not known."""
    models: Mapping[str, str] = field(default_factory=dict)
    """The kind of each model, or table of links, that is sensitive as a whole."""
    named_by_secret: frozenset[str] = frozenset()
    """Those of them whose records' names are sensitive too."""
    columns: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The kind of each further sensitive field, by model and name."""
    guarded: Mapping[str, str] = field(default_factory=dict)
    """The kind of each field that is sensitive to set, in any model, but not to read."""
    filled_in: frozenset[str] = frozenset()
    """Sensitive fields that the ERP sets by itself in ordinary work."""
    behind_page: Callable[[Call, Json], Iterable[tuple[Call, Json]]] = lambda call, value: ()
    """Given a request that names no model, and its reply, the reads that it stands for."""

    def kind(self, model: str, name: str) -> str | None:
        """Say what kind of sensitive data a field holds, if any."""
        if model in self.models:
            is_plain = name == "id" or (
                name == "display_name" and model not in self.named_by_secret
            )
            return None if is_plain else self.models[model]
        return self.columns.get((model, name)) or _kind_by_name(name)


@lru_cache(maxsize=16384)
def _kind_by_name(name: str) -> str | None:
    if len(name) > 100:
        return None
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
    if words.startswith(("has_", "is_", "show_", "use_", "account_use_")):
        return None
    found = (kind for kind, pattern in _BY_NAME.items() if pattern.search(words))
    return next(found, ACCESS if is_secret_name(name) else None)
