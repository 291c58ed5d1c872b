"""Buy what will be missing on a day, net of what is on its way, in time and at least cost."""

from dataclasses import dataclass, replace

from erp_harness import Draw, Problem

from ..company import VENDOR_TRADES, Product, cents, day, firms, references
from ..records import Data, create, find, new, order, vendor
from ..supply import Charge, purchase

CASES = (
    *("cheapest_too_slow", "cheapest_just_in_time", "supply_comes_too_late", "price_break"),
    *("minimum_too_high", "dearer_in_euros", "already_covered"),
)
_NAMES = ("Acoustic Panel", "Cable Tray", "Coat Stand", "Desk Divider", "Footrest", "Pinboard")
_DOLLARS_TO_THE_EURO = 1.25


@dataclass(frozen=True)
class _Offer:
    vendor: int
    price: float
    days: int
    least: int = 1
    euros: bool = False

    def cost(self, needed: int) -> float:
        return max(needed, self.least) * self.price * (_DOLLARS_TO_THE_EURO if self.euros else 1)

    def values(self) -> Data:
        terms = {"price": self.price, "delay": self.days, "min_qty": self.least}
        currency = "$eur" if self.euros else "$usd"
        return {"partner_id": f"$vendor_{self.vendor}", "currency_id": currency, **terms}


def _offers(draw: Draw, needed: int, days: int) -> list[_Offer]:
    price = draw.randint(30, 60)
    cheap, fair, dear = _Offer(0, price, days), _Offer(1, price + 3, 4), _Offer(2, price + 9, 2)
    return {
        "cheapest_too_slow": [replace(cheap, days=days + draw.randint(1, 3)), fair, dear],
        "price_break": [cheap, fair, replace(fair, price=price - 6, least=needed + 2), dear],
        "minimum_too_high": [replace(cheap, least=needed * 2), fair, dear],
        "dearer_in_euros": [replace(cheap, euros=True), fair, dear],
    }.get(draw.case, [cheap, fair, dear])


def problem(draw: Draw) -> Problem:
    vendors, (code,) = firms(draw, 3, VENDOR_TRADES), references(draw, "ACC-", 1)
    product = Product("$product", code, draw.choice(_NAMES), 95)
    days, needed = draw.randint(7, 14), draw.randint(25, 60)
    on_hand, sold, coming = draw.randint(30, 50), draw.randint(5, 15), draw.randint(12, 24)
    late, covered = draw.case == "supply_comes_too_late", draw.case == "already_covered"
    expected, spare = on_hand - sold + (0 if late else coming), draw.randint(2, 9)
    target = expected - spare if covered else expected + needed
    offers = _offers(draw, needed, days)
    best = min((each for each in offers if each.days <= days), key=lambda each: each.cost(needed))
    quantity = max(needed, best.least)
    answer = str(spare) if covered else f"{cents(best.cost(needed)):.2f}"
    earlier = [Charge(product, coming, offers[-1].price)]
    on_order = purchase("$vendor_2", earlier)
    on_order["order_line"][0]["date_planned"] = f"{day(days + (4 if late else -3))} 12:00:00"
    line = {"product_id": "$product", "product_qty": quantity}
    checks = [new("purchase.order", "Nothing is bought", 0)]
    steps: list[Data] = []
    if not covered:
        wanted = {
            "state": "purchase",
            "partner_id": f"$vendor_{best.vendor}",
            "amount_untaxed": best.cost(needed),
            "order_line": [{"date_planned": {"max": day(days)}}],
        }
        checks = [new("purchase.order", "The cheapest order", 1, **wanted)]
        # A line that is created through the API is priced as for the least quantity on offer.
        values = {"partner_id": "$vendor", "order_line": [{**line, "price_unit": best.price}]}
        steps = [
            find("res.partner", "vendor", name=vendors[best.vendor]),
            {"create": "purchase.order", "values": values, "as": "order"},
            {"confirm": "$order"},
        ]
    goods = {"name": product.name, "default_code": code, "list_price": product.price}
    goods |= {"is_storable": True, "seller_ids": [x.values() for x in draw.shuffled(offers)]}
    return Problem(
        role="planner",
        difficulty="hard",
        statement=f"By the end of {day(days)} we need {target} x {product.name} ({code}) in stock "
        "for a trade fair, beyond all that confirmed sales orders take. Count what is on hand, "
        "and what confirmed purchases bring by then. Leave existing orders and requests for "
        "quotation as they are.\n\n"
        "If that is not enough, confirm one new purchase order of one line, on the terms of the "
        "product's vendor price list. It must arrive in time, counting calendar days from today, "
        "and cost as little as possible in dollars before tax, even if that means buying more "
        "than we need. Answer with that cost.\n\n"
        "If it is enough, buy nothing, and answer with the number of units to spare.",
        answer=answer,
        setup=[
            create(
                draw, "res.partner", **{f"vendor_{n}": vendor(x) for n, x in enumerate(vendors)}
            ),
            create(draw, "product.product", product=goods),
            {"count": "$product", "quantity": on_hand},
            create(draw, "sale.order", sale=order("$northgate", {product: sold})),
            {"confirm": "$sale"},
            create(
                draw,
                "purchase.order",
                on_order=on_order,
                request=purchase("$vendor_2", [replace(earlier[0], quantity=coming + spare)]),
            ),
            {"confirm": "$on_order"},
        ],
        checks=checks,
        solutions=[
            [find("product.product", "product", default_code=code), *steps, {"answer": answer}]
        ],
    )
