"""What a run sends to the models of the agent, the user and the judge."""

import json
import sys
from pathlib import Path

import pytest

from erp_harness import Say, main
from public.tickets import CLOSE, TICKETS, Tickets, one_ticket
from support.commands import results_in
from support.provider import WIRES, Fails, Provider, calls

FINISH = calls(("finish", {"answer": "DONE"}))
WRITE = {"model": "ticket", "ids": [1], "values": {"state": "closed"}}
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
    sent = [
        (each.get("temperature"), each.get("max_tokens")) for each in provider.requests["agent"]
    ]
    assert sent == [(None, None), (0.7, 32)]


def test_a_benchmarks_temperature_is_sent_unless_another_is_given(run):
    class Cold(Tickets):
        agent_temperature = 0

    with Provider(agent=[FINISH]) as provider:
        run(*provider.flags(), benchmark=Cold)
        run(*provider.flags(), "--temperature", 1, benchmark=Cold)
    assert [each["temperature"] for each in provider.requests["agent"]] == [0, 1]


def test_the_effort_and_other_arguments_come_from_flags_or_the_settings_file(run):
    Path("erp-harness.toml").write_text("model-args = { top_k = 3 }")
    with Provider(agent=[FINISH]) as provider:
        run(*provider.flags())
        run(*provider.flags(), "--reasoning-effort", "low", "--model-args", '{"top_k": 5}')
    sent = [(each["top_k"], each.get("reasoning_effort")) for each in provider.requests["agent"]]
    assert sent == [(3, None), (5, "low")]


def test_spent_credit_stops_the_run_and_resume_goes_on():
    spent = Fails(429, "You exceeded your current quota.")
    with Provider(
        agent=[spent, calls(("write", WRITE), ("finish", {"answer": "DONE"}))]
    ) as provider:
        flags = ["run", TICKETS, "--end-index", "1", "--out", "run", *provider.flags()]
        assert (main(flags), len(provider.requests["agent"])) == (2, 1)
        assert main([*flags, "--resume"]) == 0
    assert [result["outcome"] for result in results_in(Path("run")).values()] == ["pass"]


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
