"""A plan passes if it is feasible and costs the proved optimum, whichever records it touches."""

import json
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ortools.sat.python import cp_model

from erp_harness import BadInput, Evidence, Objective, Problem, main, solve
from erp_harness.problems.digest import problem_digest
from support.grading import faults, graded
from support.payment_run import paying, payment_run

STRAY_ENTRY = [
    {"find": "account.account", "where": {"account_type": "expense"}, "many": True, "as": "of"},
    {
        "create": "account.move",
        "values": {
            "line_ids": [
                {"account_id": "$of.0", "debit": 50},
                {"account_id": "$of.1", "credit": 50},
            ]
        },
        "as": "entry",
    },
    {"post": "$entry"},
]


def knapsack(items, room):
    model = cp_model.CpModel()
    taken = [model.new_bool_var(f"x{n}") for n in range(len(items))]
    model.add(sum(size * x for (size, _), x in zip(items, taken, strict=True)) <= room)
    model.minimize(sum(fee * (1 - x) for (_, fee), x in zip(items, taken, strict=True)))
    return model, taken


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=1, max_size=5),
    st.integers(0, 20),
)
def test_the_optimal_plans_pass_and_the_others_rank_by_cost(items, room):
    def cost(plan):
        return sum(fee for (_, fee), x in zip(items, plan, strict=True) if not x)

    def violations(plan):
        return ["too much"] * (sum(s * x for (s, _), x in zip(items, plan, strict=True)) > room)

    model, taken = knapsack(items, room)
    optimum, idle = solve(model), (0,) * len(items)
    check = Objective("fees", optimum=optimum, read=None, violations=violations, cost=cost)
    results = {p: check.judge(idle, p, Evidence()) for p in product((0, 1), repeat=len(items))}
    feasible = sorted((plan for plan in results if not violations(plan)), key=cost)
    assert results[tuple(map(optimum.value, taken))].passed
    assert {p for p in results if results[p].passed} == {
        p for p in feasible if cost(p) == cost(feasible[0])
    }
    shares = [results[p].share for p in feasible if not results[p].passed and p != idle]
    assert shares == sorted(shares, reverse=True) and all(0 < share < 1 for share in shares)
    assert not any(results[p].share for p in results if violations(p) or p == idle)


def test_a_model_without_a_proved_minimum_is_refused():
    with pytest.raises(BadInput, match="no feasible plan"):
        solve(knapsack([(1, 1), (2, 2)], -1)[0])
    with pytest.raises(BadInput, match="No optimum was proved"):
        solve(knapsack([(997 * n % 1009, 991 * n % 1013) for n in range(300)], 9999)[0], effort=0)
    model, taken = knapsack([(1, 1)], 1)
    model.maximize(taken[0])
    with pytest.raises(BadInput, match="must minimize"):
        solve(model)
    with pytest.raises(BadInput, match="needs a proved optimum"):
        Objective("fees", optimum=45, read=None, violations=list, cost=sum)


def test_the_digest_is_the_same_for_the_same_model_only():
    digests = [problem_digest(payment_run(cash)) for cash in (1000, 1000, 400)]
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.odoo
@pytest.mark.parametrize(
    ("work", "score", "fault"),
    [
        (paying("RUN-A", "RUN-B"), 1, None),
        (paying("RUN-C", "RUN-A"), 1, None),
        (paying("RUN-D"), 0.505, "costs 70.00, which is 25.00 above the optimum of 45.00"),
        (paying("RUN-A", "RUN-D"), 0, "1,100.00 is paid"),
        ([], 0, "costs 95.00"),
        ([*paying("RUN-A", "RUN-C"), *STRAY_ENTRY], 0, "added, by call"),
        (
            [
                *paying("RUN-A", "RUN-B"),
                {"write": "$it", "values": {"invoice_date_due": "2026-05-01"}},
            ],
            0,
            "invoice date due changed",
        ),
    ],
    ids=["optimum", "other optimum", "dearer", "infeasible", "idle", "stray entry", "stray edit"],
)
async def test_a_payment_run(odoo, work, score, fault):
    result = await graded(odoo, payment_run(), work)
    assert (result.score, result.doubts) == (score, []), faults(result)
    assert fault is None or fault in faults(result)[0]


@pytest.mark.odoo
async def test_a_payment_outside_the_domain_is_damage_even_in_the_same_call(odoo):
    both = [
        {"find": "res.partner", "where": {"name like": "Timberline"}, "as": "ours"},
        {"find": "res.partner", "where": {"name": "Juniper Legal"}, "as": "other"},
        {
            "create": "account.payment",
            "values": {"amount": 5, "payment_type": "outbound", "partner_type": "supplier"},
            "each": [{"partner_id": "$ours"}, {"partner_id": "$other"}],
        },
    ]
    assert len(faults(await graded(odoo, payment_run(), both), "damage")) == 1


@pytest.mark.odoo
async def test_a_plan_that_beats_the_optimum_is_our_error(odoo):
    problem = replace(payment_run(modelled_cash=400), answer="65.00")
    result = await graded(odoo, problem, paying("RUN-A", "RUN-B"))
    assert result.outcome == "error" and "costs 45.00, but the optimum 65.00" in result.error
    result = await graded(odoo, replace(problem, footprint=None), [])
    assert result.outcome == "error" and "footprint.allow" in result.error


@pytest.mark.odoo
@pytest.mark.long
def test_the_audit_is_clean(tmp_path, capsys):
    status = main(["audit", "support.payment_run:PaymentRun", "--out", str(tmp_path), "--json"])
    [audit] = json.loads(capsys.readouterr().out)["problems"]
    assert (status, [each for each in audit["probes"] if each["result"] == "fault"]) == (0, [])
    assert {"missing_write", "unrelated_edit"} <= {each["kind"] for each in audit["probes"]}


@pytest.mark.odoo
@pytest.mark.long
async def test_a_purchasing_plan_may_be_split_and_may_cancel_what_the_domain_names(odoo):
    def ordering(vendor, code, quantity):
        line = {"product_id": "$goods", "product_qty": quantity, "price_unit": 90}
        return [
            {"find": "res.partner", "where": {"name like": vendor, "is_company": True}, "as": "it"},
            {"find": "product.product", "where": {"name": code}, "as": "goods"},
            {
                "create": "purchase.order",
                "values": {"partner_id": "$it", "order_line": [line]},
                "as": "it",
            },
            {"confirm": "$it"},
        ]

    def cancelling(name):
        return [{"find": "purchase.order", "where": {"name": name}, "as": "it"}, {"cancel": "$it"}]

    await odoo.seed(Problem())
    [chair] = await odoo.reader.read(
        "purchase.order.line", "search_read", [["order_id.name", "=", "P00002"]], ["product_id"]
    )
    [chair] = await odoo.reader.read("product.product", "read", chair["product_id"][:1], ["name"])
    chairs = {"model": "purchase.order", "where": {"order_line.product_id": "$chair_plus"}}
    on_order = {"product_id": "$chair_plus", "state": "purchase"}
    problem = Problem(
        "plan",
        "Have 30 chairs on order.",
        role="buyer",
        checks=[{"records": "purchase.order.line", "where": on_order, "sum": {"product_qty": 30}}],
        footprint={"compare": "nothing", "allow": [chairs, {**chairs, "create": True}]},
        solutions=[ordering("Summit Seating", chair["name"], 10)],
    )
    other = [
        *cancelling("P00002"),
        *ordering("Ironwood", chair["name"], 12),
        *ordering("Timberline", chair["name"], 18),
    ]
    line = {"find": "purchase.order.line", "where": {"order_id.name": "P00002"}, "as": "line"}
    raised = [line, {"write": "$line", "values": {"product_qty": 30}}]
    for work in (problem.solutions[0], other, raised):
        assert faults(await graded(odoo, problem, work)) == []
    assert faults(await graded(odoo, problem, [*raised, *cancelling("P00003")]), "damage")
