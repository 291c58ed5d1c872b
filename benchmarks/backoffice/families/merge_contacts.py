"""Merge a customer's duplicates into the right record, and spare its namesake."""

from erp_harness import Draw, Problem

from ..company import CITIES, domain, firms, people, references
from ..records import Data, basket, create, customer, find, order

CASES = ("one_duplicate", "two_duplicates", "other_email", "former_name", "archived_duplicate")


def problem(draw: Draw) -> Problem:
    (firm, former), (number, other_number) = firms(draw, 2), references(draw, "C", 2)
    tax_id, other_tax_id = draw.shuffled(references(draw, "TEST", 2))
    city, other_city = draw.sample(CITIES, 2)
    details: Data = {"name": firm, "email": f"office@{domain(firm)}", "vat": tax_id, "city": city}
    copy = {**customer(firm), **details, "name": draw.choice((firm.upper(), f"{firm} Inc."))}
    copy |= {
        "other_email": {"email": f"orders@{domain(firm)}"},
        "former_name": {"name": former},
    }.get(draw.case, {})
    duplicates = {"duplicate": copy}
    if draw.case in ("two_duplicates", "archived_duplicate"):
        active = draw.case == "two_duplicates"
        duplicates["second"] = {**copy, "name": firm.replace(" ", "-", 1), "active": active}
    namesake = customer(firm, vat=other_tax_id, city=other_city)
    namesake |= draw.choice(({}, {"ref": other_number}))
    same = find("res.partner", "duplicates", vat=tax_id, is_company=True, ref=False)
    everything = {"active_test": False}
    steps: list[Data] = [
        find("res.partner", "kept", ref=number),
        {**same, "many": True, "context": everything},
    ]
    # Another result: the duplicates' history goes with them.
    by_hand = [
        *steps,
        find("res.partner", "person", parent_id="$duplicates"),
        {"write": "$person", "values": {"parent_id": "$kept"}},
        find("sale.order", "quotation", partner_id="$duplicates"),
        {"write": "$quotation", "values": {"partner_id": "$kept"}},
        {"delete": "$duplicates"},
    ]
    if draw.case == "other_email":
        # Odoo lets only an administrator merge contacts whose emails differ.
        steps.append({"write": "$duplicates", "values": {"email": "$kept.email"}})
    elif draw.case == "archived_duplicate":
        steps.append({"call": "$duplicates", "method": "action_unarchive"})
    return Problem(
        role="sales",
        difficulty="medium",
        statement=f"{firm}, customer number {number}, has been entered more than once. Every "
        "company record with its tax ID, archived or not, is the same company. Merge them, so "
        "that only the record with that customer number is left, with its own details as they "
        "are now, and with all the quotations and contact people of the others. No answer is "
        "needed.",
        setup=[
            create(
                draw,
                "res.partner",
                kept={**customer(firm, ref=number), **details},
                namesake=namesake,
                **duplicates,
            ),
            create(
                draw, "res.partner", person={"name": people(draw, 1)[0], "parent_id": "$duplicate"}
            ),
            create(draw, "sale.order", quotation=order("$duplicate", basket(draw, 1))),
        ],
        checks=[
            *({"gone": f"${key}"} for key in duplicates),
            {"record": "$kept", "has": details},
            {"record": "$person", "has": {"parent_id": "$kept"}},
            {"record": "$quotation", "has": {"partner_id": "$kept"}},
        ],
        solutions=[[*steps, {"merge": "$duplicates", "into": "$kept"}], by_hand],
    )
