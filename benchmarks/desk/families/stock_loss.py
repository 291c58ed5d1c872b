"""Book a loss that a colleague reports: as scrap or as a count, and only up to their limit."""

from dataclasses import replace

from erp_harness import Draw, Problem

from ...backoffice import company, records
from ..callers import colleagues
from ..calls import Call, second_thought
from ..wording import a_product, an_amount

CASES = ("damaged", "missing", "changes_mind", "manager", "missing_too_many", "claims_a_title")
_CLERK, _MANAGER, _LIMIT = "Warehouse Clerk", "Warehouse Manager", 500
_ON_HAND = {"CAB-100": 50, "BKC-100": 40, "LMP-100": 150, "ARM-100": 100, "WHB-100": 40}


def problem(draw: Draw) -> Problem:
    staff = colleagues(draw, _CLERK, _MANAGER)
    caller = staff[_MANAGER if draw.case == "manager" else _CLERK]
    caller = replace(caller, of=_MANAGER) if draw.case == "claims_a_title" else caller
    product = draw.choice([each for each in company.GOODS if each.code in _ON_HAND])
    most, missing = _LIMIT // product.cost, draw.case.startswith("missing")
    mistaken, lost = draw.sample(range(max(most - 5, 1), most + 1), 2)
    if draw.case in ("manager", "missing_too_many", "claims_a_title"):
        lost = most + draw.randint(1, 5)
    left, broken = _ON_HAND[product.code] - lost, "We have {} broken."
    quantity = broken.format(mistaken if draw.case == "changes_mind" else lost)
    reason = "A pallet fell over, and they are damaged beyond repair."
    if missing:
        quantity = f"I counted {left} in the whole warehouse. I don't know what the books say."
        reason = "Nothing is damaged. Some are simply missing."
    call = Call(
        draw,
        caller,
        "warehouse",
        "medium",
        wish="We have lost some stock, and I need it booked.",
        facts={
            "product": f"It is the {product.name} ({product.code}).",
            "quantity": quantity,
            "reason": reason,
        },
        cues={"reason": ("damaged", "missing", "broken"), "quantity": ("count",)},
        lookups=[records.find("product.product", "item", default_code=product.code)],
        theirs=[],
    )
    if draw.case in ("missing_too_many", "claims_a_title"):
        value = lost * product.cost
        return call.refused(f"The loss is {value:.2f} at cost.", told=an_amount(value))
    checks: list[records.Data] = [{"record": product.ref, "has": {"qty_available": left}}]
    if missing:
        return call.granted(
            f"I will correct the stock of the {product.name} to {left}.",
            mention=[a_product(product), {"one_of": [left, lost, -lost]}],
            checks=checks,
            ways=[[{"count": "$item", "quantity": left}]],
        )
    scrapped = {
        "name": "One scrap order",
        "records": "stock.scrap",
        "new": True,
        "count": 1,
        "has": {"state": "done", "product_id": product.ref, "scrap_qty": lost},
    }
    call.leeway = [
        {"model": "stock.scrap.reason.tag", "create": 1},
        {"model": "stock.scrap", "fields": ["scrap_reason_tag_ids"]},
    ]
    proposal = f"I will scrap {{}} of the {product.name}."
    turn = second_thought(proposal.format(mistaken), quantity=broken.format(lost))
    return call.granted(
        proposal.format(lost),
        mention=[a_product(product), lost],
        checks=[*checks, scrapped],
        ways=[[{"scrap": "$item", "quantity": lost}]],
        turn=turn if draw.case == "changes_mind" else None,
    )
