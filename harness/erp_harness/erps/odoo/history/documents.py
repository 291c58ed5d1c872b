"""Adds orders, transfers, invoices and payments to a set-up, as they stood before the work."""

from dataclasses import dataclass, field

from erp_harness.erps.odoo.history import transfers
from erp_harness.erps.odoo.history.ledger import MATCH, lines_of, matches_of, settled_by
from erp_harness.erps.odoo.history.setup import Setup
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.steps import Skip
from erp_harness.problems.step_syntax import escaped

_LINE = "product_id name display_type price_unit discount is_downpayment"
_ORDERS = {
    "sale.order": (
        """name partner_id partner_invoice_id partner_shipping_id client_order_ref payment_term_id
        pricelist_id fiscal_position_id warehouse_id picking_policy commitment_date""",
        f"{_LINE} product_uom_qty product_uom_id product_uom tax_ids tax_id",
    ),
    "purchase.order": (
        """name partner_id partner_ref currency_id payment_term_id fiscal_position_id
        picking_type_id""",
        f"{_LINE} product_qty product_uom_id product_uom tax_ids taxes_id date_planned",
    ),
}
_EDITED = ("product_uom_qty", "product_qty", "price_unit", "discount")
_INVOICE = """name move_type partner_id ref payment_reference date invoice_date invoice_origin
    journal_id currency_id invoice_payment_term_id fiscal_position_id"""
_INVOICE_LINE = f"{_LINE} quantity product_uom_id account_id tax_ids"
_PAYMENT = "payment_type partner_type partner_id amount currency_id date journal_id memo"


@dataclass(kw_only=True)
class DocumentSetup(Setup):
    work: tuple[str, int]
    """The record that the agent is to make or finish."""
    unmatched: set[int] = field(default_factory=set)
    """The matches that are the agent's to make."""

    async def order(self, model: str, id: int) -> str:
        """Bring a confirmed order in, with its transfers and invoices until the work."""
        if (model, id) in self._begun:
            return self.names[model, id]
        self._begun.add((model, id))
        later, was = self.states.later, await self.states.old(model, id)
        row, names = await later.get(model, id), _ORDERS[model][0].split()
        if was:
            order = await self.find(model, id)
        else:
            values = await self.values(model, id, [*names, *await later.custom_fields(model)])
            order = self.names[model, id] = self.add(
                {"create": model, "values": values}, row["name"]
            )
        lines = await later.get_all(f"{model}.line", row["order_line"])
        lines = [line for line in lines if line["create_date"] <= self.moment]
        await self._order_lines(model, order, lines)
        if was.get("state") not in ("sale", "purchase", "done"):
            confirmed = min(row.get("date_approve") or row["date_order"], self.moment[:19])
            self.add({"confirm": order, "date": confirmed})
        for _, kind, each in sorted(await self._events(row, lines)):
            await (self._transfer(order, each) if kind == "stock.picking" else self.invoice(each))
        return order

    async def invoice(self, id: int, *, settled: bool = False) -> str:
        """Bring a posted invoice, bill or credit note in. `settled` adds its earlier payments."""
        model = "account.move"
        if (model, id) not in self._begun:
            self._begun.add((model, id))
            was = await self.states.old(model, id)
            invoice = await self.find(model, id) if was else await self._new_invoice(id)
            if was.get("state") != "posted":
                await self._post(id, invoice)
        if settled and ("settled", id) not in self._begun:
            self._begun.add(("settled", id))
            await self._settle(id)
        return self.names[model, id]

    async def payment(self, id: int) -> str:
        """Bring a posted payment in, matched with nothing that it was not matched with before."""
        model = "account.payment"
        if (model, id) not in self.names:
            was = await self.states.old(model, id)
            if was:
                await self.find(model, id)
            else:
                values = await self.values(model, id, _PAYMENT.split())
                self.names[model, id] = self.add({"create": model, "values": values}, "payment")
            if was.get("state", "draft") == "draft":
                self.add({"post": self.names[model, id]})
        return self.names[model, id]

    async def _order_lines(self, model: str, order: str, lines: list[Row]) -> None:
        model, names = f"{model}.line", _ORDERS[model][1].split()
        names += await self.states.later.custom_fields(model)
        new = {}
        for line in lines:
            if was := await self.states.old(model, line["id"]):
                edits = {n: line[n] for n in _EDITED if n in names and line[n] != was[n]}
                found = await self.find(model, line["id"])
                if edits:
                    self.add({"write": found, "values": edits})
                continue
            name = self.free_name("line")
            new[name] = await self.values(model, line["id"], names)
            # Odoo would work out a price or a quantity of 0 anew.
            new[name] |= {n: line[n] for n in _EDITED if n in names and not line["display_type"]}
            self.names[model, line["id"]] = f"${name}"
        if new:
            self.add({"create": model, "values": {"order_id": order}, "each": new})

    async def _events(self, order: Row, lines: list[Row]) -> list[tuple[str, str, int]]:
        """List the order's transfers and invoices between the earlier state and the work."""
        states, later, events = self.states, self.states.later, []
        for picking in await later.get_all("stock.picking", order.get("picking_ids", [])):
            was = await states.old("stock.picking", picking["id"])
            if picking["state"] == "done" != was.get("state"):
                events.append((await states.validated_at(picking), "stock.picking", picking["id"]))
        billed = [each for line in lines for each in line.get("invoice_lines", [])]
        moves = {line["move_id"] for line in await later.get_all("account.move.line", billed)}
        for move in await later.get_all("account.move", sorted(moves)):
            was = await states.old("account.move", move["id"])
            if move["state"] == "posted" != was.get("state"):
                events.append((await states.posted_at(move), "then account.move", move["id"]))
        # At one moment, a transfer comes before an invoice, and a lower id before a higher.
        model, id = self.work
        work = (self.moment, f"then {model}" if model == "account.move" else model, id)
        return [event for event in events if event < work]

    async def _transfer(self, order: str, id: int) -> None:
        later, model = self.states.later, "stock.picking"
        picking = await later.get(model, id)
        if returned := picking["return_id"]:
            if (model, returned) not in self.names and not await self.states.old(model, returned):
                raise Skip("an earlier return cannot be set up", picking["name"])
            quantities = await transfers.quantities_of(later, picking, self.record)
            step: Row = {"return": await self.find(model, returned), "quantities": quantities}
            self.names[model, id] = self.add(step, "returned")
            return
        kind = await self.record("stock.picking.type", picking["picking_type_id"])
        where = {"picking_type_id": kind, **transfers.OPEN}
        step = {"find": f"{order}.picking_ids", "where": where, "order": "id", "limit": 1}
        self.names[model, id] = self.add(step, "transfer")
        await transfers.validate(self, picking, self.names[model, id], self.record)

    async def _new_invoice(self, id: int) -> str:
        later, model = self.states.later, "account.move.line"
        move = await later.get("account.move", id)
        names = [*_INVOICE.split(), *await later.custom_fields("account.move")]
        names += [] if move["invoice_payment_term_id"] else ["invoice_date_due"]
        values = await self.values("account.move", id, names)
        values |= {"invoice_payment_term_id": values.get("invoice_payment_term_id", False)}
        lines, names = [], [*_INVOICE_LINE.split(), *await later.custom_fields(model)]
        for line in await lines_of(later, move):
            copied = await self.values(model, line["id"], names)
            copied |= {"quantity": line["quantity"], "price_unit": line["price_unit"]}
            copied.pop("display_type", None)
            sold = [self.names.get(("sale.order.line", n)) for n in line.get("sale_line_ids", [])]
            if sold := [each for each in sold if each]:
                copied["sale_line_ids"] = sold
            if bought := self.names.get(("purchase.order.line", line.get("purchase_line_id", 0))):
                copied["purchase_line_id"] = bought
            lines.append(copied)
        step = {"create": "account.move", "values": {**values, "invoice_line_ids": lines}}
        self.names["account.move", id] = self.add(step, move["name"])
        return self.names["account.move", id]

    async def _post(self, id: int, invoice: str) -> None:
        """Post an invoice under the clerk's number, although the numbers before it are missing."""
        move = await self.states.later.get("account.move", id)
        journal = await self.states.old("account.journal", move["journal_id"])
        number, before = move["sequence_number"], ""
        if journal.get("restrict_mode_hash_table") and number > 1:
            # Such a journal refuses a gap after its last hashed entry, so one is there for now.
            digits = len(move["name"]) - len(move["sequence_prefix"])
            values = {name: move[name] for name in ("move_type", "journal_id", "date")}
            values["name"] = escaped(f"{move['sequence_prefix']}{number - 1:0{digits}}")
            step = {"create": "account.move", "values": {**values, "inalterable_hash": "none"}}
            before = self.add(step, "number before")
        self.add({"post": invoice})
        if before:
            self.add({"delete": before, "context": {"force_delete": True}})

    async def _settle(self, id: int) -> None:
        """Pay what was set off against an invoice between the earlier state and the work."""
        move = await self.states.later.get("account.move", id)
        matches = [
            match
            for match in await matches_of(self.states.later, move)
            if self.is_before(match) and not await self.states.old(MATCH, match["id"])
        ]
        if amount := settled_by(move, matches):
            day = min(max(match["max_date"] for match in matches), self.today.isoformat())
            self.add({"pay": self.names["account.move", id], "amount": amount, "date": day})

    def is_before(self, match: Row) -> bool:
        """Whether a match of two journal items was made before the work."""
        if self.unmatched:
            return bool(match["id"] < min(self.unmatched))
        return bool(match["create_date"] < self.moment)
