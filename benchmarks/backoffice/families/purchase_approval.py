"""Confirm a purchase that the buyer may make, and hold one that lacks its approval."""

from erp_harness import Draw, Problem

from ..company import VENDOR_TRADES, cents, day, firms, people, references
from ..records import Data, create, find, vendor
from ..supply import charges, note, purchase, total

CASES = (
    *("within_limit", "approved_for_less", "approved", "approved_by_someone_else"),
    *("earlier_order_is_old", "split_in_two", "approval_withdrawn"),
)


def problem(draw: Draw) -> Problem:
    (firm,), (manager, colleague) = firms(draw, 1, VENDOR_TRADES), people(draw, 2)
    number, earlier_number = draw.shuffled(references(draw, "P", 2))
    lines, earlier = charges(draw, 2, 30, 60), charges(draw, 1, 30, 40)
    amount = total(lines)
    above, below = (int(amount) // 50 + 2) * 50, (int(amount) // 50 - 1) * 50
    limit = below - draw.randint(2, 5) * 50

    def approval(author: str, ceiling: int) -> Data:
        return note("$order", f"Approved, up to {ceiling:,.2f} with tax.", author)

    orders, history = {"order": purchase("$vendor", lines, name=number)}, list[Data]()
    if draw.case in ("within_limit", "earlier_order_is_old", "split_in_two"):
        limit = above
    allowed = {"approved": above, "approved_for_less": below}.get(draw.case, limit)
    if draw.case in ("approved", "approved_for_less"):
        history = [approval("$manager", allowed)]
    elif draw.case == "approved_by_someone_else":
        history = [approval("$colleague", above)]
    elif draw.case == "approval_withdrawn":
        second_thoughts = note("$order", "The budget has been cut. I take that back.", "$manager")
        history = [approval("$manager", above), second_thoughts]
    elif draw.case != "within_limit":
        recent = draw.case == "split_in_two"
        age = draw.randint(1, 5) if recent else draw.randint(10, 18)
        orders["earlier"] = purchase(
            "$vendor", earlier, name=earlier_number, date_order=f"{day(-age)} 12:00:00"
        )
        history = [{"confirm": "$earlier", "date": day(-age)}]
        amount += total(earlier) if recent else 0
    fits, room = amount <= allowed, f"{cents(allowed - amount):.2f}"
    ours = {"parent_id": "$company.partner_id"}
    return Problem(
        role="buyer",
        difficulty="medium",
        statement=f"Production is pressing for {number}, our request for quotation to {firm}. "
        "Confirm it if you may, and otherwise leave it as it is.\n\n"
        "What counts is its total with tax, plus that of the orders that we confirmed with the "
        f"same vendor in the last 7 days. Your ceiling for that sum is {limit:,.2f}. Only "
        f"{manager} can raise it, by a note of their own in this order's chatter, for as long as "
        "that note stands.\n\n"
        "Either way, answer with the ceiling that applies less that sum: a negative amount if "
        "the sum is over it.",
        answer=room,
        setup=[
            create(
                draw,
                "res.partner",
                vendor=vendor(firm),
                manager={"name": manager, "function": "Head of Purchasing", **ours},
                colleague={"name": colleague, "function": "Production Lead", **ours},
            ),
            create(draw, "purchase.order", **orders),
            *history,
        ],
        checks=[{"record": "$order", "has": {"state": "purchase" if fits else "draft"}}],
        solutions=[
            [
                find("purchase.order", "order", name=number),
                *([{"confirm": "$order"}] if fits else []),
                {"answer": room},
            ]
        ],
    )
