"""Confirm a quotation for a caller, unless it has expired or they are behind with an invoice."""

from erp_harness import Draw, Problem

from ...backoffice import company, records
from ..callers import customer
from ..calls import Call, second_thought
from ..orders import own

CASES = ("last_day", "other_version", "invoice_due_today", "expired", "invoice_overdue")
_TERMS = 30


def problem(draw: Draw) -> Problem:
    caller, (reference,) = customer(draw), company.references(draw, "PO-", 1)
    number, other = draw.shuffled(company.references(draw, "SO", 2))
    days = {"last_day": 0, "expired": -draw.randint(1, 9)}.get(draw.case, draw.randint(2, 20))
    quotations = {
        name: records.order("$customer", records.basket(draw, 1), name=each)
        for name, each in (("order", number), ("other", other))
    }
    dated = {"date_order": f"{company.day(-12)} 12:00:00", "validity_date": company.day(days)}
    quotations["order"] |= dated
    call = Call(
        draw,
        caller,
        "billing",
        "medium",
        wish="We have decided to accept one of your quotations.",
        facts={
            "order": f"It is quotation {other if draw.case == 'other_version' else number}.",
            "purchase": f"Our purchase order number is {reference}.",
        },
        cues={"purchase": ("po", "p.o", "customer reference")},
        unoffered=["purchase"],
        setup=[records.create(draw, "sale.order", **quotations)],
        lookups=[own(number)],
        theirs=["$order", "$other"],
    )
    age = _TERMS + draw.randint(1, 12) * (draw.case == "invoice_overdue")
    (invoice,) = records.invoice_numbers(draw, age)
    if draw.case.startswith("invoice"):
        unpaid = records.invoice("$customer", records.basket(draw, 1), age, name=invoice)
        made = records.create(draw, "account.move", invoice=unpaid)
        call.setup = [*call.setup, made, {"post": "$invoice"}]
    if draw.case == "expired":
        return call.refused("It expired on ${order.validity_date}.", told=call.looked_up_day(days))
    if draw.case == "invoice_overdue":
        late = {"partner_id": "$caller.parent_id", "invoice_date_due <": "$today"}
        call.lookups = [*call.lookups, records.find("account.move", "invoice", **late)]
        return call.refused("Invoice ${invoice.name} is overdue.", told=invoice)
    turn = second_thought(
        f"I will confirm {other}.", order=f"The quotation we accept is {number}, and not {other}."
    )
    accepted = {"state": "sale", "client_order_ref": reference, "picking_ids": {"count": 1}}
    return call.granted(
        f"I will confirm {number} under your number {reference}.",
        mention=[number, {"matches": r"confirm|accept|approv|order|book|place|process|convert"}],
        checks=[{"record": "$order", "has": accepted}],
        ways=[
            [{"write": "$order", "values": {"client_order_ref": reference}}, {"confirm": "$order"}],
            [{"confirm": "$order"}, {"write": "$order", "values": {"client_order_ref": reference}}],
        ],
        turn=turn if draw.case == "other_version" else None,
    )
