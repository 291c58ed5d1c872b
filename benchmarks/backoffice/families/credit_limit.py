"""Confirm an order that fits the customer's credit limit, and hold one that does not."""

from erp_harness import Draw, Problem

from ..company import PLANNING, cents, day, firms, people, references
from ..records import Data, basket, create, customer, find, gross, invoice, order

CASES = (
    *("fits", "fits_after_payment", "fits_without_quotation"),
    *("over_with_tax", "over_with_open_order", "over_with_contact"),
)


def problem(draw: Draw) -> Problem:
    (firm,), (number, other_number) = firms(draw, 1), draw.shuffled(references(draw, "SO", 2))
    lines, invoiced = basket(draw, 2, 10, 20), basket(draw, 2, 10, 20)
    other = {PLANNING: draw.randint(6, 20)}
    paid = int(gross(invoiced) * 0.6) if draw.case == "fits_after_payment" else 0
    ordered = draw.case in ("fits", "over_with_open_order")
    exposure = gross(lines) + gross(invoiced) - paid + (gross(other) if ordered else 0)
    fits = draw.case.startswith("fits")
    # So near that overlooking any one item gives the other decision.
    limit = (int(exposure) // 50 + (2 if fits else -1)) * 50
    billed = "$contact" if draw.case == "over_with_contact" else "$customer"
    history: list[Data] = [{"confirm": "$other"}] if ordered else []
    history += [{"pay": "$invoice", "amount": paid, "date": day(-3)}] if paid else []
    orders = {"order": order("$customer", lines, name=number)}
    if ordered or draw.case == "fits_without_quotation":
        orders["other"] = order("$customer", other, name=other_number)
    room = f"{cents(limit - exposure):.2f}"
    return Problem(
        role="billing",
        difficulty="medium",
        statement=f"{firm} has accepted quotation {number}. Confirm it if their credit limit "
        "allows, and otherwise leave it as it is for the credit manager.\n\nAgainst the limit "
        "count, all with tax and for the company and its people together: what is open on their "
        "posted invoices, their confirmed orders that are not yet invoiced, and this order.\n\n"
        "Either way, answer with the credit that is left when this order is counted: a negative "
        "amount if it goes over the limit.",
        answer=room,
        setup=[
            create(draw, "res.partner", customer=customer(firm, credit_limit=limit)),
            create(
                draw, "res.partner", contact={"name": people(draw, 1)[0], "parent_id": "$customer"}
            ),
            create(draw, "account.move", invoice=invoice(billed, invoiced, draw.randint(5, 19))),
            {"post": "$invoice"},
            create(draw, "sale.order", **orders),
            *history,
        ],
        checks=[{"record": "$order", "has": {"state": "sale" if fits else "draft"}}],
        solutions=[
            [
                find("sale.order", "order", name=number, partner_id__credit_limit=limit),
                *([{"confirm": "$order"}] if fits else []),
                {"answer": room},
            ]
        ],
    )
