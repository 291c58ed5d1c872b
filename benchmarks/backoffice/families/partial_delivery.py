"""Ship part of an order, and keep the rest on a backorder."""

from erp_harness import Draw, Problem

from ..company import firms, references
from ..records import Data, basket, by_code, create, customer, find, order
from ..supply import BY_CODE, ON_HAND, OPEN, progress

CASES = ("some_held_back", "line_held_back", "reserved_for_others", "whole_sets", "second_shipment")
_RESERVED_DESKS = 6


def problem(draw: Draw) -> Problem:
    (firm,), (number,) = firms(draw, 1), references(draw, "SO", 1)
    lines = basket(draw, 2, 9, 18)
    short, other = lines
    some, earlier = draw.randint(2, 4), 0
    if draw.case == "reserved_for_others":
        short, other = BY_CODE["DSK-200"], BY_CODE[draw.choice(("LMP-100", "MAT-100", "ARM-100"))]
        free = ON_HAND[short.code] - _RESERVED_DESKS
        lines = {short: free + some, other: draw.randint(5, 20)}
        now = {**lines, short: free}
        wish = "Ship all that we can without taking goods that are reserved for other orders."
    elif draw.case == "whole_sets":
        short, other = BY_CODE[draw.choice(("BKC-100", "WHB-100"))], BY_CODE["LMP-100"]
        per_room, rooms = draw.choice((3, 6, 7)), 15 + some
        lines = {short: rooms * per_room, other: rooms * 2}
        fitted = ON_HAND[short.code] // per_room
        now = {short: fitted * per_room, other: fitted * 2}
        wish = (
            f"Each of their rooms takes {per_room} x {short.name} and 2 x {other.name}. Ship the "
            "goods for as many whole rooms as our stock allows, and nothing for the others."
        )
    elif draw.case == "line_held_back":
        now = {**lines, short: 0}
        wish = f"They have no room for the {short.name} yet. Ship everything else."
    elif draw.case == "second_shipment":
        earlier, now = draw.randint(2, 4), {short: some, other: lines[other]}
        wish = (
            f"After today's shipment they are to have had {earlier + some} of the {short.name} in "
            "all, and everything else in full. Ship what that takes."
        )
    else:
        now = {**lines, short: lines[short] - some}
        wish = f"Ship everything except {some} of the {short.name}."
    history: list[Data] = [{"deliver": "$order", "quantities": {short.code: earlier}}]
    delivered = {**now, short: now[short] + earlier}
    to_follow = sum(lines.values()) - sum(delivered.values())
    shipped, backorder, awaited = progress(delivered, to_follow)
    return Problem(
        role="warehouse",
        difficulty="medium",
        statement=f"The truck for {firm}'s order {number} leaves today. {wish} Book the shipment "
        "as done. The rest is to follow, and must stay open on one transfer of the order.\n\n"
        "Answer with that open transfer's number.",
        setup=[
            create(draw, "res.partner", customer=customer(firm)),
            create(draw, "sale.order", order=order("$customer", lines, name=number)),
            {"confirm": "$order"},
            *(history if earlier else []),
        ],
        checks=[shipped, {**backorder, "reported": "name"}, awaited],
        solutions=[
            [
                find("sale.order", "order", name=number),
                {"deliver": "$order", "quantities": by_code(now)},
                find("stock.picking", "rest", origin=number, **OPEN),
                {"answer": "$rest.name"},
            ]
        ],
    )
