"""Lets firms that have no part in a problem write its phrases too, so that none is its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from ..company.days import Unfit, later, money, some_day
from ..company.history import Company
from ..company.letters import Pen
from ..company.records import Books, CustomerBooks, Letter, Place, SupplierBooks
from .mailroom import Mailroom
from .news import LAST_YEAR, Saying


def echoes(
    mail: Mailroom,
    company: Company,
    phrased: Sequence[tuple[Saying, str]],
    occasion: Callable[[], str],
) -> Iterator[Letter]:
    """Letters of last year, from customers with no open order and suppliers with no quotation."""
    draw, pens = mail.say.draw, dict[int, Pen[Any]]()
    for saying, phrase in phrased:
        others = _bystanders(mail, company, saying.firm)
        if not (others and phrase) or saying.purpose == "quotation":
            continue
        books, day = draw.choice(others), some_day(draw, *LAST_YEAR)
        pen = pens.setdefault(id(books), replace(mail.pens[saying.firm], books=books.copy()))
        author, other = draw.sample(next(iter(books.posts.values())).present(day), 2)
        own = _values(mail, books, day, saying) | {"person": other.name, "occasion": occasion()}
        gist = mail.words(replace(saying, values={**saying.values, **own}), phrase)
        with suppress(Unfit):
            yield pen.write(day, author, gist, place=_record(books))


def _bystanders(mail: Mailroom, company: Company, firm: str) -> Sequence[Books]:
    books = mail.pens[firm].books
    if isinstance(books, CustomerBooks):
        return [each for each in company.customers if each.customer.name not in mail.pens]
    if isinstance(books, SupplierBooks):
        rivals = [e for e in company.suppliers if e.supplier.products == books.supplier.products]
        return [each for each in rivals if each.supplier.name not in mail.pens]
    return []


def _record(books: Books) -> Place:
    if isinstance(books, CustomerBooks):
        return books.customer.records[0]
    assert isinstance(books, SupplierBooks)
    return books.supplier.record


def _values(mail: Mailroom, books: Books, day: date, saying: Saying) -> dict[str, object]:
    draw, order = mail.say.draw, "your open order"
    if isinstance(books, CustomerBooks):
        site = draw.choice(books.customer.sites).name
        names = ("the coming delivery to our", "the furniture that we have on order for our")
        name = "your proposal for our" if saying.purpose == "accepted" else draw.choice(names)
        order = f"{name} {site}"
    return {
        **{name: draw.randint(3, 40) for name in ("count", "total", "missing")},
        "order": order,
        "about": order,
        "days": draw.randint(3, 9),
        "amount": money(draw.randrange(50, 900) * (100 if saying.purpose == "freight" else 1)),
        "day": later(day, draw.randint(3, 15) * (-1 if "person" in saying.values else 1)),
    }
