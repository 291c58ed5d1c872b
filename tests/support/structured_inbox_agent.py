"""Runs the order desk of `operations` by the orders' own fields, and reads no letter or note.

Each afternoon it confirms quotations, and ships every order whose delivery date has come to the
order's address. Run it with `--agent tests/support/structured_inbox_agent.py:run`.
"""

from erp_harness import Call, Wait

DAYS = [f"2026-03-0{day}" for day in range(2, 7)]


async def run(view):
    async def call(model, method, *args, **kwargs):
        reply = (await view.step(Call(model=model, method=method, args=args, kwargs=kwargs))).reply
        assert reply.error is None, reply.error
        return reply.value

    for day in DAYS:
        await view.step(Wait(until=f"{day} 13:00"))
        if quotations := await call("sale.order", "search", [["state", "in", ["draft", "sent"]]]):
            await call("sale.order", "action_confirm", quotations)
        due = [["state", "=", "sale"], ["commitment_date", "<=", f"{day} 23:59:59"]]
        for order in await call("sale.order", "search_read", due, fields=["partner_shipping_id"]):
            ready = [["sale_id", "=", order["id"]], ["state", "=", "assigned"]]
            if transfers := await call("stock.picking", "search", ready):
                address = {"partner_id": order["partner_shipping_id"][0]}
                await call("stock.picking", "write", transfers, address)
                await call("stock.picking", "button_validate", transfers)
