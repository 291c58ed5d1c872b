"""Match a month's bank receipts to invoices, from references as customers really write them."""

from dataclasses import dataclass

from erp_harness import Draw, Problem

from ..company import cents, day, firms, references
from ..payments import still_open
from ..records import (
    Data,
    basket,
    create,
    customer,
    find,
    gross,
    invoice,
    invoice_numbers,
    listed,
    new,
)

CASES = ("one_for_two", "short_paid", "already_recorded", "paid_by_another", "unknown_payer")


@dataclass(frozen=True)
class _Receipt:
    payer: str
    amount: float
    text: str
    days_ago: int
    pays: tuple[str, ...]
    """The invoices that it is still to be recorded against."""


def problem(draw: Draw) -> Problem:
    first, second, stranger = firms(draw, 3)
    owners = {"a": "$first", "a_twin": "$first", "b": "$second", "c": "$second", "d": "$second"}
    ages = draw.sample(range(21, 49), len(owners))
    numbers = dict(zip(owners, invoice_numbers(draw, *ages), strict=True))
    orders = dict(zip(owners, draw.shuffled(references(draw, "PO-", 5)), strict=True))
    goods = [{product: quantity} for product, quantity in basket(draw, 3, 5, 15).items()]
    lines = dict(zip(owners, (goods[0], goods[0], goods[1], goods[1], goods[2]), strict=True))
    totals = {key: gross(each) for key, each in lines.items()}
    days, tail = draw.sample(range(1, 19), 3), {key: each[-3:] for key, each in numbers.items()}
    both, part = cents(totals["c"] + totals["d"]), int(totals["d"] * 0.7)
    twist = {
        "one_for_two": (second, both, f"INV {tail['c']} + {tail['d']}", ("c", "d")),
        "short_paid": (second, part, f"{numbers['d']} rest disputed", ("d",)),
        "already_recorded": (second, part, f"{numbers['d']} first instalment", ()),
        "paid_by_another": (stranger, totals["d"], f"on behalf of {second} {numbers['d']}", ("d",)),
        "unknown_payer": (stranger, totals["d"], "January rent", ()),
    }[draw.case]
    receipts = [
        _Receipt(first, totals["a"], numbers["a"].replace("-", "").lower(), days[0], ("a",)),
        _Receipt(second, totals["b"], f"our order {orders['b']}", days[1], ("b",)),
        _Receipt(*twist[:3], days[2], twist[3]),
    ]
    to_record = [receipt for receipt in receipts if receipt.pays]
    left = totals | {key: 0 for receipt in to_record for key in receipt.pays}
    if draw.case in ("short_paid", "already_recorded"):
        left["d"] = cents(totals["d"] - part)
    statement_lines = sorted(
        f"{day(-each.days_ago)},{each.payer.upper()},{each.amount:.2f},{each.text}\n"
        for each in receipts
    )
    invoices = {
        key: invoice(owner, lines[key], age, name=numbers[key], ref=orders[key])
        for (key, owner), age in zip(owners.items(), ages, strict=True)
    }
    recorded: Data = {"pay": "$d", "amount": part, "date": day(-days[2])}
    theirs = {"partner_id.name": [first, second], "move_type": "out_invoice"}
    return Problem(
        role="accountant",
        difficulty="hard",
        statement="receipts.csv lists this month's bank receipts. Record each that pays invoices "
        "of ours as one payment of the invoiced customer, with the receipt's date and amount, "
        "against the invoices that it is for. Write nothing off. Leave out receipts that are in "
        "the books already, and those that point to no invoice or customer of ours.\n\nAnswer with "
        f"the numbers of the invoices of {first} and {second} on which something is still open "
        "afterwards, separated by commas.",
        documents={"receipts.csv": "".join(["Date,Payer,Amount,Reference\n", *statement_lines])},
        setup=[
            create(draw, "res.partner", first=customer(first), second=customer(second)),
            create(draw, "account.move", **invoices),
            {"post": [f"${key}" for key in owners]},
            *([recorded] if draw.case == "already_recorded" else []),
        ],
        checks=[
            new("account.payment", "One payment for each receipt", len(to_record)),
            *(still_open(f"${key}", left[key]) for receipt in to_record for key in receipt.pays),
            listed(numbers[key] for key, amount in left.items() if amount),
        ],
        solutions=[
            [
                *(step for receipt in to_record for step in _record(receipt, numbers)),
                {
                    "find": "account.move",
                    "where": {**theirs, "amount_residual >": 0},
                    "many": True,
                    "as": "open",
                },
                {"answer": "$open.name"},
            ]
        ],
    )


def _record(receipt: _Receipt, numbers: dict[str, str]) -> list[Data]:
    found = find("account.move", "invoices", name=[numbers[key] for key in receipt.pays])
    how = {"amount": receipt.amount, "date": day(-receipt.days_ago)}
    return [{**found, "many": True}, {"pay": "$invoices", **how, "values": {"group_payment": True}}]
