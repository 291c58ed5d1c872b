"""Describes a document as a customer would: by its goods, site, project or buyer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from ..rules.authority import Ambiguous, Notes
from ..rules.descriptions import Descriptions
from .claims import Pointer, PointerKind
from .days import Unfit, month_name
from .letters import Pen
from .records import CustomerBooks, Document

_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def describe(
    pen: Pen[CustomerBooks], document: Document, day: date, kinds: Sequence[PointerKind] = ()
) -> tuple[Pointer, str]:
    """A description that fits this document alone on that day, as data and in words."""
    books, kinds = pen.books, kinds or pen.style.pointers
    reader = Descriptions(books.documents.values(), books.letters, Notes())
    for kind in pen.draw.sample(kinds, len(kinds)):
        for pointer in _candidates(pen, document, kind):
            with suppress(Ambiguous):
                if reader.identify(pointer, day) == document:
                    words = _in_words(pen, pointer)
                    return replace(pointer, words=words), words
    raise Unfit


def _candidates(
    pen: Pen[CustomerBooks], document: Document, kind: PointerKind
) -> Iterator[Pointer]:
    books, goods = pen.books, pen.draw.choice(document.goods)
    month = document.day.replace(day=1)
    if kind == "number":
        yield Pointer(kind, document.number)
    elif document.kind == "out_refund":
        yield from (Pointer("credit", goods=goods, month=each) for each in (None, month))
    elif kind == "order":
        yield Pointer(kind, document.order)
    elif kind == "lot":
        since = pen.draw.choice((month, (month - timedelta(1)).replace(day=1)))
        lots = [d for d in books.documents.values() if d.total > 0 and goods in d.goods]
        count = sum(since <= each.day <= document.day for each in lots)
        if len(books.customer.records) == 1 and count <= len(_ORDINALS):
            yield Pointer(kind, str(count), goods, since)
    elif label := books.labels.get((document.order, kind)):
        pointer = Pointer(kind, label, "" if kind == "project" else goods)
        yield from (pointer, replace(pointer, month=month))


def _in_words(pen: Pen[CustomerBooks], pointer: Pointer) -> str:
    month = month_name(pointer.month) if pointer.month else ""
    if pointer.kind == "number":
        return f"{'invoice' if pointer.value.startswith('INV') else 'credit note'} {pointer.value}"
    if pointer.kind == "lot":
        nth = _ORDINALS[int(pointer.value) - 1]
        return pen.say("by_lot", nth=nth, goods=pointer.goods, month=month)
    words = pen.say(f"by_{pointer.kind}", value=pointer.value, goods=pointer.goods)
    return f"{words} {pen.say('in_month', month=month)}" if month else words
