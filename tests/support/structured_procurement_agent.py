"""Repairs a purchasing plan of `operations` by the handbook, but reads no letter and no attachment.

It nets the confirmed sales orders through the bills of materials against stock and open purchase
orders, and buys each shortage from the first vendors. It cancels an open order if that is cheaper.
Run it with `--agent tests/support/structured_procurement_agent.py:run`.
"""

import re
from collections import Counter
from datetime import date, timedelta

from erp_harness import Call

TODAY, HANDLING = date(2026, 3, 2), timedelta(3)


async def run(view):
    script = Script(view)
    await script.read()
    needs, unserved = script.demand()
    for product in script.stock:
        await script.cover(product, needs.get(product, []))
    return f"Unserved: {', '.join(unserved)}"


def day_of(moment):
    return date.fromisoformat(moment[:10])


class Script:
    def __init__(self, view):
        self.view = view

    async def call(self, model, method, *args, **kwargs):
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        reply = (await self.view.step(call)).reply
        assert reply.error is None, reply.error
        return reply.value

    async def rows(self, model, fields, *domain):
        return await self.call(model, "search_read", list(domain), fields.split(), load=None)

    async def read(self):
        products = await self.rows("product.product", "product_tmpl_id qty_available")
        self.stock = {each["id"]: each["qty_available"] for each in products}
        variant = {each["product_tmpl_id"]: each["id"] for each in products}
        self.parts = {}
        for each in await self.rows(
            "mrp.bom.line", "parent_product_tmpl_id product_id product_qty"
        ):
            made = variant[each["parent_product_tmpl_id"]]
            self.parts.setdefault(made, {})[each["product_id"]] = each["product_qty"]
        no_people = ["partner_id.child_ids", "=", False]
        fields = "product_tmpl_id partner_id price delay"
        prices = await self.rows("product.supplierinfo", fields, no_people)
        self.vendors = {variant[each["product_tmpl_id"]]: each for each in prices}
        real, open_sale = ["display_type", "=", False], ["delivery_status", "!=", "full"]
        self.sales = await self.rows(
            "sale.order", "name commitment_date", ["state", "=", "sale"], open_sale
        )
        self.sold = await self.rows("sale.order.line", "order_id product_id product_uom_qty", real)
        fields = "order_id product_id product_qty price_subtotal date_planned"
        waiting = [["state", "=", "purchase"], ["qty_received", "=", 0]]
        self.coming = await self.rows("purchase.order.line", fields, real, *waiting)
        self.terms = {e["id"]: e["note"] for e in await self.rows("purchase.order", "note")}

    def take(self, product, count, stock, short):
        used = min(max(stock[product], 0), count)
        stock[product] -= used
        if count > used and product not in self.parts:
            short[product] += count - used
        for part, each in self.parts.get(product, {}).items():
            self.take(part, each * (count - used), stock, short)

    def arrival(self, product):
        return TODAY + timedelta(self.vendors[product]["delay"])

    def is_in_time(self, product, steps, lines):
        return all(
            day >= self.arrival(product)
            or count <= sum(e["product_qty"] for e in lines if day_of(e["date_planned"]) <= day)
            for day, count in steps
        )

    def lines_of(self, product):
        return [each for each in self.coming if each["product_id"] == product]

    def demand(self):
        stock, short, needs, unserved = self.stock, Counter(), {}, []
        for sale in sorted(self.sales, key=lambda each: (each["commitment_date"], each["name"])):
            left, total, day = (
                stock.copy(),
                short.copy(),
                day_of(sale["commitment_date"]) - HANDLING,
            )
            for line in (each for each in self.sold if each["order_id"] == sale["id"]):
                self.take(line["product_id"], line["product_uom_qty"], left, total)
            if all(self.is_in_time(p, [(day, n)], self.lines_of(p)) for p, n in total.items()):
                for product in total - short:
                    needs.setdefault(product, []).append((day, total[product]))
                stock, short = left, total
            else:
                unserved.append(sale["name"])
        return needs, unserved

    def to_buy(self, steps, lines):
        gaps = (
            count - sum(e["product_qty"] for e in lines if day_of(e["date_planned"]) <= day)
            for day, count in steps
        )
        return max([0, *gaps])

    async def cover(self, product, steps):
        kept = self.lines_of(product)
        for line in self.lines_of(product):
            others = [each for each in kept if each is not line]
            share = int(re.search(r"(\d+)%", self.terms[line["order_id"]])[1]) / 100
            more = self.to_buy(steps, others) - self.to_buy(steps, kept)
            saves = more * self.vendors[product]["price"] < line["price_subtotal"] * (1 - share)
            if saves and self.is_in_time(product, steps, others):
                await self.call("purchase.order", "button_cancel", [line["order_id"]])
                kept = others
        if count := self.to_buy(steps, kept):
            line = {"product_id": product, "product_qty": count}
            values = {
                "partner_id": self.vendors[product]["partner_id"],
                "order_line": [[0, 0, line]],
            }
            order = await self.call("purchase.order", "create", values)
            await self.call("purchase.order", "button_confirm", order)
