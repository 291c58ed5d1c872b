import socket

import pytest
from pydantic import ValidationError

from erp_harness.core.errors import BadInput, ProviderError
from erp_harness.core.settings.model import ModelOptions
from erp_harness.models.preflight import check_models
from erp_harness.models.run_models import RunModels
from erp_harness.problems.problem import Problem
from support.provider import WIRES, Provider

UNSCRIPTED = [Problem("call_1", user={"instruction": "You want a refund."})]


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC"):
        for name in ("API_KEY", "AUTH_TOKEN", "API_BASE", "BASE_URL"):
            monkeypatch.delenv(f"{provider}_{name}", raising=False)


async def check(problems=(), **options):
    await check_models(RunModels(ModelOptions(**options)), problems)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"model": "gpt-4o"}, "Set OPENAI_API_KEY"),
        ({"model": "gpt-4o", "model_provider": "openai"}, "Set OPENAI_API_KEY"),
        ({"model": "anthropic/any"}, "Set ANTHROPIC_API_KEY"),
        ({"model": "gtp-4o"}, 'Did you mean "gpt-4o"'),
        ({"model": "gpt-4o", "model_provider": "opnai"}, 'Did you mean "openai"'),
        ({"model": "vertex_ai/any", "model_base_url": "http://127.0.0.1:9"}, "your vertex_ai cred"),
        ({"agent_strategy": "react"}, "Give --model"),
    ],
)
async def test_what_cannot_work_is_named_without_a_call(options, complaint):
    with pytest.raises(BadInput, match=complaint):
        await check(**options)


@pytest.mark.parametrize("wire", WIRES)
async def test_the_provider_is_asked_whether_it_has_the_model(wire):
    with Provider(agent=["unused"]) as provider:
        await check(**provider.options(wire))
        with pytest.raises(BadInput, match="missing does not exist"):
            await check(**provider.options(wire, model="missing"))


async def test_the_users_model_is_checked_only_if_it_will_be_used():
    scripted = [Problem("call_2", user={"opening": "Hello."})]
    await check(scripted, user_model="gpt-4o", user_strategy="scripted")
    with pytest.raises(BadInput, match="OPENAI_API_KEY"):
        await check(scripted, user_model="gpt-4o")
    with pytest.raises(BadInput, match="--user-model"):
        await check(UNSCRIPTED)
    with pytest.raises(BadInput, match="call_1 has no script"):
        await check(UNSCRIPTED, user_strategy="scripted")


async def test_a_limit_on_cost_needs_a_known_price():
    with Provider(agent=["unused"]) as provider, pytest.raises(BadInput, match="price"):
        await check(max_run_cost=1, **provider.options())


async def test_a_server_that_is_not_running_is_reported_with_its_address():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        with pytest.raises(ProviderError, match=url):
            await check(model="local", model_base_url=url, model_retries=0)


@pytest.mark.parametrize("url", ["localhost:8080", "http://me:secret@llm.example/v1"])
def test_a_base_url_is_whole_and_holds_no_password(url):
    with pytest.raises(ValidationError, match="address"):
        ModelOptions(model_base_url=url)


@pytest.mark.parametrize("name", [*WIRES, "hosted_vllm", "litellm_proxy"])
async def test_a_base_url_is_never_sent_the_providers_key(name, monkeypatch):
    for variable in ("OPENAI_API_KEY", f"{name.upper()}_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(variable, "the-providers-own")
    with Provider(agent=["unused"]) as provider:
        options = provider.options(name if name in WIRES else "openai") | {"model_provider": name}
        await check(**options)
        monkeypatch.setenv("ERP_HARNESS_MODEL_KEY", "for-the-proxy")
        await check(**options)
    assert provider.keys == {"none", "for-the-proxy"}


@pytest.mark.parametrize("own", [None, "for-the-user"])
async def test_the_users_base_url_is_not_sent_the_key_of_the_agents(own, monkeypatch):
    monkeypatch.setenv("ERP_HARNESS_MODEL_KEY", "for-the-agent")
    monkeypatch.setenv("ERP_HARNESS_USER_MODEL_KEY", own or "")
    with Provider(agent=["unused"]) as first, Provider(agent=["unused"]) as second:
        elsewhere = second.options()["model_base_url"]
        await check(UNSCRIPTED, **first.options(), user_model_base_url=elsewhere)
    assert (first.keys, second.keys) == ({"for-the-agent"}, {own or "none"})
