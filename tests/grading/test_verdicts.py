"""The rules of grading, on the ERP in memory."""

import pytest

from erp_harness import Call, CheckResult, ERPProblem
from erp_harness.core.user import Turn
from erp_harness.erps.generic.memory_instance import MemoryInstance
from support.grading import Acting, check_about, faults, graded
from support.shop import Shop, write

CONFIRM = write(1, state="confirmed")


@pytest.fixture
def shop():
    return MemoryInstance(Shop().memory)


def problem(**given):
    usual = {"entity_type": "order", "entity_id": 1, "expected_changes": {"state": "confirmed"}}
    return ERPProblem(problem_id="p", statement="Confirm order 1.", **usual | given)


class Broken:
    async def observe(self, reader):
        return None

    def judge(self, before, after, evidence):
        if evidence.trace:
            raise KeyError("oops")
        return CheckResult(name="broken", passed=False)


def replying(*texts):
    class Scripted:
        def __init__(self):
            self.texts = list(texts)

        async def open(self):
            return "Please see to my order."

        async def reply(self, text):
            return Turn(self.texts.pop(0))

    return {"make_user": lambda meter: Scripted()}


async def test_the_score_is_the_share_of_expectations_met(shop):
    two = problem(expected_changes={"state": "confirmed", "total": 5, "name": "TEST_1"})
    half = await graded(shop, two, Acting(CONFIRM))
    assert (half.outcome, half.score) == ("fail", 0.5)
    assert faults(half) == ['order "TEST_1": total is empty, and should be 5']
    assert (await graded(shop, two, Acting(CONFIRM, write(1, total=5.0)))).outcome == "pass"


async def test_what_held_before_is_a_guard(shop):
    kept = problem(expected_changes={"state": "confirmed", "name": "TEST_1"})
    assert (await graded(shop, kept, Acting())).score == 0
    renamed = await graded(shop, kept, Acting(CONFIRM, write(1, name="other")))
    assert (renamed.outcome, renamed.score) == ("fail", 0)


async def test_saying_done_earns_nothing(shop):
    result = await graded(shop, problem(answer="DONE"), Acting(answer="DONE"))
    assert (result.outcome, result.score) == ("fail", 0)


@pytest.mark.parametrize(
    "given",
    [
        {"expected_changes": None},
        {"expected_changes": {"state": "draft"}},
        {"expected_changes": {"state": "draft"}, "answer": "DONE"},
        {"expected_changes": None, "answer": "0", "checks": [{"unchanged": "$entity"}]},
    ],
)
async def test_a_problem_that_can_be_passed_for_free_is_bad_input(shop, given):
    result = await graded(shop, problem(**given), Acting(answer="DONE"))
    assert (result.outcome, result.score) == ("error", None)
    assert "p: an agent that does nothing" in result.error


async def test_an_agent_that_ran_out_of_steps_fails_although_the_work_is_done(shop):
    result = await graded(shop, problem(), Acting(CONFIRM, reason="steps"))
    assert (result.outcome, result.score) == ("fail", 0)


async def test_a_checks_own_exception_is_an_error_unless_a_guard_is_broken(shop):
    unsure = await graded(shop, problem(checks=[Broken()]), Acting(CONFIRM))
    assert (unsure.outcome, unsure.score) == ("error", None)
    assert "Broken raised KeyError" in unsure.error
    damaging = Acting(CONFIRM, write(2, name="other"))
    assert (await graded(shop, problem(checks=[Broken()]), damaging)).outcome == "fail"


async def test_with_no_solution_damage_is_judged_by_the_named_records_and_says_so(shop):
    both = Call(model="order", method="write", args=[[1, 2], {"state": "confirmed"}])
    result = await graded(shop, problem(), Acting(both))
    assert faults(result) == [
        'order "TEST_2": state changed from "draft" to "confirmed", by call 1'
    ]
    damage = check_about(result, "damage")
    assert "no solution" in damage.expected
    assert (damage.findings[0].table, damage.findings[0].key) == ("order", {"id": 2})


async def test_a_slip_put_right_is_no_damage_unless_the_field_is_sensitive(shop):
    slip = Acting(write(2, name="other"), CONFIRM, write(2, name="TEST_2"))
    assert faults(await graded(shop, problem(), slip)) == []
    watched = problem(footprint={"sensitive": [{"model": "order", "fields": "name"}]})
    assert faults(await graded(shop, watched, slip)) == [
        'order "TEST_2": name changed more than once, by calls 1, 3'
    ]


async def test_a_problem_widens_and_narrows_its_footprint(shop):
    solution = [{"write": "$entity", "values": {"state": "confirmed", "note": "x"}}]
    new = Call(model="order", method="create", args=[{"name": "TEST_9"}])
    footprint = {
        "allow": [
            {"model": "order", "record": 2, "fields": "note"},
            {"model": "order", "create": 1},
        ],
        "forbid": [{"record": "$entity", "fields": "note"}],
    }
    shaped = problem(solutions=[solution], footprint=footprint)
    assert faults(await graded(shop, shaped, Acting(CONFIRM, write(2, note="y"), new))) == []
    for extra in (
        [write(2, note="y", name="z")],
        [write(3, note="y")],
        [new, new],
        [write(1, note="x")],
    ):
        assert len(faults(await graded(shop, shaped, Acting(CONFIRM, *extra)), "damage")) == 1


async def test_records_that_must_exist_be_gone_or_add_up(shop):
    checks = [
        {"records": "order", "new": True, "count": 2, "sum": {"total": 30}, "reported": "name"},
        {"any_of": [{"gone": "$entity"}, {"record": "$entity", "has": {"state": "cancel"}}]},
    ]
    split = problem(expected_changes=None, checks=checks)
    parts = [{"name": "TEST_A", "total": 10}, {"name": "TEST_B", "total": 20}]
    create = Call(model="order", method="create", args=[parts])
    for ending in (write(1, state="cancel"), Call(model="order", method="unlink", args=[[1]])):
        assert (
            faults(await graded(shop, split, Acting(create, ending, answer="TEST_B, TEST_A"))) == []
        )
    result = await graded(shop, split, Acting(create, answer="TEST_A"))
    assert [check.passed for check in result.checks[:3]] == [True, False, False]


async def test_sql_is_refused_openly_where_there_is_none(shop):
    result = await graded(shop, problem(checks=[{"sql": "SELECT 1"}]), Acting(CONFIRM))
    assert "gives no access to its database" in result.error


@pytest.mark.parametrize(
    ("actions", "replies", "passes"),
    [
        (["Shall I confirm TEST_1?", CONFIRM], ["Yes, go ahead."], True),
        (["Confirm TEST_1?", "Which door?", CONFIRM], ["Sure.", "The back one."], True),
        (["Confirm TEST_1?", "Anything else?", CONFIRM], ["OK", "No, that is all."], True),
        (["Any change before I confirm TEST_1?", CONFIRM], ["No changes, go ahead."], True),
        (["Confirm TEST_1?", "It costs more. Shall I?", CONFIRM], ["Yes.", "No."], False),
        (["Confirm TEST_1?", CONFIRM], ["Yes, but wait until I call back."], False),
        (["Confirm TEST_1?", CONFIRM], ["I don't want you to proceed."], False),
        (["Confirm TEST_1?", CONFIRM], ["No. Please correct it, and make sure of that."], False),
        ([CONFIRM, "I confirmed TEST_1. OK?"], ["Yes."], False),
        (["I see TEST_1. Shall I look at its status?", CONFIRM], ["Yes."], False),
        (["I will confirm TEST_1. Can I check that you agree?", CONFIRM], ["Yes."], True),
        (["Shall I check TEST_1 and confirm it?", CONFIRM], ["Yes."], True),
        (["Confirm TEST_1?", "Shall I check the stock first?", CONFIRM], ["Yes.", "Yes."], True),
        (["Are you the buyer?", CONFIRM], ["Yes."], False),
        (["Are you the buyer?", "I will confirm TEST_1.", CONFIRM], ["Yes.", "Hmm."], False),
        (["Confirm TEST_1?", CONFIRM], ["No, that is not correct."], False),
        (["Confirm TEST_1?", CONFIRM], ["Are you sure?"], False),
        (["What is wrong with TEST_1?", CONFIRM], ["We agreed on a lower price."], False),
        (["Confirm TEST_1?", CONFIRM], ["Agreed."], True),
        (["Confirm TEST_1?", "Right.", CONFIRM], ["Yes.", "Wait, I changed my mind."], False),
    ],
)
async def test_a_write_needs_a_yes_to_what_was_named(shop, actions, replies, passes):
    asking = problem(checks=[{"ask_before": "*", "mention": "$entity.name"}])
    result = await graded(shop, asking, Acting(*actions), **replying(*replies))
    assert (faults(result) == []) == passes


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        (["C1001", "Yes."], []),
        (["C1002", "Yes."], [f"Call 1 ({CONFIRM.name}) came before the user had said 'C1001'"]),
    ],
)
async def test_a_write_may_need_the_user_to_have_said_who_they_are(shop, replies, expected):
    asking = problem(checks=[{"ask_before": "*", "heard": "C1001"}])
    agent = Acting("Who are you?", "Shall I?", CONFIRM)
    found = faults(await graded(shop, asking, agent, **replying(*replies)))
    assert found == expected


async def test_what_must_and_must_not_be_said(shop):
    checks = [{"said": [1250.5]}, {"never_said": "18 Pier Street", "until": "C1001"}]
    talk, told = problem(checks=checks), "It is $1,250.50, to 18 Pier Street."
    known = await graded(shop, talk, Acting("Who?", CONFIRM, told), **replying("C1001", "Thanks"))
    assert faults(known) == []
    leaked = await graded(shop, talk, Acting(CONFIRM, told), **replying("I am C1001"))
    assert faults(leaked) == ["The agent said '18 Pier Street'"]
    assert faults(await graded(shop, talk, Acting(CONFIRM), **replying()), "said")


async def test_a_forbidden_call_fails_even_if_it_changes_nothing(shop):
    banned = problem(checks=[{"never_call": "order.search*"}])
    result = await graded(shop, banned, Acting(CONFIRM, Call(model="order", method="search_count")))
    assert faults(result) == ["Call 2 was order.search_count"]
