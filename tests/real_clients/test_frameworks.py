"""Models' SDKs and agent frameworks, unchanged, with `llm_url` and the tools at `mcp_url`."""

import json
import re

import pytest

from support.provider import TOKENS_IN, Provider, calls, last_result
from support.web import PHONE, phone_problem

pytestmark = [pytest.mark.long, pytest.mark.odoo, pytest.mark.docker]

ANSWER = "Juniper Legal has its new number."
SEARCH = {"model": "res.partner", "domain": [["ref", "=", "C1007"]], "fields": ["name"]}


def write(request):
    """The arguments of the write, with the id that the client brought back from the search."""
    found = int(re.search(r'"id\\?": ?(\d+)', last_result(request))[1])
    return {"model": "res.partner", "ids": [found], "values": json.dumps({"phone": PHONE})}


def model(way):
    """Follows the script. Inspect may first try whether the model shows its reasoning."""
    replies = iter(script(way))

    def reply(request):
        said = "Hello." if "hello, world" in last_result(request) else next(replies)
        return said(request) if callable(said) else said

    return reply


def script(way):
    """The model's three replies."""
    if way == "CodeAgent":
        return [
            f"<code>print(search(**{SEARCH}))</code>",
            lambda request: f"<code>print(write(**{write(request)}))</code>",
            f"<code>final_answer({ANSWER!r})</code>",
        ]
    return [
        calls(("search", SEARCH), thinking="First the id."),
        lambda request: calls(("write", write(request))),
        calls(("final_answer", {"answer": ANSWER})) if way == "ToolCallingAgent" else ANSWER,
    ]


@pytest.mark.parametrize("wire", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("client", "way"),
    [
        ("openai", "chat"),
        ("openai", "responses"),
        ("anthropic", "default"),
        ("anthropic", "streamed"),
        ("openai_agents", "default"),
        ("openai_agents", "streamed"),
        ("pydantic_ai", "openai:gpt-6.2-sol"),
        ("pydantic_ai", "anthropic:claude-sonnet-5-5"),
        ("langgraph", "openai:gpt-6.2-sol"),
        ("langgraph", "anthropic:claude-sonnet-5-5"),
        ("smolagents", "CodeAgent"),
        ("smolagents", "ToolCallingAgent"),
        ("litellm", "openai/gpt-6.2-sol"),
        ("inspect", "openai/gpt-6.2-sol"),
    ],
)
async def test_a_framework_passes_whichever_api_the_provider_has(
    passes, client, way, wire, monkeypatch
):
    monkeypatch.setenv("ERP_HARNESS_MODEL_KEY", "the-providers-key")
    with Provider(agent=[model(way)]) as provider:
        trial = await passes(client, way, phone_problem(), **provider.options(wire))
    assert trial.result.answer == ANSWER
    assert trial.result.usage.input_tokens == len(provider.requests["agent"]) * TOKENS_IN
    assert provider.keys == {"the-providers-key"}
