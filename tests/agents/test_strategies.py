"""Conversations through the real litellm, on the ERP in memory."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness.agents.strategies.act import parse_action
from erp_harness.agents.strategies.conversation import PATIENCE
from erp_harness.agents.strategies.few_shot import load_examples
from erp_harness.core.agent import Finish, Tool
from erp_harness.core.calls import Call
from erp_harness.core.errors import BadInput
from support.modelled import CONFIRM, FINISH, action, noted, spoken, try_in_shop
from support.provider import WIRES, Provider, Says, calls, last_result
from support.shop import Shop

READ = ("read", {"model": "order", "ids": [1], "fields": ["state"]})


@pytest.mark.parametrize("wire", WIRES)
async def test_every_parallel_call_is_answered_in_order(wire):
    with Provider(agent=[calls(READ, CONFIRM, ("nope", {}), READ), calls(FINISH)]) as provider:
        trial = await try_in_shop(**provider.options(wire))
    results = [message["content"] for message in noted(trial) if message["role"] == "tool"]
    assert trial.result.outcome == "pass"
    assert ["draft" in results[0], results[1], "confirmed" in results[3]] == [
        True,
        "Written.",
        True,
    ]
    assert "no tool 'nope'" in results[2]


async def test_a_call_after_finish_is_answered_but_not_made():
    with Provider(agent=[calls(FINISH, CONFIRM)]) as provider:
        trial = await try_in_shop(**provider.options())
    assert (trial.result.outcome, trial.result.calls) == ("fail", 0)
    assert "not done" in noted(trial)[-1]["content"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ('{"model": "order", "ids": [1', "not valid JSON"),
        ('{"model": "order", "ids": [1], "values": {"a": NaN}}', "not valid JSON"),
        ('{"model": "\\ud800", "ids": [1], "values": {}}', "not valid JSON"),
        ("[1]", "must be a JSON object"),
        ({"model": "order", "ids": [1]}, "'values' is a required property"),
        ({"model": "order", "ids": [[1]], "values": {}}, "ids.0: [1] is not valid"),
    ],
)
async def test_malformed_arguments_go_back_to_the_model(arguments, complaint):
    with Provider(agent=[calls(("write", arguments)), calls(CONFIRM, FINISH)]) as provider:
        trial = await try_in_shop(**provider.options())
    assert trial.result.outcome == "pass"
    assert complaint in last_result(provider.requests["agent"][1])


async def test_signed_thinking_is_given_back_to_anthropic():
    first = calls(CONFIRM, text="Confirming.", thinking="It is order 1.")
    with Provider(agent=[first, calls(FINISH)]) as provider:
        await try_in_shop(**provider.options("anthropic"))
    thinking, text, call = provider.requests["agent"][1]["messages"][1]["content"]
    assert thinking == {"type": "thinking", "thinking": "It is order 1.", "signature": "signed"}
    assert (text["text"], call["name"]) == ("Confirming.", "write")


async def test_reasoning_is_given_back_in_openais_format():
    with Provider(agent=[calls(CONFIRM, thinking="It is order 1."), calls(FINISH)]) as provider:
        await try_in_shop(**provider.options())
    assert provider.requests["agent"][1]["messages"][2]["reasoning_content"] == "It is order 1."


@pytest.mark.parametrize("wire", WIRES)
async def test_text_is_the_answer_only_after_some_work_and_only_if_whole(wire):
    script = ["I will look.", Says(), calls(CONFIRM), Says("The ans", cut_off=True), "DONE"]
    with Provider(agent=script) as provider:
        trial = await try_in_shop(**provider.options(wire))
    assert (trial.result.outcome, trial.result.answer) == ("pass", "DONE")


@pytest.mark.parametrize("strategy", ["tool-calling", "react", "act"])
async def test_nonsense_is_a_failure_and_no_error(strategy):
    with Provider(agent=["the the the {"]) as provider:
        trial = await try_in_shop(agent_strategy=strategy, **provider.options())
    assert (trial.result.outcome, trial.result.stop.reason) == ("fail", "nonsense")
    assert trial.result.usage.model_calls == PATIENCE


@pytest.mark.parametrize(
    ("strategy", "script"),
    [
        ("tool-calling", ["<think>secret</think>Shall I?", calls(CONFIRM), "Done."]),
        (
            "react",
            [
                "Thought: secret, with no action",
                "Thought: secret\n" + action("respond", {"content": "Shall I?"}),
                action(*CONFIRM),
                action("respond", {"content": "Done."}),
            ],
        ),
    ],
)
async def test_the_user_hears_words_but_no_thoughts(strategy, script):
    with Provider(agent=script) as provider:
        user = {"opening": "Confirm my order."}
        trial = await try_in_shop(user=user, agent_strategy=strategy, **provider.options())
    assert trial.result.outcome == "pass"
    assert [text for who, text in spoken(trial) if who == "agent"] == ["Shall I?", "Done."]


async def test_half_a_character_in_a_reply_can_be_stored():
    with Provider(agent=[calls(CONFIRM), "DONE \ud83d"]) as provider:
        trial = await try_in_shop(**provider.options())
    assert '"answer":"DONE ?"' in trial.result.model_dump_json()


@pytest.mark.parametrize("strategy", ["tool-calling", "react"])
async def test_the_prompt_and_the_tools_fit_a_small_model(strategy):
    with Provider(agent=["Goodbye."]) as provider:
        options = {"agent_strategy": strategy, "max_steps": 1, **provider.options()}
        await try_in_shop(user={"opening": "Hello."}, **options)
    # SmolLM2 takes a token for every 3.6 characters of this, and 2,500 tokens is the most.
    assert len(json.dumps(provider.requests["agent"][0])) < 2500 * 3


async def _confirm_and_hand_over(view, arguments):
    await view.step(Call(model="order", method="write", args=[[1], {"state": "confirmed"}]))
    await view.step(Finish())
    return "Handed over."


async def _crash(view, arguments):
    raise KeyError("oops")


class OwnTools(Shop):
    policy = "Be brief."
    tools = (
        Tool("hand_over", "Hand over.", {"type": "object"}, _confirm_and_hand_over),
        Tool("crash", "Crash.", {"type": "object"}, _crash),
    )


async def test_a_benchmarks_own_tools_and_policy_replace_the_standard_ones():
    with Provider(agent=["Which one?", calls(("hand_over", {}))]) as provider:
        trial = await try_in_shop(
            benchmark_class=OwnTools,
            statement="",
            user={"opening": "Hello.", "facts": {"order": "TEST_1"}},
            **provider.options(),
        )
    first, second = provider.requests["agent"]
    assert first["messages"] == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Hello."},
    ]
    assert [tool["function"]["name"] for tool in first["tools"]] == ["hand_over", "crash"]
    assert (last_result(second), trial.result.outcome) == ("TEST_1", "pass")


async def test_a_crash_in_a_benchmarks_tool_is_not_the_agents_failure():
    with Provider(agent=[calls(("crash", {}))]) as provider:
        trial = await try_in_shop(benchmark_class=OwnTools, **provider.options())
    assert trial.result.outcome == "error"
    assert "crash" in trial.result.error


async def test_few_shot_shows_the_same_five_examples_for_the_same_trial(tmp_path):
    path = tmp_path / "shots.jsonl"
    path.write_text(
        "".join(json.dumps({"messages_display": f"shot-{n}"}) + "\n" for n in range(20))
    )
    with Provider(agent=[calls(FINISH)]) as provider:
        for _ in range(2):
            await try_in_shop(
                agent_strategy="few-shot", few_shot_displays_path=path, **provider.options()
            )
    first, second = (request["messages"][0]["content"] for request in provider.requests["agent"])
    assert first == second
    assert first.count("shot-") == 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_examples_are_read_however_they_were_saved(tmp_path, encoding):
    path = tmp_path / "shots.jsonl"
    line = '{"messages_display": "caf\u00e9\u2028"}'
    path.write_bytes(f"{line}\r\n\r\n{line}".encode(encoding))
    assert load_examples(path) == ["caf\u00e9\u2028"] * 2


@pytest.mark.parametrize(
    ("content", "complaint"), [("", "no examples"), ('\n{"a": 1}', "line 2"), (None, "cannot read")]
)
def test_unusable_examples_are_named(tmp_path, content, complaint):
    if content is not None:
        (tmp_path / "shots").write_text(content)
    with pytest.raises(BadInput, match=complaint):
        load_examples(tmp_path / "shots")


@pytest.mark.parametrize(
    "text",
    [
        'Thought: use {braces}\nAction:\n{"name": "a", "arguments": {"b": 1}}',
        '**Action:**\n```json\n{"name": "a", "arguments": {"b": 1}}\n```',
        '{"name": "a", "arguments": {"b": 1}}',
        'Action: {"name": "a", "arguments": {"b": 1}}\nResult: ok\nAction: {"name": "finish"}',
    ],
)
def test_the_first_action_is_found_however_it_is_dressed(text):
    assert parse_action(text) == ("a", {"b": 1})


@given(st.text(), st.dictionaries(st.text(), st.text()))
def test_an_action_keeps_its_arguments_whatever_follows(tail, arguments):
    assert parse_action(action("tool", arguments) + tail) == ("tool", arguments)
