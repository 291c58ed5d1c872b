"""Take goods back and order others in their place, if it is not too late."""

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

CASES = ("like_for_like", "fewer_of_another", "faulty_after_a_month", "changes_mind", "too_late")


def problem(draw: Draw) -> Problem:
    caller, (number,) = customer(draw), company.references(draw, "SO", 1)
    product, wanted, mistaken = draw.sample(company.GOODS, 3)
    back, faulty = draw.randint(2, 4), draw.case in ("like_for_like", "faulty_after_a_month")
    wanted = product if draw.case == "like_for_like" else wanted
    count = back - 1 if draw.case == "fewer_of_another" else back
    late = draw.case in ("faulty_after_a_month", "too_late")
    age = draw.randint(31, 60) if late else draw.randint(3, 30)

    def replacement(item: company.Product) -> str:
        return f"In their place we want {count} of the {item.name} ({item.code})."

    def proposal(item: company.Product) -> str:
        return (
            f"I will book a return of {back} from {number}, and order {count} of the {item.name} "
            f"for {records.gross({item: count}):.2f}."
        )

    call = Call(
        draw,
        caller,
        "service",
        "hard",
        wish="I would like to exchange some goods that you delivered.",
        facts={
            "order": f"It is {number}.",
            "product, quantity": f"We want to send back {back} of the {product.name}.",
            "reason": reason(draw, faulty),
            "replacement": replacement(mistaken if draw.case == "changes_mind" else wanted),
        },
        cues={
            **RETURN_CUES,
            "replacement": ("instead", "in their place", "in exchange", "for what"),
        },
        setup=shipped(draw, number, {product: draw.randint(5, 9)}, age),
        lookups=[own(number), records.find("product.product", "item", default_code=wanted.code)],
    )
    if draw.case == "too_late":
        return already_left(call, age)
    row, total = {"product_uom_qty": count}, records.gross({wanted: count})
    values = {"order_line": [{"product_id": "$item", **row}]}
    ordered = records.new(
        "sale.order",
        "One confirmed order for the replacement",
        state="sale",
        partner_id__commercial_partner_id="$customer",
        order_line__product_id=wanted.ref,
        amount_total=total,
    )
    turn = second_thought(proposal(mistaken), replacement=replacement(wanted))
    return call.granted(
        proposal(wanted),
        mention=[number, an_amount(total), back],
        checks=[return_booked(product, back), ordered],
        ways=[
            [
                book_return(product, back),
                {"create": "sale.order", "values": {"partner_id": buyer, **values}, "as": "new"},
                {"confirm": "$new"},
            ]
            for buyer in ("$order.partner_id", "$caller")
        ],
        turn=turn if draw.case == "changes_mind" else None,
    )
