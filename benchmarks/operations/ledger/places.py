"""Where a report may lie, other than in the supplier's chatter."""

from collections.abc import Sequence
from datetime import date
from random import Random

from ..company.letters import OWN_RECORD
from ..company.people import ACCOUNT_MANAGER
from ..company.records import Place
from .records import (
    ACTIVITY,
    BILL_NOTES,
    CONTACT_NOTES,
    NOTE_LINE,
    ON_INVOICE,
    ON_STATEMENT,
    PRODUCT_NOTES,
    Dealings,
    Job,
)


def colleagues_place(
    draw: Random, own: Dealings, job: Job, everyone: Sequence[Dealings], day: date
) -> tuple[Place, bool]:
    """Where a colleague writes, and whether that is away from the supplier's records."""
    record, product, bill = own.supplier.record, job.items[0].product, job.bill
    person = draw.choice(own.pen.books.posts[ACCOUNT_MANAGER].people)
    places = [
        (draw.choice(everyone).supplier.record, True),
        (OWN_RECORD, True),
        (Place(PRODUCT_NOTES, product.key, f"the description of the product {product.name}"), True),
        (Place(CONTACT_NOTES, record.key, f"the notes of {record.title}"), False),
        (Place(CONTACT_NOTES, person.key, f"the notes of {person.name}"), False),
    ]
    if day > job.day:
        places.append((bill, False))
        places.append((Place(BILL_NOTES, bill.key, f"the notes of {bill.title}"), False))
        places.append((Place(NOTE_LINE, bill.key, f"a note line of {bill.title}"), False))
        # The role reads activities only on records that it may change.
        places.append((Place(ACTIVITY, bill.key, f"an activity on {bill.title}"), False))
    place, named = draw.choice(places)
    job.is_noted |= place.key == bill.key
    return place, named


def suppliers_paper(draw: Random, own: Dealings, earliest: date) -> tuple[date, Place | None]:
    """The supplier's next invoice or its statement, with its day, if one is still to come."""
    papers = [
        (job.day, Place(ON_INVOICE, job.number, f"the small print of invoice {job.number}"))
        for job in own.jobs
        if job.day >= earliest
    ][:1] * 2
    if own.stated >= earliest:
        papers.append((own.stated, Place(ON_STATEMENT, "", f"{own.supplier.name}'s statement")))
    return draw.choice(papers) if papers else (earliest, None)
