"""The reference solution: one payment for each bill, through Odoo's wizard."""

from collections.abc import Iterator, Sequence

from ..steps.events import Step
from .bills import Bill
from .grading import GAINS
from .position import Position


def solution_steps(truth: Position, bills: Sequence[Bill], plan: Sequence[str]) -> Iterator[Step]:
    yield {"find": "account.account", "where": {"name": GAINS}, "as": "gains"}
    yield {"find": "account.journal", "where": {"name": "Bank"}, "as": "journal"}
    for bill in (each for each in bills if each.number in plan):
        owed = truth.bills[bill.number]
        discount = truth.discount(owed, plan)
        yield {"find": "account.move", "where": {"name": bill.number}, "as": "bill"}
        if bill.credit:
            yield {"find": "account.move", "where": {"ref": bill.credit_reference}, "as": "credit"}
            yield {"apply": "$credit", "to": "$bill"}
        yield {"find": "res.partner.bank", "where": {"acc_number": owed.account}, "as": "account"}
        values = {"journal_id": "$journal", "partner_bank_id": "$account"}
        if discount:
            values |= {"payment_difference_handling": "reconcile", "writeoff_account_id": "$gains"}
        yield {"pay": "$bill", "amount": (owed.amount - discount) / 100, "values": values}
