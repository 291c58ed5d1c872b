"""Confirm the quotation that a customer accepted, among several that look alike."""

from erp_harness import Draw, Problem

from ..company import CITIES, day, firms, references
from ..records import basket, create, customer, find, gross, in_words, order

CASES = ("by_content", "by_total", "still_valid", "namesake", "changed_quantity")


def problem(draw: Draw) -> Problem:
    (firm,), (city, other_city) = firms(draw, 1), draw.sample(CITIES, 2)
    right, wrong, third = draw.shuffled(references(draw, "SO", 3))
    lines = basket(draw, 2)
    first = next(iter(lines))
    variant = {**lines, first: lines[first] + draw.randint(1, 4)}
    final = {**lines, first: variant[first] + 2} if draw.case == "changed_quantity" else lines
    request = {
        "by_content": f"the one for {in_words(lines)}",
        "by_total": f"the one that comes to {gross(lines):,.2f}",
        "still_valid": f"the one for {in_words(lines)} that has not expired",
        "namesake": f"the one for {in_words(lines)}",
        "changed_quantity": f"the one for {in_words(lines)}, except that they now want "
        f"{final[first]} of the {first.name}, at the same unit price",
    }[draw.case]
    rival = {
        "still_valid": order("$customer", lines, validity_date=day(-draw.randint(1, 9))),
        "namesake": order("$namesake", lines),
    }.get(draw.case, order("$customer", variant))
    edit = [
        find("sale.order.line", "line", order_id="$order", product_id__default_code=first.code),
        {"write": "$line", "values": {"product_uom_qty": final[first]}},
    ]
    return Problem(
        role="sales",
        difficulty="easy",
        statement=f"{firm} of {city} has accepted one of our quotations: {request}. "
        "Turn it into a sales order, and leave every other quotation as it is.\n\n"
        "Answer with the order's number.",
        answer=right,
        setup=[
            create(
                draw,
                "res.partner",
                customer=customer(firm, city=city),
                namesake=customer(firm, city=other_city),
            ),
            create(
                draw,
                "sale.order",
                order=order("$customer", lines, name=right),
                rival={**rival, "name": wrong},
                third=order("$namesake", variant, name=third),
            ),
        ],
        checks=[{"record": "$order", "has": {"state": "sale", "amount_total": gross(final)}}],
        solutions=[
            [
                {
                    "find": "sale.order",
                    "where": {
                        "partner_id.name": firm,
                        "partner_id.city": city,
                        "amount_total": gross(lines),
                        "validity_date >=": "$today",
                    },
                    "as": "order",
                },
                *(edit if final != lines else []),
                {"confirm": "$order"},
                {"answer": "$order.name"},
            ]
        ],
    )
