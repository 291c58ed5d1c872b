"""What a run folder and its reports give away, and to whom."""

import json
import stat
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness import main
from erp_harness.core.settings.run import RunOptions
from erp_harness.runs import configuration
from support.stored import results_of, store

pytestmark = pytest.mark.usefixtures("workplace")

KEY = "q7Zp0w81Lm4xTt"
SHOP = ["run", "support.shop:Shop", "--task-ids", "confirm_1", "--runtime", "local"]


def holding(folder, text):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.name for path in files if text.encode() in path.read_bytes()}


def test_a_command_is_stored_as_a_name_and_a_digest_that_resume_compares(capsys):
    Path("agent.sh").write_text('echo "unknown argument: $2" >&2; exit 2')
    run = [*SHOP, "--out", "run", "--agent-files", "agent.sh", "--agent-command"]
    assert main([*run, f"sh agent.sh -k {KEY}"]) == 0
    assert main(["report", "run", "--redact"]) == 0
    assert holding("run", KEY) == {"stderr.txt"}
    assert json.loads(Path("run/summary.json").read_text())["agent"] == "sh agent.sh"
    assert main([*run, f"sh agent.sh -k {KEY}", "--resume"]) == 0
    assert main([*run, f"sh agent.sh -k {KEY}2", "--resume"]) == 2
    assert KEY not in "".join(capsys.readouterr())


def test_the_command_in_a_run_of_the_first_format_reaches_no_report():
    command = f"python3 agent.py -k {KEY}"
    store(
        Path("run"), results_of(a="p"), format=1, agent=command, options={"agent_command": command}
    )
    assert main(["report", "run", "--out", "reports"]) == 0
    assert holding("reports", KEY) == set()


@given(
    st.lists(st.sampled_from(["A=%", "A='b %'", "A=$(get %)", "A=`get %`", "'"]), max_size=2),
    st.lists(st.sampled_from(["%", "-k %", "--key=%", "; echo %", "agent.py"]), max_size=3),
)
def test_no_word_of_a_command_but_its_program_is_stored(before, after):
    command = " ".join([*before, "./run", *after]).replace("%", KEY)
    options = RunOptions(agent_command=command, agent_files=["agent.py"])
    assert KEY not in json.dumps(configuration.stored_options(options.model_dump(mode="json")))


@pytest.mark.parametrize(
    "url",
    ["https://%@models.example/v1", "https://m.example?sig=%"],
)
def test_a_key_in_an_address_is_not_stored(url):
    address = ["--model-base-url", url.replace("%", KEY), "--agent", "idle"]
    assert main([*SHOP, *address, "--out", "run"]) == 0
    assert holding("run", KEY) == set()


def test_what_is_made_from_a_teams_own_data_is_for_its_owner_alone(monkeypatch):
    monkeypatch.setattr(configuration, "is_own_data", lambda *_: True)
    shop = ["run", "support.shop:Shop"]
    for number in (1, 2):
        assert main([*shop, "--shard", f"{number}/2", "--out", f"shard{number}"]) == 0
    assert main(["merge", "shard1", "shard2", "--out", "run"]) == 0
    assert main(["regrade", "run", "--out", "again"]) == 0
    assert main(["report", "run", "--out", "page.html"]) == 0
    assert main(["export", "run", "--out", "rows.json"]) == 0
    for name in ("shard1", "run", "again", "page.html", "rows.json"):
        assert stat.S_IMODE(Path(name).stat().st_mode) & 0o077 == 0, name


def test_the_summary_for_a_pull_request_holds_none_of_a_teams_own_values(monkeypatch):
    monkeypatch.setattr(configuration, "is_own_data", lambda *_: True)
    agent = ["--agent", "support.shop:uneven", "--num-trials", "2"]
    assert main(["run", "support.shop:Shop", *agent, "--out", "run"]) == 0
    assert {"report.html", "summary.md"} & holding("run", "overwritten") == {"report.html"}
    assert "summary.md" in holding("run", "erp-harness accept run/trials/confirm_2/1")
