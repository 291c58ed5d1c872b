"""Proves the cheapest plan. Products that share no freight or limit are solved apart."""

from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from erp_harness import BadInput, solve

from ..company.days import Unfit
from .plans import Plan, breaches, cost, line_for
from .world import UNLIMITED, Needs, Offer, Purchase, Source, Terms, World

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel


@dataclass(frozen=True)
class Best:
    world: World
    needs: Needs
    unserved: list[str]
    plan: Plan
    cost: int

    def is_met_by(self, plan: Plan) -> bool:
        is_feasible = not any(breaches(self.world, self.needs, plan))
        return is_feasible and cost(self.world, plan) == self.cost

    def accepts(self, other: "Best") -> bool:
        """Whether somebody who believed in the other world would still pass in this one."""
        return other.unserved == self.unserved and self.is_met_by(other.plan)


def cheapest(world: World) -> Best:
    """Raises `Unfit` if a shared limit leaves no plan for the orders that seem servable."""
    needs, unserved = world.demand()
    total, bought, cancelled = 0, list[tuple[Source, int]](), list[str]()
    for codes in _groups(world):
        offers = tuple(
            replace(each, most=world.limit(each))
            for each in world.offers.values()
            if each.product in codes and world.limit(each)
        )
        part = _solved(
            offers,
            tuple({each.seller: world.terms[each.seller] for each in offers}.items()),
            tuple(each for each in world.purchases.values() if each.product in codes),
            tuple((code, day, count) for code in codes for day, count in needs.get(code, ())),
        )
        total, bought, cancelled = total + part[0], bought + part[1], cancelled + part[2]
    plan = Plan(tuple(line_for(world, *each) for each in sorted(bought)), tuple(sorted(cancelled)))
    return Best(world, needs, unserved, plan, total)


def _groups(world: World) -> list[list[str]]:
    groups = [[code] for code in world.stock if code not in world.recipes]
    for seller, terms in world.terms.items():
        if terms.freight or terms.most < UNLIMITED:
            own = {code for name, code in world.offers if name == seller}
            joined = sorted(code for group in groups if own.intersection(group) for code in group)
            groups = [*(group for group in groups if own.isdisjoint(group)), joined]
    return groups


@lru_cache(maxsize=1024)
def _solved(
    offers: tuple[Offer, ...],
    terms: tuple[tuple[str, Terms], ...],
    purchases: tuple[Purchase, ...],
    needs: tuple[tuple[str, date, int], ...],
) -> tuple[int, list[tuple[Source, int]], list[str]]:
    """The lowest cost, with the quantities to order and the orders to cancel."""
    if not (needs or purchases):
        return 0, [], []
    from ortools.sat.python.cp_model import CpModel

    model, costs = CpModel(), list[Any]()
    tiers: list[tuple[Offer, int, Any, Any]] = []
    for seller, own in terms:
        is_used, rows = model.new_bool_var(seller), []
        for offer in (each for each in offers if each.seller == seller):
            need = max((count for code, _, count in needs if code == offer.product), default=0)
            rows += _tiers(model, offer, max(need, own.free_from // offer.price_of(UNLIMITED) + 1))
            model.add(sum(row[3] for row in rows if row[0] is offer) <= is_used)
        value = sum(price * offer.pack * packs for offer, price, packs, _ in rows)
        model.add(sum(offer.pack * packs for offer, _, packs, _ in rows) <= own.most)
        is_free = model.new_int_var(0, int(own.free_from > 0), "")
        model.add(value >= own.free_from * is_free)
        model.add(is_free <= is_used)
        costs += [value, own.freight * (is_used - is_free)]
        tiers += rows
    kept = {each: model.new_int_var(0, int(each.quantity > 0), each.number) for each in purchases}
    costs += [e.quantity * e.price * keep + e.fee * (1 - keep) for e, keep in kept.items()]
    coming = [(offer.product, offer.arrives, offer.pack * packs) for offer, _, packs, _ in tiers]
    coming += [(each.product, each.arrives, each.quantity * keep) for each, keep in kept.items()]
    for code, day, count in needs:
        model.add(sum(n for product, at, n in coming if product == code and at <= day) >= count)
    model.minimize(sum(costs))
    try:
        optimum = solve(model, effort=1)
    except BadInput as error:
        raise Unfit from error
    bought = [(offer.source, offer.pack * optimum.value(packs)) for offer, _, packs, _ in tiers]
    cancelled = [each.number for each, keep in kept.items() if not optimum.value(keep)]
    return round(optimum.cost), [each for each in bought if each[1]], cancelled


def _tiers(model: "CpModel", offer: Offer, enough: int) -> list[tuple[Offer, int, Any, Any]]:
    """For each price: the offer, the price, the number of packs, and whether it is chosen."""
    tiers = []
    for least, most in ((offer.least, offer.bulk - 1), (max(offer.least, offer.bulk), UNLIMITED)):
        low = -(-least // offer.pack)
        high = min(min(most, offer.most) // offer.pack, max(low, -(-enough // offer.pack)))
        if low <= high and least < UNLIMITED:
            packs, is_chosen = model.new_int_var(0, high, ""), model.new_bool_var("")
            model.add(packs >= low * is_chosen)
            model.add(packs <= high * is_chosen)
            tiers.append((offer, offer.price_of(least), packs, is_chosen))
    return tiers
