"""Users played by a model, or by a person."""

import io
import json

import pytest

from erp_harness.core.errors import BadInput, ProviderError
from erp_harness.core.settings.model import ModelOptions
from erp_harness.core.usage import Meter
from erp_harness.core.user import Turn
from erp_harness.models.run_models import RunModels
from erp_harness.problems.problem import Problem
from erp_harness.users.factory import make_user
from erp_harness.users.llm import STOP
from support.modelled import CONFIRM, FINISH, spoken, try_in_shop
from support.provider import Fails, Provider, Says, calls

PART = {"instruction": "You want order TEST_1 confirmed."}


def user_of(strategy, provider=None, part=PART):
    options = ModelOptions(user_strategy=strategy, **(provider.options() if provider else {}))
    return make_user(RunModels(options), Problem("call_1", user=part), Meter())


async def test_a_yes_that_comes_with_the_stop_token_can_still_be_acted_on():
    agent = ["Shall I confirm it?", calls(CONFIRM), "It is confirmed."]
    user = ["Confirm my order.", f"Yes. {STOP}", f"Thanks! {STOP}"]
    with Provider(agent=agent, user=user) as provider:
        trial = await try_in_shop(user=PART, **provider.options())
    assert trial.result.outcome == "pass"
    assert [text for who, text in spoken(trial) if who == "user"][1:] == ["Yes.", "Thanks!"]
    assert (trial.result.usage.model_calls, trial.result.user_usage.model_calls) == (3, 3)


@pytest.mark.parametrize(
    "failure", [Fails(500), Fails(400, "This model's maximum context length is 8 tokens."), Says()]
)
async def test_a_users_failure_is_an_error(failure):
    with Provider(agent=["Which order?"], user=["Hello.", failure]) as provider:
        trial = await try_in_shop(user=PART, model_retries=1, **provider.options())
    assert (trial.result.outcome, type(trial.failure)) == ("error", ProviderError)


async def test_a_user_cannot_leave_before_saying_anything():
    with Provider(user=[STOP]) as provider, pytest.raises(ProviderError, match="nothing usable"):
        await user_of("llm", provider).open()


async def test_a_react_users_thoughts_stay_private():
    script = [
        f"Thought: secret, and no {STOP} yet\nUser Response: Hello.",
        "Thought: secret, with no response",
        f"**Thought:** secret\n**User Response:** {STOP}",
    ]
    with Provider(user=script) as provider:
        user = user_of("react", provider)
        assert await user.open() == "Hello."
        assert await user.reply("Done.") == Turn("", done=True)


async def test_verify_drafts_again_and_forgets_what_was_rejected():
    script = ["Invented.", "false, not true", "Hello.", "True.", STOP, "true"]
    with Provider(user=script) as provider:
        user = user_of("verify", provider)
        assert await user.open() == "Hello."
        assert (await user.reply("Done.")).done
    assert "Invented." not in json.dumps(provider.requests["user"][2:])
    assert (
        "Person: Hello.\nAssistant: Done."
        in provider.requests["user"][-1]["messages"][0]["content"]
    )


async def test_reflection_rewrites_with_the_advice():
    with Provider(user=["Invented.", "false", "Invent nothing.", "Hello.", "true"]) as provider:
        assert await user_of("reflection", provider).open() == "Hello."
    assert "Invent nothing." in provider.requests["user"][3]["messages"][0]["content"]


async def test_a_model_is_given_the_script_when_there_is_no_instruction():
    script = {"opening": "OPENING", "facts": {"order": "FACT"}, "then": ["TWIST"]}
    with Provider(user=["Hello."]) as provider:
        await user_of("llm", provider, script).open()
    system = provider.requests["user"][0]["messages"][0]["content"]
    assert all(word in system for word in ("OPENING", "FACT", "TWIST"))


async def test_a_person_sees_their_part_and_plain_text_on_stderr(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"Hello.\nBye {STOP}\n"))
    user = user_of("human")
    assert await user.open() == "Hello."
    assert await user.reply("\x1b[2JDone.") == Turn("Bye", done=True)
    out, err = capsys.readouterr()
    assert (out, PART["instruction"] in err, "\x1b" in err) == ("", True, False)
    with pytest.raises(BadInput, match="standard input"):
        await user.open()


@pytest.mark.parametrize("script", [{}, {"opening": "Confirm my order."}], ids=["model", "script"])
@pytest.mark.parametrize(("questions", "outcome"), [(1, "pass"), (2, "fail")])
async def test_an_agent_that_talks_past_max_turns_fails(script, questions, outcome):
    agent = [calls(CONFIRM), *["Which door?"] * (questions + 1), calls(FINISH)]
    with Provider(agent=agent, user=["The back one."]) as provider:
        strategy = "scripted" if script else "llm"
        part = {**PART, **script, "max_turns": 2}
        trial = await try_in_shop(user=part, user_strategy=strategy, **provider.options())
    assert trial.result.outcome == outcome
    assert ("max_turns" in (trial.result.stop.detail or "")) == (outcome == "fail")
