"""Closes the months of `operations` by the handbook, but reads no letter, note or attachment.

It accrues receipts that are not billed, defers bills for goods that have not come, spreads bills
that name their months, and accrues a monthly service at its last bill. Run it with
`--agent tests/support/structured_close_agent.py:run`.
"""

import re
from collections import Counter

from erp_harness import Call, Wait

CLOSINGS = {"2026-01-31": None, "2026-02-28": "2026-03-05", "2026-03-31": "2026-04-06"}
MONTHS = ("January", "February", "March")


async def run(view):
    script = Script(view)
    for end, day in CLOSINGS.items():
        if day:
            await view.step(Wait(until=day))
        await script.close(end)


class Script:
    def __init__(self, view):
        self.view, self.booked = view, Counter()

    async def call(self, model, method, *args, **kwargs):
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        reply = (await self.view.step(call)).reply
        assert reply.error is None, reply.error
        return reply.value

    async def rows(self, model, domain, *fields):
        return await self.call(model, "search_read", domain, fields=list(fields))

    async def account(self, name):
        return (await self.call("account.account", "search", [["name", "=", name]]))[0]

    async def owed(self, end):
        """By partner and expense account."""
        owed, month, goods = Counter(), int(end[5:7]), await self.account("Expenses")
        arrival = ["effective_date", "<=", f"{end} 23:59:59"]
        domain = [["date_order", ">=", "2026-01-01"], arrival]
        for order in await self.rows("purchase.order", domain, "partner_id", "amount_untaxed"):
            owed[order["partner_id"][0], goods] += order["amount_untaxed"]
        domain = [["date", ">=", "2026-01-01"], ["product_id", "!=", False]]
        domain += [["move_type", "in", ["in_invoice", "in_refund"]]]
        fields = ("name", "date", "balance", "partner_id", "account_id")
        monthly = {}
        for line in await self.rows("account.move.line", domain, *fields):
            key = (line["partner_id"][0], line["account_id"][0])
            owed[key] -= line["balance"] * (line["date"] <= end)
            if key[1] != goods or "Adjustment" in line["name"]:
                owed[key] += line["balance"] * share(line, month)
            if named := re.search(rf", ({'|'.join(MONTHS)}) 2026", line["name"]):
                latest = (MONTHS.index(named[1]) + 1, line["balance"])
                monthly[key] = max(monthly.get(key, latest), latest)
        for key, (billed, amount) in monthly.items():
            owed[key] += amount * max(0, month - billed)
        return owed

    async def close(self, end):
        accrued, prepaid = [await self.account(f"{e} Expenses") for e in ("Accrued", "Prepaid")]
        wanted = Counter()
        for (partner, account), amount in (await self.owed(end)).items():
            wanted[partner, account] += round(amount, 2)
            wanted[partner, accrued if amount > 0 else prepaid] -= round(amount, 2)
        items = [
            [0, 0, {"partner_id": key[0], "account_id": key[1], "balance": change}]
            for key in {**self.booked, **wanted}
            if (change := round(wanted[key] - self.booked[key], 2))
        ]
        entry = await self.call("account.move", "create", {"date": end, "line_ids": items})
        await self.call("account.move", "action_post", [entry])
        self.booked = wanted


def share(line, month):
    """How much of a bill belongs to the months up to this one."""
    if ahead := re.search(r"(\d+) months from", line["name"]):
        return month / int(ahead[1])
    named = [at for at, name in enumerate(MONTHS, 1) if name in line["name"]]
    return (named[0] if named else int(line["date"][5:7])) <= month
