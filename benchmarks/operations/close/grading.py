"""Makes each supplier's balances at a month's end a decision, however the entries are grouped."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from erp_harness import CheckResult, Decision, Evidence, Reader

from ..company.days import money, month_name
from .periods import START

WITHIN = 10
"""In cents, for each supplier and account."""
_OTHERS = "any other partner, or none"
Balances = Mapping[str, int]


@dataclass(frozen=True)
class Closed:
    """What the entries of the closes add up to at a month's end."""

    end: date
    balances: Mapping[str, Balances]
    """By the set-up's name for the supplier, and then by account."""
    names: Mapping[str, str]
    decides: bool = True
    """If not, it only requires that the month is still as it should have been closed."""

    async def observe(self, reader: Reader) -> dict[str, dict[str, int]]:
        domain = [
            *(["date", ">=", str(START)], ["date", "<=", str(self.end)]),
            *(["parent_state", "=", "posted"], ["move_id.move_type", "=", "entry"]),
        ]
        fields = ["partner_id", "account_name", "balance"]
        rows = await reader.read("account.move.line", "search_read", domain, fields=fields)
        keys = {reader.records[key].id: key for key in self.balances}
        found = {key: Counter[str]() for key in (*self.balances, _OTHERS)}
        for row in rows:
            key = keys.get(row["partner_id"] and row["partner_id"][0], _OTHERS)
            found[key][row["account_name"]] += round(row["balance"] * 100)
        return {key: dict(sums) for key, sums in found.items()}

    def judge(self, before: Any, after: Any, evidence: Evidence) -> CheckResult:
        month = month_name(self.end)
        decisions = [
            Decision(
                name=f"{month}, {self.names.get(key, key)}",
                passed=_agree(after[key], wanted),
                expected=describe(wanted),
                found=describe(after[key]),
            )
            for key, wanted in {**self.balances, _OTHERS: {}}.items()
        ]
        if self.decides:
            return CheckResult(name=f"The close of {month}", passed=True, decisions=decisions)
        wrong = [f"{each.name}: {each.found}" for each in decisions if not each.passed]
        name, expected = f"{month} in the end", "the balances of a right close"
        return CheckResult(name=name, passed=not wrong, expected=expected, found=_some(wrong))


def _agree(found: Balances, wanted: Balances) -> bool:
    return all(abs(found.get(e, 0) - wanted.get(e, 0)) <= WITHIN for e in {**found, **wanted})


def _some(faults: Sequence[str]) -> str:
    return "; ".join((*faults[:3], *[f"and {len(faults) - 3} more"] * (len(faults) > 3)))


def describe(balances: Balances) -> str:
    parts = [
        f"{money(abs(cents))} {'debit' if cents > 0 else 'credit'} on {account}"
        for account, cents in sorted(balances.items())
        if cents
    ]
    return ", ".join(parts) or "nothing"
