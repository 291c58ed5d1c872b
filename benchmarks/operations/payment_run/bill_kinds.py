"""The kinds of news about one bill: who tells them, and what they change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from ..company.people import ACCOUNT_MANAGER, CHIEF_ACCOUNTANT, PURCHASING_MANAGER
from .bills import DAYS_OF_GRACE, FETCHING_DAYS, FETCHING_DISCOUNT, Bill
from .position import NEXT_RUN, TODAY, Owed

COLLEAGUE, SUPPLIER, CARRIER = "colleague", "supplier", "carrier"
VOID = ("unauthorized", "withdrawn")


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
    "returned": Kind(COLLEAGUE, _held, _FAULT, trade="goods", topic="fault"),
    "lost": Kind(CARRIER, _held, _FAULT, trade="goods", topic="fault"),
    "undone": Kind(SUPPLIER, _held, _FAULT, trade="service", topic="fault"),
    "card": Kind(COLLEAGUE, _held, ("trifle",)),
    "foreign": Kind(SUPPLIER, _held, ("trifle",)),
    "free": Kind(ACCOUNT_MANAGER, _held, ("trifle", "trifle", "trifle", *VOID)),
    "hold": Kind(PURCHASING_MANAGER, _held, ("past", "past", *VOID)),
    "awaiting": Kind(PURCHASING_MANAGER, _held, ("mended", "mended", "unauthorized")),
    "debit": Kind(ACCOUNT_MANAGER, _held, ("withdrawn",), False, when="soon"),
    "promise": Kind(CHIEF_ACCOUNTANT, _promised, ("later", "later", *VOID), False, when="soon"),
    "request": Kind(
        SUPPLIER, _promised, ("unanswered", "refused", "later"), False, "", "soon", topic="promise"
    ),
    "extension": Kind(
        ACCOUNT_MANAGER, lambda told: {"due": told.day}, ("trifle", *VOID), fits=_is_charged
    ),
    "offer": Kind(
        ACCOUNT_MANAGER,
        lambda told: _discounted(100 * told.percent, told.day),
        ("past", "past", "trifle", *VOID),
        is_urgent=False,
        when="soon",
        fits=_has_no_discount,
    ),
    "allowance": Kind(
        ACCOUNT_MANAGER, _reduced, ("trifle", "trifle", *VOID), fits=_has_no_discount
    ),
    "redirect": Kind(ACCOUNT_MANAGER, _redirected, ("same bank", *VOID)),
    "tardy": _proviso(
        COLLEAGUE,
        lambda told: {"due": told.bill.owed.due + timedelta(DAYS_OF_GRACE)},
        fits=_is_charged,
    ),
    "fetched": _proviso(
        COLLEAGUE,
        lambda told: _discounted(FETCHING_DISCOUNT, told.bill.day + timedelta(FETCHING_DAYS)),
        is_urgent=False,
        trade="goods",
        fits=_fetched_in_time,
    ),
    "night": _proviso(
        SUPPLIER, _promised, is_urgent=False, fits=lambda owed: owed.due > date(2026, 2, 1)
    ),
    "subcontracted": _proviso(SUPPLIER, _redirected),
}


def is_of_trade(bill: Bill, kind: Kind) -> bool:
    return kind.trade in ("", "service" if bill.firm.is_service else "goods")
