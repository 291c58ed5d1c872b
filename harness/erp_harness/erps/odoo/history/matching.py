"""What matching a payment and matching a bank line share: the invoices that the money settles."""

from collections.abc import Sequence
from dataclasses import dataclass

from erp_harness.erps.odoo.history.draft import ProblemDraft
from erp_harness.erps.odoo.history.ledger import ITEM, matches_of, settled_by
from erp_harness.erps.odoo.history.source import Source
from erp_harness.erps.odoo.history.state import Row, State
from erp_harness.erps.odoo.history.steps import Reference, Skip

_OTHER_INVOICES = 3
"""How many more of the partner's new invoices are set up, so that there is a choice to make."""
_SEARCHED = 12


@dataclass(frozen=True)
class Settled:
    """An invoice, bill or credit note, with its open amount before and after the work."""

    move: Row
    before: float
    after: float


async def other_items(later: State, own: Row, matches: Sequence[Row]) -> list[Row]:
    """Return the journal items that these matches join to the entry `own`."""
    ids = [match[side] for match in matches for side in ("debit_move_id", "credit_move_id")]
    return await later.get_all(ITEM, [n for n in dict.fromkeys(ids) if n not in own["line_ids"]])


async def payment_step(payment: Row, invoices: list[str], reference: Reference) -> Row:
    """Return the step that registers the clerk's payment on these invoices."""
    values: Row = {"journal_id": await reference("account.journal", payment["journal_id"])}
    values["currency_id"] = await reference("res.currency", payment["currency_id"])
    values |= {"group_payment": True} if len(invoices) > 1 else {}
    return {"pay": invoices, "amount": payment["amount"], "date": payment["date"], "values": values}


async def set_up_invoices(draft: ProblemDraft, moves: Sequence[Row]) -> list[Settled]:
    """Set the invoices up as they stood before the work, with some others among them."""
    settled = [await _open_amounts(draft, move) for move in moves]
    others = await _other_open_invoices(draft, moves)
    for each in sorted([*settled, *others], key=lambda each: each.move["sequence_number"]):
        await draft.setup.invoice(each.move["id"], settled=True)
    for each in settled:
        invoice = await draft.setup.invoice(each.move["id"])
        draft.compare(
            "the open amounts", {"record": invoice, "has": {"amount_residual": each.after}}
        )
    return [*settled, *others]


async def require_told(
    draft: ProblemDraft, source: Source, invoices: Sequence[Settled], partner_is_known: bool
) -> None:
    """Skip the work unless its text or its amount says which of the open invoices it settles."""
    paid = [each for each in invoices if each.after != each.before]
    names = ("name", "ref", "payment_reference")
    if len(paid) > 1 and any(each.after for each in paid):
        raise Skip("nothing says how the amount is shared among the invoices")
    if all(any(source.shows(each.move[name]) for name in names) for each in paid):
        return
    first = paid[0].move
    domain = [
        *(["state", "=", "posted"], ["move_type", "=", first["move_type"]]),
        *(["amount_residual", ">", 0], ["id", "not in", [each.move["id"] for each in invoices]]),
        *[["commercial_partner_id", "=", first["commercial_partner_id"]]] * partner_is_known,
    ]
    rivals = [each.before for each in invoices if each not in paid]
    rows = await draft.earlier.search("account.move", domain, "amount_residual")
    rivals += [row["amount_residual"] for row in rows]
    total = sum(each.before for each in paid)
    is_exact = len(paid) == 1 and source.shows_number(total)
    if not (partner_is_known and not rivals) and not (
        is_exact and round(total, 2) not in {round(n, 2) for n in rivals}
    ):
        raise Skip("nothing says which invoice it settles")


async def _open_amounts(draft: ProblemDraft, move: Row) -> Settled:
    matches, setup = await matches_of(draft.later, move), draft.setup
    before = move["amount_total"] - settled_by(move, filter(setup.is_before, matches))
    now = settled_by(move, (each for each in matches if each["id"] in setup.unmatched))
    return Settled(move, round(before, 6), round(before - now, 6))


async def _other_open_invoices(draft: ProblemDraft, moves: Sequence[Row]) -> list[Settled]:
    later, found = draft.later, list[Settled]()
    domain = [
        ["commercial_partner_id", "=", moves[0]["commercial_partner_id"]],
        *(["move_type", "=", moves[0]["move_type"]], ["state", "=", "posted"]),
        *(["company_id", "=", moves[0]["company_id"]], ["id", "not in", [m["id"] for m in moves]]),
        *(["create_date", "<=", draft.setup.moment[:19]], ["invoice_date", "<=", str(draft.today)]),
    ]
    for row in await later.search("account.move", domain, order="id desc", limit=_SEARCHED):
        move = await later.get("account.move", row["id"])
        is_new = not await draft.states.old("account.move", move["id"])
        if is_new and await draft.states.posted_at(move) < draft.setup.moment:
            other = await _open_amounts(draft, move)
            found += [other] * (other.before > 0 and len(found) < _OTHER_INVOICES)
    return found
