"""Remittance advices as files. A cell's comment or a late note may change one of their rows."""

from collections.abc import Sequence
from typing import Any

from .days import money
from .prose import Voice
from .records import File

Row = tuple[str, int]
"""A document's number, and the amount for it."""


def advice_file(say: Voice, payer: str, payment: str, rows: Sequence[Row], note: str) -> File:
    """`note` is about the first row. Files without one carry a harmless note in the same place."""
    draw, title = say.draw, f"{payer}: remittance advice for {payment}"
    name = f"{draw.choice(('advice', 'remittance', 'payment'))}-{draw.randint(1000, 9999)}"
    note = note or say.sentence("harmless_note", invoice=rows[0][0])
    total = sum(amount for _, amount in rows)
    if draw.random() < 0.5:
        cells: list[list[Any]] = [[number, amount / 100] for number, amount in rows]
        cells[0][0] = {"value": rows[0][0], "comment": note}
        draw.shuffle(cells)
        sheet = [[title], [], ["Document", "Amount"], *cells, ["Total", total / 100]]
        return File(f"{name}.xlsx", {"Advice": sheet})
    table = [f"|{number}|{money(amount)}" for number, amount in draw.sample(rows, len(rows))]
    terms = [say.fill(each) for each in say.bank("advice_terms")]
    terms.insert(draw.randint(len(terms) - 4, len(terms) - 1), note)
    head = "\n".join(("# Remittance Advice", title, "", "|Document|Amount", *table))
    return File(f"{name}.pdf", "\n\n".join((f"{head}\n|Total|{money(total)}", "# Notes", *terms)))
