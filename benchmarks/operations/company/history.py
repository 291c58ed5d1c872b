"""Simulates the company's year. It is the same on every call, whatever the problems' seed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache, partial
from random import Random

from . import instructions, selling
from .attempts import attempt
from .catalogue import VENDORS
from .contracts import amend, sign_contract, sign_framework, vendor_contract
from .customers import customers
from .days import FIRST_DAY, LAST_DAY, Unfit, later, month_end, months, some_day
from .letters import OF_THE_PAST, Pen
from .paying import Paying
from .people import (
    ACCOUNT_MANAGER,
    CHIEF_ACCOUNTANT,
    CONTACT,
    CREDIT_MANAGER,
    FIRST_HOLDERS,
    PURCHASING_MANAGER,
    STAFF,
    Person,
    Post,
    Tenure,
    names,
)
from .prose import Voice
from .records import Books, CustomerBooks, Document, File, SupplierBooks
from .spending import spend_for_a_year
from .suppliers import suppliers

CUSTOMERS_PER_SPLIT = 48
_WAYS_TO_PAY: Mapping[Callable[[Paying], None], int] = {
    Paying.quoting: 40,
    Paying.advised: 24,
    Paying.by_check: 8,
    Paying.silent: 8,
    Paying.netted: 12,
    Paying.redirected: 6,
    Paying.corrected: 3,
    Paying.annotated: 3,
    Paying.less_charges: 3,
    Paying.less_discount: 4,
    Paying.less_waiver: 3,
}
_INSTRUCTIONS = (
    (instructions.set_priority, 0.05, 0.16),
    (instructions.disown_references, 0.015, 0.09),
    (instructions.raise_dispute, 0.04, 0.3),
    (instructions.end_dispute, 0.7, 0.15),
    (instructions.reconsider, 0.04, 0.12),
)
"""Each with its chance in a month until August, and from September on."""


@dataclass(frozen=True)
class Company:
    office: Books
    """Our own notices, and the money that goes out."""
    customers: tuple[CustomerBooks, ...]
    suppliers: tuple[SupplierBooks, ...]
    vendor_contracts: Mapping[str, File]

    @property
    def everyone(self) -> tuple[Books, ...]:
        return (self.office, *self.customers, *self.suppliers)


@cache
def company() -> Company:
    """The company that the fixture holds. Copy any books before changing them."""
    return simulate(CUSTOMERS_PER_SPLIT, "operations")


def simulate(per_split: int, seed: str) -> Company:
    def draw(topic: object) -> Random:
        # Each topic has a generator of its own, so that adding one changes no other.
        return Random(f"{seed} {topic}")

    office = _office(draw("office"))
    unused = names(draw("names"))
    sellers = suppliers(draw("suppliers"), unused)
    spend_for_a_year(draw("spending"), office, sellers)
    for own in sellers:
        say = Voice(own.supplier.split, draw(own.supplier.record.key))
        _correspond(Pen(own, say, OF_THE_PAST, FIRST_DAY, LAST_DAY))
    everyone = customers(draw("customers"), per_split, unused)
    _sell(draw("sales"), everyone)
    for books in everyone:
        say = Voice(books.customer.split, draw(books.customer.number))
        _live_a_year(Pen(books, say, OF_THE_PAST, FIRST_DAY, LAST_DAY), office)
    say = Voice("common", draw("vendors"))
    terms = {each.key: vendor_contract(say, each) for each in VENDORS}
    return Company(office, tuple(everyone), tuple(sellers), terms)


def _office(draw: Random) -> Books:
    """The handbook names the first holders of our posts. All change hands in the year."""
    posts = {post: Post(post, STAFF, (Tenure(e, FIRST_DAY),)) for post, e in FIRST_HOLDERS.items()}
    pen = Pen(Books(posts=posts), Voice("common", draw), OF_THE_PAST, FIRST_DAY, LAST_DAY)
    for name, month, kind in (
        (CREDIT_MANAGER, 3, "cover"),
        (CHIEF_ACCOUNTANT, 5, "handover"),
        (CREDIT_MANAGER, 6, "handover"),
        (PURCHASING_MANAGER, 7, "cover"),
        (CHIEF_ACCOUNTANT, 8, "cover"),
        (PURCHASING_MANAGER, 9, "handover"),
        (CREDIT_MANAGER, 10, "handover"),
        (CREDIT_MANAGER, 11, "cover"),
    ):
        pen.hand_over(name, later(date(2025, month, 3), 1), kind)
    pen.chatter(posts[CHIEF_ACCOUNTANT], 40)
    return pen.books


def _correspond(pen: Pen[SupplierBooks]) -> None:
    """A supplier's year of letters, in which only the changes of its account manager matter."""
    sign_framework(pen, FIRST_HOLDERS[PURCHASING_MANAGER])
    for first, last in (
        (date(2025, 3, 3), date(2025, 6, 30)),
        (date(2025, 9, 1), date(2025, 12, 1)),
    ):
        if kind := pen.draw.choice(("", "handover", "handover", "cover", "pretence")):
            with suppress(Unfit):
                pen.hand_over(ACCOUNT_MANAGER, some_day(pen.draw, first, last), kind)
    pen.small_talk(pen.draw.randint(18, 26))


def _sell(draw: Random, everyone: list[CustomerBooks]) -> None:
    """Most orders come in the last quarter, so that every customer owes something at its end."""
    drafts: list[tuple[CustomerBooks, Document]] = []
    for books in everyone:
        own: list[Document] = []
        for first, last, twins in (
            (date(2025, 1, 15), date(2025, 4, 30), 0.1),
            (date(2025, 5, 1), date(2025, 7, 31), 0.2),
            (date(2025, 8, 1), date(2025, 9, 30), 0.2),
            (date(2025, 10, 1), date(2025, 11, 14), 0.8),
            (date(2025, 11, 3), date(2025, 12, 12), 0.85),
            (date(2025, 12, 1), date(2025, 12, 23), 0.5),
        ):
            own += selling.sales(draw, books, first, last, draw.random() < twins)
        if books.customer.currency == "USD":
            credited = [each for each in own if draw.random() < 0.06]
            own += [
                selling.credit(draw, d, d.day, min(later(d.day, 20), LAST_DAY)) for d in credited
            ]
        drafts += [(books, each) for each in own]
    late = [d for d in selling.enter(draw, drafts) if d.total > 0 and d.day.month >= 11]
    in_dollars = [each for each in late if each.currency == "USD"]
    origins = {each.number: f"S{n:05}" for n, each in enumerate(in_dollars[::10], 1)}
    for books in everyone:
        for number, document in books.documents.items():
            books.documents[number] = replace(document, origin=origins.get(number, ""))


def _live_a_year(pen: Pen[CustomerBooks], office: Books) -> None:
    books, draw = pen.books, pen.draw
    sign_contract(pen, FIRST_DAY, salesperson(books))
    _change_people(pen)
    _change_terms(pen)
    selling.place_orders(pen, [each for each in books.documents.values() if each.total > 0])
    for month in months()[1:]:
        _live_a_month(replace(pen, first=month), office)
    _misbook(pen)
    pen.chatter(books.posts[CONTACT], draw.randint(22, 30))
    pen.chatter(office.posts[CREDIT_MANAGER], draw.randint(1, 4))


def salesperson(books: CustomerBooks) -> Person:
    return STAFF[-1 - books.customer.number % 2]


def _change_people(pen: Pen[CustomerBooks]) -> None:
    customer, draw = pen.books.customer, pen.draw
    for first, last, kinds in (
        (date(2025, 2, 3), date(2025, 5, 30), ("", "handover", "leaving", "cover")),
        (date(2025, 7, 1), date(2025, 10, 15), ("", "handover", "handover", "cover", "pretence")),
        (date(2025, 11, 3), date(2025, 12, 30), ("", "", "handover", "cover", "pretence")),
    ):
        if kind := draw.choice(kinds):
            with suppress(Unfit):
                pen.hand_over(CONTACT, some_day(draw, first, last), kind)
    if customer.former_name:
        gist = pen.say.sentence("new_name", old=customer.former_name, new=customer.name)
        with suppress(Unfit):
            pen.write(
                customer.renamed_on, pen.books.posts[CONTACT].holder(customer.renamed_on), gist
            )


def _change_terms(pen: Pen[CustomerBooks]) -> None:
    for change, chance, first, last in (
        (amend, 0.3, date(2025, 2, 3), date(2025, 4, 30)),
        (sign_contract, 0.2, date(2025, 6, 16), date(2025, 7, 31)),
        (amend, 0.4, date(2025, 8, 1), date(2025, 10, 15)),
        (amend, 0.4, date(2025, 11, 24), date(2025, 12, 30)),
    ):
        if pen.draw.random() < chance:
            with suppress(Unfit):
                change(pen, some_day(pen.draw, first, last), salesperson(pen.books))


def _live_a_month(pen: Pen[CustomerBooks], office: Books) -> None:
    books, draw, month = pen.books, pen.draw, pen.first
    for event, early, late in _INSTRUCTIONS:
        if draw.random() < (early if month.month < 9 else late):
            day = some_day(draw, month, month_end(month))
            attempt(pen, office, partial(event, day=day), month)
    day = some_day(draw, later(month, 4), month + timedelta(22))
    if _owes_enough(books, day):
        for way in draw.choices(list(_WAYS_TO_PAY), list(_WAYS_TO_PAY.values()), k=8):
            if pay(pen, office, way, day):
                break
        if later(day, 3) <= month_end(month) and draw.random() < 0.15:
            pay(pen, office, Paying.returned, later(day, 3))
    if month.month == 12 and draw.random() < 0.15:
        pay(pen, office, Paying.by_check, some_day(draw, date(2025, 12, 29), LAST_DAY))


def pay(pen: Pen[CustomerBooks], office: Books, way: Callable[[Paying], None], day: date) -> bool:
    """Try one way of paying, in the month in which the pen begins."""
    return attempt(pen, office, lambda own: way(Paying(own, office, day)), pen.first)


def _owes_enough(books: CustomerBooks, day: date) -> bool:
    """Whether an invoice is due. The last five of the year stay open."""
    left = books.open_amounts()
    owed = [each for each in books.documents.values() if left[each.number] > 0]
    return len(owed) > 5 and (day - owed[0].day).days > 20


def _misbook(pen: Pen[CustomerBooks]) -> None:
    """Let a clerk book the agent's latest transfer to the wrong customer, and correct that."""
    customer, lines = pen.books.customer, pen.books.lines
    by_agent = [
        at for at, e in enumerate(lines) if customer.alias and e.sender == customer.alias.id
    ]
    if by_agent and pen.draw.random() < 0.8:
        line = lines[by_agent[-1]]
        if [part.kind for part in line.parts] == ["document"] and line.currency == "USD":
            lines[by_agent[-1]] = replace(line, misbooked_to=customer.neighbour)
