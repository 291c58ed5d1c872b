"""Invoice what a customer has received and not been invoiced for, and no more."""

from erp_harness import Draw, Problem

from ..company import firms, references
from ..records import Data, basket, by_code, create, customer, find, gross, new, order

CASES = ("part_delivered", "line_not_delivered", "second_delivery", "returned", "billed_on_order")


def problem(draw: Draw) -> Problem:
    (firm,), (number,) = firms(draw, 1), references(draw, "SO", 1)
    lines = basket(draw, 2, 6, 14)
    short, whole = lines
    sent = 0 if draw.case == "line_not_delivered" else draw.randint(2, lines[short] - 2)
    kept = {short: sent, whole: lines[whole]}
    due = {product: quantity for product, quantity in kept.items() if quantity}
    history: list[Data] = [{"deliver": "$order", "quantities": by_code(due)}]
    policy, correction = list[Data](), list[Data]()
    if draw.case == "second_delivery":
        history += [{"invoice": "$order", "posted": True}, {"deliver": "$order"}]
        due = {short: lines[short] - sent}
    elif draw.case == "returned":
        back = {short.code: lines[short] - sent}
        history = [{"deliver": "$order"}, {"return": "$order", "quantities": back}]
    elif draw.case == "billed_on_order":
        # Odoo now proposes the whole quantity.
        policy = [{"write": short.ref, "values": {"invoice_policy": "order"}}]
        correction = [
            find("$invoice.invoice_line_ids", "line", product_id__default_code=short.code),
            {
                "write": "$invoice",
                "values": {"invoice_line_ids": [[1, "$line", {"quantity": sent}]]},
            },
        ]
    return Problem(
        role="billing",
        difficulty="medium",
        statement=f"Invoice {firm} on order {number}, and post the invoice. We have promised to "
        "charge them only for goods that have reached them and that they have kept, and nothing "
        "may be charged twice. The order must show what has been invoiced.\n\n"
        "Answer with the new invoice's total.",
        answer=f"{gross(due):.2f}",
        setup=[
            *policy,
            create(draw, "res.partner", customer=customer(firm)),
            create(draw, "sale.order", order=order("$customer", lines, name=number)),
            {"confirm": "$order"},
            *history,
        ],
        checks=[new("account.move", "One posted invoice", state="posted", amount_total=gross(due))],
        solutions=[
            [
                find("sale.order", "order", name=number),
                {"invoice": "$order", "as": "invoice"},
                *correction,
                {"post": "$invoice"},
                {"answer": "${invoice.amount_total:.2f}"},
            ]
        ],
    )
