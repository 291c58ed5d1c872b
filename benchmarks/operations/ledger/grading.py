"""Judges each supplier's balance and open items, and each account, on any route to them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from erp_harness import CheckResult, Decision, Evidence, Reader

from ..company.days import money
from .records import CLEARING, FIRST, LOCKED, PAYABLE, TAX, TODAY, Dealings, cost_account

_WITHIN = 5
"""Cents, for the rounding of tax. An account that all suppliers share gets four times as many."""
_FIELDS = (
    *("date", "account_name", "partner_id", "balance"),
    *("amount_residual", "move_id", "parent_state"),
)


@dataclass(frozen=True)
class Invoice:
    number: str
    bills: tuple[str, ...]
    """The set-up's names for what was entered as its bill."""
    owed: int


@dataclass(frozen=True)
class Creditor:
    name: str
    invoices: tuple[Invoice, ...]


@dataclass(frozen=True)
class Payables:
    creditors: tuple[Creditor, ...]
    changes: dict[str, int]
    """What the work must debit to each account but the payable."""

    async def observe(self, reader: Reader) -> list[dict[str, Any]]:
        wanted = ["|", ["date", ">=", str(FIRST)], ["account_type", "=", "liability_payable"]]
        domain = [*wanted, ["parent_state", "!=", "cancel"], ["account_id", "!=", False]]
        items: Any = await reader.read("account.move.line", "search_read", domain, fields=_FIELDS)
        ids = sorted({each["partner_id"][0] for each in items if each["partner_id"]})
        partners: Any = await reader.read("res.partner", "read", ids, ["commercial_partner_id"])
        firms = {each["id"]: each["commercial_partner_id"][1] for each in partners}
        return [
            {
                "day": each["date"],
                "account": each["account_name"],
                "firm": firms[each["partner_id"][0]] if each["partner_id"] else "no partner",
                "debit": round(each["balance"] * 100),
                "open": round(each["amount_residual"] * 100),
                "entry": each["move_id"][0],
                "is_posted": each["parent_state"] == "posted",
            }
            for each in items
        ]

    def judge(self, before: Any, after: Any, evidence: Evidence) -> CheckResult:
        decisions: list[Decision] = []
        payable = [each for each in after if each["is_posted"] and each["account"] == PAYABLE]
        for creditor in self.creditors:
            decisions += _of_creditor(creditor, payable, evidence)
        moved = self._totals(after)
        moved.subtract(self._totals(before))
        for account, cents in self.changes.items():
            found = moved.pop(account, 0)
            decisions.append(
                Decision(
                    name=f"Account {account}",
                    passed=abs(found - cents) <= 4 * _WITHIN,
                    expected=f"{money(cents)} debited",
                    found=f"{money(found)} debited",
                )
            )
        stray = "; ".join(f"{money(cents)} on {name}" for name, cents in moved.items() if cents)
        decisions.append(Decision(name="All else", passed=not stray, found=stray or "unchanged"))
        return CheckResult(name="Suppliers' accounts", passed=True, decisions=decisions)

    def _totals(self, items: Any) -> Counter[str]:
        """The debits by account, apart from what lies outside May or is not posted."""
        totals, names = Counter[str](), [each.name for each in self.creditors]
        for item in items:
            account, debit = item["account"], item["debit"]
            if not item["is_posted"]:
                totals["drafts"] += max(debit, 0)
            elif not str(LOCKED) < item["day"] <= f"{TODAY:%Y-%m}-31":
                totals[f"{account} for {item['firm']} in {item['day'][:7]}"] += debit
            elif account != PAYABLE:
                totals[account] += debit
            elif item["firm"] not in names:
                totals[f"{account} for {item['firm']}"] += debit
        return totals


def _of_creditor(creditor: Creditor, payable: Any, evidence: Evidence) -> Iterator[Decision]:
    items = [each for each in payable if each["firm"] == creditor.name]
    owed, found = sum(e.owed for e in creditor.invoices), -sum(each["debit"] for each in items)
    records = [evidence.records[key] for each in creditor.invoices for key in each.bills]
    yield Decision(
        name=f"{creditor.name}: balance",
        passed=abs(found - owed) <= _WITHIN,
        expected=f"{money(owed)} owed",
        found=f"{money(found)} owed",
        records=records,
    )
    # A bill that was reversed and entered again is closed, so each has only an upper limit.
    due = sum(max(each.owed, 0) for each in creditor.invoices)
    found, faults = -sum(min(each["open"], 0) for each in items), []
    for invoice in creditor.invoices:
        bills = [evidence.records[key].id for key in invoice.bills]
        left = -sum(e["open"] for e in payable if e["entry"] in bills)
        if left > max(invoice.owed, 0) + _WITHIN:
            faults.append(f"{money(left)} on {invoice.number}")
    wanted = [f"{money(each.owed)} on {each.number}" for each in creditor.invoices if each.owed > 0]
    yield Decision(
        name=f"{creditor.name}: open items",
        passed=abs(found - due) <= _WITHIN and not faults,
        expected="; ".join((f"{money(due)} to pay", *wanted)),
        found="; ".join((f"{money(found)} to pay", *faults)),
        records=records,
    )


def payables(dealings: Sequence[Dealings]) -> Payables:
    creditors, changes = [], dict.fromkeys((TAX, CLEARING), 0)
    for own in dealings:
        changes.setdefault(cost_account(own.supplier.products[0]), 0)
        invoices = []
        for job in own.jobs:
            bills = tuple(each.key for each in job.entries if each.kind == "in_invoice")
            invoices.append(Invoice(job.number, bills, job.owed))
            for (account, supplier), cents in job.correction.items():
                if not supplier:
                    changes[account] = changes.get(account, 0) + cents
        creditors.append(Creditor(own.supplier.name, tuple(invoices)))
    return Payables(tuple(creditors), changes)
