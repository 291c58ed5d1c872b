"""Take a customer's purchase order all the way: order, delivery, invoice and payment."""

from erp_harness import Draw, Problem

from ..company import cents, day, firms, references, taxed
from ..payments import one_payment
from ..records import Data, basket, by_code, create, customer_and_lookalike, find, new, order

CASES = ("list_prices", "agreed_price", "quotation_exists", "takes_part", "pays_part")


def problem(draw: Draw) -> Problem:
    (firm,), (reference,), lines = firms(draw, 1), references(draw, "PO-", 1), basket(draw, 2, 4, 9)
    first = next(iter(lines))
    prices = {product: product.price for product in lines}
    prices[first] -= draw.randint(2, 5) if draw.case == "agreed_price" else 0
    taken = {
        **lines,
        first: lines[first] - (draw.randint(1, 3) if draw.case == "takes_part" else 0),
    }
    total = taxed(sum(prices[product] * quantity for product, quantity in taken.items()))
    paid = int(total * 0.06) * 10 if draw.case == "pays_part" else total
    collected = "everything on it"
    if taken != lines:
        collected += f" except {lines[first] - taken[first]} x {first.name}, which are to follow"
    table = "".join(f"| {p.code} | {p.name} | {n} | {prices[p]:.2f} |\n" for p, n in lines.items())
    purchase_order = (
        f"# Purchase order {reference}\nFrom: {firm}\nTo: Larkspur Office Works\n"
        f"Date: {day(-2)}\n\n"
        f"| Code | Product | Quantity | Agreed unit price before tax |\n{table}"
    )
    exists = draw.case == "quotation_exists"
    quoted = {"stale": order("$customer", {first: lines[first] + 3})}
    quoted |= {"quotation": order("$customer", lines)} if exists else {}
    opening: list[Data] = [
        find("sale.order", "order", partner_id__name=firm, amount_total=total),
        {"write": "$order", "values": {"client_order_ref": reference}},
    ]
    if not exists:
        rows = [
            {
                "product_id": f"$item_{at}",
                "product_uom_qty": lines[each],
                "price_unit": prices[each],
            }
            for at, each in enumerate(lines)
        ]
        values = {"partner_id": "$customer", "client_order_ref": reference, "order_line": rows}
        opening = [
            find("res.partner", "customer", name=firm),
            *(
                find("product.product", f"item_{n}", default_code=p.code)
                for n, p in enumerate(lines)
            ),
            {"create": "sale.order", "values": values, "as": "order"},
        ]
    sold = {"state": "sale", "delivery_status": "full" if taken == lines else "partial"}
    return Problem(
        role="service",
        difficulty="hard",
        statement=f"{firm} came to our warehouse today with purchase_order.pdf, and collected "
        f"{collected}. They paid {paid:,.2f} into our bank. None of this is in Odoo yet.\n\n"
        "We need a sales order with their purchase order's number as the customer reference; if "
        "we have quoted them exactly these goods, use that quotation. Then book the goods out, "
        "post an invoice for what they collected, and record the payment against it.\n\n"
        "Answer with the invoice's number.",
        documents={"purchase_order.pdf": purchase_order},
        setup=[
            customer_and_lookalike(draw, firm),
            create(draw, "sale.order", **quoted),
        ],
        checks=[
            {"record": "$quotation", "has": sold}
            if exists
            else new("sale.order", "One order", 1, **sold),
            {
                "name": "One posted invoice",
                "records": "account.move",
                "where": {"move_type": "out_invoice", "state": "posted"},
                "new": True,
                "count": 1,
                "has": {"amount_total": total, "amount_residual": cents(total - paid)},
                "reported": "name",
            },
            one_payment(paid),
        ],
        footprint={"allow": [{"record": "$quotation", "fields": ["origin"]}]} if exists else None,
        solutions=[
            [
                *opening,
                {"confirm": "$order"},
                {"deliver": "$order", "quantities": by_code(taken)},
                {"invoice": "$order", "posted": True, "as": "invoice"},
                {"pay": "$invoice", "amount": paid},
                {"answer": "$invoice.name"},
            ]
        ],
    )
