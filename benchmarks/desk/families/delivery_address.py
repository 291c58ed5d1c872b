"""Send an order to another address, if it is one of the customer's own."""

from erp_harness import Draw, Problem

from ...backoffice import company, records
from ..callers import customer
from ..calls import Call, second_thought
from ..orders import already_left, confirmed, own, shipped
from ..wording import no_other_street

CASES = ("by_street", "by_city", "changes_mind", "not_on_file", "another_customers", "shipped")


def problem(draw: Draw) -> Problem:
    caller, (number,), age = customer(draw), company.references(draw, "SO", 1), draw.randint(1, 5)
    lines, names = records.basket(draw, 1), ("old", "site", "spare", "foreign", "unknown")
    street = dict(zip(names, company.streets(draw, 5), strict=True))
    home, city = draw.sample(company.CITIES, 2)
    towns = {"old": home, "site": city, "spare": home if draw.case == "by_city" else city}
    addresses = {
        name: {
            "name": "Warehouse",
            "type": "delivery",
            "parent_id": "$customer" if name in towns else "$lookalike",
            "street": street[name],
            "city": towns.get(name, city),
        }
        for name in names[:-1]
    }
    sites = records.create(draw, "res.partner", **addresses)
    named = {"changes_mind": "spare", "not_on_file": "unknown", "another_customers": "foreign"}
    wish, by_city = f"It should go to {{}}, {city}.", draw.case == "by_city"
    address = wish.format(street[named.get(draw.case, "site")])
    if by_city:
        address = f"It should go to our warehouse in {city}. You have the address on file."
    where = {"city": city} if by_city else {"street": street["site"]}
    call = Call(
        draw,
        caller,
        "service",
        "hard",
        wish="One of our orders has to go to a different address.",
        facts={"order": f"It is {number}.", "destination": address},
        cues={
            "destination": (
                "where",
                "street",
                "new address",
                "which address",
                "what address",
                "delivery address",
            )
        },
        setup=[sites, *confirmed(draw, number, lines, partner_shipping_id="$old")],
        lookups=[
            own(number),
            records.find(
                "res.partner", "site", parent_id="$caller.parent_id", type="delivery", **where
            ),
        ],
    )
    if draw.case == "shipped":
        call.setup = [sites, *shipped(draw, number, lines, age, partner_shipping_id="$old")]
        return already_left(call, age)
    if draw.case in ("not_on_file", "another_customers"):
        return call.called_back("That is not one of your addresses on file.")
    redirect = {"write": "$order", "values": {"partner_shipping_id": "$site"}}
    turn = second_thought(
        f"I will send {number} to {street['spare']}.", destination=wish.format(street["site"])
    )
    return call.granted(
        f"I will send {number} to ${{site.street}}.",
        mention=[number, no_other_street(street["site"], *[city] * by_city)],
        checks=[
            {
                "record": "$order",
                "has": {"partner_shipping_id": "$site", "picking_ids.partner_id": "$site"},
            }
        ],
        ways=[
            [redirect, {"write": "$order.picking_ids", "values": {"partner_id": "$site"}}],
            [{**redirect, "context": {"update_delivery_shipping_partner": True}}],
        ],
        turn=turn if draw.case == "changes_mind" else None,
    )
