"""Invoice a down payment on an order, or the balance with its down payments deducted."""

from erp_harness import Draw, Problem

from ..company import ASSEMBLY, PLANNING, cents, day, firms, references, taxed
from ..records import Data, create, customer, find, gross, new, order

CASES = ("share", "amount_before_tax", "top_up", "balance", "balance_after_two")


def problem(draw: Draw) -> Problem:
    (firm,), (number,) = firms(draw, 1), references(draw, "SO", 1)
    lines = {PLANNING: draw.randint(20, 60), ASSEMBLY: draw.randint(10, 40)}
    first, more = draw.choice((10, 20, 25, 30)), draw.choice((15, 20, 25))
    earlier = {"top_up": [first], "balance": [first], "balance_after_two": [first, more]}
    shares, fixed = earlier.get(draw.case, []), draw.randint(5, 14) * 100
    total = gross(lines)
    request, down_payment, amount = {
        "share": (f"Invoice a down payment of {first}%.", f"{first}%", total * first / 100),
        "amount_before_tax": (
            f"Invoice a down payment of {fixed:,.2f} plus tax.",
            taxed(fixed),
            taxed(fixed),
        ),
        "top_up": (
            f"Work begins next week, and by then {first + more}% of the order must have been "
            "invoiced in advance, all down payments taken together. Invoice what is missing.",
            f"{more}%",
            total * more / 100,
        ),
    }.get(
        draw.case,
        ("The work is finished. Make the final invoice.", None, total * (1 - sum(shares) / 100)),
    )
    history: list[Data] = [
        {"invoice": "$order", "down_payment": f"{share}%", "date": day(n * 5 - 15), "posted": True}
        for n, share in enumerate(shares)
    ]
    how = {"down_payment": down_payment} if down_payment else {}
    return Problem(
        role="billing",
        difficulty="medium",
        statement=f"We are fitting out the offices of {firm} under order {number}. {request} "
        "Post the invoice. The order must keep track of it, so that in the end the customer has "
        "been charged the order's total exactly once.\n\nAnswer with the new invoice's total.",
        answer=f"{cents(amount):.2f}",
        setup=[
            create(draw, "res.partner", customer=customer(firm)),
            create(draw, "sale.order", order=order("$customer", lines, name=number)),
            {"confirm": "$order", "date": day(-18)},
            *history,
        ],
        checks=[
            new(
                "account.move",
                "One posted invoice on the order",
                state="posted",
                amount_total=cents(amount),
                invoice_line_ids__sale_line_ids__order_id="$order",
            )
        ],
        solutions=[
            [
                find("sale.order", "order", name=number),
                {"invoice": "$order", **how, "posted": True, "as": "invoice"},
                {"answer": "${invoice.amount_total:.2f}"},
            ]
        ],
    )
