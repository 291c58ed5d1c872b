"""The agent of the stored run. It does each problem right in trial 0, and wrong in trial 1."""

from erp_harness import Call, Say


class Clerk:
    async def run(self, view):
        self.view, self.right = view, view.trial == 0
        return await getattr(self, view.problem_id)()

    async def call(self, model, method, *args):
        return (await self.view.step(Call(model=model, method=method, args=list(args)))).reply.value

    async def find(self, model, field, value, *fields):
        [record] = await self.call(model, "search_read", [[field, "=", value]], list(fields))
        return record

    async def confirm_quotation(self):
        order = await self.find("sale.order", "client_order_ref", "JL-204")
        await self.call("sale.order", "confirm", [order["id"]])  # Odoo has no such method.
        await self.call("sale.order", "action_confirm", [order["id"]])
        if not self.right:
            other = await self.find("res.partner", "name", "Juniper Legal", "name")
            await self.call("res.partner", "write", [other["id"]], {"city": "Macon"})
        return f"{order['amount_total']:.2f}"

    async def new_quotation(self):
        customer = await self.find("res.partner", "name", "Juniper Legal", "name")
        product = await self.find("product.product", "default_code", "CHR-100", "name")
        line = {"product_id": product["id"], "product_uom_qty": 3 if self.right else 30}
        values = {"partner_id": customer["id"], "client_order_ref": "JL-310"}
        await self.call("sale.order", "create", {**values, "order_line": [[0, 0, line]]})

    async def new_contact(self):
        email = "office@fernhill.example" if self.right else "sales@other.example"
        contact = await self.call("res.partner", "create", {"name": "Test Fernhill"})
        await self.call("res.partner", "write", [contact], {"email": email})

    async def post_invoice(self):
        invoice = await self.find("account.move", "name", "INV-2026-001", "state", "amount_total")
        if self.right:
            await self.call("account.move", "action_post", [invoice["id"]])

    async def change_reference(self):
        await self.view.step(Say("What is the new reference?"))
        if self.right:
            await self.view.step(Say("Shall I set the reference on SO12344 to HB-77?"))
        order = await self.find("sale.order", "name", "SO12344", "client_order_ref")
        await self.call("sale.order", "write", [order["id"]], {"client_order_ref": "HB-77"})
        await self.view.step(Say("The reference on SO12344 is now HB-77."))
