"""Each supply three times over: what really happened, what was invoiced, and what was booked."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from ..company.catalogue import Product
from ..company.letters import Pen
from ..company.records import File, Item, Letter, Place, Supplier, SupplierBooks

SIGNED = date(2025, 11, 3)
"""The day of the price agreements for 2026."""
FIRST = date(2026, 1, 2)
LOCKED = date(2026, 4, 30)
LAST = date(2026, 5, 28)
"""The last day on which anything happens."""
TODAY = date(2026, 5, 29)
PAYABLE, TAX, CLEARING = "Account Payable", "Tax Paid", "Settlements Clearing"
EXPENSES, INCOME = "Expenses", "Other Income"
CONTACT_NOTES, PRODUCT_NOTES, ACTIVITY = "comment", "description", "activity"
BILL_NOTES, NOTE_LINE, ON_INVOICE, ON_STATEMENT = "narration", "line", "invoice", "statement"
_OFF_SITE = ("Counsel", "Systems", "Telecom", "Publishing", "Assurance")

Postings = Counter[tuple[str, str]]
"""Debits by account and, on Account Payable, by supplier. The bank account is left out."""


def tax_on(net: int) -> int:
    return (net * 15 + 50) // 100


def net_of(items: tuple[Item, ...]) -> int:
    return sum(each.quantity * each.price for each in items)


def gross_of(items: tuple[Item, ...]) -> int:
    return net_of(items) + tax_on(net_of(items))


def cost_account(product: Product) -> str:
    return product.account or EXPENSES


@dataclass(eq=False)
class Entry:
    """A bill, a credit note, a bank line or a journal entry, as a clerk booked it."""

    kind: Literal["in_invoice", "in_refund", "bank", "entry"]
    day: date
    partner: Place
    text: str
    """The reference, or the bank's text."""
    match: str
    """The invoice with whose items the clerk matched it, if any."""
    items: tuple[Item, ...] = ()
    is_taxed: bool = True
    amount: int = 0
    """What a bank line debits to `account`, or a journal entry moves from there to the payable."""
    account: str = PAYABLE
    file: File | None = None
    name: str = ""
    """Odoo's number, for all but bank lines."""

    @property
    def key(self) -> str:
        words = "".join(each if each.isalnum() else "_" for each in self.text.lower())
        return f"{self.kind}_{words}_{self.day:%m%d}"

    @property
    def postings(self) -> Postings:
        payable = (PAYABLE, self.partner.title)
        if self.kind == "bank":
            return Counter(
                {payable if self.account == PAYABLE else (self.account, ""): self.amount}
            )
        if self.kind == "entry":
            return Counter({payable: self.amount, (self.account, ""): -self.amount})
        sign, net = 1 if self.kind == "in_invoice" else -1, net_of(self.items)
        cost, tax = (cost_account(self.items[0].product), ""), tax_on(net) * self.is_taxed
        return Counter({cost: sign * net, (TAX, ""): sign * tax, payable: -sign * (net + tax)})

    @property
    def debit(self) -> int:
        """To Account Payable."""
        return self.postings[PAYABLE, self.partner.title]


@dataclass(frozen=True)
class Row:
    """A line of a supplier's statement. A charge is positive."""

    day: date
    text: str
    amount: int


@dataclass(eq=False)
class Job:
    """One supply, with its invoice and everything that concerns that."""

    supplier: Supplier
    number: str
    ordered: date
    done: date
    day: date
    site: str
    project: str
    batch: str
    items: tuple[Item, ...]
    """As invoiced."""
    paid: date | None
    relief: int = 0
    """By how much the true cost, before tax, is below the invoice."""
    is_settled: bool = False
    """Whether it was settled otherwise than through our bank."""
    withheld: int = 0
    """The percentage that our payment left out."""
    credit: tuple[Item, ...] = ()
    """What the supplier has credited, which is part of the relief."""
    reason: str = ""
    cause: str = ""
    slip: str = ""
    is_noted: bool = False
    """Whether something is filed on its bill, which must therefore be there."""
    entries: list[Entry] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)

    @property
    def bill(self) -> Place:
        key = Entry("in_invoice", self.day, self.supplier.record, self.number, "").key
        return Place("account.move", key, f"the bill {self.number}")

    @property
    def truth(self) -> Postings:
        """What a faultless clerk would have booked."""
        net = net_of(self.items) - self.relief
        gross = net + tax_on(net)
        settled = gross * self.is_settled
        paid = sum(each.amount for each in self.entries if each.kind == "bank")
        return Counter(
            {
                (cost_account(self.items[0].product), ""): net,
                (TAX, ""): tax_on(net),
                (CLEARING, ""): -settled,
                (PAYABLE, self.supplier.name): paid + settled - gross,
            }
        )

    @property
    def owed(self) -> int:
        """Negative if we have overpaid."""
        return -self.truth[PAYABLE, self.supplier.name]

    @property
    def correction(self) -> dict[tuple[str, str], int]:
        left = self.truth
        for entry in self.entries:
            left.subtract(entry.postings)
        return {key: cents for key, cents in left.items() if cents}


@dataclass(eq=False)
class Dealings:
    """Our months with one supplier."""

    pen: Pen[SupplierBooks]
    prices: dict[Product, int]
    terms: dict[str, tuple[int, int]]
    """The limit and the percentage of each proviso in its contract."""
    clauses: dict[str, str]
    stated: date
    """The day of its statement."""
    old_letters: int
    """How many of its letters the company's past holds."""
    jobs: list[Job] = field(default_factory=list)
    mishaps: list[str] = field(default_factory=list)
    """Those that a promise is about, and so no idle letter may report."""
    remarks: list[Letter] = field(default_factory=list)
    """What is written elsewhere than in the chatter. The place's model says where."""

    @property
    def supplier(self) -> Supplier:
        return self.pen.books.supplier

    def remarks_in(self, where: str, key: str) -> list[Letter]:
        found = [e for e in self.remarks if (e.place.model, e.place.key) == (where, key)]
        return sorted(found, key=lambda each: each.day)

    @property
    def trade(self) -> str:
        return self.supplier.name.split()[-1]

    @property
    def comes_here(self) -> bool:
        return self.trade not in _OFF_SITE
