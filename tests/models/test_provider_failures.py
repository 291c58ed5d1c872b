"""Whose fault it is when a model call goes wrong, and what calls cost."""

import subprocess
import sys

import pytest

from erp_harness.core.errors import BadInput
from erp_harness.models.budget import RunLimitReached
from support.modelled import CONFIRM, FINISH, try_in_shop
from support.provider import TOKENS_IN, TOKENS_OUT, WIRES, Fails, Hangs, Provider, calls

WORK = calls(CONFIRM, FINISH)
OVERFLOWS = {
    "openai": "This model's maximum context length is 8192 tokens.",
    "anthropic": "prompt is too long: 250000 tokens > 200000 maximum",
}


@pytest.mark.parametrize("wire", WIRES)
async def test_a_passing_failure_is_retried(wire):
    with Provider(agent=[Fails(429), Fails(500), Fails(529), WORK]) as provider:
        trial = await try_in_shop(**provider.options(wire))
    assert (trial.result.outcome, trial.result.usage.model_calls) == ("pass", 1)


@pytest.mark.parametrize("wire", WIRES)
async def test_a_lasting_failure_is_an_error_with_no_score(wire):
    with Provider(agent=[Fails(503, "Overloaded.")]) as provider:
        trial = await try_in_shop(model_retries=2, **provider.options(wire))
    assert (trial.result.outcome, trial.result.score) == ("error", None)
    assert "Overloaded." in trial.result.error
    assert len(provider.requests["agent"]) == 3


async def test_waiting_out_a_provider_is_not_the_agents_time():
    limited = Fails(429, headers={"Retry-After": "3"})
    with Provider(agent=[limited, WORK]) as provider:
        await try_in_shop(**provider.options(model="warming up"))
        trial = await try_in_shop(timeout=2.5, **provider.options())
    assert trial.result.outcome == "pass"
    assert trial.result.timings["agent"] >= 3


async def test_a_provider_that_hangs_is_an_error_and_not_the_agents_timeout():
    with Provider(agent=[Hangs]) as provider:
        options = {"timeout": 0.5, "model_timeout": 1, "model_retries": 0}
        trial = await try_in_shop(**options, **provider.options())
    assert trial.result.outcome == "error"
    assert "--model-timeout" in trial.result.error


@pytest.mark.parametrize("wire", WIRES)
async def test_a_context_overflow_is_the_agents_failure(wire):
    with Provider(agent=[Fails(400, OVERFLOWS[wire])]) as provider:
        trial = await try_in_shop(**provider.options(wire))
    assert (trial.result.outcome, trial.result.stop.reason) == ("fail", "context")
    assert len(provider.requests["agent"]) == 1


async def test_a_call_that_the_server_could_not_parse_is_the_agents_nonsense():
    with Provider(agent=[Fails(500, "Failed to parse tool call arguments as JSON")]) as provider:
        trial = await try_in_shop(**provider.options())
    assert (trial.result.outcome, trial.result.stop.reason) == ("fail", "nonsense")


@pytest.mark.parametrize("wire", WIRES)
async def test_a_rejected_key_is_bad_input_and_is_not_repeated(wire, monkeypatch):
    monkeypatch.setenv("ERP_HARNESS_MODEL_KEY", "planted0123456789")
    with Provider(agent=[Fails(401, "Wrong key: planted0123456789")]) as provider:
        trial = await try_in_shop(**provider.options(wire))
    assert provider.keys == {"planted0123456789"}
    assert isinstance(trial.failure, BadInput)
    assert "planted" not in trial.result.model_dump_json()


@pytest.mark.parametrize(
    ("limit", "reason", "steps"),
    [
        ({"max_steps": 2}, "steps", 2),
        ({"max_trial_tokens": 2 * (TOKENS_IN + TOKENS_OUT)}, "tokens", 3),
        ({"max_trial_cost": 0.0005}, "cost", 2),
    ],
)
async def test_a_trials_limit_fails_it_even_with_the_work_done(limit, reason, steps):
    with Provider(**{"gpt-4o": [calls(CONFIRM)]}) as provider:
        trial = await try_in_shop(**limit, **provider.options(model="gpt-4o"))
    assert (trial.result.outcome, trial.result.stop.reason) == ("fail", reason)
    assert len(provider.requests["gpt-4o"]) == steps


@pytest.mark.parametrize("limit", ["max_run_steps", "max_run_tokens", "max_run_cost"])
async def test_a_runs_limit_is_not_the_agents_failure(limit):
    with Provider(**{"gpt-4o": [calls(CONFIRM)]}) as provider:
        amount = 1e-6 if limit == "max_run_cost" else 1
        trial = await try_in_shop(**{limit: amount}, **provider.options(model="gpt-4o"))
    assert trial.result.outcome == "error"
    assert isinstance(trial.failure, RunLimitReached)


@pytest.mark.parametrize("wire", WIRES)
async def test_an_unknown_cost_is_null(wire):
    with Provider(agent=[calls(CONFIRM), calls(FINISH)]) as provider:
        usage = (await try_in_shop(**provider.options(wire))).result.usage
    assert (usage.input_tokens, usage.output_tokens) == (2 * TOKENS_IN, 2 * TOKENS_OUT)
    assert usage.cost is None


async def test_a_known_cost_is_summed_over_the_calls():
    with Provider(**{"gpt-4o": [calls(CONFIRM), calls(FINISH)]}) as provider:
        usage = (await try_in_shop(**provider.options(model="gpt-4o"))).result.usage
    assert usage.cost == pytest.approx(2 * (TOKENS_IN * 2.5 + TOKENS_OUT * 10) / 1e6)


def test_neither_litellm_nor_mcp_is_imported_until_it_is_used():
    code = "import sys, erp_harness.runs.participants; print({'litellm', 'mcp'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
