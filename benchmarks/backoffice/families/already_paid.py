"""Answer a vendor's reminder: pay what is really open, and never pay twice."""

from erp_harness import Draw, Problem

from ..company import FREIGHT, VENDOR_TRADES, cents, day, firms, references, taxed
from ..payments import no_payment, one_payment, payment, still_open
from ..records import Data, create, find, vendor

CASES = ("paid", "paid_with_another", "paid_but_not_applied", "only_its_twin_paid", "paid_in_part")
_OUTBOUND = {"payment_type": "outbound", "partner_type": "supplier"}


def problem(draw: Draw) -> Problem:
    (firm,), price = firms(draw, 1, VENDOR_TRADES), draw.randint(30, 240) * 10
    number, twin_number = draw.shuffled(references(draw, "F", 2))
    transfer, other_transfer = draw.shuffled(references(draw, "TRX-", 2))
    total, ago = taxed(price), draw.randint(2, 15)
    part = int(total * draw.uniform(0.3, 0.7))

    def bill(reference: str, age: int) -> Data:
        lines = [{"product_id": FREIGHT.ref, "price_unit": price}]
        dated = {"move_type": "in_invoice", "invoice_date": day(-age), "date": day(-age)}
        return {**dated, "partner_id": "$vendor", "ref": reference, "invoice_line_ids": lines}

    def paid(bills: object, memo: str, **how: object) -> Data:
        values = {"communication": memo, "group_payment": True}
        return {"pay": bills, "date": day(-ago), "values": values, **how}

    twin_paid = paid("$twin", f"{other_transfer} for {twin_number}")
    memo = f"{transfer} for {number}"
    loose = payment("$vendor", total, ago, memo=memo, **_OUTBOUND)
    history = {
        "paid": [paid("$bill", memo), twin_paid],
        "paid_with_another": [paid(["$bill", "$twin"], f"{transfer} for two invoices")],
        "paid_but_not_applied": [create(draw, "account.payment", sent=loose), {"post": "$sent"}],
        "only_its_twin_paid": [twin_paid],
        "paid_in_part": [paid("$bill", memo, amount=part)],
    }[draw.case]
    due = {"only_its_twin_paid": total, "paid_in_part": cents(total - part)}.get(draw.case, 0)
    steps: list[Data] = [{"answer": transfer}]
    if due:
        steps = [{"answer": "${bill.amount_residual:.2f}"}, {"pay": "$bill"}]
    elif draw.case == "paid_but_not_applied":
        found = find("account.payment", "payment", memo=memo)
        steps += [found, {"apply": "$payment", "to": "$bill"}]
    ages = draw.sample(range(32, 50), 2)
    return Problem(
        role="payables",
        difficulty="medium",
        statement=f"{firm} has sent a reminder: they want {total:,.2f} for their invoice {number}. "
        "See to it that their bill ends up settled in our books, and that they get no money "
        "twice. If we do owe anything on it, record a payment of that today.\n\n"
        "If you recorded a payment, answer with its amount. If they have had all the money "
        "already, answer with the bank's number of that transfer, which begins the payment's memo.",
        answer=f"{due:.2f}" if due else transfer,
        setup=[
            create(draw, "res.partner", vendor=vendor(firm)),
            create(
                draw, "account.move", bill=bill(number, ages[0]), twin=bill(twin_number, ages[1])
            ),
            {"post": ["$bill", "$twin"]},
            *history,
        ],
        checks=[still_open("$bill", 0), one_payment(due) if due else no_payment()],
        solutions=[[find("account.move", "bill", ref=number, move_type="in_invoice"), *steps]],
    )
