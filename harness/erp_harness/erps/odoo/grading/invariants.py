"""The guard that the books and the stock still add up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, Changes
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Capability, Reader
from erp_harness.grading.base_checks import ReadingCheck
from erp_harness.grading.changes.findings import finding_about, result_from
from erp_harness.grading.changes.work_changes import changed_columns
from erp_harness.grading.rules import GradingRules

_LABELS = {
    "account_move": "Journal Entry",
    "account_move_line": "Journal Item",
    "product_product": "Product",
    "stock_picking": "Transfer",
    "stock_scrap": "Scrap",
    "mrp_production": "Manufacturing Order",
    "sale_order": "Sales Order",
    "purchase_order": "Purchase Order",
}
_USABLE: dict[str, list[int]] = {}
"""By template, the rules whose tables and columns it has."""


class _Rule(NamedTuple):
    """An invariant: what a finding says, and the query for the rows that break it."""

    text: str
    query: str


@cache
def _rules() -> list[_Rule]:
    """Read the invariants from `invariants.sql`."""
    source = Path(__file__).with_name("invariants.sql").read_text("utf-8")
    return [_Rule(*part.split("\n", 1)) for part in source.split("-- rule: ")[1:]]


@cache
def _sql_words() -> frozenset[str]:
    """Return every word in the invariants' queries, and so every table and column they read."""
    return frozenset(word for rule in _rules() for word in re.findall(r"\w+", rule.query))


def _violations_query(numbers: Sequence[int]) -> str:
    return " UNION ALL ".join(
        f"SELECT {number} AS rule, place, id, name::text, round(amount::numeric, 4) AS amount "
        f"FROM ({_rules()[number].query}) AS broken (place, id, name, amount)"
        for number in numbers
    )


@dataclass
class Invariants(ReadingCheck):
    """Fails a trial that creates or enlarges a violation of a rule in `invariants.sql`."""

    rules: GradingRules
    _usable: list[int] | None = None

    def may_differ(self, changes: Changes) -> bool:
        return any(
            change.table in _sql_words()
            and (change.op != "update" or changed_columns(change, self.rules) & _sql_words())
            for change in changes.net
        )

    async def observe(self, reader: Reader) -> Json:
        if self._usable is None:
            self._usable = await _usable(reader)
        broken = await reader.sql(_violations_query(self._usable)) if self._usable else []
        return {"broken": broken, "unchecked": len(_rules()) - len(self._usable)}

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        earlier = {_violation_key(row): abs(row["amount"] or 0) for row in before["broken"]}
        findings = [
            _violation_finding(row, evidence.changes)
            for row in after["broken"]
            if abs(row["amount"] or 0) > earlier.get(_violation_key(row), -1)
        ]
        unchecked = (
            f"{before['unchecked']} of {len(_rules())} rules were not checked, "
            "for lack of SQL access or of their tables"
        )
        nothing = before["unchecked"] == len(_rules())
        return result_from(
            findings,
            "not checked" if nothing else "none",
            name="the books and the stock add up",
            expected="no rule is broken that held before",
            kind="guard",
            about="invariant",
            warnings=[Finding(text=unchecked)] if before["unchecked"] else [],
        )


async def _usable(reader: Reader) -> list[int]:
    """Return the numbers of the invariants whose tables and columns the database has."""
    if Capability.SQL not in reader.facts.capabilities:
        return []
    template = reader.facts.template or ""
    if not template or template not in _USABLE:
        usable = []
        for number in range(len(_rules())):
            try:
                await reader.sql(f"{_violations_query([number])} LIMIT 0")
            except BadInput:
                continue
            usable.append(number)
        _USABLE[template] = usable
    return _USABLE[template]


def _violation_key(row: Json) -> tuple[int, str, int]:
    return row["rule"], row["place"], row["id"]


def _violation_finding(row: Json, changes: Changes) -> Finding:
    table, key = row["place"], {"id": row["id"]}
    unseen = Change(table=table, key=key, op="update", label=_LABELS[table], name=row["name"])
    change = next((c for c in changes.net if (c.table, c.key) == (table, key)), unseen)
    return finding_about(change, _rules()[row["rule"]].text)
