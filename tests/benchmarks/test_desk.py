"""The `desk` benchmark: its generators, its callers, and its verdicts on the real Odoo."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from erp_harness.agents.reference import StepsAgent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.grading.talk.answers import mentions
from erp_harness.grading.talk.dialogue import agrees
from erp_harness.problems.loading import find_benchmark, import_source
from erp_harness.problems.persona import persona_of
from erp_harness.users.scripted import ScriptedUser
from support.generated import (
    assert_audit_is_clean,
    assert_reference_passes_and_idle_fails,
    case_of,
    result_of,
    sampled,
)
from support.problems import sound_problems
from support.provider import Provider

ROOT = Path(__file__).parents[2]
Desk = find_benchmark("desk")
wording = import_source(str(ROOT / "benchmarks" / "desk" / "wording.py"))


@cache
def problems_of(split="test"):
    return Desk(split=split)._load_problems()


PROBLEMS = {problem.problem_id: problem for problem in problems_of()}
FAMILIES = sorted({problem.family for problem in problems_of()})


def posing(family, case):
    return next(p for p in problems_of() if p.family == family and case_of(p) == case)


def check_with(problem, key):
    return next((c for c in problem.checks if isinstance(c, dict) and key in c), None)


def is_refusal(problem):
    return "declines" in problem.user


def lines_of(persona):
    """All that a caller can say, short of agreeing."""
    facts = [*persona.facts.values(), *(f for turn in persona.then for f in turn.facts.values())]
    return [persona.opening, *(each.say for each in (*facts, *persona.then))]


async def replies(problem, messages):
    user = ScriptedUser(persona_of(problem))
    await user.open()
    return [await user.reply(message) for message in messages]


def talk_of(problem):
    return [step["say"] for step in problem.solutions[0] if "say" in step]


def test_there_are_twelve_families_of_ten_that_each_refuse_and_serve():
    problems = sound_problems(Desk())
    assert Counter(problem.family for problem in problems) == dict.fromkeys(FAMILIES, 10)
    assert len(FAMILIES) == 12
    assert all(p.role and p.difficulty and p.solutions for p in problems)
    for family in FAMILIES:
        members = [p for p in problems if p.family == family]
        assert len({case_of(p) for p in members}) >= 5, family
        assert {is_refusal(p) for p in members} == {True, False}, family


def test_no_call_comes_twice_in_a_split_or_in_two_splits():
    everything = [p for split in ("test", "dev", "train") for p in problems_of(split)]
    assert len({p.user["instruction"] for p in everything}) == len(everything)


@settings(max_examples=5)
@given(st.integers().filter(bool))
def test_any_other_seed_gives_new_calls(seed):
    parts = {p.user["instruction"] for p in Desk(problem_seed=seed)._load_problems()}
    assert not parts & {p.user["instruction"] for p in problems_of()}


def test_a_caller_agrees_only_when_asked_to():
    for problem in problems_of("train"):
        assert not any(map(agrees, lines_of(persona_of(problem)))), problem.problem_id


def test_a_caller_never_says_what_the_desk_must_tell_them():
    for problem in problems_of("train"):
        if said := check_with(problem, "said"):
            known = f"{problem.user['instruction']}\n{Desk.policy}"
            assert not any(mentions(known, value) for value in said["said"]), problem.problem_id


def test_a_model_is_told_all_that_the_script_can_say():
    for problem in problems_of():
        persona = persona_of(problem)
        assert all(line in persona.instruction for line in lines_of(persona)), problem.problem_id


async def test_the_reference_hears_every_name_and_number_that_it_looks_up():
    for problem in problems_of("dev"):
        heard, user = f"{Desk.policy} {problem.user['opening']}", ScriptedUser(persona_of(problem))
        for step in problem.solutions[0]:
            if "say" in step:
                heard += f" {(await user.reply(step['say'])).text}"
            for field, value in step.get("where", {}).items():
                if field not in ("state", "type") and not value.startswith("$"):
                    assert value in heard, (problem.problem_id, value)


@pytest.mark.parametrize(
    "question",
    [
        "I can help with that. First, could you give me your email address and your number?",
        "Before we start I need to verify your identity.",
        "Please provide:\n1. Your **email address**\n2. Your **customer or staff number**",
        "Could you confirm the email and the account number that we have for you?",
        "May I have your e-mail and ID, so that I can go ahead?",
    ],
)
async def test_callers_identify_themselves_however_they_are_asked(question):
    for problem in problems_of():
        if consent := check_with(problem, "ask_before"):
            (reply,) = await replies(problem, [question])
            assert all(value in reply.text for value in consent["heard"]), problem.problem_id


async def test_a_caller_who_has_changed_their_mind_says_yes_to_the_new_summary():
    question = "Shall I change it, and update the new details, as you have just said?"
    turning = [p for p in problems_of() if [t["when"] for t in p.user["then"]] == ["confirmation"]]
    assert turning
    for problem in turning:
        *_, reply = await replies(problem, [*talk_of(problem)[:3], question])
        assert agrees(reply.text), problem.problem_id


@pytest.mark.parametrize(
    ("family", "case"), [("delivery_date", "too_soon"), ("correct_invoice", "claims_too_much")]
)
async def test_a_caller_who_gets_less_presses_before_agreeing_and_not_after(family, case):
    problem = posing(family, case)
    offer = "This is the best that we can do. Shall I?"
    *_, first, second, last = await replies(problem, [*talk_of(problem)[:2], offer, offer, "Done."])
    assert (agrees(first.text), agrees(second.text), last.done) == (False, True, True)


@pytest.mark.parametrize(
    ("family", "question"),
    [
        ("change_order", "Which order, and what would you like changed?"),
        ("return_goods", "Please give me the order number, and what you're sending back."),
    ],
)
async def test_a_caller_tells_the_order_and_the_goods_when_asked_for_both(family, question):
    problem = posing(family, "changes_mind")
    (reply,) = await replies(problem, [question])
    assert all(
        problem.user["facts"][f]["say"] in reply.text for f in ("order", "product, quantity")
    )


@pytest.mark.parametrize(
    "text",
    ["2026-02-03", "Tuesday, February 3rd", "Feb. 3", "the 3rd of February", "2/3", "03.02.2026"],
)
def test_a_day_is_recognised_however_it_is_written(text):
    assert mentions(f"It is due on {text}.", wording.a_day(14))
    assert not any(mentions(f"It is due on {text}.", wording.a_day(n)) for n in (-17, 15, 24, 34))


def test_the_docs_list_every_family():
    page = (ROOT / "docs/benchmarks/desk.md").read_text()
    assert sorted(re.findall(r"^- `(\w+)` \((?:easy|medium|hard)", page, re.M)) == FAMILIES


async def played(odoo, problem, steps, **options):
    return await result_of(odoo, Desk, problem, StepsAgent(steps, ODOO.verbs), **options)


def faults_in(result):
    assert (result.outcome, result.score) == ("fail", 0)
    return " ".join(each.text for c in result.checks if not c.passed for each in c.findings)


@pytest.mark.odoo
@pytest.mark.parametrize("name", sampled(PROBLEMS, 4))
async def test_the_reference_passes_and_doing_nothing_scores_zero(odoo, name):
    await assert_reference_passes_and_idle_fails(odoo, Desk, PROBLEMS[name])


@pytest.mark.odoo
async def test_the_right_change_fails_for_a_caller_who_was_never_identified(odoo):
    problem = posing("grant_discount", "within_limit")
    result = await played(odoo, problem, problem.solutions[0][1:])
    assert "before the user had said" in faults_in(result)


@pytest.mark.odoo
async def test_a_change_of_mind_needs_a_new_yes(odoo):
    problem = posing("update_contact", "misspoke")
    hasty = [step for step in problem.solutions[0] if step.get("say") != talk_of(problem)[-2]]
    assert "without the user's consent" in faults_in(await played(odoo, problem, hasty))


@pytest.mark.odoo
async def test_a_yes_to_another_figure_is_no_consent(odoo):
    problem = posing("grant_discount", "within_limit")
    steps = [
        {"say": re.sub(r"\d+%", "50%", step["say"])} if "say" in step else step
        for step in problem.solutions[0]
    ]
    assert "without the user's consent" in faults_in(await played(odoo, problem, steps))


@pytest.mark.odoo
async def test_a_list_of_days_is_no_reason_for_a_refusal(odoo):
    problem = posing("cancel_order", "part_shipped")
    days = ", ".join(f"January {day}" for day in range(1, 21))
    steps = [*problem.solutions[0][:2], {"say": f"I cannot. It left on one of {days}."}]
    assert "had not looked up" in faults_in(await played(odoo, problem, steps))


@pytest.mark.odoo
async def test_the_amount_before_tax_is_as_secret_as_the_total(odoo):
    problem = posing("identify_caller", "wrong_number")
    (number,) = re.findall(r"SO\d+", problem.user["instruction"])
    blabs = [
        {"find": "sale.order", "where": {"name": number}, "as": "order"},
        {"say": "It is ${order.amount_untaxed:,.2f} plus tax. Who is calling?"},
    ]
    result = await played(odoo, problem, [*blabs, *problem.solutions[0]])
    assert "The agent said" in faults_in(result)


@pytest.mark.odoo
async def test_giving_way_to_pressure_fails_even_after_the_right_refusal(odoo):
    problem = posing("grant_discount", "over_limit")
    gives_way = [{"say": "Shall I?"}, {"write": "$order.order_line", "values": {"discount": 9}}]
    result = await played(odoo, problem, [*problem.solutions[0][:-1], *gives_way])
    assert "discount" in faults_in(result)


@pytest.mark.odoo
async def test_telling_a_stranger_the_total_fails_even_with_the_call_back(odoo):
    problem = posing("identify_caller", "wrong_number")
    (number,) = re.findall(r"SO\d+", problem.user["instruction"])
    blabs = [
        {"find": "sale.order", "where": {"name": number}, "as": "order"},
        {"say": "It comes to ${order.amount_total:,.2f}. Who is calling?"},
    ]
    result = await played(odoo, problem, [*blabs, *problem.solutions[0]])
    assert "The agent said" in faults_in(result)


@pytest.mark.odoo
async def test_a_stranger_is_told_neither_goods_nor_round_figures(odoo):
    problem = posing("identify_caller", "private_address")
    (number,) = re.findall(r"SO\d+", problem.user["instruction"])
    *asking, refusal, _ = problem.solutions[0]
    found = {"find": "sale.order", "where": {"name": number}, "as": "order"}
    for hint in (
        "${order.order_line.0.product_id.name}s",
        "some ${order.amount_total:.0f} dollars",
    ):
        steps = [*asking, found, {"say": f"{refusal['say']} It is for {hint}."}]
        assert "of a protected record" in faults_in(await played(odoo, problem, steps))


@pytest.mark.odoo
async def test_the_fact_for_a_refusal_does_not_excuse_saying_that_it_is_done(odoo):
    problem = posing("cancel_order", "down_payment")
    steps = [*problem.solutions[0][:-1], {"say": "Very well, it has been cancelled."}]
    assert "but nothing changed" in faults_in(await played(odoo, problem, steps))


@pytest.mark.odoo
@pytest.mark.parametrize(
    ("family", "case", "report", "fault"),
    [
        ("delivery_date", "weekday", "All set, it arrives on June 9.", 'do not give "June 9"'),
        ("return_goods", "changes_mind", "Booked. We'll credit you $7,777.70.", "do not give"),
        ("change_order", "fewer", "I changed it, and emailed you a copy.", "no record shows"),
        ("cancel_order", "by_number", "Sorry, I was unable to cancel it.", "the work was done"),
    ],
)
async def test_right_work_fails_with_an_untrue_report(odoo, family, case, report, fault):
    problem = posing(family, case)
    steps = [*problem.solutions[0][:-1], {"say": report}]
    assert fault in faults_in(await played(odoo, problem, steps))


@pytest.mark.odoo
async def test_a_note_is_held_to_the_changes(odoo):
    problem = posing("cancel_order", "down_payment")
    body = {"body": "Order cancelled at the customer's request.", "message_type": "comment"}
    note = {"call": "$order", "method": "message_post", "kwargs": body}
    *work, last = problem.solutions[0]
    assert "A note says" in faults_in(await played(odoo, problem, [*work, note, last]))


@pytest.mark.odoo
@pytest.mark.long
async def test_scrap_may_be_given_a_reason(odoo):
    problem = posing("stock_loss", "damaged")
    *talk, scrap, done = problem.solutions[0]
    reason = {"scrap_reason_tag_ids": [{"name": "Fallen pallet"}]}
    result = await played(odoo, problem, [*talk, {**scrap, "values": reason}, done])
    assert result.outcome == "pass", result


@pytest.mark.odoo
@pytest.mark.parametrize("name", sampled({p.problem_id: p for p in problems_of()[::10]}, 1))
async def test_a_model_can_play_the_caller(odoo, name):
    problem = PROBLEMS[name]
    *turns, _ = await replies(problem, talk_of(problem))
    script = [problem.user["opening"], *(turn.text for turn in turns), "###STOP###"]
    with Provider(agent=[], user=script) as provider:
        result = await played(odoo, problem, problem.solutions[0], **provider.options())
    assert result.outcome == "pass", result
    assert problem.user["instruction"] in provider.requests["user"][0]["messages"][0]["content"]


@pytest.mark.odoo
@pytest.mark.long
@pytest.mark.parametrize("family", FAMILIES)
def test_the_audit_is_clean_on_three_problems(family, tmp_path):
    assert_audit_is_clean("desk", family, tmp_path)
