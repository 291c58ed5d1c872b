"""Invoices and credit notes, and the letters that tell what each order was for."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from random import Random
from typing import Literal

from .catalogue import FOR_SALE
from .claims import Moved, Ordered, Renamed
from .days import Unfit, later, some_day
from .letters import Pen
from .people import CONTACT, Person
from .records import CustomerBooks, Document, Item
from .talk import PROJECTS


def sales(
    draw: Random, books: CustomerBooks, first: date, last: date, twins: bool
) -> list[Document]:
    """One invoice without a number, or two with the same lines: an order and its repeat."""
    customer = books.customer
    products = {each.goods: each for each in draw.sample(FOR_SALE, draw.choice((1, 1, 2)))}
    items = tuple(
        Item(each, draw.randint(3, 19), each.price * (100 - customer.rebate) // 10_000 * 100)
        for each in products.values()
    )
    day = some_day(draw, first, later(last, -2))
    days = [day, some_day(draw, later(day, 2), min(later(day, 12), last))] if twins else [day]
    return [
        Document("out_invoice", day, draw.choice(customer.records), items, "", customer.currency, s)
        for day, s in zip(days, draw.sample(customer.sites, 2), strict=False)
    ]


def credit(draw: Random, invoice: Document, first: date, last: date) -> Document:
    """A credit note for one or two damaged pieces of an invoice."""
    item = replace(draw.choice(invoice.items), quantity=draw.randint(1, 2))
    day = some_day(draw, max(first, later(invoice.day, 2)), last)
    return replace(invoice, kind="out_refund", day=day, items=(item,), number="", origin="")


def enter(draw: Random, drafts: Iterable[tuple[CustomerBooks, Document]]) -> list[Document]:
    """Number one year's documents by their dates, and put them in their customers' books."""
    counts = {"out_invoice": 0, "out_refund": 0}
    entered = []
    for books, draft in sorted(drafts, key=lambda pair: pair[1].day):
        counts[draft.kind] += 1
        prefix = "INV" if draft.kind == "out_invoice" else "RINV"
        taken = {each.order for each in books.documents.values()}
        order = next(each for each in _order_numbers(draw) if each not in taken)
        number = f"{prefix}/{draft.day.year}/{counts[draft.kind]:05}"
        document = replace(draft, number=number, order=order if prefix == "INV" else "")
        books.documents[number] = document
        entered.append(document)
    return entered


def _order_numbers(draw: Random) -> Iterator[str]:
    while True:
        yield f"PO-{draw.randint(10_000, 99_999)}"


def place_orders(pen: Pen[CustomerBooks], invoices: list[Document]) -> None:
    """Write the letter that ordered each invoice's goods, and those that redirect some."""
    for invoice in invoices:
        _order(pen, invoice)
    for invoice in invoices:
        twins = [d for d in invoices if d.items == invoice.items and d.day > invoice.day]
        if pen.draw.random() < (0.7 if twins else 0.12):
            with suppress(Unfit):
                _redirect(pen, invoice, twins[0] if twins else None)


def _order(pen: Pen[CustomerBooks], invoice: Document) -> None:
    books, draw = pen.books, pen.draw
    assert invoice.site
    books.labels[invoice.order, "site"] = invoice.site.name
    project = _new_project(pen) if draw.random() < 0.75 else ""
    for _ in range(6):
        day = later(invoice.day, -draw.randint(1, 6))
        with suppress(Unfit):
            buyer = draw.choice(books.posts[CONTACT].present(day))
            purpose = "ordered_for_project" if project else "ordered"
            gist = pen.say.sentence(purpose, order=invoice.order, project=project)
            pen.write(day, buyer, gist, Ordered(invoice.order, project))
            books.labels[invoice.order, "buyer"] = buyer.name
            books.labels[invoice.order, "project"] = project
            return


def _new_project(pen: Pen[CustomerBooks]) -> str:
    claims = [each.claim for each in pen.books.letters]
    used = {each.project for each in claims if isinstance(each, Ordered)}
    used |= {each.name for each in claims if isinstance(each, Renamed)}
    used |= {each.value for each in claims if isinstance(each, Moved)}
    return pen.draw.choice([each for each in PROJECTS.split() if each not in used] or [""])


def _redirect(pen: Pen[CustomerBooks], invoice: Document, twin: Document | None) -> None:
    """Change an order's site or project, and let its twin take the place that it had."""
    books, draw = pen.books, pen.draw
    day = later((twin or invoice).day, draw.randint(1, 4))
    kind: Literal["site", "project"] = "site" if draw.random() < 0.5 else "project"
    was = books.labels.get((invoice.order, kind))
    sites = [each.name for each in books.customer.sites if each.name != was]
    value = draw.choice(sites) if kind == "site" else _new_project(pen)
    if not (was and value):
        return
    if kind == "project" and draw.random() < 0.35:
        gist = pen.say.sentence("project_renamed", old=was, new=value)
        pen.write(day, _anyone(pen, day), gist, Renamed(was, value))
        books.labels |= {key: value for key, name in books.labels.items() if name == was}
        return
    for document, label in ((invoice, value), (twin, was)):
        if document and books.labels.get((document.order, kind)) != label:
            gist = pen.say.sentence(f"moved_{kind}", order=document.order, value=label)
            pen.write(day, _anyone(pen, day), gist, Moved(document.order, kind, label))
            books.labels[document.order, kind] = label
            day = later(day, draw.randint(1, 3))


def _anyone(pen: Pen[CustomerBooks], day: date) -> Person:
    return pen.draw.choice(pen.books.posts[CONTACT].present(day))
