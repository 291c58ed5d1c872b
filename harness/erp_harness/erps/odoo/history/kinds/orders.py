"""Entering and confirming a customer's order."""

from collections.abc import Sequence

from erp_harness.erps.odoo.history.custom_values import custom_values
from erp_harness.erps.odoo.history.draft import Kind, ProblemDraft, require_new
from erp_harness.erps.odoo.history.partners import address_of, company_of, require_named
from erp_harness.erps.odoo.history.source import Source, money, table
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.states import States
from erp_harness.erps.odoo.history.steps import Skip
from erp_harness.problems.step_syntax import escaped

_LINE = "sale.order.line"
_SETTINGS = {
    "partner_shipping_id": "the delivery address",
    "partner_invoice_id": "the invoice address",
    "payment_term_id": "the payment terms",
    "currency_id": "the currency",
}
"""What Odoo takes from the customer, and a clerk may change."""


class Orders(Kind):
    name = "orders"
    model = "sale.order"
    done = (("state", "=", "sale"),)
    role = "sales"
    dated = "date_order"

    async def moment(self, states: States, record: Row) -> str:
        return str(max(record["create_date"], record["date_order"]))

    async def write(self, draft: ProblemDraft) -> None:
        await require_new(draft)
        order, customer = draft.record, await company_of(draft, draft.record["partner_id"])
        lines = await draft.later.get_all(_LINE, order["order_line"])
        lines = [line for line in lines if line["product_id"] and not line["is_downpayment"]]
        if not lines:
            raise Skip("it has no products")
        if any(draft.states.day_of(line["create_date"]) > draft.today for line in lines):
            raise Skip("lines were added to it later")
        source = draft.source = await _source(draft, customer, lines)
        draft.statement = f"Enter the customer's order in {source.name}, and confirm it."
        await require_named(draft, source, customer)
        values = await _header(draft, source) | await custom_values(draft, self.model, order)
        values["order_line"] = [await _line(draft, source, line) for line in lines]
        made = draft.solution.add({"create": self.model, "values": values}, "order")
        draft.solution.add({"confirm": made})
        new: Row = {"records": self.model, "new": True, "where": {"state": "sale"}, "count": 1}
        named = await draft.setup.record("res.partner", customer["id"])
        has = {"partner_id.commercial_partner_id": named}
        draft.checks.append({"name": "The order is confirmed", **new, "has": has})
        untaxed = round(sum(line["price_subtotal"] for line in lines), 6)
        draft.compare("the prices", {**new, "has": {"amount_untaxed": untaxed}})
        for name, topic in _SETTINGS.items():
            model = (await draft.later.fields(self.model))[name]["relation"]
            wanted = order[name] and await draft.setup.record(model, order[name])
            draft.compare(topic, {**new, "has": {name: wanted}})
        # By the rates, since other prices change the amount of tax too.
        taxes = await draft.later.field_among(_LINE, "tax_ids", "tax_id")
        for line in lines:
            where = {"product_id": await draft.setup.record("product.product", line["product_id"])}
            wanted = [await draft.setup.record("account.tax", each) for each in line[taxes]]
            check = {"records": _LINE, "new": True, "where": where, "has": {taxes: wanted or None}}
            draft.compare("the taxes", check)


async def _source(draft: ProblemDraft, customer: Row, lines: Sequence[Row]) -> Source:
    products = [await draft.states.as_seen("product.product", n["product_id"]) for n in lines]
    if sources := await draft.attachments():
        for source in sources:
            quantities = (line["product_uom_qty"] for line in lines)
            if all(map(source.shows_number, quantities)) and all(
                map(source.shows_product, products)
            ):
                return source
        raise Skip("the clerk's products or quantities are not in the document")
    order, later = draft.record, draft.later
    unit = await later.field_among(_LINE, "product_uom_id", "product_uom")
    rows = [
        [
            product["display_name"],
            f"{line['product_uom_qty']:.15g} {(await later.get('uom.uom', line[unit]))['name']}",
            money(line["price_unit"]),
            f"{line['discount']:.15g}%",
        ]
        for line, product in zip(lines, products, strict=True)
    ]
    address = await draft.states.as_seen("res.partner", order["partner_shipping_id"])
    currency = (await later.get("res.currency", order["currency_id"]))["name"]
    return Source.written(
        "order.txt",
        f"Order from {address_of(customer)}",
        order["client_order_ref"] and f"Their reference: {order['client_order_ref']}",
        address["id"] != customer["id"] and f"Deliver to: {address_of(address)}",
        order["commitment_date"] and f"Deliver on: {draft.states.day_of(order['commitment_date'])}",
        table(["Product", "Quantity", f"Price in {currency}, without tax", "Discount"], rows),
    )


async def _header(draft: ProblemDraft, source: Source) -> Row:
    order = draft.record
    values = {"partner_id": await draft.find("res.partner", order["partner_id"])}
    if source.shows(order["client_order_ref"]):
        values["client_order_ref"] = escaped(order["client_order_ref"])
    promised = order["commitment_date"]
    if promised and source.shows_day(day := str(draft.states.day_of(promised))):
        values["commitment_date"] = promised
        draft.statement += f" Promise the delivery for {day}."
    for name, topic in _SETTINGS.items():
        if topic not in draft.differs:
            continue
        name = "pricelist_id" if name == "currency_id" else name
        model = (await draft.later.fields("sale.order"))[name]["relation"]
        values[name] = order[name] and await draft.find(model, order[name])
        row = await draft.states.as_seen(model, order[name])
        if name == "pricelist_id" or not source.shows(row.get("street") or row.get("name")):
            draft.leave_open("sale.order", name)
    return values


async def _line(draft: ProblemDraft, source: Source, line: Row) -> Row:
    later = draft.later
    values: Row = {"product_id": await draft.find("product.product", line["product_id"])}
    values["product_uom_qty"] = line["product_uom_qty"]
    unit = await later.field_among(_LINE, "product_uom_id", "product_uom")
    if line[unit] != (await later.get("product.product", line["product_id"], "uom_id"))["uom_id"]:
        values[unit] = await draft.find("uom.uom", line[unit])
    net = round(line["price_unit"] * (1 - line["discount"] / 100), 2)
    shows = source.shows_number
    is_given = shows(line["price_unit"]) and (not line["discount"] or shows(line["discount"]))
    is_given = is_given or shows(net) or shows(line["price_subtotal"])
    if is_given or "the prices" in draft.differs:
        values |= {"price_unit": line["price_unit"], "discount": line["discount"]}
        if not is_given:
            draft.leave_open(_LINE, "price_unit", "discount")
    elif line["discount"] and shows(line["discount"]):
        values["discount"] = line["discount"]
    if "the taxes" in draft.differs:
        taxes = await later.field_among(_LINE, "tax_ids", "tax_id")
        values[taxes] = await draft.find_all("account.tax", line[taxes])
        draft.leave_open(_LINE, taxes)
    return values | await custom_values(draft, _LINE, line)
