"""mcp_url, user_url and llm_url, used by the official clients."""

import json

import httpx
import pytest
from mcp import Client

from erp_harness.core.agent import Stop, Tool
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.server import Gateway
from support.modelled import CONFIRM, FINISH, noted, try_in_shop
from support.provider import TOKENS_IN, WIRES, Fails, Provider, calls
from support.shop import Shop

HELLO = [{"role": "user", "content": "Hello."}]


def outside(work):
    """An agent that has nothing but `erp_config.json`."""

    class Outside:
        def __init__(self, models):
            self._models = models

        async def run(self, view):
            async with Gateway(ODOO.api, default_extensions(self._models)) as gateway:
                with gateway.grant_access(view, await gateway.url()) as config:
                    await work(config)
            return Stop()

    return Outside


async def post(url, body):
    async with httpx.AsyncClient(trust_env=False, timeout=None) as client:
        return await client.post(url, json=body)


def chat(config, **body):
    return post(f"{config['llm_url']}/chat/completions", {"messages": HELLO, **body})


class WithPolicy(Shop):
    policy = "Be brief."


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_official_mcp_client_solves_a_problem(mode):
    async def work(config):
        assert "llm_url" not in config
        async with Client(config["mcp_url"], mode=mode) as client:
            assert client.instructions == "Be brief."
            assert "search" in [tool.name for tool in (await client.list_tools()).tools]
            assert (await client.call_tool("write", {"model": "order"})).is_error
            assert not (await client.call_tool(*CONFIRM)).is_error
            await client.call_tool(*FINISH)

    trial = await try_in_shop(agent=outside(work), benchmark_class=WithPolicy)
    assert (trial.result.error, trial.result.outcome, trial.result.answer) == (None, "pass", "DONE")


async def test_a_tool_that_crashes_behind_mcp_is_an_error():
    class Broken(Shop):
        tools = (Tool("crash", "", {"type": "object"}, lambda view, arguments: 1 / 0),)

    async def work(config):
        async with Client(config["mcp_url"]) as client:
            await client.call_tool("crash")

    trial = await try_in_shop(agent=outside(work), benchmark_class=Broken)
    assert trial.result.outcome == "error"
    assert "ZeroDivisionError" in trial.result.error


async def test_the_user_is_reached_at_user_url():
    heard = []

    async def work(config):
        for body in ({"message": "Which order?"}, {"text": 1}, {"message": "Done."}):
            heard.append(await post(config["user_url"], body))

    user = {"opening": "Hello.", "facts": {"order": "TEST_1"}, "goodbye": "Bye."}
    await try_in_shop(agent=outside(work), user=user)
    assert heard[0].json() == {"reply": "TEST_1", "done": False}
    assert heard[1].status_code == 400
    assert heard[2].json() == {"reply": "Bye.", "done": True}


@pytest.mark.parametrize("wire", WIRES)
async def test_openais_client_talks_to_any_provider_and_is_metered(wire):
    from openai import AsyncOpenAI

    tools = [{"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}]

    async def work(config):
        async with AsyncOpenAI(base_url=config["llm_url"], api_key=config["api_key"]) as client:
            create = client.chat.completions.create
            reply = (await create(model="any", messages=HELLO, tools=tools)).choices[0].message
            result = {"role": "tool", "tool_call_id": reply.tool_calls[0].id, "content": "Seen."}
            stream = await create(
                model="any", messages=[*HELLO, reply, result], tools=tools, stream=True
            )
            assert "Bye." in [chunk.choices[0].delta.content async for chunk in stream]

    with Provider(agent=[calls(("look", {}), thinking="Hm."), "Bye."]) as provider:
        trial = await try_in_shop(agent=outside(work), **provider.options(wire))
    assert trial.result.error is None
    assert trial.result.usage.input_tokens == 2 * TOKENS_IN
    assert [m["role"] for m in noted(trial)] == ["user", "assistant", "tool", "assistant"]
    assert "Hm." in json.dumps(provider.requests["agent"][1])


async def test_a_request_cannot_send_the_harness_or_its_key_elsewhere():
    statuses = []
    with Provider(agent=["Hi."]) as provider, Provider(agent=["Wrong."]) as other:
        url = other.options()["model_base_url"]
        image = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]}

        async def work(config):
            for body in (
                {"api_base": url, "base_url": url, "mock_response": "Free.", "model": "other"},
                {"messages": [image]},
                {"tools": [{"type": "mcp", "server_url": url}]},
            ):
                statuses.append((await chat(config, **body)).status_code)

        await try_in_shop(agent=outside(work), **provider.options())
    assert statuses == [400, 400, 400]
    assert (len(provider.requests["agent"]), other.keys) == (0, set())


@pytest.mark.parametrize(
    ("reply", "outcome", "reason", "sent"),
    [("Hi.", "fail", "steps", 2), (Fails(500), "error", None, 1)],
)
async def test_a_limit_or_a_providers_failure_ends_the_trial(reply, outcome, reason, sent):
    async def work(config):
        for _ in range(5):
            await chat(config)

    with Provider(agent=[reply]) as provider:
        options = {"max_steps": 2, "model_retries": 0, **provider.options()}
        result = (await try_in_shop(agent=outside(work), **options)).result
    assert (result.outcome, result.stop and result.stop.reason) == (outcome, reason)
    assert len(provider.requests["agent"]) == sent


async def test_an_overflow_is_handed_to_the_agent_which_may_recover():
    replies = []

    async def work(config):
        replies.extend([await chat(config), await chat(config)])

    overflow = Fails(400, "prompt is too long: 9 tokens > 8 maximum")
    with Provider(agent=[overflow, "Hi."]) as provider:
        await try_in_shop(agent=outside(work), **provider.options("anthropic"))
    assert replies[0].json()["error"]["code"] == "context_length_exceeded"
    assert replies[1].status_code == 200
