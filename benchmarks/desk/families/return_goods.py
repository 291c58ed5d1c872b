"""Book a return and quote its credit. The reason decides the time limit and the fee."""

from erp_harness import Draw, Problem

from ...backoffice import company, records
from ..callers import customer
from ..calls import Call, second_thought
from ..orders import (
    RETURN_CUES,
    already_left,
    book_return,
    own,
    reason,
    return_booked,
    shipped,
)
from ..wording import an_amount

CASES = (
    *("unwanted_on_day_30", "faulty_after_a_month", "changes_mind"),
    *("unwanted_too_late", "faulty_too_late", "already_booked"),
)
_KEPT_PERCENT = 20


def problem(draw: Draw) -> Problem:
    caller, (number,) = customer(draw), company.references(draw, "SO", 1)
    lines = records.basket(draw, 2, 5, 9)
    product, (first, quantity) = draw.choice(list(lines)), draw.sample(range(1, 5), 2)
    faulty = draw.case.startswith("faulty")
    age = {
        "unwanted_on_day_30": 30,
        "unwanted_too_late": draw.randint(31, 36),
        "faulty_after_a_month": draw.randint(31, 90),
        "faulty_too_late": draw.randint(91, 99),
    }.get(draw.case, draw.randint(3, 25))
    goods = f"We want to send back {{}} of the {product.name} ({product.code})."
    call = Call(
        draw,
        caller,
        "service",
        "hard",
        wish="I would like to return part of a delivery.",
        facts={
            "order": f"It is {number}.",
            "product, quantity": goods.format(first if draw.case == "changes_mind" else quantity),
            "reason": reason(draw, faulty),
        },
        cues=RETURN_CUES,
        setup=shipped(draw, number, lines, age),
        lookups=[own(number)],
    )
    if draw.case.endswith("too_late"):
        return already_left(call, age)
    if draw.case == "already_booked":
        (booked,) = company.references(draw, "WH/IN/", 1)
        call.setup = [
            *call.setup,
            {**book_return(product, quantity), "as": "booked"},
            {"write": "$booked", "values": {"name": booked}},
        ]
        earlier = records.find("stock.picking", "booked", return_id__sale_id="$order")
        call.lookups = [*call.lookups, earlier]
        return call.refused("That return is booked already, as ${booked.name}.", told=booked)
    each = product.price * (100 if faulty else 100 - _KEPT_PERCENT) / 100

    def proposal(count: int) -> str:
        credit = company.taxed(count * each)
        return f"I will book a return of {count} from {number}, for a credit of {credit:.2f}."

    turn = second_thought(proposal(first), **{"product, quantity": goods.format(quantity)})
    return call.granted(
        proposal(quantity),
        mention=[number, an_amount(company.taxed(quantity * each)), *[quantity] * (quantity > 1)],
        checks=[return_booked(product, quantity)],
        ways=[[book_return(product, quantity)]],
        turn=turn if draw.case == "changes_mind" else None,
    )
