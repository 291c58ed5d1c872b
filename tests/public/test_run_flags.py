"""What the flags of `run` do to a trial, and the other places that they can come from."""

from pathlib import Path

import httpx
import pytest

from erp_harness import ERPClient, main
from public.tickets import CLOSE, READ, TICKETS, closer
from support.commands import outcomes_in

IDLE_ON_ONE = ["run", TICKETS, "--agent", "idle", "--end-index", "1"]


@pytest.fixture
def responses(run):
    """To an agent's reads over HTTP."""

    def responses(count, *flags):
        seen = []

        async def agent(view):
            url = f"{view.config['erp_url']}/json/2/ticket/search_count"
            key = {"Authorization": f"Bearer {view.config['api_key']}"}
            async with httpx.AsyncClient(headers=key, trust_env=False) as http:
                seen.extend([await http.post(url, json={"domain": []}) for _ in range(count)])

        run(*flags, agent=agent)
        return seen

    return responses


@pytest.mark.parametrize(("kind", "status"), [("unavailable", 503), ("rate_limit", 429)])
def test_fault_seconds_is_the_retry_after(responses, kind, status):
    (response,) = responses(1, "--faults", f"{kind}=100%", "--fault-seconds", 7)
    assert (response.status_code, response.headers["Retry-After"]) == (status, "7")


def test_fault_seconds_is_the_delay_and_counts_towards_the_timeout(run):
    delayed = ["--faults", "delay=1", "--fault-seconds"]
    assert run(*delayed, 0, agent=closer)["outcome"] == "pass"
    assert run(*delayed, 3, "--timeout", 1.5, agent=closer)["stop"]["reason"] == "timeout"


def test_the_seed_decides_which_calls_are_spoiled(responses):
    def statuses(seed):
        spoiled = responses(20, "--faults", "unavailable=0.5", "--seed", seed)
        return [response.status_code for response in spoiled]

    first = statuses(1)
    assert set(first) == {200, 503}
    assert statuses(1) == first != statuses(2)


def test_a_rate_limit_lets_a_burst_of_five_through(responses):
    statuses = [response.status_code for response in responses(7, "--rate-limit", 0.001)]
    assert statuses == [200] * 5 + [429] * 2


def test_max_calls_ends_the_trial(run):
    async def agent(view):
        for call in (READ, READ, CLOSE):
            await view.step(call)

    assert run("--max-calls", 3, agent=agent)["outcome"] == "pass"
    result = run("--max-calls", 2, agent=agent)
    assert (result["outcome"], result["stop"]["reason"], result["changes"]) == ("fail", "steps", [])


def test_a_switch_of_the_settings_file_is_turned_off_by_its_no_form(run):
    Path("erp-harness.toml").write_text("read-only = true")
    assert run(agent=closer)["changes"] == []
    assert run("--no-read-only", agent=closer)["outcome"] == "pass"


def test_new_run_folders_are_made_in_the_log_dir():
    for _ in range(2):
        assert main([*IDLE_ON_ONE, "--log-dir", "kept"]) == 0
    assert len(list(Path("kept").glob("*/run.json"))) == 2
    assert not Path("runs").exists()


def test_the_settings_file_is_named_by_the_flag_or_else_by_the_variable(monkeypatch):
    def trials(out, *flags):
        assert main([*IDLE_ON_ONE, "--out", out, *flags]) == 0
        return len(outcomes_in(Path(out)))

    for name, count in {"erp-harness": 2, "variable": 3, "flag": 4}.items():
        Path(f"{name}.toml").write_text(f"[run]\nnum-trials = {count}")
    assert trials("a") == 2
    monkeypatch.setenv("ERP_HARNESS_CONFIG", "variable.toml")
    assert trials("b") == 3
    assert trials("c", "--config", "flag.toml") == 4
    monkeypatch.setenv("ERP_HARNESS_NUM_TRIALS", "5")
    assert trials("d", "--config", "flag.toml") == 5


def test_a_named_settings_file_must_exist(capsys):
    assert main([*IDLE_ON_ONE, "--config", "absent.toml"]) == 2
    assert "absent.toml" in capsys.readouterr().err


def test_the_settings_file_may_name_the_benchmark_and_the_agent():
    lines = f'[run]\nbenchmark = "{TICKETS}"\nagent = "idle"\ntask-ids = ["close_3"]\nout = "run"'
    Path("erp-harness.toml").write_text(lines)
    assert main(["run"]) == 0
    assert outcomes_in(Path("run")) == {("close_3", 0): "fail"}


def test_verbose_logs_each_request_and_only_to_stderr(run, capsys):
    async def agent(view):
        client = ERPClient(view.config["erp_url"], view.config["api_key"])
        await client.get_entity("ticket", 1)
        await client.aclose()

    for flags in (["--verbose"], []):
        run(*flags, agent=agent)
        printed = capsys.readouterr()
        assert ("/api/ticket/1" in printed.err, "/api/" in printed.out) == (bool(flags), False)
