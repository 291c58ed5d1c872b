"""Report part of a manufacturing order as made, with the components that it really took."""

from erp_harness import Draw, Problem

from ..company import Product, references
from ..records import Data, create, find
from ..supply import ANY_SCRAP_REASON, BY_CODE, ON_HAND, OPEN, stock_changes

CASES = ("rest_follows", "rest_dropped", "short_of_parts", "parts_spoilt", "second_run")
_SCREWS = Product("$screw_kit", "CMP-130", "Screw Kit", 0)
_RECIPES = {
    BY_CODE["DSK-100"]: {
        Product("$desk_leg", "CMP-120", "Steel Desk Leg", 0): 4,
        Product("$desk_top", "CMP-110", "Oak Desk Top", 0): 1,
        _SCREWS: 2,
    },
    BY_CODE["BKC-100"]: {
        Product("$shelf", "CMP-220", "Shelf Board", 0): 4,
        Product("$side_panel", "CMP-210", "Side Panel", 0): 2,
        _SCREWS: 1,
    },
}


def problem(draw: Draw) -> Problem:
    (number,), (product, recipe) = references(draw, "WH/MO/", 1), draw.choice([*_RECIPES.items()])
    part = next(iter(recipe))
    planned, made = draw.randint(14, 30), draw.randint(6, 12)
    changes = {product: made} | {each: -made * needed for each, needed in recipe.items()}
    left, some = planned - made, draw.randint(1, 3)
    news = f"We finished {made} today. The rest is to follow."
    stock, history = list[Data](), list[Data]()
    ways: list[list[Data]] = [[{"produce": "$order", "quantity": made}]]
    if draw.case == "rest_dropped":
        news, left = f"We finished {made} today. The rest is no longer wanted.", 0
        ways[0][0]["backorder"] = False
    elif draw.case == "short_of_parts":
        news = "Today we built as many as the components in stock allowed. The rest is to follow."
        stock = [{"count": part.ref, "quantity": made * recipe[part] + some}]
        changes[part] = some - ON_HAND[part.code]
    elif draw.case == "parts_spoilt":
        news += f" On top of the usual components, {some} x {part.name} were spoilt and binned."
        changes[part] -= some
        spoilt = find("product.product", "part", default_code=part.code)
        ways[0] += [spoilt, {"scrap": "$part", "quantity": some}]
        ways.append(_consuming(made, part, made * recipe[part] + some))
    elif draw.case == "second_run":
        news = f"With today's work we have finished {made} in all. The rest is to follow."
        history = [{"produce": "$order", "quantity": some}]
        ways[0][0]["quantity"] = made - some
    values = {"name": number, "product_id": product.ref, "product_qty": planned}
    family = {"production_group_id": "$order.production_group_id"}
    return Problem(
        role="manufacturing",
        difficulty="hard",
        statement=f"From the shop floor, about manufacturing order {number} for the "
        f'{product.name}: "{news}"\n\nBring Odoo up to date, so that what is finished is done and '
        "in stock, and the components that are gone are out of it. What is to follow must stay "
        "open on one backorder, and nothing else may.\n\n"
        f"Answer with the number of {part.name} ({part.code}) units that are then on hand.",
        answer=str(ON_HAND[part.code] + changes[part]),
        setup=[
            *stock,
            create(draw, "mrp.production", order=values),
            {"confirm": "$order"},
            *history,
        ],
        checks=[
            {
                "name": f"{made} are made on this order",
                "records": "mrp.production",
                "where": {**family, "state": "done"},
                "sum": {"qty_produced": made},
            },
            {
                "name": f"{left} are still to be made",
                "records": "mrp.production",
                "where": OPEN,
                "count": int(left > 0),
                "sum": {"product_qty": left},
            },
            *stock_changes(changes),
        ],
        footprint=ANY_SCRAP_REASON if draw.case == "parts_spoilt" else None,
        solutions=[
            [
                find("mrp.production", "order", **{"name like": number}, **OPEN),
                *way,
                find("product.product", "part", default_code=part.code),
                {"answer": "$part.qty_available"},
            ]
            for way in ways
        ],
    )


def _consuming(made: int, part: Product, used: int) -> list[Data]:
    """The other way to book spoilt parts: as consumed by the order, past Odoo's warning."""
    return [
        {"write": "$order", "values": {"qty_producing": made}},
        {"call": "$order", "method": "set_qty_producing"},
        find("$order.move_raw_ids", "line", product_id__default_code=part.code),
        {"write": "$line", "values": {"quantity": used}},
        {"call": "$order", "method": "button_mark_done", "as": "warning"},
        {"wizard": "$warning", "records": "$order", "method": "action_confirm", "as": "question"},
        {"wizard": "$question", "records": "$order", "method": "action_backorder"},
    ]
