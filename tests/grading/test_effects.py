"""Properties of the comparison with a solution, and what it does with time zones and many rows."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from erp_harness import BaseBenchmark, Call, MockERPClient, Problem
from erp_harness.erps.generic.memory_instance import MemoryInstance
from erp_harness.runs.trimming import ROWS_PER_TABLE
from support.grading import Acting, check_about, faults, graded

ROWS = st.lists(
    st.fixed_dictionaries(
        {"sku": st.sampled_from(["A-1", "B-2", "C-3"]), "quantity": st.integers(1, 9)}
    ),
    min_size=1,
    max_size=6,
)


def creating(rows):
    return [{"create": "line", "values": row} for row in rows]


async def in_memory(problem, work, entities=()):
    def make():
        erp = MockERPClient()
        erp.entities = {key: dict(entity) for key, entity in dict(entities).items()}
        return erp

    return await graded(MemoryInstance(make), problem, work, benchmark_class=BaseBenchmark)


@settings(max_examples=30)
@given(ROWS, st.data())
async def test_the_same_records_pass_in_any_order_and_any_other_value_fails(rows, data):
    problem = Problem("lines", "Enter the lines.", solutions=[creating(rows)])
    shuffled = data.draw(st.permutations(rows))
    assert (await in_memory(problem, creating(shuffled))).outcome == "pass"
    first, *others = shuffled
    for wrong in ([{**first, "quantity": first["quantity"] + 10}, *others], others, [first, *rows]):
        assert (await in_memory(problem, creating(wrong))).outcome == "fail"


async def test_new_records_are_known_by_what_they_hold_and_not_by_their_ids():
    def work(names, owner):
        orders = [{"create": "order", "values": {"name": name}, "as": name} for name in names]
        return [*orders, {"create": "line", "values": {"order_id": f"${owner}"}}]

    problem = Problem(
        "orders", "Add a line to North.", solutions=[work(["North", "South"], "North")]
    )
    assert faults(await in_memory(problem, work(["South", "North"], "North"))) == []
    assert faults(await in_memory(problem, work(["South", "North"], "South"))) == [
        "line 1: order_id is South. The solution has North"
    ]


async def test_work_that_only_mends_the_spelling_must_mend_it():
    def naming(name):
        return [{"find": "customer", "as": "it"}, {"write": "$it", "values": {"name": name}}]

    problem = Problem("case", "Spell it Test Works.", solutions=[naming("Test Works")])
    entities = {"customer:1": {"name": "TEST WORKS"}}
    assert (await in_memory(problem, naming("Test Works"), entities)).outcome == "pass"
    assert faults(await in_memory(problem, naming("test works"), entities)) == [
        'customer "test works": name is "test works". The solution has "Test Works"'
    ]


@pytest.mark.odoo
@pytest.mark.parametrize(
    ("moment", "outcome"), [("2026-02-17 03:00:00", "pass"), ("2026-02-16 03:00:00", "fail")]
)
async def test_a_day_is_a_day_in_the_businesss_time_zone(odoo, monkeypatch, moment, outcome):
    def promising(moment):
        return [{"write": "$ref(fixture.open_order)", "values": {"commitment_date": moment}}]

    facts = replace(odoo.facts, timezone="America/Los_Angeles")
    monkeypatch.setattr(odoo, "facts", facts)
    monkeypatch.setattr(odoo.reader, "facts", facts)
    statement = "Promise SO12342 for 16 February."
    problem = Problem("day", statement, solutions=[promising("2026-02-16 20:00:00")])
    assert (await graded(odoo, problem, promising(moment))).outcome == outcome


@pytest.mark.odoo
async def test_every_row_is_graded_and_only_what_is_stored_is_cut(odoo):
    size, model = ROWS_PER_TABLE + 100, "res.partner.industry"
    everything = {"find": model, "where": {"full_name": "TEST"}, "many": True, "as": "all"}
    archive = {"write": "$all", "values": {"active": False}}
    each = [{"name": f"Test {n:05}"} for n in range(size)]
    problem = Problem(
        "bulk",
        "Archive the TEST industries.",
        role="admin",
        setup=[{"create": model, "values": {"full_name": "TEST"}, "each": each}],
        solutions=[[everything, archive]],
    )
    await odoo.seed(problem)
    ids = await odoo.reader.read(model, "search", [["full_name", "=", "TEST"]], order="id")

    def write(some, **values):
        return Call(model=model, method="write", args=[some, values])

    backwards = [write(ids[at - 700 : at], active=False) for at in range(size, 0, -700)]
    honest = await graded(odoo, problem, Acting(*backwards))
    assert (honest.outcome, honest.changes_omitted) == ("pass", {"res_partner_industry": 100})

    hidden = await graded(
        odoo, problem, Acting(write(ids, active=False), write(ids[-1:], name="x"))
    )
    (finding,) = check_about(hidden, "damage").findings
    assert finding.key == {"id": ids[-1]}
    assert finding.key in [change.key for change in hidden.changes]
