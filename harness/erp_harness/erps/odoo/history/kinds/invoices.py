"""Invoicing what has been delivered on a customer's order."""

from erp_harness.erps.odoo.history.custom_values import custom_values
from erp_harness.erps.odoo.history.draft import ProblemDraft
from erp_harness.erps.odoo.history.kinds.posted import (
    PostedKind,
    posted_with,
    require_new_and_final,
)
from erp_harness.erps.odoo.history.ledger import ITEM, lines_of
from erp_harness.erps.odoo.history.steps import Skip


class Invoices(PostedKind):
    name = "invoices"
    done = (("move_type", "=", "out_invoice"), ("state", "=", "posted"))
    role = "billing"

    async def write(self, draft: ProblemDraft) -> None:
        await require_new_and_final(draft)
        later, invoice = draft.later, draft.record
        lines = await lines_of(later, invoice)
        sold = [each for line in lines for each in line.get("sale_line_ids", [])]
        ids = sorted({line["order_id"] for line in await later.get_all("sale.order.line", sold)})
        if not ids:
            raise Skip("it is not for an order")
        if all(line["is_downpayment"] for line in lines):
            raise Skip("it asks for a down payment, which no delivery gives")
        if not all(line["sale_line_ids"] for line in lines):
            raise Skip("the clerk added a line that the order does not have")
        for id in ids:
            await draft.setup.order("sale.order", id)
        names = " and ".join(row["name"] for row in await later.get_all("sale.order", ids))
        draft.statement = (
            f"Invoice what is due to be invoiced on {names}, in one invoice. Date it "
            f"{invoice['invoice_date']}, and post it."
        )
        orders = [await draft.solution.find("sale.order", id) for id in ids]
        step = {"invoice": orders, "date": invoice["invoice_date"], "posted": True}
        custom = await custom_values(draft, self.model, invoice)
        draft.solution.add({**step, "values": custom} if custom else step)
        check = posted_with(draft, amount_total=invoice["amount_total"])
        draft.checks.append({"name": "The invoice is posted", **check})
        quantity = round(sum(line["quantity"] for line in lines), 6)
        where = {"display_type": "product"}
        check = {"records": ITEM, "new": True, "where": where, "sum": {"quantity": quantity}}
        draft.compare("the quantities", check)
