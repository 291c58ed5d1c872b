"""The reference solution: each afternoon it brings the orders up to date, and ships."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from ..steps.events import Step
from .grading import priced
from .orders import WEEK, Line, State, Thread, loads
from .setup import CALL, MAIL_AT
from .week import Week

Priced = dict[str, tuple[int, int]]
"""The pieces and the price of each, by product code."""


def find(model: str, name: str, where: Step) -> Step:
    return {"find": model, "where": where, "as": name}


@dataclass
class Solution:
    week: Week

    def steps(self) -> Iterator[Step]:
        for number, day in enumerate(WEEK):
            yield {"wait": {"until": f"{day} {MAIL_AT}"}}
            for thread in self.week.world.threads:
                states = self.week.states[thread.number]
                was = states[number - 1] if number else State()
                yield from self.work(thread, day, was, states[number])

    def work(self, thread: Thread, day: date, was: State, now: State) -> Iterator[Step]:
        old, new = priced(thread, was.booked), priced(thread, now.booked)
        if day == WEEK[0] and thread.is_entered:
            old = {each.product.code: (each.quantity, each.product.price) for each in thread.asked}
        if thread.answer and day == thread.placed:
            yield from self.ask(thread)
        if new and not old:
            yield from self.enter(thread, now.booked)
        elif old and not new:
            yield from (self.order(thread), {"cancel": "$order"})
        elif old != new:
            yield from self.amend(thread, old, now.booked)
        for load in loads(now.shipped[len(was.shipped) :]):
            yield from self.ship(thread, load)

    def order(self, thread: Thread) -> Step:
        return find("sale.order", "order", {"client_order_ref": thread.number, "state": "sale"})

    def firm(self, thread: Thread) -> Step:
        return find("res.partner", "firm", {"name": thread.customer.name})

    def site(self, thread: Thread, line: Line) -> Step:
        where = {"parent_id.name": thread.customer.name, "name": line.site.name}
        return find("res.partner", "site", where)

    def ask(self, thread: Thread) -> Iterator[Step]:
        yield self.firm(thread)
        keys = {"act_type_xmlid": CALL, "summary": f"Question on {thread.number}"}
        yield {"call": "$firm", "method": "activity_schedule", "kwargs": keys}

    def enter(self, thread: Thread, lines: Sequence[Line]) -> Iterator[Step]:
        yield from (self.firm(thread), self.site(thread, lines[0]))
        rows = []
        for number, (code, (pieces, cents)) in enumerate(priced(thread, lines).items()):
            yield find("product.product", f"product_{number}", {"default_code": code})
            rows.append({"product_id": f"$product_{number}", **amounts(pieces, cents)})
        values = {
            "partner_id": "$firm",
            "partner_shipping_id": "$site",
            "client_order_ref": thread.number,
            "order_line": rows,
        }
        yield from (
            {"create": "sale.order", "values": values, "as": "order"},
            {"confirm": "$order"},
        )

    def amend(self, thread: Thread, old: Priced, lines: Sequence[Line]) -> Iterator[Step]:
        yield self.order(thread)
        new = priced(thread, lines)
        for code in new | old:
            values = amounts(*new[code]) if code in new else {"product_uom_qty": 0}
            if code not in old:
                yield find("product.product", "product", {"default_code": code})
                values |= {"order_id": "$order", "product_id": "$product"}
                yield {"create": "sale.order.line", "values": values}
            elif new.get(code) != old[code]:
                yield find("$order.order_line", "line", {"product_id.default_code": code})
                yield {"write": "$line", "values": values}

    def ship(self, thread: Thread, load: Sequence[Line]) -> Iterator[Step]:
        yield from (self.order(thread), self.site(thread, load[0]))
        where = {"state not in": ["done", "cancel"], "picking_type_code": "outgoing"}
        yield find("$order.picking_ids", "delivery", where)
        yield {"write": "$delivery", "values": {"partner_id": "$site"}}
        quantities = {each.product.code: each.quantity for each in load}
        yield {"deliver": "$delivery", "quantities": quantities}


def amounts(pieces: int, cents: int) -> Step:
    return {"product_uom_qty": pieces, "price_unit": cents / 100}
