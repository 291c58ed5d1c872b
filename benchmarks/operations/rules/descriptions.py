"""Finds the one document that a letter describes, from the invoices and the other letters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from ..company.claims import Moved, Ordered, Pointer, Renamed
from ..company.records import Document, Letter
from .authority import Ambiguous, Notes

_ORDERED_AHEAD = timedelta(14)
"""A writer may already know of an invoice that is dated so much later."""


@dataclass
class Descriptions:
    documents: Iterable[Document]
    letters: Sequence[Letter]
    notes: Notes

    def label(self, invoice: Document, kind: str, day: date) -> str:
        """An invoice's site, project or buyer. Later letters must not have changed it."""
        value = invoice.site.name if kind == "site" and invoice.site else ""
        for letter, new in self._history(invoice, kind):
            if letter.day >= day and kind != "buyer":
                raise Ambiguous
            value = new
        return value

    def cite_label(self, invoice: Document, kind: str) -> None:
        history = self._history(invoice, kind)
        for letter, _ in history:
            self.notes.cite(letter)
        if history:
            self.notes.add(f"{invoice.order} is {invoice.number}.")

    def _history(self, invoice: Document, kind: str) -> list[tuple[Letter, str]]:
        found: list[tuple[Letter, str]] = []
        letters = [e for e in self.letters if isinstance(e.claim, Ordered | Moved | Renamed)]
        for letter in sorted(letters, key=lambda each: each.day):
            claim, value = letter.claim, ""
            if isinstance(claim, Ordered) and claim.order == invoice.order:
                value = {"buyer": letter.author.name, "project": claim.project}.get(kind, "")
            elif isinstance(claim, Moved) and (claim.order, claim.kind) == (invoice.order, kind):
                value = claim.value
            elif isinstance(claim, Renamed) and found and found[-1][1] == claim.project:
                value = claim.name
            found += [(letter, value)] if value else []
        return found

    def identify(self, pointer: Pointer, day: date) -> Document:
        """Raise `Ambiguous` unless exactly one document fits a letter of this day."""
        kind = "out_refund" if pointer.kind == "credit" else "out_invoice"
        known = [each for each in self.documents if each.day <= day + _ORDERED_AHEAD]
        if pointer.kind in ("number", "order"):
            return _only([d for d in known if pointer.value in (d.number, d.order)], day)
        alike = [d for d in known if d.kind == kind and pointer.goods in ("", *d.goods)]
        if pointer.kind == "lot":
            found = _lot(alike, pointer)
        else:
            found = [d for d in alike if pointer.month in (None, d.day.replace(day=1))]
        if pointer.kind in ("site", "project", "buyer"):
            found = self._labelled(found, pointer, day)
        document = _only(found, day)
        self.notes.add(f'"{pointer.words}" fits only {document.number}.')
        return document

    def _labelled(self, invoices: list[Document], pointer: Pointer, day: date) -> list[Document]:
        kind, value = pointer.kind, pointer.value
        if kind == "project":
            invoices = [d for d in invoices if any(v == value for _, v in self._history(d, kind))]
        labels = [self.label(each, kind, day) for each in invoices]
        if kind == "buyer" and not all(labels):
            raise Ambiguous
        for invoice in invoices:
            self.cite_label(invoice, kind)
        return [each for each, label in zip(invoices, labels, strict=True) if label == value]


def _lot(alike: list[Document], pointer: Pointer) -> list[Document]:
    assert pointer.month
    lots = sorted((each for each in alike if each.day >= pointer.month), key=lambda d: d.day)
    if len({each.day for each in lots}) < len(lots):
        raise Ambiguous
    return lots[int(pointer.value) - 1 :][:1]


def _only(found: list[Document], day: date) -> Document:
    if len(found) != 1 or found[0].day >= day:
        raise Ambiguous
    return found[0]
