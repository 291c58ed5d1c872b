"""News about one bill: the exceptions, and the same news where it changes nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from ..company.days import Unfit, later, money, some_day
from ..company.people import ACCOUNT_MANAGER, CHIEF_ACCOUNTANT, PURCHASING_MANAGER
from .bills import DAYS_OF_GRACE, FETCHING_DAYS, FETCHING_DISCOUNT, LAST, Bill
from .position import NEXT_RUN, TODAY, Fact, Owed
from .story import Story, meaning

_COLLEAGUE, _SUPPLIER, _CARRIER = "colleague", "supplier", "carrier"
_VOID = ("unauthorized", "withdrawn")


@dataclass(frozen=True)
class Told:
    """The figures that a piece of news may give."""

    bill: Bill
    day: date
    percent: int
    cents: int


def _held(_: Told) -> dict[str, Any]:
    return {"is_held": True}


def _promised(_: Told) -> dict[str, Any]:
    return {"is_promised": True}


def _redirected(told: Told) -> dict[str, Any]:
    return {"account": told.bill.firm.accounts[1][0]}


def _reduced(told: Told) -> dict[str, Any]:
    return {"amount": told.bill.owed.amount - told.cents, "forgiven": told.cents}


def _discounted(points: int, until: date) -> dict[str, Any]:
    return {"discount": points, "discount_until": until, "needs_clear_account": False}


def _is_charged(owed: Owed) -> bool:
    return owed.added_charge == owed.cost_of_waiting


def _has_no_discount(owed: Owed) -> bool:
    return not owed.discount_on(TODAY)


def _fetched_in_time(owed: Owed) -> bool:
    until = owed.due + timedelta(FETCHING_DAYS - 30)
    return _has_no_discount(owed) and TODAY <= until < NEXT_RUN


@dataclass(frozen=True)
class Kind:
    source: str
    """Who reports it, or the post that may say so."""
    effect: Callable[[Told], Mapping[str, Any]]
    harmless: tuple[str, ...]
    """The ways in which such news changes nothing."""
    is_urgent: bool = True
    """Whether it needs a bill that a good plan would otherwise pay, or one that it would leave."""
    trade: str = ""
    when: str = "later"
    fits: Callable[[Owed], bool] = lambda _: True
    topic: str = ""
    is_proviso: bool = False
    """Whether it matters only under a proviso of the supplier's contract."""


def _proviso(source: str, effect: Callable[[Told], Mapping[str, Any]], **more: Any) -> Kind:
    return Kind(source, effect, ("no proviso",), topic="delivery", is_proviso=True, **more)


_FAULT = ("trifle", "trifle", "trifle", "mended")
KINDS: Mapping[str, Kind] = {
    "returned": Kind(_COLLEAGUE, _held, _FAULT, trade="goods", topic="fault"),
    "lost": Kind(_CARRIER, _held, _FAULT, trade="goods", topic="fault"),
    "undone": Kind(_SUPPLIER, _held, _FAULT, trade="service", topic="fault"),
    "card": Kind(_COLLEAGUE, _held, ("trifle",)),
    "foreign": Kind(_SUPPLIER, _held, ("trifle",)),
    "free": Kind(ACCOUNT_MANAGER, _held, ("trifle", "trifle", "trifle", *_VOID)),
    "hold": Kind(PURCHASING_MANAGER, _held, ("past", "past", *_VOID)),
    "awaiting": Kind(PURCHASING_MANAGER, _held, ("mended", "mended", "unauthorized")),
    "debit": Kind(ACCOUNT_MANAGER, _held, ("withdrawn",), False, when="soon"),
    "promise": Kind(CHIEF_ACCOUNTANT, _promised, ("later", "later", *_VOID), False, when="soon"),
    "request": Kind(
        _SUPPLIER, _promised, ("unanswered", "refused", "later"), False, "", "soon", topic="promise"
    ),
    "extension": Kind(
        ACCOUNT_MANAGER, lambda told: {"due": told.day}, ("trifle", *_VOID), fits=_is_charged
    ),
    "offer": Kind(
        ACCOUNT_MANAGER,
        lambda told: _discounted(100 * told.percent, told.day),
        ("past", "past", "trifle", *_VOID),
        is_urgent=False,
        when="soon",
        fits=_has_no_discount,
    ),
    "allowance": Kind(
        ACCOUNT_MANAGER, _reduced, ("trifle", "trifle", *_VOID), fits=_has_no_discount
    ),
    "redirect": Kind(ACCOUNT_MANAGER, _redirected, ("same bank", *_VOID)),
    "tardy": _proviso(
        _COLLEAGUE,
        lambda told: {"due": told.bill.owed.due + timedelta(DAYS_OF_GRACE)},
        fits=_is_charged,
    ),
    "fetched": _proviso(
        _COLLEAGUE,
        lambda told: _discounted(FETCHING_DISCOUNT, told.bill.day + timedelta(FETCHING_DAYS)),
        is_urgent=False,
        trade="goods",
        fits=_fetched_in_time,
    ),
    "night": _proviso(
        _SUPPLIER, _promised, is_urgent=False, fits=lambda owed: owed.due > date(2026, 2, 1)
    ),
    "subcontracted": _proviso(_SUPPLIER, _redirected),
}


def is_of_trade(bill: Bill, kind: Kind) -> bool:
    return kind.trade in ("", "service" if bill.firm.is_service else "goods")


def decide(story: Story, name: str, urgent: list[Bill], calm: list[Bill]) -> Fact:
    """Tell news that changes what is best for a bill."""
    kind = KINDS[name]
    bills = [e for e in (urgent if kind.is_urgent else calm) if e not in story.decided]
    bill = story.pick([e for e in bills if is_of_trade(e, kind) and kind.fits(e.owed)])
    if name == "debit" and bill.credit:
        raise Unfit
    told, sources = _tell(story, name, bill, "")
    story.reserve([bill])
    if kind.is_proviso and name not in bill.firm.provisos:
        bill.firm.provisos.append(name)
    cash = -bill.total if name == "debit" else 0
    return Fact(name, (*sources, meaning([bill])), {bill.number: kind.effect(told)}, cash)


def distract(story: Story, name: str) -> None:
    """Tell such news in a way that changes nothing."""
    kind = KINDS[name]
    bills = [e for e in story.bills if e not in story.decided and is_of_trade(e, kind)]
    bill = story.pick([each for each in bills if name not in each.firm.provisos])
    way = story.draw.choice(kind.harmless)
    # What is made good afterwards has also come late, and perhaps by another firm's hands.
    if way == "mended" and kind.topic == "fault" and bill.firm.provisos:
        raise Unfit
    story.once(kind.topic or name, bill.number)
    _tell(story, name, bill, way)


def _tell(story: Story, name: str, bill: Bill, way: str) -> tuple[Told, list[str]]:
    kind, draw, books = KINDS[name], story.draw, bill.firm.books
    last = min(later(bill.paid_on, -1) if bill.paid_on else LAST, later(bill.day, 15))
    if way in ("mended", "past", "refused") or name == "request":
        last = min(last, later(LAST, -3))
    days = (later(bill.day, 1), last)
    day = story.day(way if way in ("past", "later") else kind.when, last)
    if name == "extension":
        day = max(day, later(bill.owed.due, 5))
    cents = bill.owed.amount * draw.randint(8, 25) // 100 // 500 * 500
    told = Told(bill, day, draw.choice((4, 5, 6)), cents)
    bank = bill.firm.accounts[way != "same bank"][1]

    def gist(it: str, purpose: str = name) -> str:
        if way == "trifle":
            it = story.common(f"trifle_{name}", it=it)
        figures = {"day": day, "percent": told.percent, "amount": f"${money(cents)}"}
        return story.words(purpose, it=it, bank=bank, **figures)

    if kind.source == _COLLEAGUE:
        written, source = story.note(bill, gist, days)
    elif kind.source == _SUPPLIER:
        written, source = story.report(books, gist(story.describe(bill)), days)
    elif kind.source == _CARRIER:
        carrier = story.pick([e for e in story.firms if e.name.endswith("Carriers")])
        written, source = story.report(carrier.books, gist(story.describe(bill, True)), days)
    else:
        fate = way if way in _VOID else "counts"
        written, source = story.instruct(books, kind.source, gist(story.describe(bill)), days, fate)
    sources, after = [source], (later(written, 1), LAST)
    if way == "mended":
        story.note(bill, lambda it: gist(it, f"{name}_mended"), after)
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
