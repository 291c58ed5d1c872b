"""One event has one outcome, whichever way it is reported and whoever asked the model."""

import json
from pathlib import Path

import httpx
import pytest
from ruamel.yaml import YAML
from tenacity import wait_none

from erp_harness.agents.strategies.conversation import PATIENCE
from erp_harness.core.agent import Finish, Stop
from erp_harness.core.calls import Call
from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.server import Gateway
from erp_harness.models.failures import FailedReply, classify_failure
from support.modelled import CONFIRM, FINISH, spoken, try_in_shop
from support.raw_provider import MODELS, Wire, anthropic, bedrock, calling, chat, gemini, responses

WORDINGS = YAML(typ="safe").load(Path(__file__).with_name("wordings.yaml"))
OUTCOMES = {"context": "fail", "malformed": "fail", "blocked": "fail", "passing": "error"}
ROUTES = ["model", "llm_url", "stream", "user"]
USER = {"instruction": "Have order 1 confirmed."}


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr("erp_harness.models.model._BACKOFF", wait_none())


def reports(status, message, code=None):
    """Each way in which one failure may arrive."""
    error = {"message": message, "code": code or status}
    events = [chat("You are out of credit, and"), {"error": error}]
    return {
        "status": (status, {"error": {"message": message, "code": code}}),
        "inside a 200": {"error": error},
        "in a choice": chat("The total of", finish_reason="error", error=error),
        "in a stream": "".join(f"data: {json.dumps(event)}\n\n" for event in events),
    }


def program(*, stream):
    """An agent behind llm_url. It does the work if its model calls a tool, and else crashes."""

    class Program:
        def __init__(self, models):
            self._models = models

        async def run(self, view):
            request = {"messages": [{"role": "user", "content": "Begin."}], "stream": stream}
            async with (
                Gateway(ODOO.api, default_extensions(self._models)) as gateway,
                httpx.AsyncClient(trust_env=False, verify=False, timeout=None) as client,
            ):
                with gateway.grant_access(view, await gateway.url()) as config:
                    reply = await client.post(config["llm_url"] + "/chat/completions", json=request)
            if reply.is_error or '"write"' not in reply.text:
                return Stop(reason="crashed")
            await view.step(Call(model="order", method="write", args=[[1], {"state": "confirmed"}]))
            await view.step(Finish("DONE"))
            return Stop()

    return Program


async def outcome(route, api, *replies):
    """Run a trial in which one model gives these replies. `stop` means that the run ends."""
    with Wire(*replies) as wire, Wire(chat("Which?"), calling("openai")) as other:
        options = wire.options(api)
        if route == "user":
            options = other.options() | wire.options(api, "user_") | {"user": USER}
        elif route != "model":
            options["agent"] = program(stream=route == "stream")
        trial = await try_in_shop(model_retries=1, **options)
    return "stop" if isinstance(trial.failure, BadInput) else trial.result.outcome


def expected(kind, route):
    return "stop" if kind == "spent" else "error" if route == "user" else OUTCOMES[kind]


@pytest.mark.parametrize(
    ("kind", "source"), [(kind, source) for kind in WORDINGS for source in WORDINGS[kind]]
)
async def test_each_wording_has_its_outcome_however_it_is_reported(kind, source):
    given = reports(*WORDINGS[kind][source])
    found = {way: await outcome("model", "openai", reply) for way, reply in given.items()}
    assert found == dict.fromkeys(given, expected(kind, "model"))


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("kind", WORDINGS)
async def test_each_kind_has_its_outcome_on_every_route(kind, route):
    given = reports(*next(iter(WORDINGS[kind].values())))
    found = {
        (api, way): await outcome(route, api, reply)
        for api in ("openai", "openrouter")
        for way, reply in given.items()
    }
    assert found == dict.fromkeys(found, expected(kind, route))


@pytest.mark.parametrize("api", ["responses", "anthropic", "gemini", "bedrock"])
async def test_litellms_translation_of_an_error_does_not_change_its_outcome(api):
    found, wanted = {}, {}
    for kind, samples in WORDINGS.items():
        for source, sample in samples.items():
            if source.lower().startswith(api.replace("responses", "openai")):
                found[kind, source] = await outcome("model", api, reports(*sample)["status"])
                wanted[kind, source] = expected(kind, "model")
    assert found == wanted


SHAPES = {
    "text as the error": lambda status, text: (status, {"code": "No", "error": text}),
    "a list": lambda status, text: (status, [{"error": {"message": text}}]),
    "message": lambda status, text: (status, {"message": text}),
    "detail": lambda status, text: (status, {"detail": [{"msg": text}]}),
    "plain text": lambda status, text: (status, text),
    "base_resp in a 200": lambda _, text: {"choices": None, "base_resp": {"status_msg": text}},
    "message in a 200": lambda _, text: {"choices": [], "message": text},
    "msg in a 200": lambda _, text: {"msg": text},
    "detail in a 200": lambda _, text: {"detail": text},
}


@pytest.mark.parametrize("shape", SHAPES)
async def test_the_shape_of_a_body_does_not_change_its_outcome(shape):
    routes = [("model", "openai"), ("model", "openrouter"), ("llm_url", "openai")]
    found = {
        (kind, route, api): await outcome(route, api, SHAPES[shape](*WORDINGS[kind]["xAI"]))
        for kind in ("context", "spent")
        for route, api in routes
    }
    assert found == {(kind, route, api): expected(kind, route) for kind, route, api in found}


@pytest.mark.parametrize("shape", SHAPES)
async def test_a_body_of_any_shape_is_shown_with_its_key_masked(shape, monkeypatch):
    monkeypatch.setenv("ERP_HARNESS_MODEL_KEY", "planted0123456789")
    with Wire(SHAPES[shape](429, "planted0123456789 is out of credit")) as wire:
        trial = await try_in_shop(model_retries=0, **wire.options())
    assert "[ERP_HARNESS_MODEL_KEY] is out of credit" in str(trial.failure)
    assert "planted" not in str(trial.failure)


@pytest.mark.parametrize("api", MODELS)
async def test_a_status_decides_where_the_words_say_nothing(api):
    wanted = {400: "error", 401: "stop", 402: "stop", 404: "stop", 413: "fail", 503: "pass"}
    failures = {status: (status, {"error": {"message": "No."}}) for status in wanted}
    found = {s: await outcome("model", api, each, calling(api)) for s, each in failures.items()}
    assert found == wanted


REFUSAL = {"type": "message", "role": "assistant", "id": "m", "status": "completed"}
REFUSAL["content"] = [{"type": "refusal", "refusal": "No."}]
REPLIES = [
    ("blocked", "openai", chat("Half of", finish_reason="content_filter")),
    ("blocked", "openai", chat(message={"refusal": "No."})),
    ("blocked", "anthropic", anthropic(stop_reason="refusal")),
    ("blocked", "gemini", gemini(reason="RECITATION")),
    ("blocked", "gemini", {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}),
    ("blocked", "bedrock", bedrock(reason="guardrail_intervened")),
    ("blocked", "responses", responses(output=[REFUSAL])),
    (
        "blocked",
        "responses",
        responses(status="incomplete", incomplete_details={"reason": "content_filter"}),
    ),
    ("malformed", "gemini", gemini(reason="MALFORMED_FUNCTION_CALL")),
    ("malformed", "bedrock", bedrock(reason="malformed_tool_use")),
    (
        "malformed",
        "openrouter",
        chat(finish_reason="error", native_finish_reason="MALFORMED_FUNCTION_CALL"),
    ),
    ("context", "anthropic", anthropic(stop_reason="model_context_window_exceeded")),
    ("context", "openai", chat("The", finish_reason="model_length")),
    (
        "context",
        "responses",
        responses(status="failed", error={"code": "context_length_exceeded", "message": "No."}),
    ),
    (
        "passing",
        "responses",
        responses(status="failed", error={"code": "server_error", "message": "No."}),
    ),
    (
        "passing",
        "anthropic",
        {"type": "error", "error": {"type": "overloaded_error", "message": "No."}},
    ),
    ("passing", "gemini", {"candidates": []}),
    ("passing", "openai", chat("The", finish_reason="error")),
    ("passing", "openai", chat("The", finish_reason="insufficient_system_resource")),
    ("passing", "openai", chat() | {"choices": [], "content_filter_results": {}}),
    ("passing", "openai", chat() | {"choices": None}),
    ("passing", "openai", {"error": "The host went away."}),
    ("passing", "openai", "<html>Stopped by the content filter of your office.</html>"),
    ("passing", "openai", '{"choices": [{"mess'),
    ("passing", "openai", ""),
]


@pytest.mark.parametrize(("kind", "api", "reply"), REPLIES)
async def test_a_200_without_a_usable_reply_has_its_outcome_on_every_route(kind, api, reply):
    found = {route: await outcome(route, api, reply) for route in ROUTES}
    assert found == {route: expected(kind, route) for route in ROUTES}


@pytest.mark.parametrize(("kind", "api", "reply"), REPLIES)
async def test_only_a_full_context_ends_a_trial_the_first_time(kind, api, reply):
    found = await outcome("model", api, reply, calling(api))
    assert found == ("fail" if kind == "context" else "pass")


async def test_malformed_replies_use_the_agents_steps_and_tokens():
    with Wire(gemini(reason="MALFORMED_FUNCTION_CALL")) as wire:
        result = (await try_in_shop(**wire.options("gemini"))).result
    assert (result.stop.reason, result.usage.model_calls) == ("nonsense", PATIENCE)
    assert (result.usage.tokens, result.usage.cost > 0) == (PATIENCE * 1050, True)
    assert [turn["role"] for turn in wire.requests[1]["contents"]] == ["user", "model", "user"]


@pytest.mark.parametrize(
    ("body", "seconds"),
    [
        ('{"details": [{"retryDelay": "54s"}]}', 54),
        ("Please try again in 1m2.5s.", 62.5),
        ("Please try again in 250ms.", 0.25),
        ("Please retry after 6 seconds.", 6),
    ],
)
def test_the_wait_is_read_from_the_body(body, seconds):
    assert classify_failure(FailedReply(body, 429), "model").retry_after == seconds


def test_what_an_error_quotes_of_the_request_decides_nothing():
    body = '{"msg": "Extra inputs are not permitted", "input": "Insufficient balance"}'
    assert classify_failure(FailedReply(body, 400), "model").stop is None


@pytest.mark.parametrize("ids", ["aa", ["", ""], [None, None], ["f.write:0", "x" * 99]])
async def test_a_server_that_refuses_its_own_tool_ids_gets_valid_ones(ids):
    def strict(request):
        asked = [call["id"] for m in request["messages"] for call in m.get("tool_calls", ())]
        answered = [m["tool_call_id"] for m in request["messages"] if m["role"] == "tool"]
        if asked != answered or len({x for x in asked if x.isalnum() and len(x) == 9}) < len(asked):
            return 400, {"error": {"message": "Tool call id must be unique, of 9 letters."}}
        return chat(calls=[CONFIRM, CONFIRM] if len(asked) < 4 else [FINISH], ids=ids)

    assert await outcome("model", "openai", strict) == "pass"


@pytest.mark.parametrize("silence", [chat(), chat(" \u200b<|im_end|>"), chat("<think>Hm.")])
async def test_a_silent_user_is_reminded_and_is_never_the_agents_failure(silence):
    def user(request):
        return chat("Order 1.") if "did not arrive" in json.dumps(request) else silence

    with Wire(calling("openai")) as agent, Wire(user) as wire:
        trial = await try_in_shop(user=USER, **agent.options() | wire.options(prefix="user_"))
    assert spoken(trial)[0] == ("user", "Order 1.")
    assert await outcome("user", "openai", chat("Confirm it."), silence) == "error"
