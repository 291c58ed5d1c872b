"""The truth about each order: what is on the books, and what has left, at each day's end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from ..company.catalogue import Product
from ..company.days import workdays
from ..company.people import Person
from ..company.records import Customer, Site

FIRST, EVE = date(2026, 1, 5), date(2026, 2, 27)
"""The first and the last day of the backlog."""
WEEK = tuple(workdays(date(2026, 3, 2), date(2026, 3, 6)))


@dataclass(frozen=True)
class Line:
    product: Product
    quantity: int
    site: Site
    day: date
    """The day that is wanted."""
    is_free: bool = False


@dataclass(frozen=True)
class Deal:
    """A price for one kind of goods: so many cents each, or else a percentage off the list."""

    goods: str
    cents: int = 0
    percent: int = 0
    least: int = 1


@dataclass
class Thread:
    """One order of a customer, with all that is said about it."""

    customer: Customer
    number: str
    buyer: Person
    project: str
    placed: date
    asked: tuple[Line, ...]
    """The lines of the letter that placed it."""
    is_entered: bool
    """Whether Odoo has those lines when the week begins."""
    revisions: list[tuple[date, tuple[Line, ...]]] = field(default_factory=list)
    deal: Deal | None = None
    answer: str = ""
    """If the desk must ask on the day of the order, what the customer replies on the next."""
    is_recurring: bool = False
    is_settled: bool = False
    """Another matter rests on it, so no letter of the week may change it."""
    kinds: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)

    def lines(self, day: date = date.max) -> tuple[Line, ...]:
        """What the customer is known to want at the end of a day."""
        versions = [(self.placed, self.asked), *self.revisions]
        return next((lines for since, lines in reversed(versions) if since <= day), ())

    def price(self, line: Line) -> int:
        deal, listed = self.deal, line.product.price
        if line.is_free:
            return 0
        if deal and deal.goods == line.product.goods and line.quantity >= deal.least:
            return deal.cents or listed * (100 - deal.percent) // 100
        return listed


@dataclass(frozen=True)
class Bar:
    """On these days nothing may leave that fits all of the other fields that are given."""

    days: Sequence[date]
    sources: tuple[str, ...]
    customer: Customer | None = None
    number: str = ""
    sites: tuple[Site, ...] = ()
    products: tuple[Product, ...] = ()
    above: int = 0
    """It is for orders of more pieces than this."""
    behind: str = ""
    """It ends on the day after the order of this number has left."""

    def fits(self, thread: Thread, load: Sequence[Line], day: date) -> bool:
        return (
            self.customer in (None, thread.customer)
            and self.number in ("", thread.number)
            and (not self.sites or load[0].site in self.sites)
            and (not self.products or any(each.product in self.products for each in load))
            and sum(each.quantity for each in thread.lines(day)) > self.above
        )


@dataclass(frozen=True)
class State:
    """An order at the end of a day."""

    booked: tuple[Line, ...] = ()
    shipped: tuple[Line, ...] = ()


def loads(lines: Sequence[Line]) -> Iterator[tuple[Line, ...]]:
    """The lines that must leave together: those for one address and day."""
    for key in dict.fromkeys((each.site, each.day) for each in lines):
        yield tuple(each for each in lines if (each.site, each.day) == key)


def play_week(threads: Sequence[Thread], bars: Sequence[Bar]) -> dict[str, list[State]]:
    """Each order's state on each day of the week, by its number."""
    states: dict[str, list[State]] = {each.number: [] for each in threads}
    for day in WEEK:
        was = {number: own[-1] if own else State() for number, own in states.items()}
        waiting = [b for b in bars if day in b.days and not (b.behind and was[b.behind].shipped)]
        for thread in threads:
            shipped = was[thread.number].shipped
            booked = was[thread.number].booked if shipped else thread.lines(day)
            for load in loads([each for each in booked if each not in shipped]):
                if load[0].day <= day and not any(b.fits(thread, load, day) for b in waiting):
                    shipped += load
            states[thread.number].append(State(booked, shipped))
    return states
