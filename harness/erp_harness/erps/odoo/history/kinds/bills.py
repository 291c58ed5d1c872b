"""Entering a vendor's bill or credit note from its attached document."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from erp_harness.erps.odoo.history.custom_values import custom_values
from erp_harness.erps.odoo.history.draft import ProblemDraft
from erp_harness.erps.odoo.history.kinds.posted import (
    LINE_HEADINGS,
    PostedKind,
    line_cells,
    posted_with,
    require_new_and_final,
)
from erp_harness.erps.odoo.history.ledger import ITEM, lines_of
from erp_harness.erps.odoo.history.partners import address_of, company_of, require_named
from erp_harness.erps.odoo.history.precedent import agrees, alike
from erp_harness.erps.odoo.history.source import Source, attached_files, money, table
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.steps import Skip
from erp_harness.problems.step_syntax import escaped

_PRECEDENT_BILLS = 12
_ORDER_LINE = "purchase.order.line"


class Bills(PostedKind):
    name = "bills"
    done = (("move_type", "=", "in_invoice"), ("state", "=", "posted"))
    role = "payables"

    async def write(self, draft: ProblemDraft) -> None:
        await require_new_and_final(draft)
        await write_bill(draft, "bill")


async def write_bill(draft: ProblemDraft, noun: str) -> None:
    """Write the problem of entering and posting the draft's record, a vendor's document."""
    bill, vendor = draft.record, await company_of(draft, draft.record["partner_id"])
    lines = await lines_of(draft.later, bill)
    source = draft.source = await _source(draft, noun, vendor, lines)
    earlier = await _earlier_bills(draft, vendor)
    draft.statement = (
        f"Enter the vendor's {noun} in {source.name}, and post it. Book it as the vendor's earlier "
        "bills were booked, if there are any."
    )
    await require_named(draft, source, vendor)
    await _set_up_orders(draft, source, lines)
    values = {
        "move_type": bill["move_type"],
        "partner_id": await draft.find("res.partner", bill["partner_id"]),
        **await _header(draft, source),
        **await custom_values(draft, "account.move", bill, earlier),
    }
    booked = [line for each in earlier for line in await lines_of(draft.earlier, each)]
    writer = _LineWriter(draft, source, lines, booked)
    values["invoice_line_ids"] = [await writer.values(line) for line in lines]
    made = draft.solution.add({"create": "account.move", "values": values}, noun)
    draft.solution.add({"post": made})
    named = await draft.setup.record("res.partner", vendor["id"])
    check = posted_with(draft, commercial_partner_id=named, amount_total=bill["amount_total"])
    draft.checks.append({"name": f"The {noun} is posted", **check})
    draft.compare("the tax", posted_with(draft, amount_tax=bill["amount_tax"]))
    if _is_due_date_chosen(draft) and "the due date" not in draft.differs:
        draft.compare("the due date", posted_with(draft, invoice_date_due=bill["invoice_date_due"]))
    await writer.check_accounts()


async def _source(draft: ProblemDraft, noun: str, vendor: Row, lines: Sequence[Row]) -> Source:
    bill = draft.record
    if not await attached_files(draft.later, "account.move", bill["id"]):
        raise Skip("no document is attached")
    if draft.masked:
        return await _written_bill(draft, noun, vendor, lines)
    if not (sources := await draft.attachments()):
        raise Skip("its document has no text to read, as with a scan")
    if not (source := next((s for s in sources if s.shows_total(bill["amount_total"])), None)):
        raise Skip("the clerk's total is not the document's", money(bill["amount_total"]))
    copies = [["checksum", "=", source.checksum], ["res_model", "=", "account.move"]]
    ids = [row["res_id"] for row in await draft.later.search("ir.attachment", copies, "res_id")]
    standing = [["id", "in", ids], ["state", "=", "posted"], ["payment_state", "!=", "reversed"]]
    alike = [*standing, ["move_type", "=", bill["move_type"]]]
    if len(await draft.later.search("account.move", alike)) > 1:
        raise Skip("its document is attached to several bills")
    return source


async def _written_bill(
    draft: ProblemDraft, noun: str, vendor: Row, lines: Sequence[Row]
) -> Source:
    bill = draft.record
    currency = (await draft.later.get("res.currency", bill["currency_id"]))["name"]
    rows = [[*line_cells(n), money(n["price_subtotal"]), money(n["price_total"])] for n in lines]
    return Source.written(
        f"{noun.replace(' ', '_')}.txt",
        f"{noun.capitalize()} from {address_of(vendor)}",
        bill["ref"] and f"Number: {bill['ref']}",
        f"Date: {bill['invoice_date']}",
        f"Due: {bill['invoice_date_due']}",
        table([*LINE_HEADINGS, "Net", "With tax"], rows),
        f"Net: {money(bill['amount_untaxed'])}\nTax: {money(bill['amount_tax'])}",
        f"Total: {money(bill['amount_total'])} {currency}",
    )


async def _earlier_bills(draft: ProblemDraft, vendor: Row) -> list[Row]:
    """Return the vendor's newest bills in the earlier state. Skip a duplicate of any."""
    if not await draft.states.old("res.partner", vendor["id"]):
        return []
    bill, model = draft.record, "account.move"
    domain = [["commercial_partner_id", "=", vendor["id"]], ["state", "=", "posted"]]
    domain += [["company_id", "=", bill["company_id"]], ["payment_state", "!=", "reversed"]]
    twin = [[name, "=", bill[name]] for name in ("move_type", "ref", "amount_total")]
    if bill["ref"] and await draft.earlier.search(model, domain + twin, limit=1):
        raise Skip("the earlier state has a bill of the same number and amount")
    domain += [["move_type", "=", "in_invoice"]]
    newest = await draft.earlier.search(
        model, domain, order="date desc, id desc", limit=_PRECEDENT_BILLS
    )
    return await draft.earlier.get_all(model, [row["id"] for row in newest])


async def _set_up_orders(draft: ProblemDraft, source: Source, lines: Sequence[Row]) -> None:
    ordered = [line["purchase_line_id"] for line in lines if line.get("purchase_line_id")]
    ids = {line["order_id"] for line in await draft.later.get_all(_ORDER_LINE, ordered)}
    orders = await draft.later.get_all("purchase.order", sorted(ids))
    for order in orders:
        await draft.setup.order("purchase.order", order["id"])
    if unnamed := [order["name"] for order in orders if not source.shows(order["name"])]:
        draft.statement += f" Enter it against the purchase order {' and '.join(unnamed)}."
    elif draft.record["move_type"] == "in_invoice":
        draft.statement += " If it is for a purchase order, enter it against that order."


async def _header(draft: ProblemDraft, source: Source) -> Row:
    """Return the solution's dates, number and currency, and open those that nothing gives."""
    bill = draft.record
    values = {"invoice_date": bill["invoice_date"]}
    if not source.shows_day(bill["invoice_date"], draft.today):
        draft.leave_open("account.move", "invoice_date")
    if bill["date"][:7] != bill["invoice_date"][:7]:
        draft.leave_open("account.move", "date")
        draft.leave_open(ITEM, "date")
    if source.shows(bill["ref"]):
        values["ref"] = escaped(bill["ref"])
    if (
        bill["currency_id"]
        != (await draft.later.get("res.company", bill["company_id"]))["currency_id"]
    ):
        values["currency_id"] = await draft.find("res.currency", bill["currency_id"])
    if original := bill["reversed_entry_id"]:
        await draft.setup.invoice(original, settled=True)
        values["reversed_entry_id"] = await draft.solution.find("account.move", original)
        name = (await draft.later.get("account.move", original))["name"]
        draft.statement += (
            f" Make it from the bill {name}, and set it off against what is open of that."
        )
    elif bill["move_type"] == "in_refund":
        draft.statement += " Enter it by itself, and set it off against no bill."
    return values | (await _due_date(draft, source) if "the due date" in draft.differs else {})


def _is_due_date_chosen(draft: ProblemDraft) -> bool:
    """Whether terms or the clerk gave the due date. Without either, it is the day of entry."""
    bill = draft.record
    entered = str(draft.states.day_of(bill["create_date"]))
    is_chosen = bill["invoice_payment_term_id"] or bill["invoice_date_due"] != entered
    return bill["move_type"] == "in_invoice" and bool(is_chosen)


async def _due_date(draft: ProblemDraft, source: Source) -> Row:
    """Return the solution's values for a due date that the earlier state does not give."""
    due, vendor = (
        draft.record["invoice_date_due"],
        await company_of(draft, draft.record["partner_id"]),
    )
    is_shown = source.shows_day(due) and due != draft.record["invoice_date"]
    # Where the vendor's terms say otherwise, either date can be defended.
    if not is_shown or vendor["property_supplier_payment_term_id"]:
        draft.leave_open("account.move", "invoice_payment_term_id", "invoice_date_due")
    return {"invoice_payment_term_id": False, "invoice_date_due": due} if is_shown else {}


@dataclass
class _LineWriter:
    """Writes the solution's lines, and opens the accounts and taxes that nothing supports."""

    draft: ProblemDraft
    source: Source
    lines: Sequence[Row]
    booked: Sequence[Row]
    """The lines of the vendor's earlier bills, newest first."""

    def __post_init__(self) -> None:
        self._open_accounts: set[int] = set()

    async def values(self, line: Row) -> Row:
        draft, precedents = self.draft, self._precedents(line)
        values = {name: escaped(line[name]) for name in ("name", "quantity", "price_unit")}
        values |= {"discount": line["discount"]} if line["discount"] else {}
        ordered = line.get("purchase_line_id")
        if line["product_id"] and (ordered or await self._is_product_given(line)):
            values["product_id"] = await draft.find("product.product", line["product_id"])
            product = await draft.states.as_seen("product.product", line["product_id"])
            unit = await draft.later.get("product.template", product["product_tmpl_id"])
            if line["product_uom_id"] != unit.get("uom_id"):
                values["product_uom_id"] = await draft.find("uom.uom", line["product_uom_id"])
        if ordered:
            values["purchase_line_id"] = await draft.solution.find(_ORDER_LINE, ordered)
        # The line of an order gets its product's account, unless the clerk has changed that.
        if not ordered or "the accounts" in draft.differs:
            values["account_id"] = await draft.find("account.account", line["account_id"])
            if not await self._is_account_given(line, precedents):
                self._open_accounts.add(line["account_id"])
                draft.leave_open(ITEM, "account_id")
        values["tax_ids"] = await draft.find_all("account.tax", await self._taxes(line, precedents))
        if not agrees(line, precedents, "analytic_distribution"):
            if await draft.earlier.search("account.analytic.account", [], limit=1):
                draft.leave_open(ITEM, "analytic_distribution")
        elif line["analytic_distribution"]:
            values["analytic_distribution"] = line["analytic_distribution"]
        return values | await custom_values(draft, ITEM, line, precedents)

    async def check_accounts(self) -> None:
        """Compare the sum on each account, and keep the supported ones fixed beside open ones."""
        draft, sums = self.draft, defaultdict[int, float](float)
        for line in self.lines:
            sums[line["account_id"]] += line["amount_currency"]
        is_tax_open = "tax_ids" in draft.left_open.get(ITEM, ())
        for account, total in sums.items():
            where = {"account_id": await draft.setup.record("account.account", account)}
            check: Row = {"records": ITEM, "new": True, "where": where}
            where |= {"display_type": "product", "parent_state": "posted"}
            exact = {**check, "sum": {"amount_currency": round(total, 6)}}
            draft.compare("the accounts", exact)
            if account not in self._open_accounts and (self._open_accounts or is_tax_open):
                name = (await draft.later.get("account.account", account))["display_name"]
                kept = check if self._open_accounts else exact
                draft.checks.append({"name": escaped(f"A line is booked to {name}"), **kept})

    def _precedents(self, line: Row) -> Sequence[Row]:
        """Return the earlier lines that an agent would follow. They may disagree."""
        is_told = self.source.shows_most_of(line["name"] or "") and (
            len(self.lines) == 1
            or any(map(self.source.shows_number, (line["price_subtotal"], line["price_total"])))
        )
        return (is_told and alike(line, self.booked)) or self.booked

    async def _is_product_given(self, line: Row) -> bool:
        product = await self.draft.states.as_seen("product.product", line["product_id"])
        is_usual = any(each["product_id"] == line["product_id"] for each in self.booked)
        source = self.source
        return is_usual and source.shows_product(product) and source.shows_number(line["quantity"])

    async def _is_account_given(self, line: Row, precedents: Sequence[Row]) -> bool:
        account = await self.draft.later.get("account.account", line["account_id"])
        is_stamped = self.source.shows(f"{account['code']} {account['name']}")
        return is_stamped or agrees(line, precedents, "account_id")

    async def _taxes(self, line: Row, precedents: Sequence[Row]) -> list[int]:
        """Return the taxes that the solution enters, and open them if others would do as well."""
        draft, bill = self.draft, self.draft.record
        if agrees(line, precedents, "tax_ids"):
            return list(line["tax_ids"])
        taxes = await draft.later.get_all("account.tax", line["tax_ids"])
        taxes = [tax for tax in taxes if tax["amount"] or tax["amount_type"] == "group"]
        is_shown = any(self.source.shows_number(bill[n]) for n in ("amount_untaxed", "amount_tax"))
        for tax in taxes:
            same = [
                [n, "=", tax[n]] for n in ("type_tax_use", "amount", "amount_type", "company_id")
            ]
            others = [*same, ["active", "=", True], ["id", "!=", tax["id"]]]
            if not is_shown or await draft.earlier.search("account.tax", others, limit=1):
                draft.leave_open(ITEM, "tax_ids")
        return [tax["id"] for tax in taxes]
