"""Tells whether a document says which partner it is from."""

from erp_harness.erps.odoo.history.draft import ProblemDraft
from erp_harness.erps.odoo.history.source import Source
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.steps import Skip

_TELLING_APART = ("vat", "street", "zip", "city", "email", "phone", "ref")


async def company_of(draft: ProblemDraft, partner: int) -> Row:
    """Return the company that a contact belongs to, or the contact, as the agent will find it."""
    contact = await draft.later.get("res.partner", partner)
    return await draft.states.as_seen("res.partner", contact["commercial_partner_id"])


def address_of(partner: Row) -> str:
    """Write a partner's name and address on one line."""
    parts = (partner.get(name) for name in ("name", "street", "zip", "city", "vat"))
    return ", ".join(" ".join(part.split()) for part in parts if part)


async def require_named(draft: ProblemDraft, source: Source, partner: Row) -> None:
    """Skip the work unless the document names the partner, and tells it from any namesake.

    If the partner was renamed after the earlier state, the statement says so.
    """
    if not source.shows_partner(partner):
        if not source.shows_partner(await draft.later.get("res.partner", partner["id"])):
            raise Skip("the document does not name the partner as Odoo does", partner["name"])
        draft.statement += f' Odoo has its sender under a former name, "{partner["name"]}".'
    same_name = [
        ["name", "=ilike", partner["name"]],
        ["parent_id", "=", False],
        ["active", "=", True],
    ]
    is_old = await draft.states.old("res.partner", partner["id"])
    for other in await draft.earlier.search("res.partner", same_name, *_TELLING_APART):
        differing = (name for name in _TELLING_APART if partner[name] != other[name])
        is_other = not is_old or other["id"] != partner["id"]
        if is_other and not any(source.shows(partner[name]) for name in differing):
            raise Skip("the document fits two partners of one name", partner["name"])
