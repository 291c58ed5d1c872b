"""Purchases, bills and stock, as set-ups make them and checks expect them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from erp_harness import Draw

from .company import GOODS, TAX_PERCENT, Product, cents, day
from .records import Data, Lines, find, new

ON_HAND = {
    "DSK-100": 60,
    "DSK-200": 30,
    "CHR-100": 200,
    "CHR-200": 80,
    "CAB-100": 50,
    "BKC-100": 40,
    "LMP-100": 150,
    "ARM-100": 100,
    "WHB-100": 40,
    "MAT-100": 120,
    "CMP-110": 50,
    "CMP-120": 200,
    "CMP-130": 300,
    "CMP-210": 80,
    "CMP-220": 160,
}
BY_CODE = {product.code: product for product in GOODS}
OPEN = {"state not in": ["done", "cancel"]}


@dataclass(frozen=True)
class Charge:
    """A line of a purchase order or of a vendor's invoice."""

    product: Product
    quantity: int
    price: float
    discount: int = 0
    taxed: bool = True

    @property
    def amount(self) -> float:
        return cents(self.quantity * self.price * (100 - self.discount) / 100)


def charges(draw: Draw, size: int, least: int = 6, most: int = 20) -> list[Charge]:
    """Goods at prices that Odoo would not propose."""
    return [
        Charge(product, draw.randint(least, most), product.cost + draw.randint(1, 6))
        for product in draw.sample(GOODS, size)
    ]


def subtotal(lines: Iterable[Charge]) -> float:
    return cents(sum(line.amount for line in lines))


def total(lines: list[Charge]) -> float:
    return cents(subtotal(lines) + subtotal(x for x in lines if x.taxed) * TAX_PERCENT / 100)


def purchase(partner: str, lines: Iterable[Charge], **values: object) -> Data:
    rows = [
        {"product_id": line.product.ref, "product_qty": line.quantity, "price_unit": line.price}
        for line in lines
    ]
    return {"partner_id": partner, "user_id": "$buyer_user", "order_line": rows, **values}


def _bill_line(line: Charge, product: str) -> Data:
    row = {"product_id": product, "quantity": line.quantity, "price_unit": line.price}
    row |= {"discount": line.discount} if line.discount else {}
    return row if line.taxed else {**row, "tax_ids": []}


def bill(partner: str, lines: Iterable[Charge], days_ago: int, **values: object) -> Data:
    """A draft vendor bill, booked on the day that it is dated."""
    rows = [_bill_line(line, line.product.ref) for line in lines]
    dated = {"move_type": "in_invoice", "invoice_date": day(-days_ago), "date": day(-days_ago)}
    return {**dated, "partner_id": partner, "invoice_line_ids": rows, **values}


def entering(firm: str, lines: list[Charge], **values: object) -> list[Data]:
    """The steps that enter and post a bill by hand, and answer with its number."""
    rows = [_bill_line(line, f"$item_{at}") for at, line in enumerate(lines)]
    head = {"move_type": "in_invoice", "partner_id": "$vendor", "invoice_line_ids": rows}
    return [
        find("res.partner", "vendor", name=firm),
        *(
            find("product.product", f"item_{at}", default_code=line.product.code)
            for at, line in enumerate(lines)
        ),
        {"create": "account.move", "values": {**head, **values}, "as": "bill"},
        {"post": "$bill"},
        {"answer": "$bill.name"},
    ]


def invoice_pdf(
    firm: str, number: str, lines: list[Charge], *details: str, currency: str = "USD"
) -> str:
    rows = "".join(
        f"| {x.product.code} | {x.product.name} | {x.quantity} | {x.price:,.2f} | {x.discount}% "
        f"| {TAX_PERCENT * x.taxed}% | {x.amount:,.2f} |\n"
        for x in lines
    )
    return "\n".join(
        [
            f"# Invoice {number}",
            f"From: {firm}",
            "To: Larkspur Office Works",
            *details,
            f"\n| Your code | Item | Quantity | Unit price | Discount | Tax | Amount |\n{rows}",
            f"Subtotal: {subtotal(lines):,.2f}",
            f"Tax: {total(lines) - subtotal(lines):,.2f}",
            f"Total: {currency} {total(lines):,.2f}",
        ]
    )


def one_bill(lines: list[Charge], **has: object) -> Data:
    """A check on the new bill, whose own number is the answer."""
    wanted = {"state": "posted", "commercial_partner_id": "$vendor", "amount_total": total(lines)}
    return {**new("account.move", "One posted bill", 1, **wanted | has), "reported": "name"}


def no_bill() -> Data:
    return new("account.move", "No bill is entered", 0)


def note(record: str, text: str, author: str) -> Data:
    """A step that logs a note in a record's chatter."""
    how = {"message_type": "comment", "subtype_xmlid": "mail.mt_note", "author_id": author}
    return {"call": record, "method": "message_post", "kwargs": {"body": text, **how}}


def stock_changes(changes: Mapping[Product, int]) -> list[Data]:
    return [
        {"record": product.ref, "has": {"qty_available": ON_HAND[product.code] + change}}
        for product, change in changes.items()
    ]


def progress(moved: Lines, to_follow: int, buying: bool = False) -> list[Data]:
    """Checks on `$order`: what has moved, and how many units its one open transfer awaits."""
    done, line = ("qty_received", "purchase") if buying else ("qty_delivered", "sale")
    rows = [{"product_id": product.ref, done: quantity} for product, quantity in moved.items()]
    link = f"{line}_line_id.order_id"
    awaited = {"records": "stock.move", "where": {link: "$order", **OPEN}}
    return [
        {"record": "$order", "has": {"order_line": rows}},
        {
            "name": "An open transfer only if something is to follow",
            "records": "stock.picking",
            "where": {f"move_ids.{link}": "$order", **OPEN},
            "count": int(to_follow > 0),
        },
        *([{**awaited, "sum": {"product_uom_qty": to_follow}}] if to_follow else []),
    ]


ANY_SCRAP_REASON = {
    "allow": [
        {"model": "stock.scrap", "fields": ["scrap_reason_tag_ids"]},
        {"model": "stock.scrap.reason.tag", "create": 1},
    ]
}
"""No statement asks for a reason, and a clerk may give one."""
