"""What the built-in agent sends to each provider, and what it counts of the replies."""

import json

import pytest
from pydantic import ValidationError
from structlog.testing import capture_logs

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.model import ModelOptions
from erp_harness.models.litellm_import import load_litellm
from erp_harness.models.preflight import check_models
from erp_harness.models.run_models import RunModels
from erp_harness.runs.configuration import option_differences
from erp_harness.runs.stored_options import stored_options
from support.modelled import CONFIRM, FINISH, try_in_shop
from support.raw_provider import MODELS, Wire, calling, chat


async def converse(api, **options):
    with Wire(calling(api, CONFIRM), calling(api, FINISH)) as wire:
        trial = await try_in_shop(model_retries=0, **wire.options(api) | options)
    assert trial.result.outcome == "pass", trial.result.error
    return wire, trial.result.usage


@pytest.mark.parametrize("api", MODELS)
async def test_no_temperature_is_sent_unasked_and_a_signature_is_sent_back(api):
    wire, _ = await converse(api)
    assert "temperature" not in json.dumps(wire.requests)
    assert ["SIGNED" in json.dumps(request) for request in wire.requests] == [False, True]
    assert "provider_specific_fields" not in json.dumps(wire.requests)
    assert wire.paths[0].endswith("/responses") == (api == "responses")


@pytest.mark.parametrize(
    ("api", "sent"),
    [
        ("openai", '"reasoning_effort": "high"'),
        ("responses", '"reasoning": {"effort": "high"'),
        ("openrouter", '"reasoning_effort": "high"'),
        ("anthropic", '"output_config": {"effort": "high"'),
        ("gemini", '"thinkingLevel": "high"'),
        ("bedrock", '"output_config": {"effort": "high"'),
    ],
)
async def test_the_reasoning_effort_is_sent_in_the_providers_words(api, sent):
    wire, _ = await converse(api, reasoning_effort="high")
    assert all(sent in json.dumps(request) for request in wire.requests)


async def test_other_arguments_are_sent_also_a_servers_own():
    given = {"top_p": 0.5, "top_k": 7, "chat_template_kwargs": {"enable_thinking": False}}
    wire, _ = await converse("openai", model_args=json.dumps(given), temperature=0)
    assert wire.requests[1].items() >= {**given, "temperature": 0}.items()


@pytest.mark.parametrize(
    ("api", "model", "mark"),
    [
        ("anthropic", None, "cache_control"),
        ("openrouter", None, "cache_control"),
        ("openai", "anthropic/claude-sonnet-5.5", "cache_control"),
        ("bedrock", None, "cachePoint"),
    ],
)
async def test_claude_is_asked_to_cache_the_system_prompt_and_the_conversation(api, model, mark):
    wire, _ = await converse(api, **({"model": model} if model else {}))
    for request in wire.requests:
        assert json.dumps(request).count(mark) == 2
        assert mark in json.dumps(request["messages"][-1])


async def test_claude_on_vertex_is_asked_to_cache(monkeypatch):
    await load_litellm()
    sign_in = "litellm.llms.vertex_ai.vertex_llm_base.VertexBase._ensure_access_token"
    monkeypatch.setattr(sign_in, lambda *_, **__: ("token", "project"))
    wire, _ = await converse("anthropic", model_provider="vertex_ai")
    assert [json.dumps(request).count("cache_control") for request in wire.requests] == [2, 2]


@pytest.mark.parametrize("api", ["openai", "responses", "gemini"])
async def test_other_models_are_not_asked_to_cache(api):
    wire, _ = await converse(api)
    assert "cache" not in json.dumps(wire.requests)


@pytest.mark.parametrize("api", ["responses", "anthropic", "gemini", "bedrock"])
async def test_cached_and_reasoning_tokens_are_counted_and_priced(api):
    _, usage = await converse(api)
    name = MODELS[api][1].removeprefix("responses/")
    price = (await load_litellm()).model_cost[f"gemini/{name}" if api == "gemini" else name]
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (2000, 1800, 100)
    assert usage.reasoning_tokens == 80 or api in ("anthropic", "bedrock")
    assert usage.cost == pytest.approx(
        200 * price["input_cost_per_token"]
        + 1800 * price["cache_read_input_token_cost"]
        + 100 * price["output_cost_per_token"]
    )


async def test_reasoning_that_only_the_total_holds_is_counted():
    reply = calling("openai")
    reply["usage"] = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 115}
    with Wire(reply) as wire:
        assert (await try_in_shop(**wire.options())).result.usage.output_tokens == 105


@pytest.mark.parametrize("api", ["responses", "anthropic", "bedrock"])
async def test_a_given_temperature_that_the_model_does_not_take_is_refused_at_once(api):
    with Wire(calling(api)) as wire, pytest.raises(BadInput, match="temperature") as refusal:
        await check_models(RunModels(ModelOptions(temperature=0.2, **wire.options(api))))
    assert "drop_params" not in str(refusal.value)


@pytest.mark.parametrize(
    ("api", "arguments", "built_in", "lost"),
    [
        ("gemini", {"min_p": 0.1, "stop": ["x"]}, True, ["min_p"]),
        ("responses", {"max_tokens": 99, "min_p": 0.1}, True, []),
        ("openai", {"top_k": 3, "extra_headers": {"a": "b"}}, True, []),
        ("openai", {"top_k": 3}, False, ["top_k"]),
    ],
)
async def test_a_setting_that_does_not_reach_the_provider_is_named(api, arguments, built_in, lost):
    with Wire(calling(api)) as wire, capture_logs() as logs:
        options = ModelOptions(model_args=arguments, **wire.options(api))
        await check_models(RunModels(options), built_in=built_in)
    warnings = [each["event"] for each in logs if each["log_level"] == "warning"]
    assert [each.split(".")[0] for each in warnings] == [f"Not sent: {name}" for name in lost]


async def test_a_preferred_temperature_is_left_out_for_a_model_that_refuses_it():
    def picky(request):
        refusal = {"error": {"message": "Unsupported parameter: 'temperature'."}}
        return (400, refusal) if "temperature" in request else chat("Yes.")

    with Wire(chat("Yes."), picky) as wire:
        model = RunModels(ModelOptions(**wire.options())).agent
        for _ in range(2):
            await model.complete([{"role": "user", "content": "Well?"}], temperature=0)
    assert [request.get("temperature") for request in wire.requests] == [0, 0, None]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"model_args": "[1]"}, "JSON object"),
        ({"model_args": "{top_p: 1}"}, "JSON object"),
        ({"model_args": {"api_key": "k", "stream": True}}, "leave out api_key, stream"),
        ({"model_args": {"temperature": 1}, "temperature": 0}, "Keep one"),
    ],
)
def test_arguments_that_cannot_be_sent_are_refused(options, complaint):
    with pytest.raises(ValidationError, match=complaint):
        ModelOptions(**options)


def test_a_run_keeps_its_arguments_but_not_their_secrets():
    given = {"top_k": 3, "aws_secret_access_key": "planted", "extra_headers": {"X": "planted"}}
    stored = stored_options({"model_args": given})
    assert "planted" not in json.dumps(stored)
    assert option_differences(stored, stored_options({"model_args": given | {"top_k": 4}}))


def test_a_stored_temperature_of_zero_differs_from_none_only_with_a_model():
    assert not option_differences({"temperature": 0.0}, {"temperature": None})
    assert option_differences({"model": "a", "temperature": 0.0}, {"model": "a"})
