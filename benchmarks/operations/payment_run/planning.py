"""Finds the cheapest plans with CP-SAT, and the plan that greed gives."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from erp_harness import Optimum, solve

from .position import REVIEW_DAY, TODAY, Fact, Owed, Position

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntVar

_EFFORT = 2


class _Model:
    def __init__(self, position: Position) -> None:
        from ortools.sat.python import cp_model

        self.model, bills = cp_model.CpModel(), position.payable
        self.paid = {each.number: self.model.new_bool_var(each.number) for each in bills}
        costs, sent = [], {}
        for bill in bills:
            paid, discount = self.paid[bill.number], bill.discount_on(TODAY)
            earned = self._all([bill.number, *position.conditions(bill)])
            sent[bill.number] = bill.amount * paid - discount * earned
            costs.append(bill.cost_of_waiting * (1 - paid) + discount * (paid - earned))
            if bill.is_promised:
                self.model.add(paid == 1)
        for firm, cents in position.account_charges.items():
            if overdue := position.overdue(firm, REVIEW_DAY):
                costs.append(cents * (1 - self._all(overdue)))
        for firm, least in position.minimums.items():
            self.model.add(sum(sent[each.number] for each in bills if each.firm == firm) >= least)
        self.model.add(sum(sent.values()) <= position.cash)
        self.cost = sum(costs)

    def _all(self, numbers: Sequence[str]) -> "IntVar":
        if len(numbers) == 1:
            return self.paid[numbers[0]]
        every = self.model.new_bool_var("")
        self.model.add_min_equality(every, [self.paid[each] for each in numbers])
        return every

    def plan(self, optimum: Optimum) -> list[str]:
        return [number for number, paid in self.paid.items() if optimum.value(paid)]


def cheapest(position: Position) -> tuple[Optimum, list[str]]:
    """The optimum in dollars, and a plan that has it."""
    own = _Model(position)
    own.model.minimize(own.cost)
    optimum = solve(own.model, unit=0.01, effort=_EFFORT)
    return optimum, own.plan(optimum)


def free_choices(position: Position, best: Sequence[str]) -> list[str]:
    """The bills that some cheapest plans pay and others leave."""
    free: list[str] = []
    while True:
        own = _Model(position)
        own.model.add(own.cost <= position.cost(best))
        fixed = [each for each in own.paid if each not in free]
        own.model.minimize(sum(own.paid[n] if n in best else -own.paid[n] for n in fixed))
        other = own.plan(solve(own.model, effort=_EFFORT))
        if not (found := [each for each in fixed if (each in other) != (each in best)]):
            return free
        free += found


def greedy(position: Position) -> list[str]:
    """Pay what is promised, and then whatever still fits, the most urgent first."""

    def is_affordable(bill: Owed) -> bool:
        return position.transfers([*plan, bill.number]).total() <= position.cash

    plan = [each.number for each in position.payable if each.is_promised]
    ranked = sorted(position.payable, key=lambda each: -each.urgency)
    for bill in ranked:
        sent = sum(c for (firm, _), c in position.transfers(plan).items() if firm == bill.firm)
        if bill.number not in plan and sent < position.minimums.get(bill.firm, 0):
            plan.append(bill.number)
    for bill in ranked:
        if bill.number not in plan and is_affordable(bill):
            plan.append(bill.number)
    return plan


def is_optimal(position: Position, plan: Sequence[str], best: Sequence[str]) -> bool:
    return not any(position.violations(plan)) and position.cost(plan) == position.cost(best)


def matters(fact: Fact, base: Position, facts: Sequence[Fact], best: Sequence[str]) -> bool:
    """Whether somebody fails who overlooks this fact alone, and plans perfectly."""
    others = [each for each in facts if each is not fact]
    truth, believed = base.knowing(facts), base.knowing(filter(None, (*others, fact.misread)))
    plan = cheapest(believed)[1]
    return not is_optimal(truth, plan, best) or believed.transfers(plan) != truth.transfers(plan)
