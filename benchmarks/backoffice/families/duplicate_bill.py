"""Enter a vendor's invoice, unless the books hold it already."""

from erp_harness import Draw, Problem

from ..company import FREIGHT, VENDOR_TRADES, day, firms, lookalike, people, references
from ..records import Data, create, find, vendor
from ..supply import Charge, bill, entering, invoice_pdf, no_bill, one_bill

CASES = (
    *("entered", "same_amount_last_month", "entered_in_other_spelling"),
    *("same_number_from_another_vendor", "entered_under_a_contact", "entered_and_cancelled"),
)
_DUPLICATES = ("entered", "entered_in_other_spelling", "entered_under_a_contact")


def problem(draw: Draw) -> Problem:
    (firm,), (older_number, number) = firms(draw, 1, VENDOR_TRADES), references(draw, "F-", 2)
    lines, age = [Charge(FREIGHT, draw.randint(2, 9), draw.randint(40, 190))], draw.randint(4, 17)

    def booked(partner: str, reference: str, days_ago: int) -> Data:
        month = day(-days_ago)[:7].replace("-", "/")
        name = f"BILL/{month}/{draw.randint(100, 899):04}"
        return bill(partner, lines, days_ago, ref=reference, name=name)

    partner = {"entered_under_a_contact": "$contact", "same_number_from_another_vendor": "$other"}
    spelt = number.replace("F-", "f ") if draw.case == "entered_in_other_spelling" else number
    bills = {"older": booked("$vendor", older_number, age + 31)}
    if draw.case != "same_amount_last_month":
        bills["suspect"] = booked(partner.get(draw.case, "$vendor"), spelt, age)
    contact = {"name": people(draw, 1)[0], "parent_id": "$vendor", "type": "invoice"}
    other = vendor(lookalike(draw, firm, VENDOR_TRADES))
    setup: list[Data] = [create(draw, "res.partner", vendor=vendor(firm), other=other)]
    if draw.case == "entered_under_a_contact":
        setup.append(create(draw, "res.partner", contact=contact))
    setup += [create(draw, "account.move", **bills), {"post": [f"${name}" for name in bills]}]
    setup += [{"cancel": "$suspect"}] if draw.case == "entered_and_cancelled" else []
    duplicate = draw.case in _DUPLICATES
    held = [
        find("account.move", "bill", commercial_partner_id__name=firm, invoice_date=day(-age)),
        {"answer": "$bill.name"},
    ]
    return Problem(
        role="payables",
        difficulty="medium",
        statement="invoice.pdf turned up in the shared mailbox. Every vendor's invoice must be "
        "in our books exactly once, as a posted bill. If this one is, change nothing. If not, "
        "enter and post it as it reads: with its date, its number as the reference, and its item "
        "on our product. Do not pay it, and leave the existing bills as they are.\n\n"
        "Either way, answer with our own number of the posted bill that holds this invoice.",
        answer=bills["suspect"]["name"] if duplicate else None,
        documents={"invoice.pdf": invoice_pdf(firm, number, lines, f"Invoice date: {day(-age)}")},
        setup=setup,
        checks=[no_bill() if duplicate else one_bill(lines)],
        solutions=[
            held if duplicate else entering(firm, lines, ref=number, invoice_date=day(-age))
        ],
    )
