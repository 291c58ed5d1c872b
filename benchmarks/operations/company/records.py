"""What the simulation holds: documents, letters, bank lines, and the truth behind them."""

from copy import copy
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, Literal, Self

from .catalogue import Product
from .claims import Claim
from .days import FIRST_DAY, spelled
from .people import Person, Post
from .talk import Talk

Channel = Literal["ACH CREDIT", "WIRE IN", "CHECK DEPOSIT", "RETURNED CHECK"]
Outgoing = Literal["ACH DEBIT", "CHECK PAID"]

BANK_FEES = "Bank Fees"
DISCOUNTS = "Cash Discount Loss"
WRITE_OFFS = "Customer Write-offs"
ADVANCES = "Customer Advances"


@dataclass(frozen=True)
class Place:
    """A record in Odoo, on which letters can be filed."""

    model: str
    key: str
    title: str


@dataclass(frozen=True)
class Site:
    key: str
    city: str
    kind: str

    @property
    def name(self) -> str:
        return f"{self.city} {self.kind}"


@dataclass(frozen=True)
class Sender:
    """A name and an originator's ID, as the bank prints them."""

    name: str
    id: str


@dataclass(frozen=True)
class Customer:
    number: int
    split: str
    """Whose problems it appears in, and so which phrases its people write with."""
    name: str
    records: tuple[Place, ...]
    """Its own contact record, and then perhaps a duplicate's or a subsidiary's."""
    second: Literal["", "duplicate", "subsidiary"]
    sites: tuple[Site, ...]
    currency: str
    rebate: int
    """Percent off the list prices."""
    sender: Sender
    neighbour: Place
    """The other customer on whose record its mail is sometimes filed by mistake."""
    alias: Sender | None = None
    """A payment agent, or its own former name, under which its transfers arrive."""
    alias_from: date = FIRST_DAY
    former_name: str = ""
    renamed_on: date = FIRST_DAY

    def name_on(self, day: date) -> str:
        return self.former_name if day < self.renamed_on else self.name


@dataclass(frozen=True)
class Supplier:
    number: int
    split: str
    record: Place
    products: tuple[Product, ...]
    """What it sells us: one service, or some goods."""
    goods: str
    """What a letter calls those."""
    bank_account: str
    neighbour: Place
    """The other supplier on whose record its mail is sometimes filed by mistake."""

    @property
    def name(self) -> str:
        return self.record.title

    @property
    def is_service(self) -> bool:
        return self.products[0].is_service

    def invoice_number(self, count: int) -> str:
        """Its own number for a bill. The past uses counts below 100."""
        initials = "".join(word[0] for word in self.name.split())
        return f"{initials}-{10_000 + 1200 * self.number + count}"


@dataclass(frozen=True)
class Item:
    product: Product
    quantity: int
    price: int


@dataclass(frozen=True)
class Document:
    """An invoice, a credit note or a vendor's bill."""

    kind: Literal["out_invoice", "out_refund", "in_invoice"]
    day: date
    partner: Place
    items: tuple[Item, ...]
    order: str
    """The other side's reference: a customer's order number, or a vendor's invoice number."""
    currency: str = "USD"
    site: Site | None = None
    number: str = ""
    origin: str = ""
    """The sales or purchase order that it comes from, if Odoo has one."""

    @property
    def key(self) -> str:
        return self.number.lower().replace("/", "_")

    @property
    def is_taxed(self) -> bool:
        return self.currency == "USD"

    @property
    def total(self) -> int:
        """What it brings to the bank: negative for a credit note or a bill."""
        net = sum(item.quantity * item.price for item in self.items)
        gross = net * 115 // 100 if self.is_taxed else net
        return gross if self.kind == "out_invoice" else -gross

    @property
    def goods(self) -> list[str]:
        return [item.product.goods for item in self.items]


@dataclass(frozen=True)
class Payment:
    """A check that a clerk has registered against a document, and that the bank has yet to show."""

    check: str
    day: date
    document: Document

    @property
    def memo(self) -> str:
        return f"Check {self.check}"


@dataclass(frozen=True)
class Part:
    """A share of a bank line. A line's parts add up to its amount."""

    kind: Literal["document", "account", "payment"]
    target: str
    """A document's number, an account's name, or a payment's memo."""
    amount: int


@dataclass(frozen=True)
class BankLine:
    day: date
    amount: int
    channel: Channel | Outgoing
    reference: str
    name: str = ""
    sender: str = ""
    memo: str = ""
    currency: str = "USD"
    parts: tuple[Part, ...] = ()
    """The truth. A line with none stays in suspense."""
    label: str = ""
    """What the clerk wrote on the item that books a charge."""
    misbooked_to: Place | None = None
    """The customer to whom a clerk booked it first, before an entry corrected that."""

    @property
    def text(self) -> str:
        sender = self.sender and f"ID {self.sender}"
        reference = f"{'NO' if 'CHECK' in self.channel else 'REF'} {self.reference}"
        words = (self.channel, self.name.upper(), sender, reference, self.memo)
        return " ".join(filter(None, words))


@dataclass(frozen=True)
class File:
    name: str
    content: str | dict[str, list[list[Any]]]
    """A PDF's text, or a workbook's sheets."""


@dataclass(frozen=True)
class Letter:
    day: date
    author: Person
    place: Place
    subject: str
    text: str
    """What its body has to say, without the idle talk."""
    claim: Claim | None
    gist: str
    """The words that carry the claim: the text, the subject, or a part of the file."""
    talk: Talk
    file: File | None = None
    quoted: "Letter | None" = None
    is_postscript: bool = False
    """Whether the text comes last, below the signature and any quotation."""
    void: bool = False
    """Whether it takes its own claim back."""
    borrowed: tuple[Person, str] | None = None
    """The colleague from whose mailbox its author sent it, and the sentence that says so."""
    forward: "Letter | None" = None
    """A colleague's note that may be filed in its place, and then quotes it whole."""

    @property
    def sender(self) -> Person:
        return self.borrowed[0] if self.borrowed else self.author

    @cached_property
    def paragraphs(self) -> list[str]:
        return self.talk.around("" if self.is_postscript else self.text, self.author.name, self.day)

    @property
    def body(self) -> str:
        lines = self.paragraphs.copy()
        if self.borrowed:
            lines.insert(1, self.borrowed[1])
        if earlier := self.quoted:
            lines.append(f"On {spelled(earlier.day)}, {earlier.author.name} wrote:")
            lines += [f"> {each}" for each in earlier.paragraphs[1:-2]]
        return "\n".join(lines + [f"P.S. {self.text}"] * self.is_postscript)


@dataclass(frozen=True)
class Arrangement:
    """The truth about a term or an instruction: on which days it really applied."""

    topic: str
    value: tuple[Any, ...]
    switches: tuple[tuple[date, bool], ...]
    """From the day after each of these days, it is on or off."""
    last: date | None = None
    letter: Letter | None = None

    def applies(self, day: date) -> bool:
        states = [state for switched, state in self.switches if switched < day]
        return bool(states) and states[-1] and day <= (self.last or day)


@dataclass(kw_only=True)
class Books:
    """All that has happened between the company and one party."""

    posts: dict[str, Post]
    letters: list[Letter] = field(default_factory=list)
    documents: dict[str, Document] = field(default_factory=dict)
    payments: list[Payment] = field(default_factory=list)
    lines: list[BankLine] = field(default_factory=list)
    arrangements: list[Arrangement] = field(default_factory=list)
    labels: dict[tuple[str, str], str] = field(default_factory=dict)
    """The true site, project and buyer of each order."""

    def copy(self) -> Self:
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict):
                setattr(twin, name, value.copy())
        return twin

    def agreed(self, topic: str, day: date) -> tuple[Any, ...]:
        """What really applies on a day, of the terms and instructions on one topic."""
        values = [a.value for a in self.arrangements if a.topic == topic and a.applies(day)]
        return values[-1] if values else ()

    def open_amounts(self, before: date = date.max) -> dict[str, int]:
        """What is left of each document after all payments, and the bank lines before a day."""
        left = {number: document.total for number, document in self.documents.items()}
        for payment in self.payments:
            left[payment.document.number] = 0
        for part in (part for line in self.lines if line.day < before for part in line.parts):
            if part.kind == "document":
                left[part.target] -= part.amount
        return left


@dataclass(kw_only=True)
class CustomerBooks(Books):
    customer: Customer


@dataclass(kw_only=True)
class SupplierBooks(Books):
    supplier: Supplier


def serial(party: int, day: date) -> str:
    """A bank's six-digit reference. It looks random, and differs for each party and day."""
    return f"{(party * 500 + (day - FIRST_DAY).days + 1) * 7919 % 999_983:06}"


def originator(number: int) -> str:
    """An originator's ID, which differs for each number."""
    return f"{(number + 1) * 48_271_337 % 99_999_989:08}"
