"""A piece of news, and the scene from which it is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from random import Random
from typing import TypeVar

from ..company.catalogue import COMPANY
from ..company.days import later, one_of
from ..company.records import Customer, Letter, Supplier
from .cheapest import Best
from .world import Change, Offer, World

LAST_YEAR = (date(2025, 3, 3), date(2025, 11, 21))
"""When news was told that has long been settled."""
AUTUMN = (date(2025, 8, 18), date(2025, 12, 19))
"""When standing arrangements were made, long before there were orders to apply them to."""
NEW_YEAR = date(2026, 1, 2)
LATE = date(2026, 2, 12)
"""Every order is placed and every quotation is sent before this day."""
LAST = date(2026, 2, 27)
OCCASIONS = tuple(
    f"the {theme} {event}"
    for themes, event in (
        ("alumni robotics tulip gospel salsa comic fossil rodeo domino seed", "weekend"),
        ("quilt science harvest curling samba sandcastle stargazing lace kelp flute", "festival"),
        ("beekeepers' clockmakers' glassblowers' mapmakers' bellringers' weavers'", "gathering"),
        ("Icelandic Peruvian Maltese Nepalese Estonian Moroccan Fijian Tasmanian", "delegation"),
        ("typewriter pinball postcard teapot banjo tractor perfume barometer", "exhibition"),
        ("esperanto shorthand semaphore falconry basketry topiary", "course"),
    )
    for theme in themes.split()
)
_T = TypeVar("_T")
_COMING = ("the coming calendar year", "the year after this one", "the next calendar year")
_PASSING = ("the present calendar year", "the year that we are in", "what is left of this year")


@dataclass(frozen=True)
class Saying:
    firm: str
    purpose: str
    values: Mapping[str, object]
    days: tuple[date, date]
    post: str = ""
    """Whose authority it needs, if anybody's."""
    tail: str = ""
    """The purpose of a sentence that follows, and corrects it."""

    @property
    def figure(self) -> str:
        """The name of its only number, if every phrase gives just that."""
        names = [e for e in ("count", "days", "total", "missing", "day") if e in self.values]
        return names[0] if names in (["count"], ["days"]) else ""

    def misstated(self, draw: Random) -> "Saying":
        true = self.values[self.figure]
        assert isinstance(true, int)
        is_low = true > 2 and true % 2 == 0 and draw.random() < 0.7
        said, tail = (true // 2, "doubled") if is_low else (true * 2, "halved")
        return replace(self, values={**self.values, self.figure: said}, tail=tail)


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
    is_passing: bool = False
    """Whether it would be settled by now, had it been told last year."""
    is_proviso: bool = False
    """Whether it may stand in the quotation itself."""

    def because_of(self, occasion: str) -> "News":
        values = {**self.saying.values, "occasion": occasion}
        saying = replace(self.saying, purpose=f"{self.saying.purpose}_for", values=values)
        return replace(self, saying=saying, topics=(*self.topics, (occasion, "")))

    def standing(self, applies: bool) -> "News":
        """As an arrangement of last autumn, which may be for another time than today."""
        told = replace(self, saying=replace(self.saying, days=AUTUMN), is_quotable=False)
        return told if applies else replace(told, topics=(), changes=())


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
    occasions: Sequence[str]
    is_aimed: bool = True
    """Whether news is drawn about what the best plan relies on."""
    notices: dict[str, Letter] = field(default_factory=dict)

    def one(self, choices: Sequence[_T]) -> _T:
        return one_of(self.draw, choices)

    def bought(self, offer: Offer) -> int:
        return round(self.best.plan.totals().get(offer.source, 0))

    def offer(self, is_used: bool = True) -> Offer:
        """One of a supplier whose latest quotation has not lapsed."""
        offers = [each for each in self.first.offers.values() if each.seller in self.suppliers]
        offers = [each for each in offers if self.first.terms[each.seller].is_open]
        used = self.best.plan.totals()
        sellers = [seller for seller, _ in used]
        fitting = [e for e in offers if (e.source in used if is_used else e.seller not in sellers)]
        return self.one(fitting if self.is_aimed else offers)

    def part_of(self, count: int) -> int:
        return max(count * self.draw.randint(35, 75) // 100, 2)

    def occasion(self) -> str:
        """Idle letters name none of those on which something depends."""
        return self.draw.choice(self.occasions[:10] if self.is_aimed else self.occasions[10:])

    def year(self) -> tuple[str, bool]:
        """How a letter of 2025 names a year, and whether that is the one of today."""
        is_now = self.is_aimed or self.draw.random() < 0.3
        return self.draw.choice(_COMING if is_now else _PASSING), is_now

    def by_supplier(self, seller: str, purpose: str, post: str = "", **values: object) -> Saying:
        return Saying(seller, purpose, values, since(self.quoted_on[seller]), post)

    def by_colleague(self, purpose: str, **values: object) -> Saying:
        return Saying(COMPANY, purpose, values, since(date(2026, 1, 19)))


def since(day: date) -> tuple[date, date]:
    """From the next day on, with room for a later letter."""
    return later(day, 1), later(LAST, -1)
