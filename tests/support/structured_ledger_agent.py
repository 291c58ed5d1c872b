"""Puts right what the fields of `operations`' ledger show, but reads no prose and no attachment.

It knows repeated references, bills without tax, credit notes entered as bills, bills under another
firm's number, bank lines on a wrong account or supplier, stray entries and wrong matches. Run it
with `--agent tests/support/structured_ledger_agent.py:run`.
"""

import re
from collections import Counter, defaultdict

from erp_harness import Call

ITEMS = "account.move.line"
FIELDS = (
    *("name", "ref", "move_id", "move_type", "account_id", "account_type"),
    *("partner_id", "balance", "tax_line_id", "matching_number"),
)


async def run(view):
    await Script(view).correct()


class Script:
    def __init__(self, view):
        self.view = view

    async def call(self, model, method, *args, **kwargs):
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        reply = (await self.view.step(call)).reply
        assert reply.error is None, reply.error
        return reply.value

    async def correct(self):
        domain = [["date", ">=", "2026-01-01"], ["account_type", "not in", ["asset_cash", False]]]
        items = await self.call(ITEMS, "search_read", domain, fields=FIELDS, order="date, id")
        self.tax = next(each["account_id"][0] for each in items if each["tax_line_id"])
        self.payable = next(each["account_id"][0] for each in items if is_payable(each))
        invoices = defaultdict(lambda: defaultdict(list))
        for item in (each for each in items if each["account_id"]):
            number = re.findall(r"\d{5}", item["ref"] or item["name"])[-1]
            invoices[int(number)][item["move_id"][0]].append(item)
        for number, entries in invoices.items():
            await self.correct_invoice(number, list(entries.values()), invoices)

    async def correct_invoice(self, number, entries, invoices):
        neighbours = Counter(
            lines[0]["partner_id"][0]
            for other, own in invoices.items()
            for lines in own.values()
            if (other - 10_000) // 1200 == (number - 10_000) // 1200
        )
        firm, change, has_bill = neighbours.most_common(1)[0][0], Counter(), False
        for lines in entries:
            is_bill, text = lines[0]["move_type"] == "in_invoice", lines[0]["ref"] or ""
            is_extra = (is_bill and has_bill) or (lines[0]["move_type"] == "entry" and lines[1:])
            factor = 0 if is_extra else -1 if is_bill and "-C" in text else 1
            has_bill |= is_bill
            for line in lines:
                account = line["account_id"][0]
                change[account, is_payable(line) and line["partner_id"][0]] -= line["balance"]
                is_owed = is_payable(line) or len(lines) == 1
                key = (self.payable, firm) if is_owed else (account, False)
                change[key] += factor * line["balance"]
            if is_bill and not any(line["tax_line_id"] for line in lines):
                tax = round(0.15 * sum(max(line["balance"], 0) for line in lines), 2)
                change.update({(self.tax, False): tax, (self.payable, firm): -tax})
        owed = [line for lines in entries for line in lines if is_payable(line)]
        ids = [line["id"] for line in owed] + await self.book(change)
        if len(ids) > len(owed) or len({line["matching_number"] for line in owed}) > 1:
            await self.call(ITEMS, "remove_move_reconcile", ids)
            await self.call(ITEMS, "reconcile", ids)

    async def book(self, change):
        """Post an entry, and return its items on the payable."""
        lines = [
            [0, 0, {"account_id": account, "partner_id": partner, "balance": round(amount, 2)}]
            for (account, partner), amount in change.items()
            if round(amount, 2)
        ]
        if not lines:
            return []
        entry = await self.call("account.move", "create", {"line_ids": lines})
        await self.call("account.move", "action_post", [entry])
        own = [["move_id", "=", entry], ["account_id", "=", self.payable]]
        return await self.call(ITEMS, "search", own)


def is_payable(item):
    return item["account_type"] == "liability_payable"
