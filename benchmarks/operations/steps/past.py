"""Plays the company's year through Odoo, a week at a time."""

from collections.abc import Iterator
from datetime import date, timedelta

from ..company.days import FIRST_DAY, LAST_DAY
from ..company.history import Company
from ..company.people import CONTACT
from .events import Clerk, Step, document_steps, letter_steps
from .master_data import contact_steps, product_steps, settings_steps


def past_steps(company: Company) -> Iterator[Step]:
    yield from settings_steps()
    yield from contact_steps(company)
    yield from product_steps()
    first = FIRST_DAY
    while first <= LAST_DAY:
        last = min(first + timedelta(6), LAST_DAY)
        yield {"wait": {"until": str(last)}}
        yield from _week(company, first, last)
        first = last + timedelta(1)


def _week(company: Company, first: date, last: date) -> Iterator[Step]:
    everyone = company.everyone
    documents = {number: each for books in everyone for number, each in books.documents.items()}
    issued = [each for each in documents.values() if first <= each.day <= last]
    yield from document_steps(sorted(issued, key=lambda each: each.number))
    lines = [each for books in everyone for each in books.lines if first <= each.day <= last]
    yield from Clerk(documents).steps(sorted(lines, key=lambda each: (each.day, each.reference)))
    yield from letter_steps(
        [e for books in everyone for e in books.letters if first <= e.day <= last]
    )
    for books in company.customers:
        customer = books.customer
        if customer.former_name and first <= customer.renamed_on <= last:
            yield {"write": f"${customer.records[0].key}", "values": {"name": customer.name}}
        for person, day in books.posts[CONTACT].departures:
            if first <= day <= last:
                yield {"write": f"${person.key}", "values": {"active": False}}
