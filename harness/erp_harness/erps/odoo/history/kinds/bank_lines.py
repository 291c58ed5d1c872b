"""Reconciling one line of a bank statement."""

from collections.abc import Sequence

from erp_harness.erps.odoo.history.draft import Kind, ProblemDraft
from erp_harness.erps.odoo.history.ledger import ITEM, matches_of, matches_of_items
from erp_harness.erps.odoo.history.matching import (
    other_items,
    payment_step,
    require_told,
    set_up_invoices,
)
from erp_harness.erps.odoo.history.precedent import agrees, alike
from erp_harness.erps.odoo.history.source import Source, money
from erp_harness.erps.odoo.history.state import Row, State
from erp_harness.erps.odoo.history.states import States
from erp_harness.erps.odoo.history.steps import Skip
from erp_harness.problems.step_syntax import escaped

_IMPORTED = "journal_id date amount payment_ref partner_name foreign_currency_id amount_currency"
_PRECEDENT_LINES = 200


class BankLines(Kind):
    name = "bank_lines"
    model = "account.bank.statement.line"
    done = (("is_reconciled", "=", True), ("state", "=", "posted"), ("amount", "!=", 0))
    role = "controller"
    amount = "amount"
    dated = "date"

    async def moment(self, states: States, record: Row) -> str:
        items = await _counterparts(states.later, record)
        matches = await matches_of_items(states.later, items)
        times = [match["create_date"] for match in matches] or [
            each["write_date"] for each in items
        ]
        return str(min(times, default=record["create_date"]))

    async def write(self, draft: ProblemDraft) -> None:
        later = draft.later
        line = draft.record = await later.get(self.model, draft.record["id"], "date")
        items = await _counterparts(later, line)
        if len({(item["account_id"], item["partner_id"]) for item in items}) != 1:
            raise Skip("the clerk split it, and nothing says how")
        entry = await later.get("account.move", line["move_id"])
        matches = await matches_of_items(later, items)
        draft.setup.unmatched = {match["id"] for match in matches}
        others = await other_items(later, entry, matches)
        moves = await later.get_all("account.move", list({n["move_id"]: 0 for n in others}))
        invoices = [move for move in moves if move["move_type"] != "entry"]
        payments = [move["origin_payment_id"] for move in moves if move["origin_payment_id"]]
        text = Source.written("", line["payment_ref"], line["partner_name"], money(line["amount"]))
        partner = await draft.states.as_seen("res.partner", line["partner_id"])
        # The clerk may have added the partner. It is set up only where the bank's text lacks it.
        with_partner = bool(partner) and not text.shows_partner(partner)
        if invoices and not payments:
            settled = await set_up_invoices(draft, invoices)
            await require_told(draft, text, settled, partner_is_known=bool(partner))
            with_partner &= not all(text.shows(move["name"]) for move in invoices)
            targets = [await _invoice_items(draft, move) for move in invoices]
        elif len(payments) == len(moves) == 1:
            targets = [await _payment_item(draft, payments[0], others[0])]
        elif moves:
            raise Skip("nothing says which entries it settles")
        else:
            await _require_precedent(draft, line, items[0])
            targets = []
        named = await _set_up_line(draft, line, with_partner)
        draft.checks.append({"record": named, "has": {"is_reconciled": True}})
        await _solve(draft, line, items[0], targets)


async def _counterparts(state: State, line: Row) -> list[Row]:
    """Return the journal items of a bank line that are not on the bank's own account."""
    journal = await state.get("account.journal", line["journal_id"])
    items = await state.get_all(
        ITEM, (await state.get("account.move", line["move_id"]))["line_ids"]
    )
    return [item for item in items if item["account_id"] != journal["default_account_id"]]


async def _set_up_line(draft: ProblemDraft, line: Row, with_partner: bool) -> str:
    model, setup = BankLines.model, draft.setup
    journal = await draft.states.as_seen("account.journal", line["journal_id"])
    draft.statement = (
        f'Reconcile the line "{line["payment_ref"]}" of {line["date"]} in the journal '
        f'"{journal["name"]}", which is for {money(line["amount"])}. Move its item from the '
        "suspense account to the right account, and match it with what it settles, if anything. "
        "Money that is in the books already is matched, and not entered again. Book anything else "
        "as it was booked before."
    )
    if await draft.states.old(model, line["id"]):
        return await setup.find(model, line["id"])
    await setup.allow_creating(model)
    values = await setup.values(
        model, line["id"], [*_IMPORTED.split(), *["partner_id"] * with_partner]
    )
    return setup.add({"create": model, "values": values | {"date": line["date"]}}, "bank line")


async def _invoice_items(draft: ProblemDraft, move: Row) -> Row:
    """Return the domain by which the solution finds what is open of an invoice."""
    invoice = await draft.solution.find("account.move", move["id"])
    return {"move_id": invoice, "display_type": "payment_term", "reconciled": False}


async def _payment_item(draft: ProblemDraft, id: int, item: Row) -> Row:
    """Set up the payment that the line confirms. Return how the solution finds its open item."""
    later, setup = draft.later, draft.setup
    where = {"account_id": item["account_id"], "amount_currency": item["amount_currency"]}
    domain = [[name, "=", value] for name, value in where.items()]
    domain += [
        ["reconciled", "=", False],
        ["parent_state", "=", "posted"],
        ["id", "!=", item["id"]],
    ]
    if await draft.earlier.search(ITEM, domain, limit=1):
        raise Skip("nothing says which of two payments it confirms")
    # An invoice that stayed open would look like the thing to match.
    entry = await later.get("account.move", item["move_id"])
    matches = [match for match in await matches_of(later, entry) if setup.is_before(match)]
    ids = dict.fromkeys(each["move_id"] for each in await other_items(later, entry, matches))
    paid = [
        move
        for move in await later.get_all("account.move", list(ids))
        if move["move_type"] != "entry"
    ]
    if paid and not await draft.states.old("account.payment", id):
        paid.sort(key=lambda move: move["sequence_number"])
        invoices = [await setup.invoice(move["id"]) for move in paid]
        setup.add(
            await payment_step(await later.get("account.payment", id), invoices, setup.record)
        )
    else:
        await setup.payment(id)
    account = await draft.find("account.account", item["account_id"])
    return {**where, "account_id": account, "reconciled": False, "statement_line_id": False}


async def _require_precedent(draft: ProblemDraft, line: Row, item: Row) -> None:
    """Open the account of a line that settles nothing, unless earlier ones like it have it."""
    if (await draft.later.get("account.account", item["account_id"]))["reconcile"]:
        raise Skip("it was left open on an account, and nothing says why")
    done, earlier = [list(term) for term in BankLines.done], draft.earlier
    rows = await earlier.search(
        BankLines.model, done, "payment_ref", order="id desc", limit=_PRECEDENT_LINES
    )
    booked = []
    for row in alike(line, rows, "payment_ref"):
        booked += await _counterparts(earlier, await earlier.get(BankLines.model, row["id"]))
    if not agrees(item, booked, "account_id"):
        draft.leave_open(ITEM, "account_id")


async def _solve(draft: ProblemDraft, line: Row, item: Row, targets: Sequence[Row]) -> None:
    solution = draft.solution
    where = {"date": line["date"], "amount": line["amount"], "is_reconciled": False}
    where["payment_ref"] = escaped(line["payment_ref"])
    found = solution.add({"find": BankLines.model, "where": where}, "bank line")
    in_suspense = {
        "statement_line_id": found,
        "account_id": f"{found}.journal_id.suspense_account_id",
    }
    own = solution.add({"find": ITEM, "where": in_suspense}, "item")
    values = {"account_id": await draft.find("account.account", item["account_id"])}
    if item["partner_id"] and targets:
        values["partner_id"] = await draft.find("res.partner", item["partner_id"])
    settled = [
        solution.add({"find": ITEM, "where": each, "many": True}, "settled") for each in targets
    ]
    solution.add({"write": own, "values": values})
    if settled:
        solution.add({"call": [own, *settled], "method": "reconcile"})
