"""What is owed and what may be spent, and by those the handbook's cost and limits of a plan."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from ..company.days import money

TODAY = date(2026, 1, 30)
NEXT_RUN = date(2026, 2, 13)
REVIEW_DAY = date(2026, 2, 5)
"""When some suppliers charge for an account that has anything overdue."""


def share(cents: int, points: int) -> int:
    """So many hundredths of a percent, rounded half up."""
    return (cents * points + 5000) // 10_000


@dataclass(frozen=True)
class Owed:
    """An open bill. Rates are in hundredths of a percent."""

    number: str
    firm: str
    amount: int
    """What is open, less its credit note and `forgiven`."""
    due: date
    account: str
    discount: int = 0
    discount_until: date = date.min
    needs_clear_account: bool = False
    """Whether the discount needs every overdue bill of the firm to be paid."""
    once: int = 0
    daily: int = 0
    flat: int = 0
    forgiven: int = 0
    is_held: bool = False
    is_promised: bool = False

    def discount_on(self, day: date) -> int:
        return share(self.amount, self.discount) if day <= self.discount_until else 0

    def charge_on(self, day: date) -> int:
        days = (day - self.due).days
        return share(self.amount, self.once + self.daily * days) + self.flat if days > 0 else 0

    @property
    def added_charge(self) -> int:
        return self.charge_on(NEXT_RUN) - self.charge_on(TODAY)

    @property
    def cost_of_waiting(self) -> int:
        return self.added_charge + self.discount_on(TODAY) - self.discount_on(NEXT_RUN)

    @property
    def urgency(self) -> float:
        return self.cost_of_waiting / self.amount


@dataclass(frozen=True)
class Fact:
    """An exception: what it changes, and the sources that tell of it."""

    kind: str
    sources: tuple[str, ...]
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """New values for bills, by their numbers."""
    cash: int = 0
    minimums: Mapping[str, int] = field(default_factory=dict)
    misread: "Fact | None" = None
    """What somebody believes who overlooks only its afterthought."""


@dataclass(frozen=True)
class Position:
    """A plan is the numbers of the bills that are paid today."""

    bills: Mapping[str, Owed]
    cash: int
    account_charges: Mapping[str, int]
    minimums: Mapping[str, int] = field(default_factory=dict)
    """The least that a firm must get."""

    def knowing(self, facts: Iterable[Fact]) -> "Position":
        bills, cash, minimums = dict(self.bills), self.cash, dict(self.minimums)
        for fact in facts:
            bills |= {n: replace(bills[n], **values) for n, values in fact.changes.items()}
            cash += fact.cash
            minimums |= fact.minimums
        return Position(bills, cash, self.account_charges, minimums)

    @property
    def payable(self) -> list[Owed]:
        return [each for each in self.bills.values() if not each.is_held]

    def overdue(self, firm: str, day: date) -> list[str]:
        return [each.number for each in self.payable if each.firm == firm and each.due < day]

    def conditions(self, bill: Owed) -> list[str]:
        """The bills that must be paid with this one, for it to earn its discount."""
        return self.overdue(bill.firm, TODAY) if bill.needs_clear_account else []

    def discount(self, bill: Owed, plan: Collection[str]) -> int:
        is_earned = all(each in plan for each in self.conditions(bill))
        return bill.discount_on(TODAY) if is_earned else 0

    def transfers(self, plan: Collection[str]) -> Counter[tuple[str, str]]:
        """The money that goes to each firm and bank account."""
        sums = Counter[tuple[str, str]]()
        for bill in (self.bills[number] for number in plan):
            sums[bill.firm, bill.account] += bill.amount - self.discount(bill, plan)
        return sums

    def cost(self, plan: Collection[str]) -> int:
        """How much more both runs take than if there were cash for everything today."""
        waiting = sum(each.cost_of_waiting for each in self.payable if each.number not in plan)
        paid = [each for each in self.payable if each.number in plan]
        unearned = sum(each.discount_on(TODAY) - self.discount(each, plan) for each in paid)
        reviews = sum(
            cents
            for firm, cents in self.account_charges.items()
            if any(each not in plan for each in self.overdue(firm, REVIEW_DAY))
        )
        return waiting + unearned + reviews

    def violations(self, plan: Collection[str]) -> Iterator[str]:
        for bill in self.bills.values():
            if bill.is_held and bill.number in plan:
                yield f"{bill.number} of {bill.firm} is paid, but is not to be paid in this run"
            if bill.is_promised and not bill.is_held and bill.number not in plan:
                yield f"{bill.number} of {bill.firm} must be paid today, and is not"
        transfers = self.transfers(plan)
        for firm, least in self.minimums.items():
            if sum(cents for (payee, _), cents in transfers.items() if payee == firm) < least:
                yield f"{firm} gets less than the {money(least)} that it was promised"
        if (spent := transfers.total()) > self.cash:
            yield f"The run takes {money(spent)}, but only {money(self.cash)} is available"
