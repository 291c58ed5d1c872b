"""Draws the suppliers' terms of payment, and their bills of December and January."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from random import Random
from typing import Any

from ..company.days import later, workdays
from ..company.records import Document, Item, Place, SupplierBooks, originator
from .position import TODAY, Owed

FIRST = date(2025, 12, 1)
LAST = later(TODAY, -1)
EARLIER_RUNS = (date(2026, 1, 2), date(2026, 1, 16))
FETCHING_DISCOUNT, FETCHING_DAYS, DAYS_OF_GRACE = 500, 21, 45
"""What the provisos of some contracts give."""
BANKS = ("Millpond Savings", "Harbor Mock Trust", "Prairie Sample Bank", "Lakeside Demo Union")
JOBS = (
    *("north wing", "paint shop", "loading dock", "showroom refit", "spring range", "mezzanine"),
    *("school tender", "hotel order", "clinic order", "prototype room", "east yard", "dust plant"),
    *("airport lounge", "museum order", "courthouse order", "packing line", "outlet store"),
    *("campus order", "glue room", "timber shed", "town hall order", "theater order", "gatehouse"),
    *("ferry terminal", "assembly hall", "drying kiln", "stadium boxes", "sample studio"),
    *("embassy order", "saw room", "west annex", "archive move", "harbor office", "test lab"),
    *("autumn range", "rail depot order", "upholstery bay", "design loft", "tool crib", "boatyard"),
)
_CHARGES: tuple[dict[str, int], ...] = (
    *({"daily": points} for points in (6, 7, 8, 9, 10, 11, 12, 13, 14, 15)),
    *({"once": points} for points in (125, 150, 175, 200, 225, 250)),
    *({"flat": cents} for cents in (4500, 6000, 8500)),
    *({"account": cents} for cents in (9500, 14_000, 19_000)),
    *({}, {}),
)


@dataclass(eq=False)
class Firm:
    books: SupplierBooks
    accounts: tuple[tuple[str, str], ...]
    """Two numbers with their banks. The contract names the first."""
    charge: dict[str, int]
    discount: int
    discount_days: int
    needs_clear_account: bool
    provisos: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.books.supplier.name

    @property
    def is_service(self) -> bool:
        return self.books.supplier.is_service


@dataclass(frozen=True, eq=False)
class Bill:
    firm: Firm
    document: Document
    job: str
    """What it was bought for, as its line says."""
    paid_on: date | None = None
    check: str = ""
    """The number of a check that paid it, and that the bank has yet to show."""
    credit: int = 0
    """The units that an open credit note takes back."""

    @property
    def number(self) -> str:
        return self.document.number

    @property
    def day(self) -> date:
        return self.document.day

    @property
    def item(self) -> Item:
        return self.document.items[0]

    @property
    def total(self) -> int:
        return -self.document.total

    @property
    def credited(self) -> int:
        return self.total * self.credit // self.item.quantity

    @property
    def credit_reference(self) -> str:
        return f"Credit on {self.document.order}"

    @property
    def place(self) -> Place:
        return Place("account.move", self.document.key, self.number)

    @property
    def owed(self) -> Owed:
        """What the books and the contract's main terms say."""
        firm = self.firm
        terms: dict[str, Any] = {k: v for k, v in firm.charge.items() if k != "account"}
        return Owed(
            self.number,
            firm.name,
            self.total - self.credited,
            self.day + timedelta(30),
            firm.accounts[0][0],
            firm.discount,
            self.day + timedelta(firm.discount_days),
            firm.needs_clear_account,
            **terms,
        )


def draw_firms(draw: Random, suppliers: Sequence[SupplierBooks]) -> Iterator[Firm]:
    for books, charge in zip(suppliers, draw.sample(_CHARGES, len(suppliers)), strict=True):
        second = f"TEST-{originator(710_000 + books.supplier.number)}"
        numbers = draw.sample((books.supplier.bank_account, second), 2)
        accounts = tuple(zip(numbers, draw.sample(BANKS, 2), strict=True))
        discount = draw.choice((0, 0, 100, 150, 200, 250, 300))
        days, is_tied = draw.choice((14, 20, 25)), draw.random() < 0.3
        yield Firm(books.copy(), accounts, charge, discount, days, is_tied and discount > 0)


def draw_bills(draw: Random, firms: Sequence[Firm], each: int, taken: Sequence[str]) -> list[Bill]:
    """About `each` open bills a firm, and some paid ones. Numbers go on after those `taken`."""
    drafts = sorted((b for firm in firms for b in _of_firm(draw, firm, each)), key=lambda b: b.day)
    counts, bills = Counter(number.rpartition("/")[0] for number in taken), []
    for draft in drafts:
        prefix = f"BILL/{draft.day.year}/{draft.day.month:02}"
        counts[prefix] += 1
        document = replace(draft.document, number=f"{prefix}/{counts[prefix]:04}")
        bills.append(replace(draft, document=document))
    late = [at for at, bill in enumerate(bills) if bill.paid_on == EARLIER_RUNS[-1]]
    for count, at in enumerate(sorted(draw.sample(late, min(4, len(late))))):
        day = later(EARLIER_RUNS[-1], 2 * count + 1)
        bills[at] = replace(bills[at], paid_on=day, check=str(2041 + count))
    return bills


def _of_firm(draw: Random, firm: Firm, each: int) -> Iterator[Bill]:
    """No two of a firm's bills share a day, a quantity or a job, so each of those names one."""
    supplier = firm.books.supplier
    paid = draw.sample(workdays(later(FIRST, 1), date(2025, 12, 30)), max(1, each // 2))
    days = [day for day in workdays(date(2025, 12, 18), later(LAST, -4)) if day not in paid]
    days = sorted([*paid, *draw.sample(days, each + draw.randint(-1, 1))])
    used = [item.quantity for old in firm.books.documents.values() for item in old.items]
    for count, (day, job) in enumerate(zip(days, draw.sample(JOBS, len(days)), strict=True)):
        product = draw.choice(supplier.products)
        quantity = max(3, draw.randint(90_000, 900_000) // product.cost)
        while quantity in used:
            quantity += 1
        used.append(quantity)
        reference = supplier.invoice_number(100 + 20 * count + draw.randrange(20))
        items = (Item(product, quantity, product.cost),)
        bill = Bill(firm, Document("in_invoice", day, supplier.record, items, reference), job)
        if day in paid:
            bill = replace(bill, paid_on=EARLIER_RUNS[day.day > 10])
        elif draw.random() < 0.07:
            bill = replace(bill, credit=max(1, quantity // draw.randint(4, 9)))
        yield bill
