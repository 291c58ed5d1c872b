"""Each API behind llm_url, used by the real SDKs, and what reaches each kind of provider."""

import base64
import json

import pytest

from support.wires import (
    ARGUMENTS,
    CHAT,
    GEMINI,
    LOGPROBS,
    MESSAGE,
    PROVIDERS,
    RESPONSE,
    SIGNATURE,
    llm_url,
    trial_at,
)

pytestmark = pytest.mark.filterwarnings("ignore:Item .* on TypedDict")

HELLO = [{"role": "user", "content": "Hello."}]
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"picture" * 60).decode()
PDF = base64.b64encode(b"%PDF-1.4 invoice").decode()
PNG_URL, PDF_URL = f"data:image/png;base64,{PNG}", f"data:application/pdf;base64,{PDF}"
SCHEMA = {"type": "object", "properties": {"order": {"type": "integer"}}}
CACHED = {"cache_control": {"type": "ephemeral"}}


async def through_chat(trial, stream):
    """Each of these shows a picture and a PDF, and answers the model's call of a tool."""
    parts = [
        {"type": "text", "text": "Hello."},
        {"type": "image_url", "image_url": {"url": PNG_URL}},
        {"type": "file", "file": {"filename": "a.pdf", "file_data": PDF_URL}},
    ]
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": parts}]
    tools = [{"type": "function", "function": {"name": "look", "parameters": SCHEMA}}]
    api, request = trial.openai.chat.completions, {"model": "any", "tools": tools}
    for _ in range(2):
        if stream:
            async with api.stream(messages=messages, **request) as events:
                reply = await events.get_final_completion()
        else:
            reply = await api.create(messages=messages, **request)
        said = reply.choices[0].message
        call = said.tool_calls[0]
        messages += [said, {"role": "tool", "tool_call_id": call.id, "content": "Seen."}]
    cached = reply.usage.prompt_tokens_details.cached_tokens
    return said.reasoning_content, said.content, json.loads(call.function.arguments), cached


async def through_responses(trial, stream):
    parts = [
        {"type": "input_text", "text": "Hello."},
        {"type": "input_image", "image_url": PNG_URL, "detail": "auto"},
        {"type": "input_file", "filename": "a.pdf", "file_data": PDF_URL},
    ]
    items = [{"role": "user", "content": parts}]
    tools = [{"type": "function", "name": "look", "parameters": SCHEMA}]
    api = trial.openai.responses
    request = {"model": "any", "tools": tools, "instructions": "Be brief.", "include": []}
    for _ in range(2):
        if stream:
            async with api.stream(input=items, **request) as events:
                texts = [e.snapshot async for e in events if e.type == "response.output_text.delta"]
                reply = await events.get_final_response()
            assert texts == [reply.output_text]
        else:
            reply = await api.create(input=items, **request)
        thought, _, call = reply.output
        result = {"type": "function_call_output", "call_id": call.call_id, "output": "Seen."}
        items += [*reply.output, result]
    cached = reply.usage.input_tokens_details.cached_tokens
    return thought.summary[0].text, reply.output_text, json.loads(call.arguments), cached


async def through_messages(trial, stream):
    parts = [
        {"type": "text", "text": "Hello."},
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PNG}},
        {
            "type": "document",
            "source": {"type": "base64", "media_type": "application/pdf", "data": PDF},
        },
    ]
    messages = [{"role": "user", "content": parts}]
    tools = [{"name": "look", "input_schema": SCHEMA}]
    api = trial.anthropic.messages
    request = {"model": "any", "tools": tools, "system": "Be brief.", "max_tokens": 2000}
    for _ in range(2):
        if stream:
            async with api.stream(messages=messages, **request) as events:
                reply = await events.get_final_message()
        else:
            reply = await api.create(messages=messages, **request)
        thought, text, call = reply.content
        result = {"type": "tool_result", "tool_use_id": call.id, "content": "Seen."}
        messages += [
            {"role": "assistant", "content": reply.content},
            {"role": "user", "content": [result]},
        ]
    assert (reply.stop_reason, reply.usage.input_tokens) == ("tool_use", 40)
    return thought.thinking, text.text, call.input, reply.usage.cache_read_input_tokens


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("talk", [through_chat, through_responses, through_messages])
async def test_every_api_reaches_every_provider_with_files_and_signatures(talk, provider, stream):
    async with llm_url(provider) as trial:
        assert await talk(trial, stream) == ("Hm.", "Hi", ARGUMENTS, 60)
    first, second = trial.sent
    assert all(text in first.text for text in ("Be brief.", "Hello.", PNG, PDF, "look"))
    assert SIGNATURE in second.text
    assert "Seen." in second.text
    assert "temperature" not in second.text
    assert "llm_url" not in second.text
    used = trial.door.meter.agent
    assert (used.model_calls, used.input_tokens, used.output_tokens) == (2, 200, 20)
    assert used.cached_tokens == 120
    assert (used.cost is None) == (provider == "chat only")
    roles = [message["role"] for message in trial.door.noted]
    assert roles == ["system", "user", "assistant", "tool", "assistant"]
    assert PNG not in json.dumps(trial.door.noted)


@pytest.mark.parametrize(
    ("provider", "path", "request_", "reply"),
    [
        ("openai", "/chat/completions", {"messages": HELLO, "n": 2, "logprobs": True}, CHAT),
        ("openai", "/responses", {"input": "Hello.", "truncation": "auto"}, RESPONSE),
        ("anthropic", "/v1/messages", {"messages": HELLO, "max_tokens": 9, **CACHED}, MESSAGE),
    ],
)
async def test_a_providers_own_api_passes_unchanged_both_ways(provider, path, request_, reply):
    request = {**request_, "top_k": 5, "next_years": {"option": [1]}}
    async with llm_url(provider) as trial:
        headers = {"anthropic-beta": "new"}
        answer = await trial.http.post(path, json={**request, "model": "other"}, headers=headers)
    (sent,) = trial.sent
    assert sent.body == {**request, "model": PROVIDERS[provider][0].partition("/")[2]}
    assert sent.headers["anthropic-beta"] == "new"
    assert answer.json() == reply


@pytest.mark.parametrize(
    ("provider", "place", "expected"),
    [
        ("chat only", None, {"top_k": 5, "max_tokens": 5000, "reasoning_effort": "low"}),
        ("gemini", "generationConfig", {"top_k": 5, "max_output_tokens": 5000}),
        ("bedrock", "inferenceConfig", {"maxTokens": 5000, "stopSequences": ["END"]}),
        (
            "bedrock",
            "additionalModelRequestFields",
            {"top_k": 5, "thinking": {"type": "enabled", "budget_tokens": 2000}},
        ),
    ],
)
async def test_anthropics_parameters_are_translated(provider, place, expected):
    request = {"messages": HELLO, "max_tokens": 5000, "top_k": 5, "stop_sequences": ["END"]}
    request["thinking"] = {"type": "enabled", "budget_tokens": 2000}
    async with llm_url(provider) as trial:
        (await trial.http.post("/v1/messages", json=request)).raise_for_status()
    body = trial.sent[0].body
    assert (body[place] if place else body).items() >= expected.items()


async def test_the_parameters_of_responses_are_translated_and_logprobs_come_back():
    form = {"name": "out", "schema": SCHEMA, "strict": True}
    async with llm_url("chat only") as trial:
        reply = await trial.openai.responses.create(
            model="any",
            input="Hello.",
            max_output_tokens=50,
            top_logprobs=2,
            reasoning={"effort": "low", "summary": "auto"},
            text={"format": {"type": "json_schema", **form}},
            extra_body={"top_k": 5},
        )
    assert trial.sent[0].body == {
        "model": "local",
        "messages": HELLO,
        "max_tokens": 50,
        "logprobs": True,
        "top_logprobs": 2,
        "reasoning_effort": "low",
        "response_format": {"type": "json_schema", "json_schema": form},
        "top_k": 5,
    }
    assert reply.to_dict()["output"][1]["content"][0]["logprobs"] == LOGPROBS
    assert (reply.token_ids, reply.usage.output_tokens_details.reasoning_tokens) == ([3, 4], 4)


@pytest.mark.parametrize(
    ("provider", "mark"), [("anthropic", "ephemeral"), ("bedrock", "cachePoint")]
)
@pytest.mark.parametrize("path", ["/chat/completions", "/v1/messages"])
async def test_cache_control_reaches_claude(provider, mark, path):
    messages = [{"role": "user", "content": [{"type": "text", "text": "Hello.", **CACHED}]}]
    async with llm_url(provider) as trial:
        await trial.http.post(path, json={"messages": messages, "max_tokens": 9})
    assert mark in trial.sent[0].text


async def test_gemini_is_asked_for_several_replies_and_gives_them():
    two = {**GEMINI, "candidates": GEMINI["candidates"] * 2}
    async with llm_url("gemini", {":generateContent": two}) as trial:
        reply = await trial.openai.chat.completions.create(model="any", messages=HELLO, n=2)
    assert trial.sent[0].body["generationConfig"]["candidate_count"] == len(reply.choices) == 2


async def test_claude_gets_verbosity_in_words_and_the_signature_that_a_client_left_out():
    async with llm_url("anthropic") as trial:
        create = trial.openai.chat.completions.create
        said = (await create(model="any", messages=HELLO)).choices[0].message.to_dict()
        kept = {name: said[name] for name in ("role", "content", "tool_calls")}
        result = {"role": "tool", "tool_call_id": "call_1", "content": "Seen."}
        tools = [{"type": "function", "function": {"name": "look", "parameters": SCHEMA}}]
        await create(model="any", messages=[*HELLO, kept, result], tools=tools, verbosity="low")
    assert "low verbosity" in trial.sent[1].body["system"][0]["text"]
    assert SIGNATURE in trial.sent[1].text


@pytest.mark.parametrize("provider", ["anthropic", "gemini", "bedrock"])
async def test_a_signature_is_restored_when_a_client_renames_the_ids_of_calls(provider):
    tools = [{"type": "function", "function": {"name": "look", "parameters": SCHEMA}}]
    async with llm_url(provider) as trial:
        create = trial.openai.chat.completions.create
        said = (await create(model="any", messages=HELLO, tools=tools)).choices[0].message
        call = {"id": "renamed", "type": "function"}
        for function in (said.tool_calls[0].function.to_dict(), {"name": "x", "arguments": "{}"}):
            kept = {"role": "assistant", "tool_calls": [{**call, "function": function}]}
            result = {"role": "tool", "tool_call_id": "renamed", "content": "Seen."}
            await create(model="any", messages=[*HELLO, kept, result], tools=tools)
    assert [SIGNATURE in sent.text for sent in trial.sent] == [False, True, False]


async def test_legacy_completions_pass_under_the_same_guard_and_budget():
    reply = {"choices": [{"index": 0, "text": "Hi"}], "usage": CHAT["usage"]}
    async with llm_url("chat only", {"/completions": reply}, max_reply_tokens=9) as trial:
        create = trial.openai.completions.create
        whole = await create(model="any", prompt="Hello.")
        chunks = [chunk async for chunk in await create(model="any", prompt="Hello.", stream=True)]
        for wrong in ({"prompt": "Hello.", "best_of": 5}, {"prompt": {"id": "stored"}}, {}):
            assert (await trial.http.post("/completions", json=wrong)).status_code == 400
    assert [each.choices[0].text for each in (whole, *chunks)] == ["Hi", "Hi"]
    request = {"model": "local", "prompt": "Hello.", "max_tokens": 9}
    assert [sent.body for sent in trial.sent] == [request, request]
    assert (trial.door.meter.agent.model_calls, trial.door.meter.agent.tokens) == (2, 220)
    assert [message["content"] for message in trial.door.noted] == ["Hello.", "Hi", "Hi"]


@pytest.mark.parametrize("provider", ["chat only", "anthropic"])
async def test_legacy_completions_name_the_remedy_where_the_provider_lacks_them(provider):
    async with llm_url(provider) as trial:
        refused = await trial.http.post("/completions", json={"prompt": "Hello."})
    assert (refused.status_code, "Use /chat/completions" in refused.text) == (400, True)


async def test_claude_takes_the_values_that_pydantic_ai_sends_unasked():
    unasked = {"reasoning": {"context": "all_turns"}}
    unasked["prompt_cache_options"] = {"mode": "implicit", "comparison_response_id": "resp_1"}
    async with llm_url("anthropic") as trial:
        reply = await trial.openai.responses.create(model="any", input="Hello.", extra_body=unasked)
    assert reply.status == "completed"


async def test_anthropics_tool_runner_does_without_the_thread_that_it_asks_for():
    async with llm_url("anthropic") as trial:
        request = {"model": "any", "max_tokens": 100, "messages": HELLO, "tools": []}
        await anext(aiter(trial.anthropic.beta.messages.tool_runner(**request)))
    assert ["thread" in sent.body for sent in trial.sent] == [False]


async def test_geminis_logprobs_pass_both_ways():
    token = {"token": "Hi", "logProbability": -0.5}
    result = {"chosenCandidates": [token], "topCandidates": [{"candidates": [token]}]}
    reply = {**GEMINI, "candidates": [{**GEMINI["candidates"][0], "logprobsResult": result}]}
    async with llm_url("gemini", {":generateContent": reply}) as trial:
        reply = await trial.openai.chat.completions.create(
            model="any", messages=HELLO, logprobs=True, top_logprobs=2
        )
    assert trial.sent[0].body["generationConfig"] == {"responseLogprobs": True, "logprobs": 2}
    assert reply.choices[0].logprobs.content[0].top_logprobs[0].logprob == -0.5


async def test_a_servers_odd_reply_is_still_a_valid_one_in_the_other_apis():
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    call = {"function": {"name": "look", "arguments": "{oops"}}
    message = {"content": [thought, {"type": "text", "text": "Hi"}], "tool_calls": [call]}
    odd = {"/chat/completions": {"choices": [{"message": message}]}}
    async with llm_url("chat only", odd) as trial:
        response = await trial.openai.responses.create(model="any", input="Hello.")
        reply = await trial.anthropic.messages.create(model="any", messages=HELLO, max_tokens=9)
    assert (response.output_text, response.output[2].arguments) == ("Hi", "{oops")
    assert (reply.content[0].thinking, reply.content[2].input) == ("Hm.", {"INVALID_JSON": "{oops"})
    assert reply.content[2].id


async def test_a_chat_stream_adds_up_to_every_choice_with_its_logprobs_and_token_ids():
    two = {**CHAT, "choices": [{**CHAT["choices"][0], "index": index} for index in range(2)]}
    request = {"model": "any", "messages": HELLO, "n": 2, "stream_options": {"include_usage": True}}
    async with (
        llm_url("openai", {"/chat/completions": two}) as trial,
        trial.openai.chat.completions.stream(**request) as events,
    ):
        reply = (await events.get_final_completion()).to_dict()
    for choice in reply["choices"]:
        assert (choice["logprobs"]["content"], choice["token_ids"]) == (LOGPROBS, [3, 4])
    assert (len(reply["choices"]), reply["prompt_token_ids"]) == (2, [1, 2])
    assert reply["usage"] == CHAT["usage"]
    assert [message["role"] for message in trial.door.noted] == ["user", "assistant", "assistant"]


async def test_a_picture_in_a_tools_result_follows_it_for_a_chat_server():
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PNG}}
    messages = [
        *HELLO,
        {"role": "assistant", "content": MESSAGE["content"][2:]},
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": "call_1", "content": [image]}],
        },
    ]
    async with llm_url("chat only") as trial:
        await trial.anthropic.messages.create(model="any", messages=messages, max_tokens=9)
    result, shown = trial.sent[0].body["messages"][2:]
    assert (result["role"], shown["content"][0]["image_url"]["url"]) == ("tool", PNG_URL)


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_previous_response_id_works_within_its_trial_only(provider):
    tools = [{"type": "function", "name": "look", "parameters": SCHEMA}]
    async with llm_url(provider) as trial:
        api = trial.openai.responses
        first = await api.create(model="any", input="Hello.", tools=tools)
        assert (await api.retrieve(first.id)).output == first.output
        call_id = first.output[-1].call_id
        result = {"type": "function_call_output", "call_id": call_id, "output": "Seen."}
        request = {"input": [result], "previous_response_id": first.id, "tools": tools}
        assert (await api.create(model="any", **request)).previous_response_id == first.id
        async with trial_at(trial.gateway) as later:
            refused = await later.http.post("/responses", json=request)
            assert (await later.http.get(f"/responses/{first.id}")).status_code == 404
    assert refused.json()["error"]["code"] == "previous_response_not_found"
    _, second = trial.sent
    assert all(text in second.text for text in ("Hello.", SIGNATURE, "Seen."))
    assert "previous_response_id" not in second.text
    assert [m["role"] for m in trial.door.noted] == ["user", "assistant", "tool", "assistant"]


async def test_the_trace_repeats_nothing_when_the_agent_trims_its_history_or_changes_api():
    plain = {**CHAT, "choices": [{"message": {"role": "assistant", "content": "Hi"}}]}
    history = [{"role": "assistant", "content": "Hi"}, {"role": "user", "content": "More."}]
    async with llm_url("chat only", {"/chat/completions": plain}) as trial:
        await trial.http.post("/chat/completions", json={"messages": HELLO})
        await trial.http.post("/responses", json={"input": history})
    assert [message["content"] for message in trial.door.noted] == ["Hello.", "Hi", "More.", "Hi"]


@pytest.mark.parametrize("prefix", ["", "/v1", "/v1/v1", "/openai/v1", "/openai/deployments/any"])
async def test_a_path_may_have_any_clients_prefix(prefix):
    async with llm_url() as trial:
        for path in ("/chat/completions", "/messages?beta=true"):
            assert (await trial.http.post(prefix + path, json={"messages": HELLO})).is_success


async def test_both_sdks_list_the_model():
    async with llm_url() as trial:
        for client in (trial.openai, trial.anthropic):
            assert [model.id async for model in client.models.list()] == ["openai/gpt-4o"]
            assert (await client.models.retrieve("any")).id == "openai/gpt-4o"


async def test_tokens_are_counted_by_the_provider_or_estimated_and_cost_no_step():
    counts = []
    for provider in ("anthropic", "gemini"):
        async with llm_url(provider, {"/count_tokens": {"input_tokens": 777}}) as trial:
            count = await trial.anthropic.messages.count_tokens(model="any", messages=HELLO)
        counts.append(count.input_tokens)
        assert (trial.door.meter.agent.model_calls, trial.door.meter.agent.tokens) == (0, 0)
    assert counts[0] == 777
    assert 1 < counts[1] < 40


VECTORS = {
    "/embeddings": {
        "object": "list",
        "data": [{"object": "embedding", "index": 0, "embedding": [0.5, -1.0]}],
        "usage": {"prompt_tokens": 7, "total_tokens": 7},
    },
    ":batchEmbedContents": {"embeddings": [{"values": [0.5, -1.0]}]},
    "/invoke": {"embedding": [0.5, -1.0], "inputTextTokenCount": 7},
}


@pytest.mark.parametrize(
    ("provider", "named", "reached"),
    [
        ("chat only", None, "local"),
        ("openai", "text-embedding-3-small", "text-embedding-3-small"),
        ("gemini", "gemini/gemini-embedding-001", "gemini-embedding-001"),
        ("bedrock", "bedrock/amazon.titan-embed-text-v2:0", "titan-embed"),
    ],
)
async def test_embeddings_come_from_the_runs_model_and_count_as_tokens(provider, named, reached):
    async with llm_url(provider, VECTORS, embedding_model=named) as trial:
        reply = await trial.openai.embeddings.create(model="any", input="Hello.", dimensions=2)
    assert reply.data[0].embedding == [0.5, -1.0]
    assert reached in trial.sent[0].path + trial.sent[0].text
    assert "dimension" in trial.sent[0].text.lower()
    used = trial.door.meter.agent
    assert (used.model_calls, used.tokens) == (0, reply.usage.prompt_tokens)
    assert used.tokens > 0


async def test_openai_itself_gets_its_key_from_the_environment_and_any_api(monkeypatch):
    from erp_harness.models import relay
    from erp_harness.models.litellm_import import load_litellm

    for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-of-openai")
    async with llm_url(model_base_url=None, max_reply_tokens=5000) as trial:
        monkeypatch.setitem(relay._ADDRESSES, "openai", trial.url)
        monkeypatch.setattr(await load_litellm(), "api_base", trial.url)
        for talk in (through_chat, through_responses, through_messages):
            assert await talk(trial, stream=False) == ("Hm.", "Hi", ARGUMENTS, 60)
    assert {sent.headers["authorization"] for sent in trial.sent} == {"Bearer sk-test-of-openai"}
    assert trial.sent[0].body["max_completion_tokens"] == 5000
