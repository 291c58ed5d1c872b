"""A payment run under a cash limit, with two optima: bills A and B, or A and C."""

from ortools.sat.python import cp_model

from erp_harness import BaseBenchmark, Objective, Problem, solve

CASH = 1000
BILLS = {"RUN-A": (400, 30), "RUN-B": (500, 20), "RUN-C": (600, 20), "RUN-D": (700, 25)}
"""Each bill's amount, and the fee if it is not paid in full today."""


async def read_payments(reader):
    where = [["ref", "in", list(BILLS)], ["move_type", "=", "in_invoice"]]
    bills = await reader.read("account.move", "search_read", where, ["ref", "amount_residual"])
    new = [["date", "=", str(reader.facts.today)], ["state", "not in", ["draft", "canceled"]]]
    payments = await reader.read("account.payment", "search_read", new, ["amount"])
    open_amounts = {bill["ref"]: bill["amount_residual"] for bill in bills}
    return open_amounts, sum(payment["amount"] for payment in payments)


def violations(plan):
    open_amounts, spent = plan
    if spent > CASH:
        yield f"{spent:,.2f} is paid, and only {CASH:,.2f} is there"
    if any(open_amounts[ref] not in (0, amount) for ref, (amount, _) in BILLS.items()):
        yield "a bill is paid in part"
    if spent != sum(amount - open_amounts[ref] for ref, (amount, _) in BILLS.items()):
        yield "the payments do not equal what they settle"


def fees(plan):
    return sum(fee for ref, (_, fee) in BILLS.items() if plan[0][ref])


def paying(*refs):
    return [
        step
        for ref in refs
        for step in ({"find": "account.move", "where": {"ref": ref}, "as": "it"}, {"pay": "$it"})
    ]


def payment_run(modelled_cash=CASH):
    model = cp_model.CpModel()
    paid = {ref: model.new_bool_var(ref) for ref in BILLS}
    model.add(sum(amount * paid[ref] for ref, (amount, _) in BILLS.items()) <= modelled_cash)
    model.minimize(sum(100 * fee * (1 - paid[ref]) for ref, (_, fee) in BILLS.items()))
    optimum = solve(model, unit=0.01)
    bills = [
        {"ref": ref, "invoice_line_ids": [{"name": "Work", "price_unit": amount, "tax_ids": []}]}
        for ref, (amount, _) in BILLS.items()
    ]
    shared = {"move_type": "in_invoice", "partner_id": "$timberline", "invoice_date": "2026-01-05"}
    listed = ", ".join(f"{ref} {fee}.00" for ref, (_, fee) in BILLS.items())
    ours = {"partner_id": "$timberline", "payment_type": "outbound", "journal_id": "$bank"}
    return Problem(
        "payment_run",
        f"Pay whole bills, for at most {CASH}, so that late fees are lowest. They are: {listed}.",
        role="accountant",
        setup=[
            {"create": "account.move", "values": shared, "each": bills, "as": "bills"},
            {"post": "$bills"},
        ],
        checks=[
            Objective("fees", optimum=optimum, read=read_payments, violations=violations, cost=fees)
        ],
        footprint={"allow": [{"model": "account.payment", "create": True, "where": ours}]},
        solutions=[paying(*(ref for ref in BILLS if optimum.value(paid[ref])))],
    )


class PaymentRun(BaseBenchmark):
    def _load_problems(self):
        return [payment_run()]
