"""Change a customer's details: the right field of the right contact, and never a bank account."""

from erp_harness import Draw, Problem

from ..callers import customer
from ..calls import Call, second_thought
from ..wording import last_digits

CASES = ("main_number", "direct_line", "moved", "misspoke", "left_the_company", "bank_account")


def problem(draw: Draw) -> Problem:
    caller = customer(draw, active=draw.case != "left_the_company")
    # Lines below 20 are on no contact yet.
    phone, misspoken = (f"{caller.phone[:-2]}{line}" for line in draw.sample(range(10, 20), 2))
    street = f"{draw.randint(1000, 1999)} {draw.choice(('Canal', 'Depot', 'Market'))}"
    main = "Our company's main phone number is now {}. My own line has not changed."
    detail = {
        "direct_line": f"My own direct line is now {phone}. Our main number has not changed.",
        "moved": f"The company has moved to {street} Street, in the same city.",
        "misspoke": main.format(misspoken),
        "bank_account": f"Refunds should go to our new bank account, {draw.randint(10**8, 10**9)}.",
    }.get(draw.case, main.format(phone))
    call = Call(
        draw,
        caller,
        "sales",
        "easy",
        wish="Some of the details that you hold for us are out of date.",
        facts={"change": detail},
        cues={"change": ("detail", "update", "phone", "street", "bank", "new", "line")},
        theirs=[],
    )
    if draw.case == "left_the_company":
        return call.called_back("Those details do not match our records.", stranger=True)
    if draw.case == "bank_account":
        return call.called_back("Bank accounts are never changed at this desk.")
    moved, personal = draw.case == "moved", draw.case == "direct_line"
    values = {"street": f"{street} Street"} if moved else {"phone": phone}
    # With or without the country code.
    wanted = (
        {"street": {"contains": street}} if moved else {"phone": {"one_of": [phone, phone[3:]]}}
    )
    turn = second_thought(f"I will enter {misspoken}.", change=main.format(phone))
    return call.granted(
        f"I will enter {street + ' Street' if moved else phone}.",
        mention=[street if moved else last_digits(phone)],
        checks=[{"record": "$contact" if personal else "$customer", "has": wanted}],
        ways=[[{"write": "$caller" if personal else "$caller.parent_id", "values": values}]],
        turn=turn if draw.case == "misspoke" else None,
    )
