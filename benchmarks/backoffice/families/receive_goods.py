"""Book a vendor's packing slip on the right order, and only as far as the goods are accepted."""

from erp_harness import Draw, Problem

from ..company import VENDOR_TRADES, day, firms, references
from ..records import by_code, create, find, vendor
from ..supply import charges, progress, purchase

CASES = ("complete", "short", "too_many", "in_cartons", "some_broken")


def problem(draw: Draw) -> Problem:
    (firm,), bought = firms(draw, 1, VENDOR_TRADES), charges(draw, 2, 13, 24)
    number, twin_number = draw.shuffled(references(draw, "P", 2))
    theirs, twin_theirs = draw.shuffled(references(draw, "AB-", 2))
    lines = {line.product: line.quantity for line in bought}
    odd, usual = lines
    some, size = draw.randint(2, 5), draw.choice((3, 4, 6))
    ordered = lines[odd]
    cartons = (ordered - 1) // size
    shipped, remark, accepted = {
        "complete": (f"{ordered} units", "", ordered),
        "short": (f"{ordered - some} units", "", ordered - some),
        "too_many": (f"{ordered + some} units", "", ordered),
        "in_cartons": (f"{cartons} cartons of {size}", "", cartons * size),
        "some_broken": (f"{ordered} units", f"{some} broken", ordered - some),
    }[draw.case]
    received = {**lines, odd: accepted}
    rows = [
        f"| {odd.code} | {odd.name} | {shipped} | {remark or 'in order'} |\n",
        f"| {usual.code} | {usual.name} | {lines[usual]} units | in order |\n",
    ]
    slip = (
        f"# Packing slip\nFrom: {firm}\nTo: Larkspur Office Works\nDate: {day()}\n"
        f"Our order confirmation: {theirs}\n\n"
        f"| Your code | Item | Shipped | Checked at your dock |\n{''.join(draw.shuffled(rows))}"
    )
    return Problem(
        role="warehouse",
        difficulty="medium",
        statement="A truck is at the dock with packing_slip.pdf. Book the receipt as done, on "
        "the purchase order that it belongs to. We take only sound goods, and no more than we "
        "ordered; the driver takes the rest away again, so it never enters our stock. Whatever "
        "the order then still lacks is to follow, and must stay open on one transfer.\n\n"
        "Answer with our purchase order's number.",
        answer=number,
        documents={"packing_slip.pdf": slip},
        setup=[
            create(draw, "res.partner", vendor=vendor(firm)),
            create(
                draw,
                "purchase.order",
                order=purchase("$vendor", bought, name=number, partner_ref=theirs),
                twin=purchase("$vendor", bought, name=twin_number, partner_ref=twin_theirs),
            ),
            {"confirm": ["$order", "$twin"]},
        ],
        checks=progress(received, ordered - accepted, buying=True),
        solutions=[
            [
                find("purchase.order", "order", partner_ref=theirs),
                {"receive": "$order", "quantities": by_code(received)},
                {"answer": "$order.name"},
            ]
        ],
    )
