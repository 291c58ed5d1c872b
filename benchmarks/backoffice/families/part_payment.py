"""Record a payment that falls short, and decide whether the rest stays open."""

from erp_harness import Draw, Problem

from ..company import cents, day, firms, references
from ..payments import one_payment, still_open
from ..records import Data, basket, create, customer, find, gross, invoice, invoice_numbers

CASES = ("stays_open", "written_off", "just_too_short", "second_instalment", "in_cash")


def _write_off(amount: float) -> list[Data]:
    """As a journal entry of today. The statement leaves open which day the write-off has."""
    owed = {"account_id": "$invoice.partner_id.property_account_receivable_id", "credit": amount}
    lines = [
        {"account_id": "$fees", "debit": amount},
        {**owed, "partner_id": "$invoice.partner_id"},
    ]
    return [
        {"create": "account.move", "values": {"line_ids": lines}, "as": "entry"},
        {"post": "$entry"},
        {"apply": "$entry", "to": "$invoice"},
    ]


def problem(draw: Draw) -> Problem:
    (firm,), lines = firms(draw, 1), basket(draw, 2, 5, 12)
    reference, other_reference = draw.shuffled(references(draw, "PO-", 2))
    ages, arrived = draw.sample(range(10, 45), 2), draw.randint(1, 6)
    numbers, tolerance = invoice_numbers(draw, *ages), draw.choice((10, 15, 25))
    earlier = int(gross(lines) * 0.3) if draw.case == "second_instalment" else 0
    shortfall = {
        "written_off": tolerance - draw.choice((0, 2.5, 4)),
        "just_too_short": tolerance + draw.choice((0.5, 1.25)),
    }.get(draw.case, int(gross(lines) * draw.uniform(0.2, 0.5)))
    amount = cents(gross(lines) - earlier - shortfall)
    rest = shortfall if shortfall > tolerance else 0
    cash = draw.case == "in_cash"
    lookups, values = list[Data](), Data()
    if cash:
        lookups, values = [find("account.journal", "till", type="cash")], {"journal_id": "$till"}
    elif not rest:
        lookups = [find("account.account", "fees", name="Bank Fees")]
        values = {"payment_difference_handling": "reconcile", "writeoff_account_id": "$fees"}
    pay = {"pay": "$invoice", "amount": amount, "date": day(-arrived)}
    ways = [[{**pay, "values": values}]]
    if not rest:
        ways.append([pay, *_write_off(shortfall)])
    how = "in cash, which went into the Cash journal's till" if cash else "into our bank"
    return Problem(
        role="accountant",
        difficulty="medium",
        statement=f"On {day(-arrived)}, {firm} paid {amount:,.2f} {how}, towards our invoice for "
        f"their purchase order {reference}. Record the payment under that date, against that "
        f"invoice. If no more than {tolerance:.2f} is then missing, write it off to the account "
        "Bank Fees. Anything more stays open.\n\n"
        "Answer with the amount that is still open on the invoice afterwards.",
        answer=f"{rest:.2f}",
        setup=[
            create(draw, "res.partner", customer=customer(firm)),
            create(
                draw,
                "account.move",
                invoice=invoice("$customer", lines, ages[0], name=numbers[0], ref=reference),
                other=invoice("$customer", lines, ages[1], name=numbers[1], ref=other_reference),
            ),
            {"post": ["$invoice", "$other"]},
            *([{"pay": "$invoice", "amount": earlier, "date": day(-9)}] if earlier else []),
        ],
        checks=[
            one_payment(amount, arrived, journal_id="$cash" if cash else "$bank"),
            still_open("$invoice", rest),
        ],
        solutions=[
            [
                find("account.move", "invoice", ref=reference, move_type="out_invoice"),
                *lookups,
                *way,
                {"answer": "${invoice.amount_residual:.2f}"},
            ]
            for way in ways
        ],
    )
