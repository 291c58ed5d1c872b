"""Apply money that is in the books already, instead of recording it a second time."""

from erp_harness import Draw, Problem

from ..company import cents, firms, references
from ..payments import no_payment, payment, still_open
from ..records import Data, basket, create, customer, find, gross, invoice, invoice_numbers

CASES = ("by_memo", "by_amount", "covers_two", "two_instalments", "overpaid")


def problem(draw: Draw) -> Problem:
    (firm,), ages = firms(draw, 1), draw.sample(range(12, 60), 3)
    keys = ("first", "second", "third")
    numbers = dict(zip(keys, invoice_numbers(draw, *ages), strict=True))
    orders = dict(zip(keys, draw.shuffled(references(draw, "PO-", 3)), strict=True))
    ((product, quantity),) = basket(draw, 1, 4, 9).items()
    # No total is the sum of others. Where a memo decides, two are equal.
    by_memo = draw.case not in ("by_amount", "covers_two")
    counts = (quantity, quantity if by_memo else quantity + 1, 2 * quantity + 3)
    lines = {key: {product: count} for key, count in zip(keys, counts, strict=True)}
    totals = {key: gross(lines[key]) for key in keys}
    total, memo = totals["first"], f"Our order {orders['first']}"
    part, extra = int(total * 0.4), draw.randint(2, 9) * 10
    receipts: dict[str, list[tuple[float, str]]] = {
        "by_memo": [(total, memo)],
        "by_amount": [(total, "Transfer")],
        "covers_two": [(cents(total + totals["second"]), "Transfer")],
        "two_instalments": [(part, memo), (int(total * 0.35), f"Towards {numbers['first']}")],
        "overpaid": [(total + extra, memo)],
    }
    received = receipts[draw.case]
    paid = keys[:2] if draw.case == "covers_two" else keys[:1]
    left = totals | dict.fromkeys(paid, 0)
    if draw.case == "two_instalments":
        left["first"] = cents(total - sum(amount for amount, _ in received))
    payments = {
        f"payment_{n}": payment("$customer", amount, draw.randint(1, 9), memo=text)
        for n, (amount, text) in enumerate(received)
    }
    invoices = {
        key: invoice("$customer", lines[key], age, name=numbers[key], ref=orders[key])
        for key, age in zip(keys, ages, strict=True)
    }
    theirs: Data = {"partner_id__name": firm, "move_type": "out_invoice"}
    steps = [{**find("account.payment", "payments", partner_id__name=firm), "many": True}]
    for key in paid:
        clue = {"ref": orders[key]} if by_memo else {"amount_total": totals[key]}
        steps += [
            find("account.move", key, **theirs, **clue),
            {"apply": "$payments", "to": f"${key}"},
        ]
    return Problem(
        role="accountant",
        difficulty="medium",
        statement=f"{firm} complains that our reminder lists invoices that they have paid. Their "
        "money did arrive. Put their account right: each payment belongs to the invoice that its "
        "memo points to, or else to the invoice or invoices that add up to exactly its amount. "
        "Whatever is left of a payment stays on their account, applied to nothing.\n\n"
        "Answer with the sum that is still open on their invoices afterwards, without deducting "
        "money that is applied to nothing.",
        answer=f"{sum(left.values()):.2f}",
        setup=[
            create(draw, "res.partner", customer=customer(firm)),
            create(draw, "account.move", **invoices),
            {"post": [f"${key}" for key in keys]},
            create(draw, "account.payment", **payments),
            {"post": [f"${key}" for key in payments]},
        ],
        checks=[*(still_open(f"${key}", left[key]) for key in paid), no_payment()],
        solutions=[
            [
                *steps,
                {**find("account.move", "invoices", **theirs), "many": True},
                {"answer": "${invoices.amount_residual.sum:.2f}"},
            ]
        ],
    )
