"""Books each supply on both sides, and then lets our clerk or the supplier's get some wrong.

Each slip raises `Unfit` before it changes anything if the supply cannot have it.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from ..company.days import later, money, spelled
from ..company.records import Item, Place, serial
from . import papers
from .records import INCOME, LAST, Dealings, Entry, Job, Row, cost_account, gross_of, net_of
from .telling import Scene, require


def book(own: Dealings, job: Job) -> None:
    """Enter the invoice, any credit note and the payment, without a mistake."""
    record, number, due = job.supplier.record, job.number, gross_of(job.items)
    bill = Entry(
        "in_invoice", job.day, record, number, number, job.items, file=papers.invoice(own, job)
    )
    job.entries, job.rows = [bill], [Row(job.day, f"Invoice {number}", due)]
    if job.credit:
        day, text = later(job.done, 7), _number(job, 1).replace("-", "-C")
        file = papers.credit_note(job, text, day)
        job.entries.append(Entry("in_refund", day, record, text, number, job.credit, file=file))
        job.rows.append(Row(day, f"Credit note {text}", -gross_of(job.credit)))
        due -= gross_of(job.credit)
    if job.paid:
        _pay(job, job.paid, due - gross_of(job.items) * job.withheld // 100, number)


def _number(job: Job, later_by: int) -> str:
    initials, _, count = job.number.partition("-")
    return f"{initials}-{int(count) + later_by}"


def _pay(job: Job, day: date, amount: int, quoted: str, channel: str = "ACH DEBIT") -> Entry:
    supplier = job.supplier
    text = f"{channel} {supplier.name.upper()} REF {serial(700 + supplier.number, day)} {quoted}"
    job.entries.append(Entry("bank", day, supplier.record, text, job.number, amount=amount))
    job.rows.append(Row(later(day, 2), "Payment" if amount > 0 else "Repaid to you", -amount))
    return job.entries[-1]


def _entry(job: Job, kind: str) -> Entry:
    found = [each for each in job.entries if each.kind == kind]
    require(found)
    return found[0]


def _namesake(scene: Scene) -> Place:
    others = [each.supplier.record for each in scene.everyone if each is not scene.own]
    stem = scene.own.supplier.name.split()[:2]
    return next((e for e in others if e.title.split()[:2] == stem), scene.draw.choice(others))


def _misenter(job: Job, items: tuple[Item, ...], is_taxed: bool = True) -> None:
    """The bill is entered wrongly, and any payment follows the bill."""
    require(not job.credit)
    bill = job.entries[0]
    bill.items, bill.is_taxed = items, is_taxed
    if job.paid:
        del job.entries[1:], job.rows[1:]
        _pay(job, job.paid, -bill.debit, job.number)
    invoiced = f"{money(net_of(job.items))} plus tax"
    entered = f"{money(net_of(items))} {'plus' if is_taxed else 'without'} tax"
    job.facts.append(f"The invoice is for {invoiced}, and was entered as {entered}.")


def transposed(scene: Scene) -> None:
    item = scene.job.items[0]
    quantity = int(str(item.quantity)[::-1])
    require(quantity != item.quantity and quantity > 9)
    _misenter(scene.job, (replace(item, quantity=quantity), *scene.job.items[1:]))


def line_left_out(scene: Scene) -> None:
    require(len(scene.job.items) > 1)
    _misenter(scene.job, scene.job.items[:1])


def tax_left_out(scene: Scene) -> None:
    _misenter(scene.job, scene.job.items, is_taxed=False)


def tax_in_the_cost(scene: Scene) -> None:
    items = tuple(replace(each, price=each.price * 115 // 100) for each in scene.job.items)
    _misenter(scene.job, items, is_taxed=False)


def entered_twice(scene: Scene) -> None:
    """The copy may be paid as well, and the supplier may then repay half."""
    job, draw = scene.job, scene.draw
    require(not job.credit and later(job.paid or job.day, 16) <= LAST)
    text = draw.choice((job.number.replace("-", " "), job.number.partition("-")[2]))
    job.entries.append(replace(job.entries[0], day=later(job.day, 6), text=text, file=None))
    job.facts.append(f"It was entered a second time, with the reference {text}.")
    if job.paid:
        _pay(job, later(job.paid, 5), gross_of(job.items), job.number)
        back = _pay(job, later(job.paid, 15), -(gross_of(job.items) // 2), job.number, "REFUND")
        back.account = INCOME
        job.facts.append(f'It was paid twice. "{back.text}" was booked to {INCOME}.')


def invoiced_twice(scene: Scene) -> None:
    job, number, day = scene.job, _number(scene.job, 4), later(scene.job.day, 5)
    require(not (job.credit or job.cause) and later(job.paid or job.day, 6) <= LAST)
    file = papers.invoice(scene.own, job, number, day)
    job.entries.append(replace(job.entries[0], day=day, text=number, file=file))
    job.rows.append(Row(day, f"Invoice {number}", gross_of(job.items)))
    if job.paid:
        _pay(job, later(job.paid, 5), gross_of(job.items), number)
    job.facts.append(f"Invoice {number} is for the same supply: same days, site and project.")


def _never_entered(scene: Scene, kind: str) -> None:
    job, entry = scene.job, _entry(scene.job, kind)
    assert entry.file
    letter = scene.send(entry.file, entry.day)
    job.entries.remove(entry)
    where = f"a letter of {spelled(letter.day)}, filed on {letter.place.title}"
    job.facts.append(f"{entry.file.name} came with {where}, and was never entered.")


def bill_missed(scene: Scene) -> None:
    require(not (scene.job.is_noted or scene.job.credit))
    _never_entered(scene, "in_invoice")


def missed_by_both(scene: Scene) -> None:
    require(not scene.job.paid)
    bill_missed(scene)
    scene.job.rows.clear()


def credit_missed(scene: Scene) -> None:
    _never_entered(scene, "in_refund")


def credit_as_a_bill(scene: Scene) -> None:
    entry = _entry(scene.job, "in_refund")
    entry.kind, entry.match = "in_invoice", ""
    scene.job.facts.append(f"The credit note {entry.text} was entered as a bill.")


def bill_on_a_namesake(scene: Scene) -> None:
    job, other = scene.job, _namesake(scene)
    require(not (job.is_noted or job.credit))
    job.entries[0].partner = other
    job.facts.append(f"Its bill was entered on {other.title}.")


def payment_on_a_namesake(scene: Scene) -> None:
    payment = _entry(scene.job, "bank")
    payment.partner, payment.match = _namesake(scene), ""
    scene.job.facts.append(f'"{payment.text}" was booked to {payment.partner.title}.')


def payment_as_a_cost(scene: Scene) -> None:
    payment = _entry(scene.job, "bank")
    payment.account = cost_account(scene.job.items[0].product)
    scene.job.facts.append(f'"{payment.text}" was booked to {payment.account}.')


def wrong_match(scene: Scene) -> None:
    payment = _entry(scene.job, "bank")
    others = [e for e in scene.own.jobs if not (e.paid or e.slip) and e.day < payment.day]
    require(others)
    payment.match, others[0].slip = others[0].number, "none"
    scene.job.facts.append(f'"{payment.text}" was matched with the bill {payment.match}.')


def forced_to_agree(scene: Scene) -> None:
    """The supplier has overlooked a payment, and our clerk has made the books agree with that."""
    job, payment = scene.job, _entry(scene.job, "bank")
    require(later(payment.day, 12) <= scene.own.stated)
    payment_overlooked(scene)
    text, cost = f"Difference on {job.number}", cost_account(job.items[0].product)
    entry = Entry("entry", later(payment.day, 12), payment.partner, text, "", account=cost)
    job.entries.append(replace(entry, amount=-payment.amount))
    job.facts.append(f'The entry "{text}" has no ground but the statement.')


def payment_overlooked(scene: Scene) -> None:
    _entry(scene.job, "bank")
    scene.job.facts.append(
        f"The statement leaves out its payment of {money(-scene.job.rows.pop().amount)}."
    )


def listed_twice(scene: Scene) -> None:
    row = scene.job.rows[0]
    scene.job.rows.append(replace(row, day=later(row.day, 3)))
    scene.job.facts.append("The statement lists it twice.")


def listed_wrongly(scene: Scene) -> None:
    row = scene.job.rows[0]
    scene.job.rows[0] = replace(row, amount=row.amount + 900 * scene.draw.randint(1, 40))
    scene.job.facts.append("The statement has another amount than the invoice itself.")


def strangers_invoice(scene: Scene) -> None:
    job, number = scene.job, _number(scene.job, 6)
    job.rows.append(
        Row(later(job.day, 4), f"Invoice {number}", scene.draw.randint(300, 2900) * 115)
    )
    job.facts.append(f"The statement also lists {number}, which has never reached us.")


def pro_forma_listed(scene: Scene) -> None:
    job, number, day = scene.job, _number(scene.job, 8), later(scene.job.day, 2)
    items = (replace(job.items[0], quantity=job.items[0].quantity + 3),)
    scene.send(papers.quotation(job, number, day, items), day)
    job.rows.append(Row(day, f"Invoice {number}", gross_of(items)))
    job.facts.append(f"The statement also lists {number}, which is only a pro forma.")


OURS: tuple[Callable[[Scene], None], ...] = (
    *(wrong_match, credit_missed, credit_as_a_bill, entered_twice, bill_on_a_namesake, transposed),
    *(bill_missed, payment_on_a_namesake, payment_as_a_cost, tax_left_out, tax_in_the_cost),
    *(line_left_out, invoiced_twice, missed_by_both, forced_to_agree),
)
THEIRS: tuple[Callable[[Scene], None], ...] = (
    *(payment_overlooked, listed_twice, listed_wrongly, strangers_invoice, pro_forma_listed),
)
