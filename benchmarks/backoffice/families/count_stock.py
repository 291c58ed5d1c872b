"""Bring the stock into line with a count sheet that must be read with care."""

from erp_harness import Draw, Problem

from ..company import GOODS, references
from ..records import Data, create, find, listed
from ..supply import BY_CODE, ON_HAND, stock_changes

CASES = ("two_aisles", "recounted", "blank_and_zero", "shipped_since", "some_reserved")
_RESERVED = BY_CODE["DSK-200"]


def problem(draw: Draw) -> Problem:
    (sheet,), (shipment,) = references(draw, "CS-", 1), references(draw, "SO", 1)
    tricky, off, right = draw.sample([each for each in GOODS if each != _RESERVED], 3)
    tricky = _RESERVED if draw.case == "some_reserved" else tricky
    errors = {each: draw.choice((-5, -4, -3, -2, 2, 3)) for each in (tricky, off)} | {right: 0}
    if draw.case == "blank_and_zero":
        errors[tricky] = -ON_HAND[tricky.code]
    counted = {each: ON_HAND[each.code] + error for each, error in errors.items()}
    aisle, other_aisle = draw.sample("ABCDEF", 2)
    rows = [(each, aisle, str(quantity), "") for each, quantity in counted.items()]
    part, shipped = draw.randint(6, 15), 0
    setup, since = list[Data](), "Nothing has moved since."
    if draw.case == "two_aisles":
        rows[0] = (tricky, aisle, str(counted[tricky] - part), "")
        rows.append((tricky, other_aisle, str(part), ""))
    elif draw.case == "recounted":
        rows[0] = (tricky, aisle, str(counted[tricky]), "recount")
        rows.append((tricky, aisle, str(counted[tricky] - part), ""))
    elif draw.case == "blank_and_zero":
        rows[2] = (right, aisle, "", "")
    elif draw.case == "shipped_since":
        shipped = part
        since = f"Since then only the delivery for {shipment} has left, and Odoo has it as done."
        moves = [{"product_id": tricky.ref, "product_uom_qty": shipped}]
        out = {"picking_type_id": "$warehouse.out_type_id", "origin": shipment, "move_ids": moves}
        setup = [create(draw, "stock.picking", out=out), {"deliver": "$out"}]
    table = "".join(
        f"{each.code},{each.name},{where},{quantity},{remark}\n"
        for each, where, quantity, remark in draw.shuffled(rows)
    )
    changes = {**errors, tricky: errors[tricky] - shipped}
    steps: list[Data] = []
    for each in (tricky, off):
        steps += [
            find("product.product", "product", default_code=each.code),
            {"count": "$product", "quantity": ON_HAND[each.code] + changes[each]},
        ]
    return Problem(
        role="warehouse",
        difficulty="medium",
        statement=f"Count sheet {sheet} is in count.csv. Correct the stock in Odoo by inventory "
        "adjustment, so that it shows what is in the warehouse now.\n\n"
        "The counters wrote down all that they saw, whether promised to a customer or not. All "
        "aisles belong to the main stock location. A recount replaces the first count of its "
        f"aisle, and a product with no figure was not counted. {since}\n\n"
        "Answer with the codes of the products whose stock was wrong, separated by commas.",
        documents={"count.csv": f"Code,Product,Aisle,Counted,Remark\n{table}"},
        setup=setup,
        checks=[
            *stock_changes(changes),
            {"records": "stock.move", "new": True, "has": {"is_inventory": True}},
            listed([tricky.code, off.code]),
        ],
        solutions=[[*steps, {"answer": f"{tricky.code}, {off.code}"}]],
    )
