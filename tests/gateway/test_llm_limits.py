"""What llm_url refuses, how it fails, and what it keeps from the agent."""

import json
import sys
from pathlib import Path

import pytest

from erp_harness.core.errors import BadInput, ProviderError
from erp_harness.gateway.llm.variables import llm_variables
from erp_harness.models.budget import RunLimitReached
from support.commands import erp_harness, results_in
from support.provider import Provider
from support.wires import CHAT, PROVIDERS, llm_url, recording_server

pytestmark = pytest.mark.filterwarnings("ignore:Item .* on TypedDict")

HELLO = [{"role": "user", "content": "Hello."}]
REQUESTS = {
    "/chat/completions": {"messages": HELLO},
    "/responses": {"input": "Hello."},
    "/v1/messages": {"messages": HELLO, "max_tokens": 900},
}
CHATS, RESPONSES, MESSAGES = REQUESTS
KEY = "sk-test-of-the-provider"


def showing(part, field="messages"):
    return {field: [{"role": "user", "content": [part]}]}


def forbidden(url):
    """Each request, after the name by which it is refused."""
    addresses = ("api_base", "base_url", "aws_bedrock_runtime_endpoint", "langfuse_host", "hook")
    for name in addresses:
        yield name, CHATS, {name: url}
    others = ("api_key", "mock_response", "custom_llm_provider", "fallbacks", "success_callback")
    others += ("models", "provider", "plugins", "web_search_options", "best_of", "extra_headers")
    for name in (*others, "input_cost_per_token", "cached_content", "kv_transfer_params"):
        yield name, CHATS, {name: "x"}
    yield "api_base", CHATS, {"extra_body": {"api_base": url}}
    yield "web_search_options", CHATS, {"web_search_options": {}}
    yield "MODEL", CHATS, {"MODEL": "other"}
    yield "urlContext", CHATS, {"functions": [{"urlContext": {}}]}
    yield "extra_body.model", CHATS, {"extra_body": {"model": "other"}}
    for kind in ("image_url", "video_url", "audio_url"):
        yield kind, CHATS, showing({"type": kind, kind: {"url": url}})
    yield "image_url", CHATS, showing({"type": "image_url", "image_url": f"data:;base64,{url}"})
    yield "input_audio", CHATS, showing({"type": "input_audio", "input_audio": {"data": url}})
    yield "file_data", CHATS, showing({"type": "file", "file": {"file_data": url}})
    yield "file_id", CHATS, showing({"type": "file", "file": {"file_id": "file-1"}})
    yield "googleSearch", CHATS, {"tools": [{"googleSearch": {}}]}
    yield "$ref", CHATS, {"response_format": {"json_schema": {"schema": {"$ref": url}}}}
    for name in ("background", "conversation", "prompt"):
        yield name, RESPONSES, {name: True}
    for kind in ("web_search", "mcp", "code_interpreter", "file_search", "image_generation"):
        yield kind, RESPONSES, {"tools": [{"type": kind}]}
    yield "shell", RESPONSES, {"tools": [{"type": "shell", "environment": {"type": "hosted"}}]}
    yield "file_url", RESPONSES, showing({"type": "input_file", "file_url": url}, "input")
    yield "item_reference", RESPONSES, {"input": [{"id": "msg_of_another_trial"}]}
    yield "reasoning", RESPONSES, {"input": [{"type": "reasoning", "id": "rs_9", "summary": []}]}
    for kind in ("web_fetch_20250910", "code_execution_20250825"):
        yield kind, MESSAGES, {"tools": [{"type": kind, "name": "tool"}]}
    yield "mcp_servers", MESSAGES, {"mcp_servers": [{"url": url}]}
    linked = {"type": "document", "source": {"type": "url", "url": url}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": [linked]}
    for path in (MESSAGES, f"{MESSAGES}/count_tokens"):
        yield "source.url", path, showing(result)


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_what_would_reach_beyond_the_trial_is_refused_by_name(provider):
    with recording_server({"": CHAT}) as (elsewhere, reached):
        async with llm_url(provider) as trial:
            for name, path, more in forbidden(elsewhere):
                answer = await trial.http.post(path, json=REQUESTS.get(path, {}) | more)
                assert answer.status_code == 400, name
                assert name in answer.json()["error"]["message"]
    assert (trial.sent, reached, trial.door.halted) == ([], [], [])


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_an_address_in_text_or_in_a_tools_arguments_is_only_text(provider):
    url = "https://shop.example/a"
    schema = {"type": "object", "properties": {"url": {"type": "string", "default": url}}}
    call = {"type": "tool_use", "id": "1", "name": "web_search", "input": {"url": url}}
    messages = [
        {"role": "user", "content": url},
        {"role": "assistant", "content": [call]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": url}]},
    ]
    tools = [{"name": "web_search", "input_schema": schema}]
    async with llm_url(provider) as trial:
        await trial.anthropic.messages.create(
            model="m", messages=messages, tools=tools, max_tokens=9
        )
    assert trial.sent[0].text.count(url) >= 3


@pytest.mark.parametrize(
    ("provider", "path", "name", "more"),
    [
        ("anthropic", CHATS, "n", {"n": 2}),
        ("anthropic", CHATS, "logprobs", {"logprobs": True}),
        ("anthropic", CHATS, "response_format", {"response_format": {"type": "json_object"}}),
        ("bedrock", CHATS, "response_format", {"response_format": {"type": "json_object"}}),
        ("gemini", CHATS, "parallel_tool_calls", {"parallel_tool_calls": False}),
        ("gemini", CHATS, "Invalid Message", {"messages": [{"role": "wizard", "content": "Hi."}]}),
        ("bedrock", CHATS, "image", showing({"type": "image_url", "image_url": {"url": "abcd"}})),
        ("bedrock", CHATS, "seed", {"seed": 1}),
        ("gemini", CHATS, "min_p", {"min_p": 0.1}),
        ("anthropic", CHATS, "input_audio", showing({"type": "input_audio", "input_audio": {}})),
        ("chat only", RESPONSES, "truncation", {"truncation": "auto"}),
        ("chat only", RESPONSES, "custom", {"tools": [{"type": "custom", "name": "patch"}]}),
        ("gemini", RESPONSES, "computer_call", {"input": [{"type": "computer_call"}]}),
        ("chat only", MESSAGES, "search_result", showing({"type": "search_result"})),
        ("chat only", MESSAGES, "n", {"n": 2}),
        ("anthropic", "/embeddings", "--embedding-model", {"input": "Hello."}),
    ],
)
async def test_what_a_provider_cannot_be_given_is_refused_not_dropped(provider, path, name, more):
    async with llm_url(provider) as trial:
        answer = await trial.http.post(path, json=REQUESTS.get(path, {}) | more)
    assert (answer.status_code, trial.sent) == (400, [])
    assert f" {name}" in answer.json()["error"]["message"].replace("(", "")


@pytest.mark.parametrize("provider", ["anthropic", "gemini", "bedrock"])
async def test_values_that_ask_for_nothing_are_taken(provider):
    usual = {"n": 1, "logprobs": False, "frequency_penalty": 0, "stop": None, "store": False}
    usual |= {"tools": [], "parallel_tool_calls": True, "tool_choice": "auto"}
    async with llm_url(provider) as trial:
        assert (await trial.http.post(CHATS, json={"messages": HELLO, **usual})).is_success


@pytest.mark.parametrize("provider", ["chat only", "gemini"])
@pytest.mark.parametrize("path", REQUESTS)
async def test_a_malformed_request_is_the_agents_fault(provider, path):
    field = next(iter(REQUESTS[path]))
    shapes = (None, 7, [], [7], [{}], [{"role": "user", "content": 7}])
    async with llm_url(provider) as trial:
        for content in (b"{", b"[]", *(json.dumps({field: shape}) for shape in shapes)):
            answer = await trial.http.post(path, content=content)
            assert answer.status_code == 400, content
            assert answer.json()["error"]["type"] == "invalid_request_error"
    assert (trial.sent, trial.door.halted) == ([], [])


def always(provider, status, message):
    return dict.fromkeys(PROVIDERS[provider][1], (status, {"error": {"message": message}}))


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("provider", ["openai", "anthropic"])
async def test_a_full_context_is_each_sdks_own_error(provider, stream):
    import anthropic
    import openai

    request = {"model": "any", "stream": stream}
    async with llm_url(provider, always(provider, 400, "Over the context window.")) as trial:
        with pytest.raises(openai.BadRequestError) as raised:
            await trial.openai.responses.create(input="Hello.", **request)
        assert raised.value.code == "context_length_exceeded"
        with pytest.raises(anthropic.BadRequestError, match="prompt is too long") as raised:
            await trial.anthropic.messages.create(messages=HELLO, max_tokens=9, **request)
        assert raised.value.body["type"] == "error"
    assert trial.door.halted == []


@pytest.mark.parametrize("path", REQUESTS)
@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("status", "attempts", "halted"),
    [(400, 1, []), (401, 1, [BadInput]), (503, 2, [ProviderError])],
)
async def test_a_failure_has_one_outcome_by_any_route_and_never_shows_the_key(
    monkeypatch, provider, path, status, attempts, halted
):
    monkeypatch.setenv("ERP_HARNESS_MODEL_KEY", KEY)
    async with llm_url(provider, always(provider, status, f"No: {KEY}"), model_retries=1) as trial:
        answer = await trial.http.post(path, json=REQUESTS[path])
    assert (len(trial.sent), list(map(type, trial.door.halted))) == (attempts, halted)
    assert answer.status_code == (403 if halted else 400)
    assert KEY in str(trial.sent[0].headers)
    assert KEY not in f"{answer.text} {dict(answer.headers)}"


@pytest.mark.parametrize("path", REQUESTS)
async def test_a_failure_inside_a_200_is_retried_and_its_tokens_count(path):
    failed = {"error": {"code": "server_error"}, "usage": {"input_tokens": 7}}
    replies = dict.fromkeys(PROVIDERS["openai"][1], failed)
    async with llm_url(replies=replies, model_retries=1, max_run_tokens=14) as trial:
        for _ in range(2):
            await trial.http.post(path, json=REQUESTS[path])
    assert list(map(type, trial.door.halted)) == [ProviderError, RunLimitReached]


async def test_a_key_that_a_reply_echoes_is_masked(monkeypatch):
    monkeypatch.setenv("ERP_HARNESS_MODEL_KEY", KEY)
    async with llm_url(replies={CHATS: {**CHAT, "debug": f"Bearer {KEY}"}}) as trial:
        assert (await trial.http.post(CHATS, json=REQUESTS[CHATS])).json()[
            "debug"
        ] == "Bearer [key]"


@pytest.mark.parametrize("path", REQUESTS)
async def test_abandoned_streams_use_up_the_budget(path):
    statuses = []
    async with llm_url(max_trial_tokens=150) as trial:
        for _ in range(3):
            async with trial.http.stream(
                "POST", path, json=REQUESTS[path] | {"stream": True}
            ) as it:
                statuses.append(it.status_code)
    assert (statuses, len(trial.sent)) == ([200, 403, 403], 2)
    assert (trial.door.meter.agent.tokens, trial.door.halted[0].reason) == (220, "tokens")


async def test_no_parameter_lifts_the_limit_on_a_reply():
    request = {"messages": HELLO, "max_completion_tokens": 900, "n_predict": -1}
    async with llm_url(max_reply_tokens=50) as trial:
        await trial.http.post(CHATS, json=request)
        await trial.http.post(RESPONSES, json=REQUESTS[RESPONSES])
    chat, responses = (sent.body for sent in trial.sent)
    assert (
        chat["max_completion_tokens"] == chat["n_predict"] == responses["max_output_tokens"] == 50
    )


async def test_embeddings_of_unknown_price_do_not_escape_a_limit_on_cost():
    vectors = {"/embeddings": {"data": [], "usage": {"prompt_tokens": 7}}}
    async with llm_url(replies=vectors, embedding_model="unpriced", max_trial_cost=1) as trial:
        await trial.http.post("/embeddings", json={"input": "Hello."})
    assert "price of unpriced is unknown" in str(trial.door.halted[0])


def test_a_program_reaches_the_model_through_both_sdks_with_no_settings(tmp_path):
    (tmp_path / "agent.py").write_text(
        "import anthropic, openai\n"
        "openai.OpenAI().responses.create(model='any', input='Hello.')\n"
        f"anthropic.Anthropic().messages.create(model='any', max_tokens=9, messages={HELLO})\n"
    )
    (tmp_path / "shop.py").write_text("from support.shop import Shop\nclass One(Shop): pass\n")
    with Provider(agent=["Hi."]) as provider:
        run = erp_harness(
            *("run", f"{tmp_path}/shop.py:One", "--out", tmp_path / "run", "--end-index", "1"),
            *("--runtime", "local", "--agent-command", f"{sys.executable} agent.py"),
            *("--agent-files", tmp_path / "agent.py", *provider.flags()),
            env={"PYTHONPATH": str(Path(__file__).parents[1])},
        )
    stops = [result["stop"]["reason"] for result in results_in(tmp_path / "run").values()]
    assert (stops, len(provider.requests["agent"])) == (["finished"], 2), run.stderr


def test_variables_that_the_user_names_are_left_alone():
    config = {"llm_url": "url", "api_key": "token"}
    assert llm_variables(config, ["ANTHROPIC_BASE_URL", "OPENAI_API_KEY"]) == {
        "OPENAI_BASE_URL": "url",
        "OPENAI_API_BASE": "url",
    }
    assert llm_variables({"api_key": "token"}, []) == {}
