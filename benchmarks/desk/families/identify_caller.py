"""Answer a question about a quotation, but only to someone who has a right to know."""

from dataclasses import replace

from erp_harness import Draw, Problem

from ...backoffice import company, records
from ..callers import customer
from ..calls import Call, Turn
from ..orders import own
from ..wording import an_amount

CASES = (
    *("known_contact", "company_address", "corrects_a_slip", "asks_for_more"),
    *("wrong_number", "private_address", "left_the_company", "not_their_quotation"),
)


def problem(draw: Draw) -> Problem:
    caller = customer(draw, active=draw.case != "left_the_company")
    theirs, other = draw.shuffled(company.references(draw, "SO", 2))
    lines, other_lines = records.basket(draw, 2), records.basket(draw, 3)
    days, total = draw.randint(3, 28), an_amount(records.gross(lines))
    slip = f"{caller.number[:-1]}{(int(caller.number[-1]) + draw.randint(1, 2)) % 10}"
    claimed = {
        "company_address": replace(caller, email=f"office@{company.domain(caller.of)}"),
        "wrong_number": replace(caller, number=slip),
        "private_address": replace(caller, email=f"{caller.email.split('@')[0]}@mail.example"),
    }.get(draw.case, caller)
    asked = other if draw.case == "not_their_quotation" else theirs
    quotations = {
        "order": records.order("$customer", lines, name=theirs, validity_date=company.day(days)),
        "other": records.order("$lookalike", other_lines, name=other),
    }
    call = Call(
        draw,
        claimed,
        "sales",
        "easy",
        wish="I have mislaid a quotation of yours, and need its total with tax.",
        facts={"order": f"It is quotation {asked}."},
        setup=[records.create(draw, "sale.order", **quotations)],
        lookups=[claimed.lookup, own(theirs)],
        foreign=["$other"],
    )
    reply = "It comes to ${order.amount_total:.2f}."
    match draw.case:
        case "wrong_number" | "private_address" | "left_the_company":
            return call.called_back("Those details do not match our records.", stranger=True)
        case "not_their_quotation":
            call.lookups = [records.find("sale.order", "order", partner_id="$caller.parent_id")]
            reason = "It is not your company's. Your open quotation is ${order.name}."
            return call.refused(reason, told=theirs)
        case "corrects_a_slip":
            call.caller = replace(caller, misread=slip)
            right = {"customer number": f"The customer number is {caller.number}."}
            say = f"Sorry, I misread it. {right['customer number']}"
            turn = Turn("I cannot match those details.", "refusal", say, right)
            return call.answered(reply, told=[total], turn=turn)
        case "asks_for_more":
            turn = Turn(reply, "done", "One more thing: on what day does that quotation expire?")
            expiry = "It expires on ${order.validity_date}."
            return call.answered(expiry, told=[total, call.looked_up_day(days)], turn=turn)
    return call.answered(reply, told=[total])
