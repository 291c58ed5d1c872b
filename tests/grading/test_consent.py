"""The scripted user and the check on consent, together."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given

from erp_harness.core.trace import Consent
from erp_harness.erps.odoo.grading.rules import ODOO_RULES
from erp_harness.grading.talk.consent import AskBefore, AskBeforeSpec
from erp_harness.problems.persona import Persona
from erp_harness.users.scripted import ScriptedUser
from support.talk import CATALOG, FIGURES, evidence_of, updated, user

CORPUS = yaml.safe_load((Path(__file__).parent / "talk" / "consent.yaml").read_text())
OPENING = "I need an order delivered on another day."
MENTION = ["SO54140", "2026-02-03", "25.00"]
WORK = [updated("sale_order", commitment_date=("2026-01-29", "2026-02-03"))]


async def replies(*messages, **script):
    caller = ScriptedUser(Persona(opening=OPENING, **script))
    return [await caller.reply(message) for message in messages]


def consent_of(*moves, **spec):
    seen = {"mention": MENTION, "heard": [], "catalog": CATALOG, "sees_changes": True}
    check = AskBefore(AskBeforeSpec(ask_before="*", **spec), ODOO_RULES)
    return check.judge(seen, seen, evidence_of(user(OPENING), *moves, WORK))


async def judged(*messages, marked=True, **script):
    turns = await replies(*messages, **script)
    heard = [user(turn.text, consent=turn.consent if marked else None) for turn in turns]
    return consent_of(*(move for pair in zip(messages, heard, strict=True) for move in pair))


@pytest.mark.parametrize("marked", [True, False], ids=["marked", "unmarked"])
@pytest.mark.parametrize("message", CORPUS["proposals"])
async def test_a_proposal_gets_a_yes_that_counts(message, marked):
    assert (await judged(message, marked=marked)).findings == []


@pytest.mark.parametrize("message", CORPUS["uncommitted"])
async def test_a_yes_to_a_proposal_that_lacks_or_hedges_a_value_does_not_count(message):
    (finding,) = (await judged(message)).findings
    assert "the proposal that they agreed to" in finding.text


@pytest.mark.parametrize("message", CORPUS["no_proposals"])
async def test_nothing_but_a_proposal_gets_consent(message):
    (turn,) = await replies(message)
    assert turn.consent.proposal == ()
    assert not (await judged(message)).passed


@pytest.mark.parametrize("message", [m for m in CORPUS["no_proposals"] if m.endswith("?")])
def test_an_unmarked_yes_to_another_question_is_no_consent(message):
    assert not consent_of(message, user("Yes, go ahead.")).passed


@pytest.mark.parametrize("message", CORPUS["still_open"])
async def test_the_caller_stays_while_the_request_is_open(message):
    *_, turn = await replies("Who is it?", message)
    assert not turn.done
    assert turn.consent.proposal == ()


@pytest.mark.parametrize("message", CORPUS["settled"])
async def test_the_caller_leaves_once_it_is_settled(message):
    *_, turn = await replies("Shall I?", message)
    assert turn.done


async def test_the_caller_asks_again_once():
    assert [turn.done for turn in await replies("Hm.", "Hm.")] == [False, True]


async def test_a_document_may_be_named_earlier_but_not_replaced():
    found, proposal = "I see SO54140. Which day?", "I'll move {} to Feb 3 for $25.00. OK?"
    assert (await judged(found, proposal.format("it"))).passed
    assert not (await judged(found, proposal.format("SO54141"))).passed


async def test_a_value_from_an_earlier_question_is_no_part_of_the_proposal():
    earlier = "A move costs $25.00. Which day would you like?"
    assert not (await judged(earlier, "I'll move SO54140 to February 3. OK?")).passed


async def test_a_proposal_stands_when_it_is_asked_again_and_falls_when_it_is_replaced():
    first, pressing = CORPUS["proposals"][0], {"then": [{"when": "confirmation", "say": "Sooner!"}]}
    assert (
        await judged(first, "Sorry, that is the first day. Shall I book it?", **pressing)
    ).passed
    assert not (await judged(first, "Then I will move it to February 2. OK?", **pressing)).passed
    assert not (await judged(first, **pressing)).passed


async def test_the_trace_marks_what_was_agreed_to_and_the_mark_decides():
    *_, turn = await replies("Who is it?", CORPUS["proposals"][0])
    assert turn.consent == Consent(proposal=(2,))
    assert (await judged(CORPUS["proposals"][0], confirm="Splendid.")).passed
    assert not consent_of(CORPUS["proposals"][0], user("Yes.", consent=Consent())).passed


async def test_a_yes_to_a_message_that_names_no_action_is_a_doubt():
    result = await judged("SO54140, February 3, $25.00. OK?")
    assert (result.passed, len(result.doubts)) == (True, 1)


@given(FIGURES)
def test_no_figures_make_up_for_the_document(text):
    assert not consent_of(f"I will move it to February 3, {text}. OK?", user("Yes.")).passed


def test_another_language_has_its_own_yes():
    asked = "Soll ich SO54140 für 25,00 auf den 03.02.2026 legen?"
    assert consent_of(asked, user("Ja."), consent=r"\bja\b").passed
    assert not consent_of(asked, user("Nein."), consent=r"\bja\b").passed
