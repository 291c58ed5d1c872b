"""Steps that enter the backlog, and the events that bring the week's mail."""

from collections.abc import Iterator, Sequence

from ..company.catalogue import FOR_SALE
from ..company.records import Letter
from ..steps.events import QUIETLY, Step, as_html, letter_steps
from .orders import EVE, WEEK, Thread
from .story import Memo, finishes
from .week import Week

MAIL_AT = "13:00"
CALL = "mail.mail_activity_data_call"


def setup_steps(week: Week) -> Iterator[Step]:
    yield from _stock()
    for goods, (pieces, _, _) in week.world.cartons.items():
        values = {"description": f"<p>Sold by the piece. A carton holds {pieces}.</p>"}
        yield {"write": [f"${each.key}" for each in finishes(goods)], "values": values}
    memos = sorted(week.world.memos, key=lambda each: each.day)
    for key in dict.fromkeys(each.key for each in memos if each.spot == "contact"):
        values = {"comment": _html(memos, "contact", key)}
        yield {"write": f"${key}", "values": values, "context": QUIETLY}
    entered = [each for each in week.world.threads if each.is_entered]
    yield from _orders(sorted(entered, key=lambda each: (each.placed, each.number)), memos)
    yield from letter_steps([each for each in week.letters if each.day <= EVE])


def _stock() -> Iterator[Step]:
    counting = {"inventory_mode": True}
    yield {
        "create": "stock.quant",
        "values": {"location_id": "$warehouse.lot_stock_id", "inventory_quantity": 900},
        "each": [{"product_id": f"${each.key}"} for each in FOR_SALE],
        "context": counting,
        "as": "_stock",
    }
    yield {"call": "$_stock", "method": "action_apply_inventory", "context": counting}


def _texts(memos: Sequence[Memo], spot: str, key: str) -> list[str]:
    return [each.text for each in memos if (each.spot, each.key) == (spot, key)]


def _html(memos: Sequence[Memo], spot: str, key: str) -> str:
    return as_html(_texts(memos, spot, key))


def _orders(threads: Sequence[Thread], memos: Sequence[Memo]) -> Iterator[Step]:
    rows = {f"_order_{number}": _order(each, memos) for number, each in enumerate(threads)}
    yield {"create": "sale.order", "each": rows, "context": QUIETLY, "as": "_orders"}
    yield {"confirm": "$_orders"}
    activities = []
    for name, thread in zip(rows, threads, strict=True):
        values = {"date_order": f"{thread.placed} 17:00:00"}
        yield {"write": f"${name}", "values": values, "context": QUIETLY}
        if note := _html(memos, "transfer", thread.number):
            yield {"write": f"${name}.picking_ids", "values": {"note": note}}
        if note := _html(memos, "activity", thread.number):
            activities.append({"res_id": f"${name}.id", "note": note})
    if activities:
        shared = {
            "res_model_id": "$ref(sale.model_sale_order)",
            "activity_type_id": "$ref(mail.mail_activity_data_todo)",
            "summary": "Message taken",
        }
        yield {"create": "mail.activity", "values": shared, "each": activities}


def _order(thread: Thread, memos: Sequence[Memo]) -> Step:
    lines: list[Step] = [
        {"product_id": f"${each.product.key}", "product_uom_qty": each.quantity}
        for each in thread.asked
    ]
    notes = _texts(memos, "line", thread.number)
    return {
        "partner_id": f"${thread.customer.records[0].key}",
        "partner_shipping_id": f"${thread.asked[0].site.key}",
        "client_order_ref": thread.number,
        "commitment_date": f"{thread.asked[0].day} 16:00:00",
        "note": _html(memos, "note", thread.number) or False,
        "order_line": [*lines, *({"display_type": "line_note", "name": e} for e in notes)],
    }


def schedule(week: Week) -> Step:
    events: list[Step] = []
    for number, day in enumerate(WEEK, 1):
        when = {"day": number, "at": MAIL_AT}
        for order, answer in week.answers.items():
            if answer.day == day:
                where = {"activity_type_id": f"$ref({CALL})", "summary like": digits(order)}
                asked = {"find": "mail.activity", "where": where, "context": {"active_test": False}}
                steps = list(_morning_mail([answer]))
                events.append(
                    {**when, "name": f"Answer on {order}", "only_if": asked, "steps": steps}
                )
        steps = list(_morning_mail([each for each in week.letters if each.day == day]))
        events.append({**when, "name": "Mail", "steps": steps, "tell": "Today's mail is in."})
    return {"days": len(WEEK), "events": events, "jobs": []}


def digits(number: str) -> str:
    return number.removeprefix("PO-")


def _morning_mail(letters: Sequence[Letter]) -> Iterator[Step]:
    """File letters with times before the mail is fetched."""
    for step in letter_steps(letters):
        for row in step["each"]:
            day, hour, rest = row["date"][:10], int(row["date"][11:13]), row["date"][13:]
            row["date"] = f"{day} {9 + (hour - 9) // 2:02}{rest}"
        yield step
