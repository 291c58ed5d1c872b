"""What the kinds share whose result is a posted invoice, bill or credit note."""

from erp_harness.erps.odoo.history.draft import Kind, ProblemDraft, require_new
from erp_harness.erps.odoo.history.ledger import require_uncorrected
from erp_harness.erps.odoo.history.source import money
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.states import States

LINE_HEADINGS = ("Item", "Quantity", "Price", "Discount")


class PostedKind(Kind):
    model = "account.move"
    partner = "commercial_partner_id"
    amount = "amount_total_signed"
    dated = "invoice_date"

    async def moment(self, states: States, record: Row) -> str:
        return await states.posted_at(record)


async def require_new_and_final(draft: ProblemDraft) -> None:
    await require_new(draft)
    await require_uncorrected(draft.later, draft.record)


def posted_with(draft: ProblemDraft, **values: object) -> Row:
    """Return the check that one new document of the clerk's type is posted, with these values."""
    where = {"move_type": draft.record["move_type"], "state": "posted"}
    return {"records": "account.move", "new": True, "where": where, "count": 1, "has": values}


def line_cells(line: Row) -> list[str]:
    """Return a line's cells under `LINE_HEADINGS`, for a written document."""
    return [
        line["name"] or "",
        f"{line['quantity']:.15g}",
        money(line["price_unit"]),
        f"{line['discount']:.15g}%",
    ]
