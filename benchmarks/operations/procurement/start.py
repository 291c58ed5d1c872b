"""Draws the world as Odoo's fields and the tables of the latest quotations show it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from ..company.catalogue import FOR_SALE, VENDORS
from ..company.days import some_day
from ..company.history import Company
from ..company.records import Customer, Supplier
from .world import GOODS, HANDLING, TODAY, Offer, Purchase, Sale, Terms, World

_PLACED = (date(2026, 1, 7), date(2026, 2, 6))
_DRAFTS = 0.14


def first_world(
    draw: Random,
    company: Company,
    customers: Sequence[Customer],
    suppliers: Sequence[Supplier],
    sales: int,
) -> World:
    """Stock covers the first orders, and purchase orders much of the rest."""
    origins = [d.origin for books in company.everyone for d in books.documents.values()]
    past = Counter(each[:1] for each in origins)
    made = [each for each in reversed(GOODS.values()) if each.components]
    recipes = {each.code: {part.code: n for part, n in each.components} for each in made}
    world = World({}, {each.name: Terms() for each in VENDORS}, {}, {}, {}, recipes)
    for number, sale in enumerate(_sales(draw, customers, sales), past["S"] + 1):
        world.sales[f"S{number:05}"] = replace(sale, number=f"S{number:05}")
    _stock_up(draw, world)
    usage = world.to_buy(_wanted(world, date.max))
    for product in GOODS.values():
        if vendor := product.vendor:
            offer = Offer(vendor.name, product.code, product.cost, vendor.lead_days)
            world.offers[offer.source] = offer
    for supplier in suppliers:
        offers, world.terms[supplier.name] = quoted(draw, supplier, usage)
        world.offers |= {each.source: each for each in offers}
    placed = sorted(_purchases(draw, world, usage), key=lambda each: each.placed)
    for number, purchase in enumerate(placed, past["P"] + 1):
        world.purchases[f"P{number:05}"] = replace(purchase, number=f"P{number:05}")
    return world


def _sales(draw: Random, customers: Sequence[Customer], count: int) -> list[Sale]:
    """No two orders of a customer share a site or a day."""
    made = draw.sample([each.code for each in FOR_SALE if each.components], 2 + count // 7)
    bought = draw.sample([each.code for each in FOR_SALE if each.vendor], 2 + count // 4)
    sites = draw.sample([(each.name, site) for each in customers for site in range(3)], count)
    references = draw.sample(range(100_000, 1_000_000), count)
    sales: list[Sale] = []
    for (customer, site), reference in zip(sites, references, strict=True):
        taken = [each.placed for each in sales if each.customer == customer]
        while (placed := some_day(draw, *_PLACED)) in taken:
            pass
        codes = draw.sample(made + bought, draw.choice((1, 2, 2, 3)))
        lines = tuple((code, draw.randint(8, 36)) for code in codes)
        due = some_day(draw, TODAY + timedelta(9), TODAY + timedelta(46))
        is_firm = draw.random() > _DRAFTS
        sales.append(Sale("", customer, site, f"PO-{reference}", placed, due, lines, is_firm))
    return sorted(sales, key=lambda each: each.placed)


def _wanted(world: World, until: date) -> Counter[str]:
    firm = [each for each in world.sales.values() if each.is_firm and each.due <= until]
    return sum((Counter(dict(each.lines)) for each in firm), Counter())


def _stock_up(draw: Random, world: World) -> None:
    world.stock = {code: draw.choice((0, 4, 6, 9, 14)) for code in GOODS}
    world.stock |= {code: draw.randint(10, 40) for code in GOODS if code.startswith("SUB")}
    for code, count in world.to_buy(_wanted(world, TODAY + timedelta(16))).items():
        world.stock[code] += count * draw.randint(70, 115) // 100


def quoted(draw: Random, supplier: Supplier, usage: dict[str, int]) -> tuple[list[Offer], Terms]:
    """A quotation whose breaks and minimums lie near what is needed. Quick firms are dearer."""
    offers, lead = [], draw.randint(4, 19)
    for product in supplier.products:
        size = usage.get(product.code, 40)
        pack = draw.choice((1, 1, 2, 4, 6) if size < 150 else (1, 10, 12, 25, 48))
        price = product.cost * (draw.randint(840, 1010) - 8 * lead) // 1000
        days = lead + draw.choice((0, 0, 0, 3))
        offer = Offer(supplier.name, product.code, price, days, pack, least=pack)
        if draw.random() < 0.4:
            offer = replace(offer, least=pack * (size * draw.randint(15, 50) // 100 // pack + 1))
        if draw.random() < 0.55:
            bulk = offer.least + size * draw.randint(30, 80) // 100 + 5
            offer = replace(offer, bulk=(bulk // pack + 1) * pack)
            offer = replace(offer, rebate=price * draw.randint(4, 11) // 100)
        offers.append(offer)
    free_from = draw.choice((0, draw.randrange(300_000, 900_000, 50_000)))
    return offers, Terms(draw.randrange(9000, 42_000, 500), free_from)


def _purchases(draw: Random, world: World, usage: dict[str, int]) -> Iterator[Purchase]:
    for code, count in usage.items():
        sellers = [seller for seller, product in world.offers if product == code]
        users = [each for each in world.sales.values() if each.is_firm]
        first = min((e.due for e in users if code in dict(e.lines)), default=TODAY) - HANDLING
        for seller in draw.sample(sellers, draw.choice((1, 2) if count > 60 else (0, 1, 1))):
            quantity = (count * draw.randint(20, 45) // 1000 + 1) * 10
            price = GOODS[code].cost * draw.randint(72, 108) // 100
            fee = quantity * price * draw.choice((10, 20, 30)) // 100
            due = some_day(draw, TODAY + timedelta(1), max(first, TODAY + timedelta(14)))
            yield Purchase("", seller, code, quantity, price, some_day(draw, *_PLACED), due, fee)
