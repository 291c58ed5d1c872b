"""A model's thoughts are no part of what it says."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness.core.settings.model import ModelOptions
from erp_harness.models.run_models import RunModels
from erp_harness.models.thoughts import without_thoughts
from support.modelled import CONFIRM, FINISH, spoken, try_in_shop
from support.raw_provider import Wire, chat

STYLES = [
    ("<think>", "</think>"),
    ("<Thinking>", "</Thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
    ("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),
]


@pytest.mark.parametrize(("opens", "closes"), STYLES)
def test_a_thought_is_removed_whether_whole_only_closed_or_never_closed(opens, closes):
    assert without_thoughts(f"{opens}My limit is 9135.{closes}\n\n80") == "80"
    assert without_thoughts(f"My limit is 9135.{closes}\n\n80") == "80"
    assert without_thoughts(f"{opens}My limit is 9135.") == ""


@given(st.lists(st.tuples(st.text("ab <>/\n"), st.sampled_from(STYLES[:7])), max_size=5))
def test_all_between_thoughts_is_kept(pieces):
    text = "".join(f"{said}{opens}9135{closes}" for said, (opens, closes) in pieces)
    assert without_thoughts(text) == "".join(said for said, _ in pieces).strip()


@pytest.mark.parametrize("quote", ["It is paid. </think>", '<think> "paid"'])
def test_a_tag_that_a_judge_or_an_action_quotes_is_kept(quote):
    reply = json.dumps({"objections": [{"quote": quote}]})
    assert without_thoughts(f"<think>Hm.</think>{reply}") == reply


@pytest.mark.parametrize(
    "reply",
    [
        chat("9135</think>80"),
        chat("<think>9135</think><answer>80</answer>"),
        chat("80", message={"reasoning": "9135"}),
        chat(
            [
                {"type": "thinking", "thinking": [{"type": "text", "text": "9135"}]},
                {"type": "text", "text": "80"},
            ]
        ),
    ],
)
async def test_the_text_of_a_reply_has_no_thought(reply):
    with Wire(reply) as wire:
        model = RunModels(ModelOptions(model_retries=0, **wire.options())).agent
        assert (await model.complete([{"role": "user", "content": "Total?"}])).text == "80"


async def test_neither_side_of_a_conversation_hears_the_others_thought():
    cut_off = chat("My limit is 9135, so", finish_reason="length")
    opening = chat("9135</think>Confirm order 1.")
    with (
        Wire(cut_off, chat("9135</think>Shall I?"), chat(calls=[CONFIRM, FINISH])) as agent,
        Wire(cut_off, opening, chat("[THINK]9135[/THINK]Yes.")) as user,
    ):
        options = agent.options() | user.options(prefix="user_")
        trial = await try_in_shop(user={"instruction": "Have order 1 confirmed."}, **options)
    assert [text for _, text in spoken(trial)][:3] == ["Confirm order 1.", "Shall I?", "Yes."]
