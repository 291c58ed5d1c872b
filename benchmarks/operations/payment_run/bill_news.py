"""News about one bill: the exceptions, and the same news where it changes nothing."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from ..company.days import Unfit, later, money, some_day
from ..company.people import CHIEF_ACCOUNTANT
from .afterthoughts import NO_AFTERTHOUGHT, Afterthought
from .bill_kinds import CARRIER, COLLEAGUE, KINDS, SUPPLIER, VOID, Told, is_of_trade
from .bills import LAST, Bill
from .position import NEXT_RUN, TODAY, Fact
from .story import Story, meaning

_DELIVERY = {"tardy", "subcontracted"}


def decide(story: Story, name: str, bills: Sequence[Bill], tail: Afterthought) -> Fact:
    """Tell news about one of these bills, which changes what is best for it."""
    kind, free = KINDS[name], [each for each in bills if each not in story.decided]
    bill = story.pick([e for e in free if is_of_trade(e, kind) and kind.fits(e.owed)])
    if name == "debit" and bill.credit:
        raise Unfit
    named = _neighbour(story, bill, {"next": -1, "previous": 1}.get(tail.kind, 0))
    about = list(dict.fromkeys((named, bill)))
    story.reserve(about)
    # Without its afterthought, such news gives a day that makes it harmless.
    way = {"later": "past", "sooner": "later"}.get(tail.kind, "")
    stated, sources = _tell(story, name, named, way, tail, max(bill.day, named.day))
    told = Told(bill, tail.day(stated.day), stated.percent, tail.cents(stated.cents))
    if way and not (told.day > TODAY and (name == "hold" or told.day < later(NEXT_RUN, -1))):
        raise Unfit
    if kind.is_proviso and name not in bill.firm.provisos:
        bill.firm.provisos.append(name)
    sources += [*tail.explained(stated.day, stated.cents), meaning(about)]
    changes = {each.number: kind.effect(replace(told, bill=each)) for each in about}
    if tail.takes_back:
        return Fact(name, tuple(sources), misread=Fact(name, (), changes))
    head = {} if way else {named.number: kind.effect(stated)}
    cash = -bill.total if name == "debit" else 0
    return Fact(name, tuple(sources), changes, cash, misread=tail.misread(name, changes=head))


def _neighbour(story: Story, bill: Bill, step: int) -> Bill:
    """The firm's open bill so many after this one."""
    own = [each for each in story.bills if each.firm is bill.firm]
    if not 0 <= (at := own.index(bill) + step) < len(own) or own[at].paid_on:
        raise Unfit
    return own[at]


def distract(story: Story, name: str) -> None:
    """Tell such news in a way that changes nothing."""
    kind = KINDS[name]
    bills = [e for e in story.bills if e not in story.decided and is_of_trade(e, kind)]
    bill = story.pick([each for each in bills if name not in each.firm.provisos])
    way = story.draw.choice(kind.harmless)
    # What is made good afterwards has also come late, and perhaps by another firm's hands.
    if way == "mended" and kind.topic == "fault" and _DELIVERY & {*bill.firm.provisos}:
        raise Unfit
    story.once(kind.topic or name, bill.number)
    _tell(story, name, bill, way, NO_AFTERTHOUGHT, bill.day)


def _tell(
    story: Story, name: str, bill: Bill, way: str, tail: Afterthought, since: date
) -> tuple[Told, list[str]]:
    kind, draw, books = KINDS[name], story.draw, bill.firm.books
    last = min(later(bill.paid_on, -1) if bill.paid_on else LAST, later(since, 15))
    if way in ("mended", "past", "refused") or name == "request":
        last = min(last, later(LAST, -3))
    days = (later(since, 1), last)
    day = story.day(way if way in ("past", "later") else kind.when, last)
    if name == "extension":
        day = max(day, later(bill.owed.due, 5))
    cents = bill.owed.amount * draw.randint(8, 25) // 100 // 500 * 500
    told = Told(bill, day, draw.choice((4, 5, 6)), cents)
    bank = bill.firm.accounts[way != "same bank"][1]

    def gist(with_firm: bool = False, purpose: str = name) -> str:
        it = story.describe(bill, with_firm, by_day=tail.kind in ("next", "previous"))
        if way == "trifle":
            it = story.common(f"trifle_{name}", it=it)
        figures = {"day": day, "percent": told.percent, "amount": f"${money(cents)}"}
        return story.words(purpose, it=it, bank=bank, **figures) + tail.words

    if kind.source == COLLEAGUE:
        written, source = story.note(bill, gist, days, is_letter=bool(tail.kind))
    elif kind.source == SUPPLIER:
        written, source = story.report(books, gist(), days)
    elif kind.source == CARRIER:
        carrier = story.pick([e for e in story.firms if e.name.endswith("Carriers")])
        written, source = story.report(carrier.books, gist(with_firm=True), days)
    else:
        fate = way if way in VOID else "plain" if tail.kind else "counts"
        written, source = story.instruct(books, kind.source, gist(), days, fate)
    sources = [source]
    if way == "mended":
        story.note(bill, partial(gist, purpose=f"{name}_mended"), (later(written, 1), LAST))
    elif name == "request" and way != "unanswered":
        sources.append(_answer(story, bill, written, "refused" if way == "refused" else "granted"))
    elif name == "awaiting":
        sources.append("Nothing says that this has come since.")
    return told, sources


def _answer(story: Story, bill: Bill, asked: date, purpose: str) -> str:
    """Let the chief accountant answer a request, with no word of what it was."""
    books = bill.firm.books
    author = books.letters[-1].author.name
    day = some_day(story.draw, later(asked, 1), min(later(asked, 6), LAST))
    gist = story.words(purpose, person=author, day=asked)
    return story.instruct(books, CHIEF_ACCOUNTANT, gist, (later(asked, 1), day))[1]
