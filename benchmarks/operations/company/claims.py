"""What a letter says, as data. The rules read these, and an agent reads the prose made of them."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from .people import Person

PointerKind = Literal["number", "order", "lot", "site", "project", "buyer", "credit"]


@dataclass(frozen=True)
class Pointer:
    """How a letter refers to an invoice or a credit note."""

    kind: PointerKind
    value: str = ""
    goods: str = ""
    month: date | None = None
    """The month of the document, or for a lot the month from which to count."""
    words: str = ""


class Claim:
    """The one thing that a letter says, beside its small talk."""


@dataclass(frozen=True)
class Verdict(Claim):
    """Confirms or withdraws what somebody wrote on a day."""

    author: Person
    day: date
    stands: bool


@dataclass(frozen=True)
class Handover(Claim):
    post: str
    person: Person
    first: date
    last: date | None = None


@dataclass(frozen=True)
class Term:
    topic: str
    value: tuple[Any, ...]
    """Empty where the contract grants or demands nothing."""
    clause: str


@dataclass(frozen=True)
class Agreement(Claim):
    """A contract, which names a contact and has every term, or an amendment of some terms."""

    terms: tuple[Term, ...]
    first: date
    last: date | None = None
    signed: bool = True
    contact: Person | None = None


@dataclass(frozen=True)
class Ordered(Claim):
    """Its author places an order."""

    order: str
    project: str = ""


@dataclass(frozen=True)
class Moved(Claim):
    """An order's goods now belong to another site or project."""

    order: str
    kind: Literal["site", "project"]
    value: str


@dataclass(frozen=True)
class Renamed(Claim):
    project: str
    name: str


@dataclass(frozen=True)
class Priority(Claim):
    """The order in which to apply payments that name no invoice."""

    rule: Literal["oldest", "newest", "site_first"]
    site: str = ""
    last: date | None = None


@dataclass(frozen=True)
class IgnoreReferences(Claim):
    last: date | None = None


@dataclass(frozen=True)
class Dispute(Claim):
    invoice: Pointer
    raised: bool
    """False if the letter ends the dispute."""
    last: date | None = None


@dataclass(frozen=True)
class AboutPayment(Claim):
    payment: date | str
    """The payment's day, or its reference."""


@dataclass(frozen=True)
class Advice(AboutPayment):
    documents: tuple[Pointer, ...]
    """With none, the money is an advance."""


@dataclass(frozen=True)
class Swap(AboutPayment):
    """Replaces one invoice of the payment's advice."""

    old: Pointer
    new: Pointer


@dataclass(frozen=True)
class NewSender(Claim):
    sender: str


@dataclass(frozen=True)
class Waiver(Claim):
    invoice: Pointer
    limit: int


@dataclass(frozen=True)
class Rebooking(Claim):
    charge: str
    account: str
    first: date
