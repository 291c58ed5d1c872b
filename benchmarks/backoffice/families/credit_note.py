"""Credit part of an invoice, at the price that was charged and not at today's."""

from erp_harness import Draw, Problem

from ..company import cents, day, firms, taxed
from ..payments import still_open
from ..records import Data, basket, create, customer, find, invoice, invoice_numbers, net, new

CASES = ("damaged", "special_price", "discounted_line", "overcharged", "invoice_paid")


def problem(draw: Draw) -> Problem:
    (firm,), lines, age = firms(draw, 1), basket(draw, 3, 5, 12), draw.randint(4, 40)
    (number,), product = invoice_numbers(draw, age), draw.choice(list(lines))
    step = draw.randint(2, 6)
    price = product.price + {"special_price": -step, "overcharged": step}.get(draw.case, 0)
    discount = draw.choice((20, 40)) if draw.case == "discounted_line" else 0
    charged = price * (100 - discount) / 100
    original = invoice("$customer", lines, age, name=number)
    original["invoice_line_ids"][list(lines).index(product)] |= {
        "price_unit": price,
        "discount": discount,
    }
    total = taxed(net(lines) + (charged - product.price) * lines[product])
    quantity, unit = draw.randint(1, 4), charged
    complaint = (
        f"{quantity} x {product.name} ({product.code}) on invoice {number} arrived damaged. "
        "Nothing is coming back. Credit them what they were charged for the damaged goods"
    )
    steps: list[Data] = [
        {"credit": "$invoice", "quantities": {product.code: quantity}, "as": "note"}
    ]
    if draw.case == "overcharged":
        quantity, unit = lines[product], step
        complaint = (
            f"invoice {number} overcharges for the {product.name} ({product.code}): we had agreed "
            f"on {product.price:.2f} each before tax. Credit them the difference"
        )
        edit = [[1, "$note.invoice_line_ids.0", {"price_unit": unit}]]
        steps[0]["quantities"] = {product.code: quantity}
        steps.append({"write": "$note", "values": {"invoice_line_ids": edit}})
    credit, paid = taxed(quantity * unit), draw.case == "invoice_paid"
    return Problem(
        role="accountant",
        difficulty="medium",
        statement=f"{firm} is right that {complaint}, with its tax, in one posted credit note "
        "that shows the product. The invoice itself stands. Set the credit off against it if it "
        "is still open; otherwise the credit stays on their account.\n\n"
        "Answer with the credit note's total, as a positive amount.",
        answer=f"{credit:.2f}",
        setup=[
            create(draw, "res.partner", customer=customer(firm)),
            create(draw, "account.move", invoice=original),
            {"post": "$invoice"},
            *([{"pay": "$invoice", "date": day(-2)}] if paid else []),
        ],
        checks=[
            new(
                "account.move",
                "One posted credit note",
                state="posted",
                amount_total=credit,
                invoice_line_ids__product_id={"some": product.ref},
            ),
            still_open("$invoice", 0 if paid else cents(total - credit)),
        ],
        solutions=[
            [
                find("account.move", "invoice", name=number),
                *steps,
                {"post": "$note"},
                {"answer": "${note.amount_total:.2f}"},
            ]
        ],
    )
