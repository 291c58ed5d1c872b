"""A piece of news, and the scene from which it is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from random import Random
from typing import TypeVar

from ..company.catalogue import COMPANY
from ..company.days import Unfit, later
from ..company.records import Customer, Letter, Supplier
from .cheapest import Best
from .world import Change, Offer, World

AUTUMN = (date(2025, 10, 1), date(2025, 12, 19))
"""When standing arrangements were made, long before there were orders to apply them to."""
NEW_YEAR = date(2026, 1, 2)
LATE = date(2026, 2, 12)
"""Every order is placed and every quotation is sent before this day."""
LAST = date(2026, 2, 27)
_T = TypeVar("_T")


@dataclass(frozen=True)
class Saying:
    firm: str
    purpose: str
    values: Mapping[str, object]
    days: tuple[date, date]
    post: str = ""
    """Whose authority it needs, if anybody's."""


@dataclass(frozen=True)
class News:
    saying: Saying
    about: str
    """What a later letter calls it."""
    record: str
    """What it concerns, in the words of the evidence."""
    topics: tuple[tuple[str, str], ...]
    """No two pieces of news share a topic, so none contradicts another."""
    changes: tuple[Change, ...]
    """Empty if it only looks like news that matters."""
    background: Saying | None = None
    """What it must be read with, unless that is one of the scene's notices."""
    notice: str = ""
    is_quotable: bool = False
    """Whether a later quotation would overrule it."""
    is_proviso: bool = False
    """Whether it may stand in the quotation itself."""


@dataclass
class Scene:
    draw: Random
    first: World
    best: Best
    suppliers: Mapping[str, Supplier]
    customers: Mapping[str, Customer]
    quoted_on: Mapping[str, date]
    carrier: str
    carrier_delay: int
    groups: Sequence[str]
    """The purchasing manager has barred the first."""
    bays: Sequence[str]
    """The first is flooded on `LATE`."""
    is_aimed: bool = True
    """Whether news is drawn about what the best plan relies on."""
    notices: dict[str, Letter] = field(default_factory=dict)

    def one(self, choices: Sequence[_T]) -> _T:
        if not choices:
            raise Unfit
        return self.draw.choice(choices)

    def bought(self, offer: Offer) -> int:
        return round(self.best.plan.totals().get(offer.source, 0))

    def offer(self) -> Offer:
        """One of a supplier whose latest quotation has not lapsed."""
        offers = [each for each in self.first.offers.values() if each.seller in self.suppliers]
        offers = [each for each in offers if self.first.terms[each.seller].is_open]
        used = self.best.plan.totals()
        return self.one([each for each in offers if each.source in used or not self.is_aimed])

    def part_of(self, count: int) -> int:
        return max(count * self.draw.randint(35, 75) // 100, 2)

    def by_supplier(self, seller: str, purpose: str, post: str = "", **values: object) -> Saying:
        return Saying(seller, purpose, values, since(self.quoted_on[seller]), post)

    def by_colleague(self, purpose: str, **values: object) -> Saying:
        return Saying(COMPANY, purpose, values, since(date(2026, 1, 19)))


def since(day: date) -> tuple[date, date]:
    """From the next day on, with room for a later letter."""
    return later(day, 1), later(LAST, -1)
