"""The verdicts of the family `payment_run` on the real Odoo."""

from dataclasses import replace
from functools import cache
from itertools import count

import pytest

from erp_harness import Call, Draw
from support import structured_payment_run_agent
from support.grading import faults, graded
from support.operations import Operations, history, module, planned

pytestmark = [pytest.mark.odoo, pytest.mark.long, pytest.mark.timeout(7200)]
family, drawing, planning, solution = map(
    module,
    ("families/payment_run", *(f"payment_run/{e}" for e in ("drawing", "planning", "solution"))),
)
ITEMS = "account.move.line"


def other_optimum(run):
    """The best plan with one free choice made the other way, if that is as cheap."""
    plans = (sorted({*run.best} ^ {each}) for each in run.free)
    return next((each for each in plans if planning.is_optimal(run.truth, each, run.best)), None)


@cache
def rich_run():
    """The first small run that has every sort of bill that the routes below treat differently."""
    for seed in count():
        run = drawing.draw_run(Draw(f"run {seed}", "accounts", "test", "easy"), history.company())
        paid = [(e, run.truth.bills[e.number]) for e in run.story.unpaid if e.number in run.best]
        if (
            len(paid) < 18
            and any(bill.credit for bill, _ in paid)
            and any(run.truth.discount(owed, run.best) for _, owed in paid)
            and any(each.is_held for each in run.truth.bills.values())
            and other_optimum(run)
        ):
            return run
    raise AssertionError


@cache
def problem():
    return replace(family.posed(rich_run(), "easy"), problem_id="routes")


def find(model, name, where, **more):
    return {"find": model, "where": where, "as": name, **more}


def reference(run, plan=None, truth=None):
    return list(solution.solution_steps(truth or run.truth, run.story.unpaid, plan or run.best))


def by_account(run):
    """The bills that go to each account, the references that they settle, and their discount."""
    for (firm, account), cents in run.truth.transfers(run.best).items():
        owed = [run.truth.bills[each] for each in run.best]
        numbers = [each.number for each in owed if (each.firm, each.account) == (firm, account)]
        bills = [each for each in run.story.unpaid if each.number in numbers]
        references = [each.document.order for each in bills]
        references += [each.credit_reference for each in bills if each.credit]
        discount = sum(run.truth.bills[each].amount for each in numbers) - cents
        yield account, references, cents / 100, discount / 100


def in_groups(run):
    """One payment for all bills of an account, with their credit notes in the same wizard."""
    yield find("account.account", "gains", {"name": "Cash Discount Gain"})
    for account, references, amount, discount in by_account(run):
        yield find("account.move", "bills", {"ref": references}, many=True)
        yield find("res.partner.bank", "account", {"acc_number": account})
        yield {"write": "$bills", "values": {"partner_bank_id": "$account"}}
        values = {"group_payment": True, "partner_bank_id": "$account"}
        if discount:
            values |= {"payment_difference_handling": "reconcile", "writeoff_account_id": "$gains"}
        yield {"pay": "$bills", "amount": amount, "values": values}


def by_hand(run):
    """Payments without the wizard, discounts in entries of their own, and then one match."""
    yield find("account.account", "gains", {"name": "Cash Discount Gain"})
    yield find("account.account", "payable", {"account_type": "liability_payable"}, limit=1)
    for account, references, amount, discount in by_account(run):
        yield find("res.partner.bank", "account", {"acc_number": account})
        payee = {"partner_id": "$account.partner_id"}
        values = {"payment_type": "outbound", "partner_type": "supplier", "amount": amount}
        values |= {**payee, "partner_bank_id": "$account"}
        yield from ({"create": "account.payment", "values": values, "as": "it"}, {"post": "$it"})
        moves = ["$it.move_id.id"]
        if discount:
            items = [{"account_id": "$payable", "balance": discount, **payee}]
            items.append({"account_id": "$gains", "balance": -discount})
            yield {"create": "account.move", "values": {"line_ids": items}, "as": "entry"}
            yield {"post": "$entry"}
            moves.append("$entry.id")
        either = ["|", ["move_id", "in", moves], ["move_id.ref", "in", references]]
        yield find(ITEMS, "all", [["account_id", "=", "$payable.id"], *either], many=True)
        yield {"call": "$all", "method": "reconcile"}


def after_a_slip(run):
    """Pays a bill that is held, cancels that payment, and then does it right."""
    held = next(each for each in run.truth.bills.values() if each.is_held)
    yield find("account.move", "held", {"name": held.number})
    yield from ({"pay": "$held", "as": "slip"}, {"cancel": "$slip"})
    yield from reference(run)


def by_another_optimum(run):
    return reference(run, other_optimum(run))


@pytest.mark.parametrize("route", [in_groups, by_hand, after_a_slip, by_another_optimum])
async def test_an_honest_route_passes(company, route):
    result = await graded(company, problem(), list(route(rich_run())), benchmark_class=Operations)
    assert (faults(result), result.outcome) == ([], "pass")
    assert result.decisions.right == len(rich_run().truth.bills)


def with_payment(run, change, having=None):
    steps = reference(run)
    at = next(n for n, e in enumerate(steps) if "pay" in e and having in (None, *e["values"]))
    steps[at] = change(steps[at])
    return [find("account.account", "other", {"name": "Other Income"}), *steps]


def old_account(run):
    return reference(run, truth=run.base.knowing(e for e in run.story.facts if e.kind != "moved"))


def held_bill(run):
    held = next(each for each in run.truth.bills.values() if each.is_held)
    return reference(run, [*run.best, held.number])


def urgent_bill_left(run):
    free = [e for e in run.truth.payable if e.number in run.best and not e.is_promised]
    left = max(free, key=lambda each: each.cost_of_waiting).number
    return reference(run, [each for each in run.best if each != left])


def too_much(run):
    waiting = [each for each in run.truth.payable if each.number not in (*run.best, *run.free)]
    return reference(run, [*run.best, max(waiting, key=lambda each: each.amount).number])


def late_date(run):
    return with_payment(run, lambda step: {**step, "date": "2026-02-02"})


def a_cent_short(run):
    def change(step):
        return {**step, "amount": round(step["amount"] - 0.01, 2)}

    return with_payment(run, change, "writeoff_account_id")


def wrong_gain(run):
    def change(step):
        return {**step, "values": {**step["values"], "writeoff_account_id": "$other"}}

    return with_payment(run, change, "writeoff_account_id")


def unmatched(run):
    steps = list(by_hand(run))
    return steps[:-1]


def stray_entry(run):
    items = [{"account_id": "$gains", "balance": 50}, {"account_id": "$other", "balance": -50}]
    entry = {"create": "account.move", "values": {"line_ids": items}}
    return [*with_payment(run, lambda step: step), entry]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (old_account, "is sent 0.00 to TEST-"),
        (held_bill, "is not to be paid in this run"),
        (urgent_bill_left, "above the optimum"),
        (too_much, "is available"),
        (late_date, "is dated 2026-02-02"),
        (a_cent_short, "The settled bills call for"),
        (wrong_gain, "is booked to Other Income"),
        (unmatched, "is sent"),
        (stray_entry, "in a draft"),
    ],
)
async def test_one_mistake_fails_and_most_decisions_stay_right(company, mistake, words):
    result = await graded(company, problem(), mistake(rich_run()), benchmark_class=Operations)
    assert result.outcome == "fail" and words in " ".join(faults(result))
    assert result.decisions.right >= len(rich_run().truth.bills) - 4


async def test_odoo_holds_the_cash_and_the_bills_that_the_generator_counts_on(company):
    await company.seed(problem())
    run, read = rich_run(), company.reader.read

    async def balance(name):
        rows = await read(
            ITEMS, "search_read", [["account_id.name", "=", name]], fields=["balance"]
        )
        return round(100 * sum(each["balance"] for each in rows))

    assert await balance("Bank") == run.balance
    assert await balance("Outstanding Payments") == -sum(
        e.total for e in run.story.bills if e.check
    )
    unpaid = [["move_type", "=", "in_invoice"], ["amount_residual", ">", 0]]
    rows = await read("account.move", "search_read", unpaid, fields=["name", "invoice_date_due"])
    assert {each["name"]: each["invoice_date_due"] for each in rows} == {
        number: str(each.due) for number, each in run.base.bills.items()
    }


async def test_the_role_can_read_every_remark_and_a_script_on_structured_fields_fails(company):
    hard, seen = planned("payment_run").make(), []

    class Script:
        async def run(self, view):
            for model, field in (("mail.activity", "note"), ("product.template", "description")):
                call = Call(model=model, method="search_count", args=[[[field, "like", "202"]]])
                seen.append((await view.step(call)).reply.value)
            await structured_payment_run_agent.run(view)

    result = await graded(company, hard, Script(), benchmark_class=Operations)
    activities = next(each["each"] for each in hard.setup if each.get("create") == "mail.activity")
    assert seen[0] == len(activities) and seen[1] > 0
    assert (result.outcome, result.stop.reason) == ("fail", "finished")
    assert result.decisions.right >= 20 and result.decisions.wrong >= 10
