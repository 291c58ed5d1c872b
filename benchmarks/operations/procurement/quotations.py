"""A supplier's quotation, as a PDF or a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from ..company.catalogue import COMPANY
from ..company.days import money, spelled
from ..company.prose import Voice
from ..company.records import File
from .world import GOODS, UNLIMITED, Offer, Terms

_HEADINGS = ("Code", "Product", "Sold by", "USD", "Minimum", "Break at", "USD at break", "Days")


@dataclass(frozen=True)
class Quotation:
    day: date
    last: date
    offers: Sequence[Offer]
    terms: Terms

    def file(self, say: Voice, provisos: Sequence[str] = ()) -> File:
        """A proviso ends an ordinary clause, or is a comment on one."""
        draw, is_pdf = say.draw, say.draw.random() < 0.5
        general = [say.fill(each) for each in draw.sample(say.bank("procurement_clauses"), 11)]
        remarks = [*provisos, *(say.sentence("procurement_remark") for _ in range(2))]
        clauses: list[Any] = [*general, *self._own_clauses(say)]
        for at, remark in enumerate(remarks):
            commented = {"value": clauses[at], "comment": remark}
            clauses[at] = f"{clauses[at]} {remark}" if is_pdf else commented
        draw.shuffle(clauses)
        title = f"Quotation of {self.offers[0].seller} to {COMPANY}, {spelled(self.day)}"
        rows, name = [list(_HEADINGS), *map(_row, self.offers)], f"quotation-{self.day}"
        key = say("procurement_key")
        if not is_pdf:
            sheets = {"Prices": [[title], *rows, [key]], "Conditions": [[e] for e in clauses]}
            return File(f"{name}.xlsx", sheets)
        table = "\n".join("|" + "|".join(row) for row in rows)
        numbered = (f"{number}. {each}" for number, each in enumerate(clauses, 1))
        return File(f"{name}.pdf", "\n\n".join((f"# {title}", table, key, *numbered)))

    def _own_clauses(self, say: Voice) -> list[str]:
        amounts = {"amount": money(self.terms.freight), "value": money(self.terms.free_from)}
        purpose = "procurement_free_from" if self.terms.free_from else "procurement_flat_freight"
        return [say(purpose, **amounts), say("procurement_valid", day=self.last)]


def _row(offer: Offer) -> list[str]:
    unit = "piece" if offer.pack == 1 else f"carton of {offer.pack}"
    bulk = [str(offer.bulk // offer.pack), money((offer.price - offer.rebate) * offer.pack)]
    return [
        *(offer.product, GOODS[offer.product].name, unit, money(offer.price * offer.pack)),
        str(-(-offer.least // offer.pack)),
        *(bulk if offer.bulk < UNLIMITED else ["-", "-"]),
        str(offer.lead),
    ]
