"""The records, steps and checks that many families share."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from erp_harness import Draw

from .company import GOODS, Product, day, domain, lookalike, taxed

Data: TypeAlias = dict[str, Any]
"""A step, a check, or the values of a record."""
Lines: TypeAlias = Mapping[Product, int]


def basket(draw: Draw, size: int, least: int = 2, most: int = 9) -> dict[Product, int]:
    return {product: draw.randint(least, most) for product in draw.sample(GOODS, size)}


def net(lines: Lines) -> int:
    return sum(product.price * quantity for product, quantity in lines.items())


def gross(lines: Lines) -> float:
    return taxed(net(lines))


def in_words(lines: Lines) -> str:
    return ", ".join(f"{count} x {each.name} ({each.code})" for each, count in lines.items())


def by_code(lines: Lines) -> dict[str, int]:
    """For the `quantities` of a workflow step."""
    return {product.code: quantity for product, quantity in lines.items()}


def create(draw: Draw, model: str, **each: Data) -> Data:
    """One call that makes and names them all, in an order that gives nothing away."""
    return {"create": model, "each": dict(draw.shuffled(list(each.items())))}


def find(model: str, name: str, /, **where: object) -> Data:
    """A step that finds one record and names it. In a field, `__` stands for a dot."""
    return {"find": model, "where": {k.replace("__", "."): v for k, v in where.items()}, "as": name}


def _company(name: str) -> Data:
    return {
        "name": name,
        "is_company": True,
        "email": f"office@{domain(name)}",
        "country_id": "$ref(base.us)",
    }


def customer(name: str, **values: object) -> Data:
    return {**_company(name), "customer_rank": 1, "property_payment_term_id": "$net_30", **values}


def customer_and_lookalike(draw: Draw, name: str) -> Data:
    """A step that makes `$customer`, and `$lookalike` with nearly the same name."""
    other = customer(lookalike(draw, name))
    return create(draw, "res.partner", customer=customer(name), lookalike=other)


def vendor(name: str, **values: object) -> Data:
    terms = {"property_supplier_payment_term_id": "$net_30"}
    return {**_company(name), "supplier_rank": 1, **terms, **values}


def order(partner: str, lines: Lines, **values: object) -> Data:
    """A quotation at the prices of the customer's price list."""
    rows = [{"product_id": each.ref, "product_uom_qty": count} for each, count in lines.items()]
    return {"partner_id": partner, "user_id": "$sales_user", "order_line": rows, **values}


def invoice(partner: str, lines: Lines, days_ago: int, **values: object) -> Data:
    """A draft customer invoice at list prices, on the customer's terms."""
    rows = [{"product_id": each.ref, "quantity": count} for each, count in lines.items()]
    dated = {"move_type": "out_invoice", "invoice_date": day(-days_ago)}
    return {**dated, "partner_id": partner, "invoice_line_ids": rows, **values}


def invoice_numbers(draw: Draw, *days_ago: int) -> list[str]:
    """Numbers in the company's pattern for invoices of these ages. They rise with the date."""
    numbers = sorted(draw.sample(draw.share(range(100, 900)), len(days_ago)))
    oldest_first = sorted(range(len(days_ago)), key=lambda at: -days_ago[at])
    return [
        f"INV-{day(-age)[:4]}-{numbers[oldest_first.index(at)]}" for at, age in enumerate(days_ago)
    ]


def new(model: str, name: str, count: int = 1, /, **has: object) -> Data:
    """A check that so many records were made and not cancelled, each with these values."""
    wanted = {field.replace("__", "."): value for field, value in has.items()}
    return {
        "name": name,
        "records": model,
        "where": {"state !=": "canceled" if model == "account.payment" else "cancel"},
        "new": True,
        "count": count,
        "has": wanted,
    }


def listed(items: Iterable[str]) -> Data:
    """A check that the answer lists exactly these, in any order."""
    return {"answer": sorted(items), "as": "set"}
