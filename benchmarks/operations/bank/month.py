"""Draws a January on top of the company's past, and proves that each line has one outcome."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Literal

from erp_harness import Draw

from ..company import instructions, selling
from ..company.attempts import attempt
from ..company.claims import Rebooking
from ..company.contracts import amend
from ..company.days import Unfit, later, some_day, workdays
from ..company.history import Company, pay, salesperson
from ..company.letters import MIXED, PLAIN, TANGLED, Pen, Style
from ..company.paying import Paying
from ..company.people import CHIEF_ACCOUNTANT, CONTACT, CREDIT_MANAGER
from ..company.prose import Voice
from ..company.records import (
    BankLine,
    Books,
    CustomerBooks,
    Document,
    Part,
    Payment,
    originator,
    serial,
)
from ..company.spending import CHARGES, EXPENSE_ACCOUNTS, bill_line, charge_line
from ..rules.receipts import Ruling, rule_on_receipts
from ..rules.spending import rule_on_spending

FIRST = date(2026, 1, 2)
TODAY = date(2026, 1, 30)
_DAYS_OF_LINES = workdays(date(2026, 1, 7), date(2026, 1, 28))
Way = Callable[[Paying], None]


@dataclass(frozen=True)
class Level:
    difficulty: Literal["easy", "medium", "hard"]
    receipts: int
    charges: int
    bills: int
    routine: int
    """The weight of plain payments, where the exceptions together have about 100."""
    news: float
    """The chance of each kind of new instruction, for each customer."""
    style: Style


_HARDEST = replace(TANGLED, borrowed=0.06)
_LEVELS = (
    Level("hard", receipts=78, charges=7, bills=2, routine=8, news=0.16, style=_HARDEST),
    Level("medium", receipts=36, charges=5, bills=2, routine=40, news=0.08, style=MIXED),
    Level("easy", receipts=14, charges=3, bills=1, routine=150, news=0, style=PLAIN),
)
LEVELS: Mapping[str, Level] = {each.difficulty: each for each in _LEVELS}
_EXCEPTIONS: Mapping[str, Mapping[Way, int]] = {
    "advices": {Paying.redirected: 20, Paying.corrected: 12, Paying.annotated: 7, Paying.netted: 9},
    "instructions": {Paying.silent: 16, Paying.advance: 4},
    "shortfalls": {Paying.less_charges: 5, Paying.less_discount: 9, Paying.less_waiver: 9},
    "payers": {
        Paying.through_new_agent: 6,
        Paying.twice: 2,
        Paying.registered: 2,
        Paying.by_check: 3,
    },
}
THEMES = tuple(_EXCEPTIONS)
"""Every month has all of them. A problem's case doubles the share of one."""
_NEWS = (
    instructions.set_priority,
    instructions.disown_references,
    instructions.raise_dispute,
    instructions.end_dispute,
    instructions.reconsider,
)


@dataclass(frozen=True)
class Month:
    company: Company
    """The whole company, with the month added."""
    rulings: tuple[Ruling, ...]
    """One for each line of the statement, in its order."""


def draw_month(draw: Draw, past: Company) -> Month:
    level, say = LEVELS[draw.level], Voice(draw.split, draw)
    office = past.office.copy()
    everyone = [
        each.copy() if each.customer.split == draw.split else each for each in past.customers
    ]
    pens = [
        Pen(b, say, level.style, FIRST, TODAY) for b in everyone if b.customer.split == draw.split
    ]
    _spend(Pen(office, say, level.style, FIRST, TODAY), level)
    _sell(draw, pens)
    for pen in pens:
        _send_news(pen, office, level)
    _collect(draw, pens, office, level)
    for pen in pens:
        if draw.random() < level.news:
            pay(pen, office, Paying.announced, some_day(draw, later(TODAY, -6), later(TODAY, -1)))
        pen.chatter(pen.books.posts[CONTACT], draw.randint(1, 4))
        pen.chatter(office.posts[CREDIT_MANAGER], draw.randint(0, 1))
        pen.small_talk(draw.randint(1, 4))
    company = replace(past, office=office, customers=tuple(everyone))
    rulings = sorted(draw.shuffled(proved(company)), key=lambda each: each.line.day)
    return Month(company, tuple(rulings))


def proved(company: Company) -> list[Ruling]:
    """Rule on every line of the month, and raise unless the handbook leads to the truth alone."""
    rulings = list(rule_on_spending(company.office, FIRST))
    for books in company.customers:
        for ruling in rule_on_receipts(books, company.office, FIRST):
            others = (each for each in company.customers if each is not books)
            if any(_could_be_theirs(ruling.line, each) for each in others):
                raise AssertionError(f"{ruling.line.text} could be another customer's.")
            rulings.append(ruling)
    for ruling in (each for each in rulings if each.parts != each.line.parts):
        raise AssertionError(f"The handbook gives {ruling.parts} for {ruling.line}.")
    return rulings


def _could_be_theirs(line: BankLine, books: CustomerBooks) -> bool:
    names = [books.customer.former_name, *(each.title for each in books.customer.records)]
    marks = {mark for each in books.lines for mark in (each.sender, each.reference) if mark}
    return bool(line.name and line.name in names) or bool(marks & {line.sender, line.reference})


def _sell(draw: Draw, pens: list[Pen[CustomerBooks]]) -> None:
    drafts: list[tuple[CustomerBooks, Document]] = []
    for pen in draw.sample(pens, len(pens) // 6):
        sold = selling.sales(draw, pen.books, date(2026, 1, 8), date(2026, 1, 16), twins=True)
        drafts += [(pen.books, each) for each in sold]
    for pen in draw.sample(pens, len(pens) // 6):
        invoice = [each for each in pen.books.documents.values() if each.total > 0][-1]
        if invoice.currency == "USD":
            drafts.append((pen.books, selling.credit(draw, invoice, FIRST, date(2026, 1, 9))))
    selling.enter(draw, drafts)
    for pen in pens:
        new = [d for d in pen.books.documents.values() if d.day >= FIRST and d.total > 0]
        selling.place_orders(pen, new)


def _send_news(pen: Pen[CustomerBooks], office: Books, level: Level) -> None:
    """Changes of people, terms and instructions, whether or not the customer pays this month."""
    draw = pen.draw

    def hand_over(own: Pen[CustomerBooks], day: date) -> None:
        own.hand_over(CONTACT, day, draw.choice(("handover", "cover", "pretence")))

    # A change of people comes first, since it decides whose letters count.
    for event in (hand_over, partial(amend, colleague=salesperson(pen.books)), *_NEWS):
        if draw.random() < level.news:
            day = some_day(draw, FIRST, date(2026, 1, 13))
            attempt(pen, office, partial(event, day=day), FIRST)


def _collect(draw: Draw, pens: list[Pen[CustomerBooks]], office: Books, level: Level) -> None:
    """Give out the receipts in the order of their days, up to three to a customer."""
    weights: dict[Way, int] = {Paying.quoting: level.routine, Paying.advised: level.routine // 2}
    for theme, ways in _EXCEPTIONS.items():
        weights |= {way: weight * (1 + (theme == draw.case)) for way, weight in ways.items()}
    for day in sorted(draw.choices(_DAYS_OF_LINES, k=level.receipts)):
        recent = {p.books.customer.number: _this_month(p.books) for p in pens}
        free = [
            pen
            for pen in draw.shuffled(pens)
            if len(lines := recent[pen.books.customer.number]) < 3
            and not (lines and later(lines[-1].day, 3) > day)
        ]
        if level.news and draw.random() < 0.07 and _try(free, office, Paying.returned, day):
            continue
        # What follows a returned check depends on it, if it names no invoice.
        owing = [p for p in free if any(e.amount < 0 for e in _this_month(p.books)[-1:])]
        if _try(owing, office, Paying.silent, day):
            continue
        for way in draw.choices(list(weights), list(weights.values()), k=20):
            if _try(_most_telling(free, way), office, way, day):
                break


def _this_month(books: Books) -> list[BankLine]:
    return [each for each in books.lines if each.day >= FIRST]


def _most_telling(pens: list[Pen[CustomerBooks]], way: Way) -> list[Pen[CustomerBooks]]:
    """Payments without an advice go first to the customers whose old instructions bear on them."""
    if way not in (Paying.silent, Paying.quoting):
        return pens

    def lacks_instructions(pen: Pen[CustomerBooks]) -> bool:
        topics = [a.topic for a in pen.books.arrangements if a.letter and a.applies(TODAY)]
        return (instructions.REFERENCES not in topics) if way is Paying.quoting else not topics

    return sorted(pens, key=lacks_instructions)


def _try(pens: list[Pen[CustomerBooks]], office: Books, way: Way, day: date) -> bool:
    return any(pay(pen, office, way, day) for pen in pens)


def _spend(pen: Pen[Books], level: Level) -> None:
    office, draw = pen.books, pen.draw
    for post in (CREDIT_MANAGER, CHIEF_ACCOUNTANT):
        if draw.random() < 4 * level.news:
            with suppress(Unfit):
                kind = draw.choice(("handover", "cover", "pretence"))
                pen.hand_over(post, some_day(draw, FIRST, date(2026, 1, 8)), kind)
    _pay_bills(pen, level.bills)
    charges = draw.sample(CHARGES, level.charges + 1)
    lines = [charge_line(draw, each, _DAYS_OF_LINES[0], _DAYS_OF_LINES[-1]) for each in charges]
    unknown = originator(950_000 + draw.randrange(1000))
    office.lines += [*lines[1:], replace(lines[0], sender=unknown, parts=(), label="")]
    for at in range(len(office.lines) - len(lines), len(office.lines) - 1):
        if level.news and office.lines[at].parts[0].target in EXPENSE_ACCOUNTS:
            _rebook(pen, at)
    pen.chatter(office.posts[CHIEF_ACCOUNTANT], 6)


def _pay_bills(pen: Pen[Books], count: int) -> None:
    """Vendors collect some bills. Others are paid by two checks, of which the bank shows one."""
    office, draw = pen.books, pen.draw
    left = office.open_amounts()
    bills = [each for each in office.documents.values() if left[each.number]]
    vendors = draw.sample(list(dict.fromkeys(each.partner for each in bills)), 2 * count)
    for number, vendor in enumerate(vendors):
        theirs = [each for each in bills if each.partner == vendor]
        draw.shuffle(theirs)
        day = draw.choice(_DAYS_OF_LINES)
        if number % 2:
            office.lines.append(bill_line(theirs[0], day))
            continue
        checks = [
            Payment(serial(700 + 2 * number + n, FIRST), later(FIRST, 1), bill)
            for n, bill in enumerate(theirs[:2])
        ]
        office.payments += sorted(checks, key=lambda each: each.check)
        part = Part("payment", checks[0].memo, theirs[0].total)
        office.lines.append(
            BankLine(day, part.amount, "CHECK PAID", checks[0].check, parts=(part,))
        )


def _rebook(pen: Pen[Books], at: int) -> None:
    """Perhaps let a memo move a charge to another account, from this month or the next."""
    draw, office = pen.draw, pen.books.copy()
    line = office.lines[at]
    account = draw.choice([each for each in EXPENSE_ACCOUNTS if each != line.parts[0].target])
    first, day = (
        date(2026, draw.choice((1, 1, 1, 2)), 1),
        some_day(draw, FIRST, later(line.day, -1)),
    )
    gist = pen.say.sentence("rebooking", charge=line.label, account=account, first=first)
    with suppress(Unfit):
        claim, post = Rebooking(line.label, account, first), office.posts[CHIEF_ACCOUNTANT]
        _, switches = replace(pen, books=office).instruct(post, day, gist, claim)
        if [state for when, state in switches if when < line.day][-1] and first <= line.day:
            office.lines[at] = replace(line, parts=(Part("account", account, line.amount),))
        is_clear = all(each.parts == each.line.parts for each in rule_on_spending(office, FIRST))
        if is_clear and draw.random() < 0.7:
            vars(pen.books).update(vars(office))
