"""The suppliers' papers: price agreements, invoices, credit notes and statements."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate
from typing import Any

from ..company.catalogue import COMPANY
from ..company.contracts import paper, signatures
from ..company.days import money, spelled
from ..company.people import ACCOUNT_MANAGER, Person
from ..company.records import File, Item, Letter
from .records import ON_INVOICE, ON_STATEMENT, SIGNED, Dealings, Job, gross_of, net_of, tax_on


def agreement(own: Dealings, buyer: Person) -> File:
    say = own.pen.say
    clauses = [*(say.fill(each) for each in say.bank("ledger_clauses")), *own.clauses.values()]
    clauses = [clauses[0], *say.draw.sample(clauses[1:], len(clauses) - 1)]
    prices = [f"|{each.name}|{money(price)}" for each, price in own.prices.items()]
    table = "\n".join(("|Product|Price in USD", *prices))
    signed = signatures(own.pen.books.posts[ACCOUNT_MANAGER].holder(SIGNED), buyer)
    opening = say("framework", us=COMPANY, them=own.supplier.name, first=SIGNED)
    text = paper("Price Agreement", opening, clauses, f"{table}\n\n{signed}")
    return File("prices-2026.pdf", text)


def invoice(own: Dealings, job: Job, number: str = "", day: date | None = None) -> File:
    about = (
        f"Ordered on {spelled(job.ordered)}. Supplied on {spelled(job.done)}, "
        f"for the {job.site}. Project: {job.project}."
    )
    file = _priced("Invoice", job, number or job.number, day or job.day, about, job.items)
    small_print = _small_print(own, own.remarks_in(ON_INVOICE, number or job.number))
    return File(file.name, f"{file.content}\n\n{small_print}")


def _small_print(own: Dealings, remarks: Sequence[Letter]) -> str:
    say = own.pen.say
    sentences = [say.fill(each) for each in say.draw.sample(say.bank("ledger_small_print"), 7)]
    for remark in remarks:
        sentences.insert(say.draw.randint(2, 6), remark.gist)
    return " ".join(sentences)


def credit_note(job: Job, number: str, day: date) -> File:
    about = f"Against invoice {job.number}. {job.reason}."
    return _priced("Credit Note", job, number, day, about, job.credit)


def quotation(job: Job, number: str, day: date, items: Sequence[Item]) -> File:
    about = "For a possible further order. Nothing has been supplied, and this is not an invoice."
    return _priced("Pro Forma", job, number, day, about, tuple(items))


def _priced(
    title: str, job: Job, number: str, day: date, about: str, items: tuple[Item, ...]
) -> File:
    rows = ["|Item|Quantity|Price|Amount"]
    for at, item in enumerate(items):
        has_batch = title == "Invoice" and not job.supplier.is_service
        name = item.product.name + f", batch {int(job.batch) + 137 * at}" * has_batch
        rows.append(f"|{name}|{item.quantity}|{money(item.price)}|{money(net_of((item,)))}")
    rows += [f"|Tax 15%|||{money(tax_on(net_of(items)))}", f"|Total USD|||{money(gross_of(items))}"]
    parties = f"From {job.supplier.name} to {COMPANY}, {spelled(day)}."
    return File(
        f"{number}.pdf", "\n\n".join((f"# {title} {number}", parties, about, "\n".join(rows)))
    )


def statement(own: Dealings) -> File:
    rows = [row for job in own.jobs for row in job.rows if row.day <= own.stated]
    rows.sort(key=lambda row: row.day)
    balances = list(accumulate(row.amount for row in rows))
    title = f"{own.supplier.name}: account of {COMPANY} up to {spelled(own.stated)}"
    head, name = ["Date", "Item", "Amount", "Balance"], f"statement-{own.stated}"
    cells: list[list[Any]] = [
        [row.day, row.text, row.amount / 100, balance / 100]
        for row, balance in zip(rows, balances, strict=True)
    ]
    remarks, draw = own.remarks_in(ON_STATEMENT, ""), own.pen.draw
    if draw.random() < 0.5:
        if remarks and draw.random() < 0.5:
            row = draw.choice(cells)
            row[3], remarks = {"value": row[3], "comment": remarks[0].gist}, remarks[1:]
        terms = [[_small_print(own, remarks)]]
        return File(f"{name}.xlsx", {"Statement": [[title], [], head, *cells], "Terms": terms})
    lines = [f"|{day}|{text}|{amount:,.2f}|{left:,.2f}" for day, text, amount, left in cells]
    table = "\n".join(("|" + "|".join(head), *lines))
    return File(f"{name}.pdf", f"# Statement\n\n{title}\n\n{table}\n\n{_small_print(own, remarks)}")
