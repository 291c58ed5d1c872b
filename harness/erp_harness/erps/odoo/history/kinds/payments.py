"""Recording a payment against the invoices or bills that it settles."""

from erp_harness.erps.odoo.history.draft import Kind, ProblemDraft
from erp_harness.erps.odoo.history.ledger import ITEM, MATCH, matches_of_items
from erp_harness.erps.odoo.history.matching import (
    other_items,
    payment_step,
    require_told,
    set_up_invoices,
)
from erp_harness.erps.odoo.history.partners import address_of, company_of
from erp_harness.erps.odoo.history.source import Source, money
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.states import States
from erp_harness.erps.odoo.history.steps import Skip

_INVOICES = ("out_invoice", "in_invoice", "out_refund", "in_refund")


class Payments(Kind):
    name = "payments"
    model = "account.payment"
    done = (
        ("state", "in", ("in_process", "paid")),
        "|",
        ("move_id.line_ids.matched_debit_ids.debit_move_id.move_id.move_type", "in", _INVOICES),
        ("move_id.line_ids.matched_credit_ids.credit_move_id.move_id.move_type", "in", _INVOICES),
    )
    role = "accountant"
    amount = "amount_company_currency_signed"
    dated = "date"

    async def moment(self, states: States, record: Row) -> str:
        matches = await _new_matches(states, record)
        return str(matches[0]["create_date"] if matches else record["create_date"])

    async def write(self, draft: ProblemDraft) -> None:
        later, payment = draft.later, draft.record
        if not (matches := await _new_matches(draft.states, payment)):
            raise Skip("it was not matched in the books")
        entry = await later.get("account.move", payment["move_id"])
        draft.setup.unmatched = {match["id"] for match in matches}
        ids = dict.fromkeys(item["move_id"] for item in await other_items(later, entry, matches))
        moves = await later.get_all("account.move", list(ids))
        # The entry for a difference in exchange rates is matched too.
        if not (moves := [move for move in moves if move["move_type"] != "entry"]):
            raise Skip("it settles no invoice")
        invoices = await set_up_invoices(draft, moves)
        source = draft.source = await _advice(draft)
        await require_told(draft, source, invoices, partner_is_known=True)
        found = [await draft.solution.find("account.move", move["id"]) for move in moves]
        if await _was_entered_before(draft, entry):
            await _apply(draft, found)
        else:
            await _register(draft, found)


async def _new_matches(states: States, payment: Row) -> list[Row]:
    """Return the matches with invoices that the payment got on the first day that it got any."""
    entry = await states.later.get("account.move", payment["move_id"])
    items = await states.later.get_all(ITEM, entry.get("line_ids", []))
    owed = (item for item in items if item["account_id"] == payment["destination_account_id"])
    matches = await matches_of_items(states.later, owed)
    new = [match for match in matches if not await states.old(MATCH, match["id"])]
    days = [states.day_of(match["create_date"]) for match in new]
    return [match for match, day in zip(new, days, strict=True) if day == days[0]]


async def _was_entered_before(draft: ProblemDraft, entry: Row) -> bool:
    entered = draft.states.day_of(entry["create_date"])
    is_old = bool(await draft.states.old("account.payment", draft.record["id"]))
    return is_old or entered < draft.states.day_of(draft.setup.moment)


async def _advice(draft: ProblemDraft) -> Source:
    later, payment = draft.later, draft.record
    partner = address_of(await company_of(draft, payment["partner_id"]))
    journal = await draft.states.as_seen("account.journal", payment["journal_id"])
    currency = await later.get("res.currency", payment["currency_id"])
    return Source.written(
        "payment.txt",
        f"Received from {partner}"
        if payment["payment_type"] == "inbound"
        else f"Paid to {partner}",
        f"Amount: {money(payment['amount'])} {currency['name']}",
        f"Date: {payment['date']}",
        f"Journal: {journal['name']}",
        payment["memo"] and f"Text: {payment['memo']}",
    )


async def _apply(draft: ProblemDraft, invoices: list[str]) -> None:
    payment = draft.record
    await draft.setup.payment(payment["id"])
    draft.statement = (
        "The payment in payment.txt is in Odoo already. Set it off against what it settles."
    )
    where = {"partner_id": await draft.find("res.partner", payment["partner_id"])}
    where |= {name: payment[name] for name in ("date", "amount")}
    found = draft.solution.add({"find": "account.payment", "where": where}, "payment")
    for invoice in invoices:
        draft.solution.add({"apply": found, "to": invoice})


async def _register(draft: ProblemDraft, invoices: list[str]) -> None:
    payment = draft.record
    draft.statement = "Record the payment in payment.txt, as one payment, against what it settles."
    draft.solution.add(await payment_step(payment, invoices, draft.find))
    where = {"state not in": ["draft", "canceled"]}
    check = {"records": "account.payment", "new": True, "where": where}
    total = {"amount": payment["amount"]}
    draft.checks.append({"name": "The payment is recorded", **check, "sum": total})
