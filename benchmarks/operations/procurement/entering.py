"""The steps that enter a story in Odoo, and those of the reference solution."""

from collections.abc import Iterator, Sequence
from datetime import date

from ..company.days import spelled
from ..company.records import Letter
from ..steps.events import QUIETLY, Step, as_html, letter_steps
from .mailroom import Margin
from .plans import Line, Plan
from .story import Story
from .world import GOODS, Purchase, Sale

_FEE = (
    "If the buyer cancels this order, it pays {percent}% of the untaxed amount, unless the "
    "seller's account manager has named another charge."
)


def setup_steps(story: Story) -> Iterator[Step]:
    world, counting = story.scene.first, {"inventory_mode": True}
    counts = [
        {"product_id": f"${GOODS[code].key}", "inventory_quantity": count}
        for code, count in world.stock.items()
    ]
    shelf = {"location_id": "$warehouse.lot_stock_id"}
    yield {
        "create": "stock.quant",
        "values": shelf,
        "each": counts,
        "context": counting,
        "as": "_q",
    }
    yield {"call": "$_q", "method": "action_apply_inventory", "context": counting}
    sales = {each.number.lower(): _sale(story, each) for each in world.sales.values()}
    yield {"create": "sale.order", "each": sales, "context": QUIETLY}
    firm = [each for each in world.sales.values() if each.is_firm]
    confirming = {"method": "action_confirm", "context": QUIETLY}
    yield {"call": [f"${each.number.lower()}" for each in firm], **confirming}
    yield from (_write(each.number.lower(), date_order=_noon(each.placed)) for each in firm)
    placed = {each.number.lower(): _purchase(story, each) for each in world.purchases.values()}
    yield {"create": "purchase.order", "each": placed, "context": QUIETLY, "as": "_placed"}
    yield {"call": "$_placed", "method": "button_confirm", "context": QUIETLY}
    for each in world.purchases.values():
        yield _write(each.number.lower(), date_approve=_noon(each.placed))
    yield from letter_steps([each for each in story.letters if not isinstance(each.place, Margin)])
    notes = {key: values["note"] for key, values in placed.items()}
    yield from _copies(sorted(story.letters, key=lambda each: each.day), notes)


def _noon(day: date) -> str:
    return f"{day} 12:00:00"


def _write(key: str, **values: object) -> Step:
    return {"write": f"${key}", "values": values, "context": QUIETLY}


def _sale(story: Story, sale: Sale) -> Step:
    customer = story.scene.customers[sale.customer]
    return {
        "name": sale.number,
        "partner_id": f"${customer.records[0].key}",
        "partner_shipping_id": f"${customer.sites[sale.site].key}",
        "client_order_ref": sale.reference,
        "date_order": _noon(sale.placed),
        "commitment_date": _noon(sale.due),
        "validity_date": False,
        "order_line": [
            {"product_id": f"${GOODS[code].key}", "product_uom_qty": count}
            for code, count in sale.lines
        ],
    }


def _purchase(story: Story, order: Purchase) -> Step:
    line = Line(order.seller, order.product, order.quantity, order.price, order.arrives)
    percent = 100 * order.fee // (order.quantity * order.price)
    return {
        "partner_id": f"${story.sellers[order.seller]}",
        "date_order": _noon(order.placed),
        "note": f"<p>{_FEE.format(percent=percent)}</p>",
        "order_line": [line_values(line, f"${GOODS[order.product].key}")],
    }


def _copies(letters: Sequence[Letter], notes: dict[str, str]) -> Iterator[Step]:
    """`notes` holds what the purchase orders' terms say already."""
    texts: dict[tuple[str, str], str] = {}
    rows: dict[str, list[Step]] = {}
    for letter in letters:
        if not isinstance(place := letter.place, Margin):
            continue
        author = letter.author
        head = f"Copied from mail: {author.name} ({author.email}), {spelled(letter.day)}"
        lines = [head, f"Subject: {letter.subject}", *letter.body.split("\n")]
        html = as_html(lines)
        if place.field == "activity":
            module = place.model.partition(".")[0]
            model = f"$ref({module}.model_{module}_order)"
            row = {"res_model_id": model, "res_id": f"${place.key}.id", "summary": letter.subject}
            rows.setdefault("mail.activity", []).append({**row, "note": html})
        elif place.field == "order_line":
            row = {"order_id": f"${place.key}", "display_type": "line_note"}
            empty = {"product_qty": 0} if place.model == "purchase.order" else {}
            rows.setdefault(f"{place.model}.line", []).append(
                {**row, **empty, "name": "\n".join(lines)}
            )
        else:
            spot = place.key, place.field
            texts[spot] = texts.get(spot, notes.get(place.key, "")) + html
    yield from (_write(key, **{name: html}) for (key, name), html in texts.items())
    yield from ({"create": model, "each": each, "context": QUIETLY} for model, each in rows.items())


def line_values(line: Line, product: str) -> Step:
    return {
        "product_id": product,
        "product_qty": line.quantity,
        "price_unit": line.price / 100,
        "date_planned": _noon(line.arrives),
    }


def solution_steps(plan: Plan) -> Iterator[Step]:
    """Cancel what is not kept, and place one order with each seller."""
    for number in plan.cancelled:
        yield {"find": "purchase.order", "where": {"name": number}, "as": "order"}
        yield {"cancel": "$order"}
    for seller in dict.fromkeys(each.seller for each in plan.lines):
        yield from order_steps([each for each in plan.lines if each.seller == seller])


def order_steps(lines: Sequence[Line]) -> Iterator[Step]:
    yield {"find": "res.partner", "where": {"name": lines[0].seller}, "as": "seller"}
    for at, line in enumerate(lines):
        where = {"default_code": line.product}
        yield {"find": "product.product", "where": where, "as": f"product_{at}"}
    rows = [line_values(line, f"$product_{at}") for at, line in enumerate(lines)]
    values = {"partner_id": "$seller", "order_line": rows}
    yield {"create": "purchase.order", "values": values, "as": "order"}
    yield {"confirm": "$order"}


def answer(unserved: Sequence[str]) -> str:
    return f"Unserved: {', '.join(unserved)}"
