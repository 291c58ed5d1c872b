"""The bills of a practice company for `derive`. All of it is test data."""

import random
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

Step = dict[str, Any]

ACCOUNTS = {"utilities": "615000", "supplies": "613000", "furniture": "617000"}
VENDORS = {
    "power": ("Test Power Company", {"Electricity": "utilities"}),
    "water": ("Test Water Works", {"Water and sewage": "utilities"}),
    "office": ("Test Office Mart", {"Copy paper": "supplies", "Shelving unit": "furniture"}),
}


def earlier() -> Iterator[Step]:
    """The accounts, the vendors, and a first bill for each thing that they sell."""
    for name, code in ACCOUNTS.items():
        values = {"code": code, "name": name.title(), "account_type": "expense"}
        yield {"create": "account.account", "values": values, "as": name}
    for key, (name, _) in VENDORS.items():
        yield {"create": "res.partner", "values": {"name": name, "is_company": True}, "as": key}
    firsts = [(vendor, item) for vendor, (_, items) in VENDORS.items() for item in reversed(items)]
    for number, (vendor, item) in enumerate(firsts):
        yield from bill(100 + number, vendor, item, date(2025, 12, 15))


def later() -> Iterator[Step]:
    """The same, and 30 more bills."""
    yield from earlier()
    for number in range(30):
        vendor = list(VENDORS)[number % 3]
        item = list(VENDORS[vendor][1])[-1 if number % 15 == 2 else 0]
        yield from bill(200 + number, vendor, item, date(2026, 1, 2) + timedelta(number // 2))


def bill(number: int, vendor: str, item: str, day: date) -> Iterator[Step]:
    """Enter a bill as a clerk does, with the vendor's PDF attached."""
    (name, items), net = VENDORS[vendor], random.Random(number).randrange(60, 900)
    line = {"name": item, "price_unit": net, "account_id": f"${items[item]}"}
    values = {
        "move_type": "in_invoice",
        "partner_id": f"${vendor}",
        "ref": f"T-{number}",
        "invoice_date": day,
        "invoice_line_ids": [{**line, "tax_ids": ["$purchase_tax"]}],
    }
    text = (
        f"# Invoice\nFrom: {name}\nNumber: T-{number}\nDate: {day}\nItem: {item}\n"
        f"Net: {net:.2f}\nTax at 15%: {net * 0.15:.2f}\nTotal: {net * 1.15:.2f}"
    )
    yield {"create": "account.move", "values": values, "as": "_bill"}
    yield {"attach": "$_bill", "name": f"T-{number}.pdf", "content": text}
    yield {"post": "$_bill"}
