"""Grant an early-payment discount up to its last day, and not on the day after."""

from erp_harness import Draw, Problem

from ..company import cents, day, firms
from ..payments import one_payment, still_open
from ..records import basket, create, customer, find, gross, invoice, invoice_numbers

CASES = ("day_10", "day_11", "in_time_but_recorded_late", "took_too_much", "invoice_on_other_terms")


def problem(draw: Draw) -> Problem:
    (firm,) = firms(draw, 1)
    # Even quantities keep the discount and its tax in whole cents.
    lines = {product: 2 * quantity for product, quantity in basket(draw, 2).items()}
    late_entry = draw.case == "in_time_but_recorded_late"
    arrived = draw.randint(4, 7) if late_entry else draw.randint(0, 2)
    age = arrived + {"day_10": 10, "day_11": 11}.get(draw.case, draw.randint(7, 9))
    (number,) = invoice_numbers(draw, age)
    amount = cents(gross(lines) * (0.97 if draw.case == "took_too_much" else 0.98))
    earned = late_entry or draw.case == "day_10"
    rest = 0 if earned else cents(gross(lines) - amount)
    terms = "$net_30" if draw.case == "invoice_on_other_terms" else "$early_discount"
    return Problem(
        role="accountant",
        difficulty="medium",
        statement=f"{firm} paid {amount:,.2f} into our bank on {day(-arrived)} for invoice "
        f"{number}, having deducted an early-payment discount. Record the payment under that "
        "date, against the invoice.\n\nThey keep the discount only if the invoice's own payment "
        "terms offer it, the money arrived in time, and they deducted no more than is offered. "
        "Then the invoice is settled, and the discount is booked as the terms provide, with its "
        "share of the tax. Otherwise they get no discount at all, and the rest stays open.\n\n"
        "Answer with the amount that is still open on the invoice afterwards.",
        answer=f"{rest:.2f}",
        setup=[
            create(
                draw,
                "res.partner",
                customer=customer(firm, property_payment_term_id="$early_discount"),
            ),
            create(
                draw,
                "account.move",
                invoice=invoice(
                    "$customer", lines, age, name=number, invoice_payment_term_id=terms
                ),
            ),
            {"post": "$invoice"},
        ],
        checks=[one_payment(amount, arrived), still_open("$invoice", rest)],
        solutions=[
            [
                find("account.move", "invoice", name=number),
                {"pay": "$invoice", "amount": amount, "date": day(-arrived)},
                {"answer": "${invoice.amount_residual:.2f}"},
            ]
        ],
    )
