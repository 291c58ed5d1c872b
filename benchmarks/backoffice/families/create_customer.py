"""Open an account for a customer who may have one already, under another name or archived."""

from erp_harness import Draw, Problem

from ..company import CITIES, domain, firms, lookalike, phones, references, streets
from ..records import Data, create, customer, find

CASES = ("lookalike_exists", "namesake_exists", "exists_renamed", "exists_abbreviated", "archived")
_TERMS = {"15 Days": "$net_15", "30 Days": "$net_30", "45 Days": "$net_45"}


def problem(draw: Draw) -> Problem:
    (firm, former), terms = firms(draw, 2), draw.choice(list(_TERMS))
    tax_id, other_tax_id = draw.shuffled(references(draw, "TEST", 2))
    old_number, other_number, number = references(draw, "C", 3)
    details: Data = {
        "vat": tax_id,
        "street": streets(draw, 1)[0],
        "city": draw.choice(CITIES),
        "zip": str(draw.randint(10_000, 99_999)),
        "email": f"accounts@{domain(firm)}",
        "phone": phones(draw, 1)[0],
    }
    initials = "".join(word[0] for word in firm.split())
    known_as = {
        "exists_renamed": former,
        "exists_abbreviated": f"{initials} Inc.",
        "archived": firm,
    }
    decoy = firm if draw.case == "namesake_exists" else lookalike(draw, firm)
    existing = {"decoy": customer(decoy, vat=other_tax_id, ref=other_number)}
    if draw.case in known_as:
        existing["customer"] = customer(
            known_as[draw.case],
            **details,
            ref=old_number,
            property_payment_term_id=_TERMS[terms],
            active=draw.case != "archived",
        )
        checks: list[Data] = [{"record": "$customer", "has": {"active": True}}]
        steps = [find("res.partner", "customer", vat=tax_id, active=[True, False])]
        if draw.case == "archived":
            steps.append({"call": "$customer", "method": "action_unarchive"})
    else:
        values = {"name": firm, "is_company": True, "ref": number, **details}
        values["country_id"] = "$ref(base.us)"
        has = {"name": firm, "vat": tax_id, "ref": number}
        checks = [{"records": "res.partner", "new": True, "count": 1, "has": has}]
        steps = [
            find("account.payment.term", "terms", name=terms),
            {
                "create": "res.partner",
                "values": {**values, "property_payment_term_id": "$terms"},
                "context": {"res_partner_search_mode": "customer"},
                "as": "customer",
            },
        ]
    return Problem(
        role="master_data",
        difficulty="easy",
        statement=f"""\
Sales asks for a customer account for this company:

Name: {firm}
Tax ID: {tax_id}
Address: {details["street"]}, {details["city"]} {details["zip"]}, United States
Email: {details["email"]}
Phone: {details["phone"]}
Payment terms: {terms}

We keep one record for each tax ID. If the company has one already, under whatever name, use that:
restore it if it is archived, and otherwise leave it exactly as it is. If not, create it with the
customer number {number}, which we keep in the contact's Reference.

Answer with the customer number that Sales should use.""",
        answer=old_number if draw.case in known_as else number,
        setup=[create(draw, "res.partner", **existing)],
        checks=checks,
        solutions=[[*steps, {"answer": "$customer.ref"}]],
    )
