"""Crediting an invoice, or entering a vendor's credit note."""

from collections.abc import Sequence

from erp_harness.erps.odoo.history.custom_values import custom_values
from erp_harness.erps.odoo.history.draft import ProblemDraft
from erp_harness.erps.odoo.history.kinds.bills import write_bill
from erp_harness.erps.odoo.history.kinds.posted import (
    LINE_HEADINGS,
    PostedKind,
    line_cells,
    posted_with,
    require_new_and_final,
)
from erp_harness.erps.odoo.history.ledger import ITEM, lines_of, matches_of
from erp_harness.erps.odoo.history.partners import address_of, company_of
from erp_harness.erps.odoo.history.precedent import agrees
from erp_harness.erps.odoo.history.source import Source, attached_files, money, table
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.steps import Skip
from erp_harness.problems.step_syntax import escaped

_TERMS = ("product_id", "price_unit", "discount", "account_id", "tax_ids")


class CreditNotes(PostedKind):
    name = "credit_notes"
    done = (("move_type", "in", ("out_refund", "in_refund")), ("state", "=", "posted"))
    role = "billing"

    async def write(self, draft: ProblemDraft) -> None:
        await require_new_and_final(draft)
        later, note = draft.later, draft.record
        draft.setup.unmatched = {match["id"] for match in await matches_of(later, note)}
        if note["move_type"] == "in_refund":
            draft.role = "payables"
            if await attached_files(later, self.model, note["id"]):
                return await write_bill(draft, "credit note")
        if not note["reversed_entry_id"]:
            raise Skip("it was not made from an invoice")
        invoice = await later.get(self.model, note["reversed_entry_id"])
        await draft.setup.invoice(invoice["id"], settled=True)
        lines, billed = await lines_of(later, note), await lines_of(later, invoice)
        source = draft.source = await _request(draft, invoice, lines)
        draft.statement = (
            f"Make the credit note that {source.name} asks for from its invoice. Date it "
            f"{note['invoice_date']}, post it, and set it off against what is open of the invoice."
        )
        step: Row = {"credit": await draft.solution.find(self.model, invoice["id"])}
        step |= {"date": note["invoice_date"]} | await _credited(draft, lines, billed)
        if custom := await custom_values(draft, self.model, note, [invoice]):
            step["values"] = step.get("values", {}) | custom
        draft.solution.add({**step, "posted": True})
        check = posted_with(draft, amount_total=note["amount_total"])
        draft.checks.append({"name": "The credit note is posted", **check})
        return None


async def _request(draft: ProblemDraft, invoice: Row, lines: Sequence[Row]) -> Source:
    note = draft.record
    return Source.written(
        "credit_request.txt",
        f"Credit agreed with {address_of(await company_of(draft, note['partner_id']))}",
        f"Invoice: {invoice['name']}",
        table(LINE_HEADINGS, map(line_cells, lines)),
        f"Total with tax: {money(note['amount_total'])}",
    )


async def _credited(draft: ProblemDraft, lines: Sequence[Row], billed: Sequence[Row]) -> Row:
    """Return the keys of the step `credit` that turn the invoice's lines into the clerk's."""

    def terms(line: Row) -> str:
        return repr([line[name] for name in _TERMS])

    if sorted((terms(n), n["quantity"]) for n in lines) == sorted(
        (terms(n), n["quantity"]) for n in billed
    ):
        return {}
    products = [line["product_id"] for line in billed]
    if all(
        terms(line) in map(terms, billed)
        and line["product_id"]
        and products.count(line["product_id"]) == 1
        for line in lines
    ):
        found = await draft.find_all("product.product", (line["product_id"] for line in lines))
        return {"quantities": dict(zip(found, (n["quantity"] for n in lines), strict=True))}
    entered = []
    for line in lines:
        values = {
            name: escaped(line[name]) for name in ("name", "quantity", "price_unit", "discount")
        }
        if line["product_id"]:
            values["product_id"] = await draft.find("product.product", line["product_id"])
        values["account_id"] = await draft.find("account.account", line["account_id"])
        values["tax_ids"] = await draft.find_all("account.tax", line["tax_ids"])
        if not agrees(line, billed, "account_id"):
            draft.leave_open(ITEM, "account_id")
        if any(each.get("sale_line_ids") or each.get("purchase_line_id") for each in billed):
            draft.leave_open(ITEM, "quantity")
        entered.append(values)
    return {"values": {"invoice_line_ids": [[5], *entered]}}
