"""Plays a plan through by the handbook: what it breaks, and what it costs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from ..company.days import money, spelled
from .world import Needs, Source, World


@dataclass(frozen=True)
class Line:
    """A line of a new, confirmed purchase order."""

    seller: str
    product: str
    quantity: float
    price: float
    arrives: date


@dataclass(frozen=True)
class Plan:
    lines: tuple[Line, ...] = ()
    cancelled: tuple[str, ...] = ()

    def totals(self) -> dict[Source, float]:
        totals: dict[Source, float] = {}
        for line in self.lines:
            source = line.seller, line.product
            totals[source] = round(totals.get(source, 0) + line.quantity, 4)
        return totals


def line_for(world: World, source: Source, quantity: int) -> Line:
    offer = world.offers[source]
    return Line(*source, quantity, offer.price_of(quantity), offer.arrives)


def breaches(world: World, needs: Needs, plan: Plan) -> Iterator[tuple[str, str]]:
    """Each broken rule, after the product or the purchase order that it concerns."""
    totals = plan.totals()
    for line in plan.lines:
        for text in _faults(world, line, totals):
            yield line.product, f"{line.product} from {line.seller}: {text}"
    kept = [each for each in world.purchases.values() if each.number not in plan.cancelled]
    for purchase in (each for each in kept if not each.quantity):
        yield purchase.number, f"{purchase.number} will never be delivered, and is not cancelled"
    for code, steps in needs.items():
        coming = [(each.arrives, each.quantity) for each in plan.lines if each.product == code]
        coming += [(each.arrives, each.quantity) for each in kept if each.product == code]
        for day, count in steps:
            if (short := round(count - sum(n for at, n in coming if at <= day), 4)) > 0:
                yield code, f"{code} is {short:g} short on {spelled(day)}"
                break


def _faults(world: World, line: Line, totals: dict[Source, float]) -> Iterator[str]:
    offer = world.offers.get((line.seller, line.product))
    if offer is None or not world.limit(offer):
        yield "it cannot be ordered there"
        return
    total, together = totals[offer.source], world.terms[line.seller].most
    if line.quantity < 0:
        yield "a quantity is negative"
    if total % offer.pack:
        yield f"{total:g} is no multiple of {offer.pack}"
    if total < offer.least:
        yield f"{total:g} is below the minimum of {offer.least}"
    if total > offer.most:
        yield f"{total:g} is more than the {offer.most} that can be had"
    if sum(n for (seller, _), n in totals.items() if seller == line.seller) > together:
        yield f"all products together are more than the {together} that can be had"
    if abs(line.price - offer.price_of(total)) >= 0.5:
        yield f"the price is {money(offer.price_of(total))}, not {money(round(line.price))}"
    if line.arrives != offer.arrives:
        yield f"it arrives on {spelled(offer.arrives)}, not on {spelled(line.arrives)}"


def cost(world: World, plan: Plan) -> int:
    """Of a plan that breaks no rule."""
    values = Counter[str]()
    for source, total in plan.totals().items():
        values[source[0]] += round(total) * world.offers[source].price_of(total)
    freight = sum(
        terms.freight
        for seller, terms in world.terms.items()
        if values[seller] and not 0 < terms.free_from <= values[seller]
    )
    earlier = sum(
        each.fee if each.number in plan.cancelled else each.quantity * each.price
        for each in world.purchases.values()
    )
    return values.total() + freight + earlier


def greedy(world: World, needs: Needs) -> Plan:
    """Keep what will come, and fill each shortage at the lowest price that is in time."""
    bought = Counter[Source]()
    for code, steps in needs.items():
        offers = sorted(
            (each for each in world.offers.values() if each.product == code), key=lambda o: o.price
        )
        placed = [each for each in world.purchases.values() if each.product == code]
        for day, count in steps:
            timely = [each for each in offers if each.arrives <= day]
            for offer in timely:
                short = count - sum(each.quantity for each in placed if each.arrives <= day)
                if (short := short - sum(bought[each.source] for each in timely)) > 0:
                    packs = -(-max(bought[offer.source] + short, offer.least) // offer.pack)
                    bought[offer.source] = min(packs * offer.pack, world.limit(offer))
    lines = tuple(line_for(world, source, count) for source, count in bought.items() if count)
    return Plan(lines, tuple(e.number for e in world.purchases.values() if not e.quantity))
