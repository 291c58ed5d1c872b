"""Settings, examples and stored runs, after an editor, a chat or a failed copy has had them."""

import json
from pathlib import Path

import pytest

from erp_harness import BadInput
from erp_harness.agents.replay import load_trajectories
from erp_harness.agents.strategies.few_shot import load_examples
from erp_harness.agents.tau_results import read_rows
from erp_harness.cli.settings_file import read_settings_file
from erp_harness.core.settings.loader import read_settings
from erp_harness.core.settings.run import RunOptions
from erp_harness.runs.folder import RunFolder
from support.stored import called, store, store_rows, tau_row, trial_of


@pytest.mark.parametrize(
    "text",
    [
        'seed = 1\ragent-command = "python3 agent.py"\r',
        '```toml\nseed = 1\nagent-command = "python3 agent.py"\n```\n',
        'seed\xa0=\xa01\nagent-command = "python3\xa0agent.py"\n',
    ],
)
def test_pasted_settings_mean_what_they_show(tmp_path, text):
    (path := tmp_path / "erp-harness.toml").write_bytes(text.encode())
    found = read_settings_file(path, "run", RunOptions.model_fields, dict)
    assert found == {"seed": 1, "agent_command": "python3 agent.py"}


@pytest.mark.parametrize("name", ["agent", "agent_command", "model", "log_dir", "agent_files"])
def test_an_empty_setting_is_not_taken_for_none(name):
    """An empty agent would run the reference solutions, which pass."""
    with pytest.raises(BadInput, match=f"--{name.replace('_', '-')} is empty"):
        read_settings(RunOptions, {name: ""})
    with pytest.raises(BadInput, match=r"team\.toml: .* is empty"):
        read_settings(RunOptions, {}, {name: " "}, "team.toml")


def test_a_path_in_the_settings_may_begin_at_home():
    file = {"out": "~/runs", "agent_files": ["~/a.py"], "agent_command": "~/a", "erp_prefix": ""}
    found = read_settings(RunOptions, {}, file)
    assert (found.out, found.agent_files) == (Path.home() / "runs", [Path.home() / "a.py"])
    assert (found.agent_command, found.erp_prefix) == ("~/a", "")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"messages_display": ""}', "line 2 has no text"),
        ('{"a": 1,}', "line 2, column .*not JSON"),
    ],
)
def test_a_faulty_example_is_named(tmp_path, line, complaint):
    (tmp_path / "shots").write_text(f'{{"messages_display": "user: Hello."}}\n{line}')
    with pytest.raises(BadInput, match=complaint):
        load_examples(tmp_path / "shots")


@pytest.mark.parametrize("role", ["USER", "user ", "human"])
def test_a_message_of_an_unknown_role_is_not_passed_over(tmp_path, role):
    row = tau_row(0, 0, 1.0)
    row["traj"].append({"role": role, "content": "Hello."})
    with pytest.raises(BadInput, match="row 1: role: Input should be"):
        read_rows(store_rows(tmp_path / "r.json", row))


@pytest.fixture
def trial(tmp_path):
    store(tmp_path, [trial_of([], *(called(n, "sale.order.create", {}) for n in (1, 2)))])
    folder = RunFolder(tmp_path).trial_dir("order_1", 0)
    edit(folder / "result.json", calls=2)
    return folder


def edit(path, **values):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | values))


def replayed(run):
    return load_trajectories(run).agent("order_1", 0)._events()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_run_that_an_editor_saved_is_reported_and_replayed_alike(tmp_path, trial, encoding):
    before = RunFolder(tmp_path).trace("order_1", 0)
    for path in (trial / "trace.jsonl", trial / "result.json"):
        path.write_bytes((path.read_text() + "\n  \n").replace("\n", "\r\n").encode(encoding))
    assert RunFolder(tmp_path).trace("order_1", 0) == replayed(tmp_path) == before != []


@pytest.mark.parametrize("kept", [0, 1])
def test_a_trace_that_was_cut_short_is_not_replayed(tmp_path, trial, kept):
    lines = (trial / "trace.jsonl").read_text().splitlines()
    (trial / "trace.jsonl").write_text("\n".join(lines[:kept]))
    with pytest.raises(BadInput, match=f"holds {kept} of the trial's 2 calls"):
        replayed(tmp_path)


def test_a_damaged_line_of_a_trace_is_named(tmp_path, trial):
    first = (trial / "trace.jsonl").read_text().splitlines()[0]
    (trial / "trace.jsonl").write_text(f"{first}\n{first[:30]}")
    for read in (replayed, lambda run: RunFolder(run).trace("order_1", 0)):
        with pytest.raises(BadInput, match=r"trace\.jsonl, line 2"):
            read(tmp_path)


@pytest.mark.parametrize("score", [float("nan"), float("inf"), None, 85, -1])
def test_a_score_that_no_trial_can_have_is_kept_out_of_the_mean(tmp_path, trial, score):
    edit(trial / "result.json", score=score)
    with pytest.raises(BadInput, match=r"result\.json is damaged.*from 0 to 1"):
        RunFolder(tmp_path).result("order_1", 0)
