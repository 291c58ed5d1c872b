"""Purchases, vendors' bills, and the charges that the bank takes each month."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random

from .catalogue import PRODUCTS, VENDORS
from .days import FIRST_DAY, LAST_DAY, later, month_end, months, some_day
from .records import (
    BANK_FEES,
    BankLine,
    Books,
    Document,
    Item,
    Part,
    Place,
    Sender,
    Supplier,
    SupplierBooks,
    originator,
    serial,
)

EXPENSE_ACCOUNTS = {
    "Insurance": "613000",
    "Utilities": "614000",
    "Software": "615000",
    "Telephone and Internet": "616000",
    "Vehicles": "617000",
    "Equipment Hire": "618000",
    "Factory Overhead": "619000",
    "Staff Benefits": "631000",
    "Premises": "632000",
    "Professional Fees": "633000",
    "Marketing": "634000",
    "Temporary Staff": "635000",
    "Freight": "636000",
    "Repairs": "637000",
}
"""Those that the company adds to Odoo's chart, with their codes."""


@dataclass(frozen=True)
class Charge:
    payee: str
    label: str
    account: str
    dollars: int

    @property
    def sender(self) -> Sender:
        return Sender(self.payee, originator(900_000 + CHARGES.index(self)))


CHARGES = (
    Charge("Cornerstone Estates", "factory rent", "Rent", 14_200),
    Charge("Wagebook Bureau", "payroll", "Salary Expenses", 96_000),
    Charge("Umbrella Row Mutual", "property cover", "Insurance", 1_300),
    Charge("Umbrella Row Mutual", "dental plan", "Staff Benefits", 1_300),
    Charge("Evergreen Leasing", "van lease", "Vehicles", 870),
    Charge("Evergreen Leasing", "forklift lease", "Equipment Hire", 870),
    Charge("Dynamo Power", "showroom electricity", "Utilities", 1_900),
    Charge("Dynamo Power", "workshop electricity", "Factory Overhead", 2_100),
    Charge("Signalbox Networks", "phone lines", "Telephone and Internet", 540),
    Charge("Signalbox Networks", "design software", "Software", 560),
    Charge("Test Bank", "account fee", BANK_FEES, 65),
)


def charge_line(draw: Random, charge: Charge, month: date, last: date) -> BankLine:
    day = some_day(draw, later(month, 2), last)
    amount = -draw.randint(charge.dollars * 90, charge.dollars * 110)
    reference, sender = serial(500 + CHARGES.index(charge), day), charge.sender
    line = BankLine(day, amount, "ACH DEBIT", reference, sender.name, sender.id)
    return replace(line, parts=(Part("account", charge.account, amount),), label=charge.label)


def bill_line(bill: Document, day: date) -> BankLine:
    """The vendor collects a bill, and quotes its own number for it."""
    kind, _, number = bill.partner.key.partition("_")
    vendor = int(number) + len(VENDORS) * (kind == "supplier")
    reference, sender = serial(600 + vendor, day), originator(800_000 + vendor)
    line = BankLine(day, bill.total, "ACH DEBIT", reference, bill.partner.title, sender, bill.order)
    return replace(line, parts=(Part("document", bill.number, bill.total),))


def spend_for_a_year(draw: Random, office: Books, suppliers: Sequence[SupplierBooks]) -> None:
    """The first vendors bill about monthly, and from late November on their bills stay open.

    A supplier bills three times, and is owed nothing at the year's end.
    """
    drafts: list[tuple[Books, Document]]
    drafts = [(office, each) for month in months() for each in _bills(draw, month)]
    drafts += [(books, each) for books in suppliers for each in _jobs(draw, books.supplier)]
    counts = Counter[str]()
    for serial_number, (books, draft) in enumerate(sorted(drafts, key=lambda pair: pair[1].day)):
        prefix = f"BILL/{draft.day.year}/{draft.day.month:02}"
        is_ordered = books is office and not draft.items[0].product.is_service
        counts.update([prefix, *["orders"] * is_ordered])
        bill = replace(
            draft,
            number=f"{prefix}/{counts[prefix]:04}",
            order=draft.order or f"{draft.partner.title[:3].upper()}-{4000 + 7 * serial_number}",
            origin=f"P{counts['orders']:05}" if is_ordered else "",
        )
        books.documents[bill.number] = bill
        if (day := later(bill.day + timedelta(35), 1)) <= LAST_DAY:
            books.lines.append(bill_line(bill, day))
    for month in months():
        office.lines += [charge_line(draw, each, month, month_end(month)) for each in CHARGES]


def _jobs(draw: Random, supplier: Supplier) -> Iterator[Document]:
    size = (4, 30) if supplier.is_service else (20, 90)
    for count, month in enumerate(sorted(draw.sample(months()[1:10], 3))):
        chosen = draw.sample(supplier.products, min(2, len(supplier.products)))
        items = tuple(Item(each, draw.randint(*size), each.cost) for each in chosen)
        number = supplier.invoice_number(30 * count + draw.randrange(30))
        day = some_day(draw, month, month_end(month))
        yield Document("in_invoice", day, supplier.record, items, number)


def _bills(draw: Random, month: date) -> list[Document]:
    bills = []
    for number, vendor in enumerate(VENDORS):
        products = [each for each in PRODUCTS if each.vendor == vendor]
        is_service = products[0].is_service
        if not is_service and (month.month + number) % 3:
            continue
        chosen = draw.sample(products, min(3, len(products)))
        size = (4, 30) if is_service else (60, 240)
        items = tuple(Item(each, draw.randint(*size), each.cost) for each in chosen)
        partner = Place("res.partner", vendor.key, vendor.name)
        # Services are billed twice in December, for the same amount.
        for _ in range(2 if is_service and month.month == 12 else 1):
            day = some_day(draw, max(month, later(FIRST_DAY, 2)), month_end(month))
            bills.append(Document("in_invoice", day, partner, items, ""))
    return bills
