"""Enter a vendor's invoice from a PDF, where Odoo's defaults differ from what it says."""

from dataclasses import replace

from erp_harness import Draw, Problem

from ..company import FREIGHT, VENDOR_TRADES, day, firms, lookalike, references
from ..records import Data, create, vendor
from ..supply import Charge, charges, entering, invoice_pdf, one_bill

CASES = ("usual_terms", "other_terms", "line_discount", "untaxed_freight", "in_euros")


def problem(draw: Draw) -> Problem:
    (firm,), (number,) = firms(draw, 1, VENDOR_TRADES), references(draw, "F", 1)
    lines, age, days, currency = charges(draw, 2), draw.randint(2, 12), 30, "USD"
    values: Data = {"ref": number, "invoice_date": day(-age)}
    abroad: Data = {}
    if draw.case == "other_terms":
        days = draw.choice((15, 45))
        values["invoice_payment_term_id"] = f"$ref(account.account_payment_term_{days}days)"
    elif draw.case == "line_discount":
        lines[0] = replace(lines[0], discount=draw.choice((20, 40)))
    elif draw.case == "untaxed_freight":
        lines[1] = Charge(FREIGHT, 1, draw.randint(40, 140), taxed=False)
    elif draw.case == "in_euros":
        lines, currency = [replace(line, taxed=False) for line in lines], "EUR"
        abroad, values["currency_id"] = {"country_id": "$ref(base.de)"}, "$ref(base.EUR)"
    due = day(days - age)
    details = (f"Invoice date: {day(-age)}", f"Terms: {days} days net, due on {due}")
    return Problem(
        role="payables",
        difficulty="medium",
        statement="The post has brought invoice.pdf, for goods that were ordered by phone. There "
        "is no purchase order, and the warehouse sees to the stock. Enter it as a vendor bill and "
        "post it, with the vendor's invoice number as its reference and a line for each of its "
        "items, on our product. Dates, currency, quantities, prices and tax must be those of the "
        "invoice. Do not pay it.\n\nAnswer with the number that our books give the bill.",
        documents={"invoice.pdf": invoice_pdf(firm, number, lines, *details, currency=currency)},
        setup=[
            create(
                draw,
                "res.partner",
                vendor=vendor(firm, **abroad),
                lookalike=vendor(lookalike(draw, firm, VENDOR_TRADES)),
            )
        ],
        checks=[one_bill(lines, invoice_date_due=due, currency_id=f"${currency.lower()}")],
        solutions=[entering(firm, lines, **values)],
    )
