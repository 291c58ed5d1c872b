"""What a run sends to the models of the agent, the user and the judge."""

import json
import sys
from pathlib import Path

import pytest

from erp_harness import Say
from public.tickets import CLOSE, one_ticket
from support.provider import WIRES, Provider, calls

FINISH = calls(("finish", {"answer": "DONE"}))
PROGRAM = """
import json, urllib.request
config = json.load(open("erp_config.json"))
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
models = json.load(direct.open(config["llm_url"] + "/models"))
print(json.dumps({"config": config, "models": models}))
"""


def wire_of(request):
    """Only Anthropic's format keeps the system prompt apart from the messages."""
    return "anthropic" if "system" in request else "openai"


def flags_for(part, provider, wire):
    address = provider.options(wire)["model_base_url"]
    flag = f"--{part}-model"
    return [flag, part, f"{flag}-provider", wire, f"{flag}-base-url", address]


async def talker(view):
    await view.step(CLOSE)
    await view.step(Say("I have closed TEST_1."))


def test_the_temperature_and_the_longest_reply_are_sent_to_the_model(run):
    with Provider(agent=[FINISH]) as provider:
        run(*provider.flags())
        run(*provider.flags(), "--temperature", 0.7, "--max-reply-tokens", 32)
    sent = [(each["temperature"], each.get("max_tokens")) for each in provider.requests["agent"]]
    assert sent == [(0, None), (0.7, 32)]


@pytest.mark.parametrize("wire", WIRES)
def test_the_users_model_has_its_own_provider_address_and_key(run, wire, monkeypatch):
    monkeypatch.setenv("ERP_HARNESS_MODEL_KEY", "of-the-agent")
    monkeypatch.setenv("ERP_HARNESS_USER_MODEL_KEY", "of-the-user")
    benchmark = one_ticket(user={"instruction": "You want TEST_1 closed."})
    with Provider(user=["Please close TEST_1.", "###STOP###"]) as provider:
        result = run(*flags_for("user", provider, wire), agent=talker, benchmark=benchmark)
    assert (result["outcome"], provider.keys) == ("pass", {"of-the-user"})
    assert [wire_of(request) for request in provider.requests["user"]] == [wire, wire]


@pytest.mark.parametrize("wire", WIRES)
def test_the_judges_model_has_its_own_provider_address_and_key(run, wire, monkeypatch):
    async def agent(view):
        await view.step(CLOSE)
        return "I have closed TEST_1."

    monkeypatch.setenv("ERP_HARNESS_MODEL_KEY", "of-the-agent")
    monkeypatch.setenv("ERP_HARNESS_JUDGE_MODEL_KEY", "of-the-judge")
    with Provider(judge=['{"objections": []}']) as provider:
        result = run(*flags_for("judge", provider, wire), agent=agent)
    assert (result["judgement"]["model"], provider.keys) == ("judge", {"of-the-judge"})
    assert [wire_of(request) for request in provider.requests["judge"]] == [wire]


def test_a_program_finds_every_documented_key_and_the_runs_model(run):
    Path("program.py").write_text(PROGRAM)
    program = ["--agent-command", f"{sys.executable} program.py", "--agent-files", "program.py"]
    with Provider(agent=["Hello."]) as provider:
        run(*provider.flags(), *program, "--runtime", "local")
    seen = json.loads(Path("run1/trials/close_1/0/stdout.txt").read_text())
    config = seen["config"]
    assert [model["id"] for model in seen["models"]["data"]] == [config["llm_model"]] == ["agent"]
    assert (config["entity_type"], config["entity_id"], config["record_id"]) == ("ticket", 1, 1)
    assert (config["today"], config["timezone"], config["user_url"]) == ("2026-01-20", "UTC", None)
    assert all(config[key].startswith(config["erp_url"]) for key in ("mcp_url", "llm_url"))
    assert config.keys() >= {"api_key", "db", "username", "uid", "erp_version"}
