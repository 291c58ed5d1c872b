"""Reconciles a statement of `operations` by the handbook, but reads no letter and no attachment.

It knows names, originators' IDs, quoted numbers, exact amounts, registered payments, returned
checks and recurring charges. Run it with `--agent tests/support/structured_bank_agent.py:run`.
"""

import re

from erp_harness import Call

ITEMS = "account.move.line"
OWED = ("asset_receivable", "liability_payable")
FIELDS = (
    *("name", "ref", "date", "move_id", "move_name", "move_type", "account_id", "account_name"),
    *("account_type", "partner_id", "amount_currency", "amount_residual_currency", "payment_id"),
)


async def run(view):
    await Script(view).reconcile()


class Script:
    def __init__(self, view):
        self.view = view

    async def call(self, model, method, *args, **kwargs):
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        reply = (await self.view.step(call)).reply
        assert reply.error is None, reply.error
        return reply.value

    async def items(self, *domain, order="date, move_name, id"):
        return await self.call(ITEMS, "search_read", list(domain), fields=FIELDS, order=order)

    async def reconcile(self):
        domain = [["customer_rank", ">", 0], ["is_company", "=", True]]
        self.firms = await self.call("res.partner", "search_read", domain, fields=["name", "vat"])
        for item in await self.items(["account_id.name", "=", "Bank Suspense Account"]):
            if "RETURNED CHECK" in item["name"]:
                await self.take_back(item)
            elif others := await self.registered(item) or await self.documents(item):
                await self.match(item, others)
            elif item["amount_currency"] > 0 and (earlier := await self.precedent(item)):
                await self.call(
                    ITEMS, "write", [item["id"]], {"account_id": earlier["account_id"][0]}
                )

    async def take_back(self, item):
        number = ["statement_line_id.payment_ref", "like", item["name"][-9:]]
        deposit = await self.items(number, ["account_type", "in", OWED])
        await self.call(ITEMS, "remove_move_reconcile", [each["id"] for each in deposit])
        if deposit:
            await self.match(item, deposit)

    async def registered(self, item):
        check = re.search(r"NO (\d+)", item["name"])
        memo = check and ["payment_id.memo", "like", check[1]]
        return check and await self.items(memo, ["account_type", "not in", OWED])

    async def precedent(self, item):
        sender = re.search(r"ID \d+", item["name"])
        found = sender and await self.items(
            ["statement_line_id.payment_ref", "like", sender[0]],
            ["account_id.name", "not in", ["Bank", "Bank Suspense Account"]],
            order="date desc, id",
        )
        return found[0] if found else None

    async def documents(self, item):
        """The open invoices or bill that the line pays, in their order."""
        owed = [["account_type", "in", OWED], ["reconciled", "=", False]]
        if item["amount_currency"] > 0:
            return await self.items(*owed, ["ref", "=", item["name"].split()[-1]])
        invoices = [*owed, ["move_type", "=", "out_invoice"], ["date", "<=", item["date"]]]
        numbers = re.findall(r"INV\D?(\d{4})\D0*(\d+)", item["name"])
        names = ["move_name", "in", [f"INV/{year}/{int(n):05}" for year, n in numbers]]
        orders = ["ref", "in", re.findall(r"PO-\d+", item["name"])]
        theirs = ["partner_id", "in", await self.payer(item)]
        if quoted := await self.items(*invoices, theirs, "|", names, orders):
            return quoted
        found = await self.items(*invoices, theirs)
        exact = [e for e in found if e["amount_residual_currency"] == -item["amount_currency"]]
        return exact[:1] or found

    async def payer(self, item):
        named = [each for each in self.firms if f" {each['name'].upper()} " in item["name"]]
        if not named and (earlier := await self.precedent(item)) and earlier["partner_id"]:
            named = [each for each in self.firms if each["id"] == earlier["partner_id"][0]]
        return [each["id"] for each in self.firms if named and each["vat"] == named[0]["vat"]]

    async def match(self, item, others):
        values = {
            name: others[0][name] and others[0][name][0] for name in ("account_id", "partner_id")
        }
        await self.call(ITEMS, "write", [item["id"]], values)
        for other in others:
            if await self.items(["id", "=", item["id"]], ["reconciled", "=", False]):
                await self.call(ITEMS, "reconcile", [item["id"], other["id"]])
