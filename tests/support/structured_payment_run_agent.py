"""Makes a payment run of `operations` from Odoo's fields, but reads no letter and no attachment.

It knows the bank's balance, the uncleared checks, the reserve, credit notes and due dates, and pays
what falls due before the next run, oldest first. Run it with
`--agent tests/support/structured_payment_run_agent.py:run`.
"""

from erp_harness import Call

RESERVE, NEXT_RUN = 50_000, "2026-02-13"
ITEMS, WIZARD = "account.move.line", "account.payment.register"


async def run(view):
    async def call(model, method, *args, **kwargs):
        reply = (
            await view.step(Call(model=model, method=method, args=list(args), kwargs=kwargs))
        ).reply
        assert reply.error is None, reply.error
        return reply.value

    async def rows(model, domain, *fields, order="id"):
        domain = [*domain, ["parent_state" if model == ITEMS else "state", "=", "posted"]]
        return await call(model, "search_read", domain, fields=list(fields), order=order)

    money = await rows(
        ITEMS, [["account_id.name", "in", ["Bank", "Outstanding Payments"]]], "balance"
    )
    cash = sum(each["balance"] for each in money) - RESERVE
    is_open = ["amount_residual", ">", 0]
    credits = await rows("account.move", [["move_type", "=", "in_refund"], is_open], "ref")
    due = [["move_type", "=", "in_invoice"], is_open, ["invoice_date_due", "<", NEXT_RUN]]
    for bill in await rows("account.move", due, "ref", "partner_bank_id", order="invoice_date_due"):
        moves = [bill["id"], *(each["id"] for each in credits if bill["ref"] in each["ref"])]
        owed = [["move_id", "in", moves], ["account_type", "=", "liability_payable"]]
        items = await rows(ITEMS, owed, "amount_residual")
        if (amount := -sum(each["amount_residual"] for each in items)) > cash:
            continue
        cash -= amount
        if len(items) > 1:
            await call(ITEMS, "reconcile", [each["id"] for each in items])
        context = {"active_model": "account.move", "active_ids": [bill["id"]]}
        values = {"partner_bank_id": bill["partner_bank_id"][0]}
        wizard = await call(WIZARD, "create", [values], context=context)
        await call(WIZARD, "action_create_payments", wizard, context=context)
