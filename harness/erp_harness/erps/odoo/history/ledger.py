"""Reads entries of the later state: their lines, their matches, and what corrected them."""

from collections.abc import Iterable

from erp_harness.erps.odoo.history.state import Row, State
from erp_harness.erps.odoo.history.steps import Skip
from erp_harness.grading.effects.instructions import holds

MATCH = "account.partial.reconcile"
ITEM = "account.move.line"


async def lines_of(state: State, move: Row) -> list[Row]:
    """Return an invoice's lines, without sections and notes."""
    lines = await state.get_all(ITEM, move["invoice_line_ids"])
    return [line for line in lines if line["display_type"] == "product"]


async def matches_of(state: State, move: Row) -> list[Row]:
    """Return the matches of an entry's items, oldest first."""
    items = await state.get_all(ITEM, move["line_ids"])
    return await matches_of_items(state, items)


async def matches_of_items(state: State, items: Iterable[Row]) -> list[Row]:
    ids = {
        each for item in items for each in item["matched_debit_ids"] + item["matched_credit_ids"]
    }
    return await state.get_all(MATCH, sorted(ids))


def settled_by(move: Row, matches: Iterable[Row]) -> float:
    """Return how much of an entry these matches settle, in its own currency."""
    own = set(move["line_ids"])
    amounts = (
        match[f"{side}_amount_currency"]
        for match in matches
        for side in ("debit", "credit")
        if match[f"{side}_move_id"] in own
    )
    return float(round(sum(amounts), 6))


async def require_uncorrected(later: State, move: Row) -> None:
    """Skip an invoice or bill that a credit note or an entry has put right since."""
    for other in await later.get_all("account.move", move["reversal_move_ids"]):
        if other["state"] == "posted":
            raise Skip("it was reversed or credited later")
    lines = await lines_of(later, move)
    by_hand = [
        ["account_id", "in", sorted({line["account_id"] for line in lines})],
        ["move_id", ">", move["id"]],
        ["parent_state", "=", "posted"],
        ["move_id.move_type", "=", "entry"],
        ["journal_id.type", "=", "general"],
    ]
    partners = (False, move["partner_id"], move["commercial_partner_id"])
    names = ("account_id", "balance", "name", "ref", "partner_id")
    for item in await later.search(ITEM, by_hand, *names):
        text = f"{item['name'] or ''} {item['ref'] or ''}"
        is_named = any(each and holds(text, each) for each in (move["name"], move["ref"]))
        own = [line["balance"] for line in lines if line["account_id"] == item["account_id"]]
        is_undone = any(abs(each + item["balance"]) < 0.005 for each in (*own, sum(own)) if each)
        if is_named or (is_undone and item["partner_id"] in partners):
            raise Skip("an entry moved it to another account later")
    if move.get("adjusting_entries_move_ids"):
        raise Skip("an entry moved it to another account later")
