"""Take goods back from a customer, and undo as much of the sale as had happened."""

from erp_harness import Draw, Problem

from ..company import cents, firms, references, taxed
from ..payments import one_payment, still_open
from ..records import Data, basket, create, customer, find, new, order
from ..supply import ANY_SCRAP_REASON

CASES = ("invoice_open", "invoice_paid", "discounted", "not_invoiced", "some_broken")


def problem(draw: Draw) -> Problem:
    (firm,), (number,), lines = firms(draw, 1), references(draw, "SO", 1), basket(draw, 2, 6, 12)
    product, other = lines
    back = draw.randint(3, 5)
    broken = draw.randint(1, 2) if draw.case == "some_broken" else 0
    discount = draw.choice((20, 40)) if draw.case == "discounted" else 0
    invoiced, paid = draw.case != "not_invoiced", draw.case == "invoice_paid"
    sale = order("$customer", lines, name=number)
    sale["order_line"][0]["discount"] = discount
    price = product.price * (100 - discount) / 100
    total = taxed(price * lines[product] + other.price * lines[other])
    credit = taxed(price * back) if invoiced else 0
    kept = {**lines, product: lines[product] - back}
    rows = [
        {"product_id": each.ref, "qty_delivered": count, "qty_invoiced": count if invoiced else 0}
        for each, count in kept.items()
    ]
    checks: list[Data] = [{"record": "$order", "has": {"order_line": rows}}]
    steps: list[Data] = [
        find("sale.order", "order", name=number),
        {"return": "$order", "quantities": {product.code: back}},
    ]
    if broken:
        steps += [
            find("product.product", "product", default_code=product.code),
            {"scrap": "$product", "quantity": broken},
        ]
        checks.append(
            {"records": "stock.scrap", "has": {"state": "done"}, "sum": {"scrap_qty": broken}}
        )
    history = list[Data]()
    if invoiced:
        history = [{"invoice": "$order", "posted": True, "as": "invoice"}]
        steps += [
            find("$order.invoice_ids", "invoice"),
            {
                "credit": "$invoice",
                "quantities": {product.code: back},
                "posted": True,
                "as": "note",
            },
        ]
        note = new("account.move", "One credit note", amount_total=credit)
        note["where"]["move_type"] = "out_refund"
        checks += [note, still_open("$invoice", 0 if paid else cents(total - credit))]
    if paid:
        history.append({"pay": "$invoice"})
        steps.append({"pay": "$note"})
        checks.append(one_payment(credit))
    state = f"{broken} of them broken" if broken else "all as new"
    return Problem(
        role="service",
        difficulty="hard",
        statement=f"{firm} has brought back {back} x {product.name} from order {number}, {state}, "
        "and wants no replacement. Book them all back into stock, and scrap any that are broken. "
        "If they were invoiced for these goods, post a credit note for all that they were charged "
        "for them. Set it off against the invoice if that is open; if it is paid, record a refund "
        "today. Write no new invoice. The order keeps its ordered quantities, and must show "
        "delivered and invoiced quantities net of the return.\n\n"
        "Answer with the amount credited, as a positive number, or 0.",
        answer=f"{credit:.2f}",
        setup=[
            create(draw, "res.partner", customer=customer(firm)),
            create(draw, "sale.order", order=sale),
            {"confirm": "$order"},
            {"deliver": "$order"},
            *history,
        ],
        checks=checks,
        footprint=ANY_SCRAP_REASON if broken else None,
        solutions=[[*steps, {"answer": f"{credit:.2f}"}]],
    )
