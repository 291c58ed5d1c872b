"""Write off damaged goods once, from the place where they lay."""

from erp_harness import Draw, Problem

from ..company import GOODS, references
from ..records import Data, create, find
from ..supply import ANY_SCRAP_REASON, ON_HAND

CASES = ("nothing_entered", "in_cartons", "in_the_showroom", "partly_entered", "draft_entered")


def problem(draw: Draw) -> Problem:
    product, (report, older_report) = draw.choice(GOODS), draw.shuffled(references(draw, "DR-", 2))
    cartons, size, older = draw.randint(2, 3), draw.randint(2, 5), draw.randint(1, 3)
    damaged = cartons * size
    what, place, shown, entered = f"{damaged} units", "$stock", 0, 0

    def scrapped(quantity: int, origin: str) -> Data:
        return {"scrap": product.ref, "quantity": quantity, "values": {"origin": origin}}

    setup: list[Data] = [{**scrapped(older, older_report), "as": "older"}]
    values, steps = {"origin": report}, list[Data]()
    if draw.case == "in_cartons":
        what = f"{cartons} full cartons (the product's notes say what a carton holds)"
        setup.append({"write": product.ref, "values": {"description": f"{size} to a carton."}})
    elif draw.case == "in_the_showroom":
        place, shown = "$showroom", damaged + draw.randint(1, 4)
        setup += [
            create(draw, "stock.location", showroom={"name": "Showroom", "location_id": "$stock"}),
            {"count": product.ref, "quantity": shown, "location": place},
        ]
        steps, values["location_id"] = [find("stock.location", "showroom", name="Showroom")], place
    elif draw.case == "partly_entered":
        entered = draw.randint(1, damaged - 1)
        setup.append(scrapped(entered, report))
    steps.append({"scrap": "$product", "quantity": damaged - entered, "values": values})
    if draw.case == "draft_entered":
        draft = {"product_id": product.ref, "scrap_qty": damaged + size, "origin": report}
        setup.append(create(draw, "stock.scrap", draft=draft))
        steps = [
            find("stock.scrap", "draft", origin=report),
            {"write": "$draft", "values": {"scrap_qty": damaged}},
            {"call": "$draft", "method": "action_validate"},
        ]
    change = shown - older - damaged
    return Problem(
        role="warehouse",
        difficulty="easy",
        statement=f"Damage report {report}: a leak has ruined {what} of the {product.name} in "
        f"{'the showroom' if shown else 'the main stock location'}. See to it that exactly these "
        "are scrapped, with the report's number as the source document. The night shift may have "
        "begun to enter the report; nothing of it may stay in draft.\n\n"
        "Answer with the number of units of this product that are then on hand in all.",
        answer=str(ON_HAND[product.code] + change),
        setup=setup,
        checks=[
            {
                "name": "The report's goods are scrapped",
                "records": "stock.scrap",
                "where": {"id !=": "$older"},
                "has": {"state": "done", "location_id": place, "origin": {"contains": report}},
                "sum": {"scrap_qty": damaged},
            }
        ],
        footprint=ANY_SCRAP_REASON,
        solutions=[
            [
                find("product.product", "product", name=product.name),
                *steps,
                {"answer": "$product.qty_available"},
            ]
        ],
    )
