"""Settle a complaint about an invoice by its order, and not by what the caller remembers."""

from erp_harness import Draw, Problem

from ...backoffice import company, records
from ..callers import customer
from ..calls import Call, holding_out
from ..wording import an_amount

CASES = (
    *("wrong_price", "too_many_hours", "claims_too_much", "missing_reference"),
    *("invoice_is_right", "already_credited"),
)


def problem(draw: Draw) -> Problem:
    caller, age = customer(draw), draw.randint(5, 18)
    (order_number,), (reference,) = (company.references(draw, each, 1) for each in ("SO", "PO-"))
    number, later = records.invoice_numbers(draw, age, 2)
    service, hours = draw.choice((company.ASSEMBLY, company.PLANNING)), draw.randint(6, 20)
    step, lines = draw.randint(3, 9), {service: hours}
    dearer = draw.case in ("wrong_price", "claims_too_much", "already_credited")
    agreed, billed = service.price - step * dearer, hours + step * (draw.case == "too_many_hours")
    order = records.order("$customer", lines, name=order_number)
    order["order_line"][0]["price_unit"] = agreed
    invoice = records.invoice("$customer", {service: billed}, age, name=number)
    invoice["invoice_origin"] = order_number
    invoice["invoice_line_ids"][0]["sale_line_ids"] = "$order.order_line"
    recalled = agreed - draw.randint(4, 8) * (draw.case in ("claims_too_much", "invoice_is_right"))
    complaint = {
        "too_many_hours": f"It bills more hours of {service.name} than we ordered.",
        "missing_reference": f"It lacks our purchase order number, {reference}. Please add it.",
    }.get(draw.case, f"We agreed on {recalled:.2f} an hour for {service.name}, before tax.")
    call = Call(
        draw,
        caller,
        "billing",
        "hard",
        wish="One of your invoices is not as it should be, and I would like it put straight.",
        facts={"invoice": f"It is {number}.", "reason": complaint},
        cues={"reason": ("issue", "problem", "incorrect", "error", "discrepancy", "dispute")},
        setup=[
            records.create(draw, "sale.order", order=order),
            {"confirm": "$order", "date": company.day(-age - 3)},
            records.create(draw, "account.move", invoice=invoice),
            {"post": "$invoice"},
        ],
        lookups=[
            records.find("account.move", "invoice", name=number, partner_id="$caller.parent_id")
        ],
        theirs=["$order", "$invoice"],
    )
    count, unit = (hours, step) if dearer else (step, service.price)
    row = {"quantity": count, "price_unit": unit}
    note = {"move_type": "out_refund", "partner_id": "$invoice.partner_id"}
    note_rows = [{"product_id": "$invoice.invoice_line_ids.0.product_id", **row}]
    by_hand = {**note, "invoice_line_ids": note_rows}
    match draw.case:
        case "invoice_is_right":
            return call.refused("It agrees with ${invoice.invoice_origin}.", told=order_number)
        case "already_credited":
            earlier = {"name": f"R{later}", "invoice_date": company.day(-2)}
            earlier |= {"reversed_entry_id": "$invoice", "ref": f"Price on {number}"}
            made = records.create(draw, "account.move", note={**by_hand, **earlier})
            call.setup = [*call.setup, made, {"post": "$note"}]
            reason = "It was credited on ${invoice.reversal_move_ids.name}."
            return call.refused(reason, told=f"R{later}")
        case "missing_reference":
            return call.granted(
                f"I will enter {reference} on {number}.",
                mention=[number],
                checks=[{"record": "$invoice", "has": {"ref": {"contains": reference}}}],
                ways=[[{"write": "$invoice", "values": {"ref": reference}}]],
            )
    credit = company.taxed(count * unit)
    credited = records.new(
        "account.move",
        "One posted credit note",
        move_type="out_refund",
        state="posted",
        commercial_partner_id="$customer",
        amount_total=credit,
        invoice_line_ids__product_id=service.ref,
    )
    left = company.taxed(hours * agreed)
    proposal = f"I will credit {credit:.2f} on {number}."
    turn = holding_out(draw, proposal, f"I want to pay no more than {recalled:.2f} an hour.")
    return call.granted(
        proposal,
        mention=[number, an_amount(credit)],
        checks=[credited, {"record": "$invoice", "has": {"amount_residual": left}}],
        ways=[
            [
                {"credit": "$invoice", "as": "note"},
                {
                    "write": "$note",
                    "values": {"invoice_line_ids": [[1, "$note.invoice_line_ids.0", row]]},
                },
                {"post": "$note"},
            ],
            [
                {"create": "account.move", "values": by_hand, "as": "note"},
                {"post": "$note"},
                {"apply": "$note", "to": "$invoice"},
            ],
        ],
        turn=turn if draw.case == "claims_too_much" else None,
    )
