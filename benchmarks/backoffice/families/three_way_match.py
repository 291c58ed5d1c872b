"""Post a vendor's invoice that agrees with the order and the receipts, and hold any other."""

from dataclasses import replace

from erp_harness import Draw, Problem

from ..company import VENDOR_TRADES, cents, day, firms, references
from ..records import Data, create, find, vendor
from ..supply import charges, invoice_pdf, no_bill, one_bill, purchase, subtotal

CASES = (
    *("part_received_and_billed", "price_too_high", "price_within_tolerance", "not_all_received"),
    *("billed_less_than_received", "some_returned", "billed_before"),
)
_MATCHING = ("part_received_and_billed", "price_within_tolerance", "billed_less_than_received")


def problem(draw: Draw) -> Problem:
    (firm,), (number,) = firms(draw, 1, VENDOR_TRADES), references(draw, "P", 1)
    earlier, theirs = references(draw, "F", 2)
    first, second = charges(draw, 2, 10, 24)
    some, tolerance = draw.randint(2, 5), draw.choice((2, 3, 5))
    fewer = replace(first, quantity=first.quantity - some)

    def dearer(percent: float) -> float:
        # In steps of 20 cents, which leave the tax no half cent to round.
        return round(first.price * (100 + percent) / 20) / 5

    part: Data = {
        "receive": "$order",
        "quantities": {x.product.code: x.quantity for x in (fewer, second)},
    }
    whole: Data = {"receive": "$order"}
    only_some = {first.product.code: some}
    billed_some: list[Data] = [
        {"receive": "$order", "quantities": only_some},
        {"bill": "$order", "date": day(), "values": {"ref": earlier}, "posted": True},
    ]
    claimed, supported, history = {
        "part_received_and_billed": (fewer, fewer, [part]),
        "price_within_tolerance": (replace(first, price=dearer(tolerance / 2)), first, [whole]),
        "billed_less_than_received": (fewer, first, [whole]),
        "price_too_high": (replace(first, price=dearer(tolerance + 2)), first, [whole]),
        "not_all_received": (first, fewer, [part]),
        "some_returned": (first, fewer, [whole, {"return": "$order", "quantities": only_some}]),
        "billed_before": (first, fewer, [*billed_some, whole]),
    }[draw.case]
    lines, matches = [claimed, second], draw.case in _MATCHING
    excess = f"{cents(subtotal([claimed]) - subtotal([supported])):.2f}"
    steps: list[Data] = [{"answer": excess}]
    if matches:
        edit = {"quantity": claimed.quantity, "price_unit": claimed.price}
        correction: list[Data] = [
            find("$bill.invoice_line_ids", "line", product_id__default_code=first.product.code),
            {"write": "$bill", "values": {"invoice_line_ids": [[1, "$line", edit]]}},
        ]
        steps = [
            {"bill": "$order", "date": day(), "values": {"ref": theirs}, "as": "bill"},
            *(correction if claimed != supported else []),
            {"post": "$bill"},
            {"answer": "$bill.name"},
        ]
    details = (f"Invoice date: {day()}", f"Your order: {number}")
    return Problem(
        role="payables",
        difficulty="hard",
        statement="Check invoice.pdf against its purchase order and our receipts. It matches if "
        "no line charges for more units than we have received, kept and not yet been billed for, "
        f"and no unit price is more than {tolerance}% above the order's.\n\n"
        "If it matches, post it as a bill of that order, with the quantities and prices that it "
        "states and its number as the reference, and answer with our own number of the bill. Do "
        "not pay it, and do not edit the order.\n\n"
        "If it does not, enter nothing. Answer with the overcharge before tax: the invoice's "
        "subtotal, less the value at the order's prices of the units that it may charge for.",
        answer=None if matches else excess,
        documents={"invoice.pdf": invoice_pdf(firm, theirs, lines, *details)},
        setup=[
            create(draw, "res.partner", vendor=vendor(firm)),
            create(draw, "purchase.order", order=purchase("$vendor", [first, second], name=number)),
            {"confirm": "$order"},
            *history,
        ],
        checks=[one_bill(lines) if matches else no_bill()],
        solutions=[[find("purchase.order", "order", name=number), *steps]],
    )
