"""Lets something happen to a customer only if the handbook leads from its traces to its truth."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date

from ..rules.receipts import rule_on_receipts
from .days import Unfit
from .letters import Pen
from .records import Books, CustomerBooks

Event = Callable[[Pen[CustomerBooks]], object]


def attempt(pen: Pen[CustomerBooks], office: Books, event: Event, since: date) -> bool:
    """Play an event on a copy of the books, and keep it if the lines since a day all stay clear.

    This is where amounts that fit by accident, and descriptions that fit twice, are turned down.
    """
    books = pen.books.copy()
    with suppress(Unfit):
        event(replace(pen, books=books))
        if all(each.parts == each.line.parts for each in rule_on_receipts(books, office, since)):
            vars(pen.books).update(vars(books))
            return True
    return False
