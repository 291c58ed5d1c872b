"""What can be bought, what is on order and in stock, and what customers want. Money is in cents."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from ..company.catalogue import PRODUCTS

TODAY = date(2026, 3, 2)
HANDLING = timedelta(3)
"""How long before a delivery its bought goods must be here."""
UNLIMITED = 10**6
GOODS = {each.code: each for each in PRODUCTS if not each.is_service}
Source = tuple[str, str]
"""A seller's name and a product's code."""
Needs = dict[str, list[tuple[date, int]]]
"""For each bought product, how many pieces beyond its stock must have arrived by each day."""


@dataclass(frozen=True)
class Offer:
    seller: str
    product: str
    price: int
    lead: int
    pack: int = 1
    least: int = 1
    most: int = UNLIMITED
    bulk: int = UNLIMITED
    """From this quantity on, every piece costs `rebate` less."""
    rebate: int = 0

    @property
    def source(self) -> Source:
        return self.seller, self.product

    @property
    def arrives(self) -> date:
        return TODAY + timedelta(self.lead)

    def price_of(self, quantity: float) -> int:
        return self.price - self.rebate * (quantity >= self.bulk)


@dataclass(frozen=True)
class Terms:
    """What holds for all new orders to one seller together."""

    freight: int = 0
    free_from: int = 0
    """The value of goods from which no freight is charged, or 0 if it always is."""
    most: int = UNLIMITED
    is_open: bool = True


@dataclass(frozen=True)
class Purchase:
    """A confirmed purchase order of one line, with as many pieces as will really come."""

    number: str
    seller: str
    product: str
    quantity: int
    price: int
    placed: date
    arrives: date
    fee: int
    """What it costs to cancel."""


@dataclass(frozen=True)
class Sale:
    number: str
    customer: str
    site: int
    reference: str
    placed: date
    due: date
    lines: tuple[tuple[str, int], ...]
    is_firm: bool = True


@dataclass
class World:
    offers: dict[Source, Offer]
    terms: dict[str, Terms]
    purchases: dict[str, Purchase]
    sales: dict[str, Sale]
    stock: dict[str, int]
    recipes: dict[str, dict[str, int]]
    """Each made product comes before its parts."""

    def limit(self, offer: Offer) -> int:
        """The largest quantity that can be ordered."""
        terms = self.terms[offer.seller]
        most = min(offer.most, terms.most) // offer.pack * offer.pack
        return most if terms.is_open and most >= offer.least else 0

    def to_buy(self, wanted: Mapping[str, int]) -> dict[str, int]:
        """The bought products that these goods take, after the stock at every level."""
        gross = Counter(wanted)
        for code, parts in self.recipes.items():
            if (missing := gross.pop(code, 0) - self.stock[code]) > 0:
                gross.update({part: count * missing for part, count in parts.items()})
        return {code: n - self.stock[code] for code, n in gross.items() if n > self.stock[code]}

    def demand(self) -> tuple[Needs, list[str]]:
        """What the orders that are served need, and the numbers of the others.

        A limit that a seller's products share is not shared out here. So the result holds only if
        some plan meets these needs.
        """
        supply: dict[str, list[tuple[date, int]]] = {code: [] for code in GOODS}
        for offer in self.offers.values():
            supply[offer.product].append((offer.arrives, self.limit(offer)))
        for purchase in self.purchases.values():
            supply[purchase.product].append((purchase.arrives, purchase.quantity))
        needs: Needs = {}
        wanted, unserved = Counter[str](), []
        had: dict[str, int] = {}
        for sale in sorted(self.sales.values(), key=lambda each: (each.due, each.number)):
            if not sale.is_firm:
                continue
            day, together = sale.due - HANDLING, wanted + Counter(dict(sale.lines))
            more = {code: n for code, n in self.to_buy(together).items() if n > had.get(code, 0)}
            if any(n > sum(q for at, q in supply[code] if at <= day) for code, n in more.items()):
                unserved.append(sale.number)
                continue
            wanted, had = together, had | more
            for code, count in more.items():
                needs.setdefault(code, []).append((day, count))
        return needs, sorted(unserved)

    def after(self, changes: "tuple[Change, ...]") -> "World":
        world = World(**{name: table.copy() for name, table in vars(self).items()})
        for change in changes:
            table = getattr(world, change.table)
            table[change.key] = change.made_to(table[change.key])
        return world


@dataclass(frozen=True)
class Change:
    """Sets a value in one of the world's tables, or adds to it."""

    table: str
    key: str | Source
    field: str
    value: Any
    adds: bool = False

    def made_to(self, row: Any) -> Any:
        if self.table == "stock":
            return row + self.value
        if self.table == "recipes":
            return row | {self.field: self.value}
        value = getattr(row, self.field) + self.value if self.adds else self.value
        return replace(row, **{self.field: value})


def plural(code: str) -> str:
    """What a letter calls several pieces of one product."""
    name = GOODS[code].name.lower()
    for one, many in (("foot", "feet"), ("assembly", "assemblies"), ("bench", "benches")):
        if name.endswith(one):
            return name.removesuffix(one) + many
    return f"{name}s"
