"""Standing instructions and disputes, which decide payments that come weeks or months later."""

from dataclasses import replace
from datetime import date
from typing import Any, Literal

from .claims import Claim, Dispute, IgnoreReferences, Priority, Verdict
from .days import Unfit, later
from .describing import describe
from .letters import Pen
from .people import CONTACT
from .records import Arrangement, CustomerBooks

PRIORITY = "priority"
REFERENCES = "references"


def dispute_of(number: str) -> str:
    return f"dispute {number}"


def set_priority(pen: Pen[CustomerBooks], day: date) -> None:
    rules: tuple[Literal["oldest", "newest", "site_first"], ...]
    rules = ("oldest", "newest", "newest", "site_first", "site_first")
    rule, last = pen.draw.choice(rules), _last_day(pen, day)
    site = pen.draw.choice(pen.books.customer.sites).name if rule == "site_first" else ""
    gist = pen.say.sentence(rule, site=site)
    _arrange(pen, day, gist, Priority(rule, site, last), PRIORITY, (rule, site), last)


def disown_references(pen: Pen[CustomerBooks], day: date) -> None:
    last, gist = _last_day(pen, day), pen.say.sentence("ignore_references")
    _arrange(pen, day, gist, IgnoreReferences(last), REFERENCES, (True,), last)


def raise_dispute(pen: Pen[CustomerBooks], day: date) -> None:
    books = pen.books
    left, topics = books.open_amounts(), [each.topic for each in books.arrangements]
    invoices = [d for d in books.documents.values() if left[d.number] > 0 and d.day < day]
    if not (invoices := [each for each in invoices if dispute_of(each.number) not in topics]):
        raise Unfit
    invoice, last = pen.draw.choice(invoices[:2]), _last_day(pen, day)
    pointer, words = describe(pen, invoice, day)
    gist, topic = pen.say.sentence("dispute", invoice=words), dispute_of(invoice.number)
    _arrange(pen, day, gist, Dispute(pointer, True, last), topic, (True,), last)


def end_dispute(pen: Pen[CustomerBooks], day: date) -> None:
    books = pen.books
    disputed = [d for d in books.documents.values() if books.agreed(dispute_of(d.number), day)]
    if not disputed:
        raise Unfit
    pointer, words = describe(pen, disputed[0], day)
    gist = pen.say.sentence("release", invoice=words)
    _arrange(pen, day, gist, Dispute(pointer, False), dispute_of(disputed[0].number), (), None)


def reconsider(pen: Pen[CustomerBooks], day: date) -> None:
    """Withdraw an old instruction that is in force, or confirm one that is not."""
    books = pen.books
    old = [
        (at, each)
        for at, each in enumerate(books.arrangements)
        if each.letter
        and not (each.letter.void or each.letter.borrowed)
        and later(each.switches[-1][0], 15) < day < (each.last or date.max)
    ]
    if not old:
        raise Unfit
    at, arrangement = pen.draw.choice(old[-3:])
    assert arrangement.letter
    if any(each.day >= day and _cites(each.claim, arrangement) for each in books.letters):
        raise Unfit
    has_authority, stands = pen.draw.random() < 0.7, not arrangement.switches[-1][1]
    author = pen.author(books.posts[CONTACT], day, has_authority)
    pen.judge(arrangement.letter, day, author, stands)
    if has_authority:
        switches = (*arrangement.switches, (day, stands))
        books.arrangements[at] = replace(arrangement, switches=switches)


def _cites(claim: Claim | None, arrangement: Arrangement) -> bool:
    letter = arrangement.letter
    return bool(letter and isinstance(claim, Verdict) and claim.day == letter.day)


def _last_day(pen: Pen[CustomerBooks], day: date) -> date | None:
    return later(day, pen.draw.randint(10, 120)) if pen.draw.random() < 0.3 else None


def _arrange(
    pen: Pen[CustomerBooks],
    day: date,
    gist: str,
    claim: Claim,
    topic: str,
    value: tuple[Any, ...],
    last: date | None,
) -> None:
    books = pen.books
    if any(a.topic == topic and a.switches[-1][0] >= day for a in books.arrangements):
        raise Unfit
    gist += f" {pen.say.sentence('until', last=last)}" if last else ""
    pause = max(2, min(30, (pen.last - day).days // 5))
    letter, switches = pen.instruct(books.posts[CONTACT], day, gist, claim, pause)
    books.arrangements.append(Arrangement(topic, value, switches, last, letter))
