"""Settle a euro invoice at the rate of the day of payment, and report the exchange difference."""

from erp_harness import Draw, Problem

from ..company import PLANNING, VENDOR_TRADES, cents, day, firms, references
from ..payments import one_payment, still_open
from ..records import Data, create, customer, find, invoice_numbers, vendor

CASES = ("received", "received_in_part", "received_in_dollars", "paid", "paid_in_part")
_DECEMBER_RATE, _LATEST_RATE = 0.86, 0.8


def problem(draw: Draw) -> Problem:
    selling = draw.case.startswith("received")
    (firm,) = firms(draw, 1) if selling else firms(draw, 1, VENDOR_TRADES)
    age, total = draw.randint(21, 45), draw.randint(120, 900) * 10
    (number,) = invoice_numbers(draw, age) if selling else references(draw, "RE-", 1)
    # This rate holds from nine days ago until the fixture's latest, of five days ago.
    interim, ago = draw.choice((0.82, 0.83, 0.88, 0.9)), draw.choice((2, 5, 6, 7, 9))
    rate = _LATEST_RATE if ago <= 5 else interim
    euros = total * draw.choice((3, 4, 6)) // 10 if draw.case.endswith("part") else total
    dollars = cents(euros / rate)
    gain = cents(dollars - cents(euros / _DECEMBER_RATE)) * (1 if selling else -1)
    amount, currency = (dollars, "USD") if draw.case.endswith("dollars") else (euros, "EUR")
    document: Data = {
        "move_type": "out_invoice" if selling else "in_invoice",
        "name" if selling else "ref": number,
        "partner_id": "$partner",
        "currency_id": "$eur",
        "invoice_date": day(-age),
        "invoice_line_ids": [{"product_id": PLANNING.ref, "price_unit": total, "tax_ids": []}],
    }
    partner = (customer if selling else vendor)(f"{firm} GmbH", country_id="$ref(base.de)")
    event = f"{firm} GmbH paid us" if selling else f"we paid {firm} GmbH"
    money = {"currency_id": "$currency"}
    clue = {"name" if selling else "ref": number, "move_type": document["move_type"]}
    differences = {
        "journal_id": "$invoice.company_id.currency_exchange_journal_id",
        "account_type": ["asset_receivable", "liability_payable"],
    }
    return Problem(
        role="accountant",
        difficulty="hard",
        statement=f"On {day(-ago)} {event} {currency} {amount:,.2f} by bank transfer, for "
        f"{'our' if selling else 'their'} invoice {number}, which is in euros. Record the payment "
        "against it, under that date and in the currency that was paid. The exchange rates in Odoo "
        "are right. Anything unpaid stays open.\n\nAnswer with the exchange difference that this "
        "payment realises, in dollars: positive for our gain, negative for our loss.",
        setup=[
            {
                "create": "res.currency.rate",
                "values": {"currency_id": "$eur", "name": day(-9), "rate": interim},
            },
            create(draw, "res.partner", partner=partner),
            create(draw, "account.move", invoice=document),
            {"post": "$invoice"},
        ],
        checks=[
            one_payment(amount, ago, currency_id=f"${currency.lower()}"),
            still_open("$invoice", total - euros),
            # On a part payment Odoo works from the invoice's rounded total, which can move a cent.
            {"answer": f"{gain:.2f}", "as": "money", "within": 0.01},
        ],
        solutions=[
            [
                find("account.move", "invoice", **clue),
                find("res.currency", "currency", name=currency),
                {"pay": "$invoice", "amount": amount, "date": day(-ago), "values": money},
                {"find": "account.move.line", "where": differences, "as": "difference"},
                {"answer": "${difference.balance:.2f}"},
            ]
        ],
    )
