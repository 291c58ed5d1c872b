import json
import os
from pathlib import Path

import pytest

from erp_harness.agents.strategies.few_shot import load_examples
from erp_harness.core.errors import BadInput
from erp_harness.reports.stored_run import open_run
from erp_harness.reports.summary import summarize
from erp_harness.reports.tau_export import few_shot_rows, tau_rows
from support.commands import erp_harness
from support.stored import order_trial, store, store_rows, tau_row

CRASHED = {"task_id": 1, "trial": 1, "reward": 0.0, "info": {"error": "timed out"}, "traj": []}


@pytest.fixture
def tau_dir(pytestconfig):
    beside = pytestconfig.rootpath.parent / "shared" / "tau-bench"
    folder = Path(os.environ.get("ERP_HARNESS_TAU_DIR", beside))
    if not folder.is_dir():
        pytest.skip("needs τ-bench's data: set ERP_HARNESS_TAU_DIR to a clone of it")
    return folder.resolve()


def summary_of(path):
    run = open_run(path)
    return summarize(run.info(), run.results())


def test_the_published_figures_come_out_again(tau_dir, tmp_path):
    file = tau_dir / "historical_trajectories" / "gpt-4o-airline.json"
    summary = json.loads(erp_harness("report", file, "--json", cwd=tmp_path).stdout)
    assert [round(rate, 3) for rate in summary["pass_hat_k"].values()] == [0.42, 0.273, 0.22, 0.2]
    assert summary["stops"] == {"finished": 195, "steps": 5}
    assert list(tmp_path.iterdir()) == []


def test_a_crash_is_an_error_and_a_cut_off_is_a_failure(tmp_path):
    rows = [tau_row(0, 0, 1.0), tau_row(0, 1, 0.0, cut_off=True), tau_row(1, 0, 1.0), CRASHED]
    summary = summary_of(store_rows(tmp_path / "r.json", *rows))
    assert summary.counts == {"pass": 2, "fail": 1, "error": 1}
    assert summary.pass_hat_k == {"1": 0.75, "2": 0}


def test_reports_of_a_file_go_under_the_current_folder(tmp_path):
    (tmp_path / "data").mkdir()
    file = store_rows(tmp_path / "data" / "r.json", tau_row(0, 0, 1.0))
    assert erp_harness("report", file, cwd=tmp_path).returncode == 0
    assert (tmp_path / "r-report" / "report.html").is_file()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_as_an_editor_saved_it(tmp_path, encoding):
    content = json.dumps([tau_row(0, 0, 1.0)], indent=1).replace("\n", "\r\n")
    (tmp_path / "r.json").write_text(content, encoding)
    assert summary_of(tmp_path / "r.json").pass_rate == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"task_id": 0, "rew', "not valid JSON"),
        ("[]", "no list of trials"),
        ('[{"task_id": 0}]', "row 1: reward"),
        ('[{"task_id": 0, "reward": NaN}]', "row 1: reward"),
        ('[{"task_id": 0, "reward": 1, "traj": [{}]}]', "row 1: role"),
        ('[{"task_id": 0, "reward": 1}, {"task_id": 0, "reward": 0}]', "row 2: .* twice"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, content, message):
    (tmp_path / "r.json").write_text(content)
    with pytest.raises(BadInput, match=message):
        open_run(tmp_path / "r.json")


def test_an_exported_run_reads_back_with_the_same_figures(tmp_path):
    letters = {1: "pfp", 2: "dep"}
    trials = [order_trial(p, n, letter) for p in letters for n, letter in enumerate(letters[p])]
    trials[1][0].score = 0.5
    run, out = store(tmp_path / "run", trials), tmp_path / "tau.json"
    assert erp_harness("export", run, "--format", "tau", "--out", out).returncode == 0
    rows = json.loads(out.read_text())
    assert [(row["task_id"], row["reward"]) for row in rows[:4]] == [(0, 1), (0, 0), (0, 1), (1, 0)]
    assert rows[0]["info"]["problem_id"] == "order_1"
    again, original = summary_of(out), summary_of(run)
    assert (again.counts, again.pass_hat_k) == (original.counts, original.pass_hat_k)


def test_a_result_file_is_exported_as_it_was(tmp_path):
    rows = [tau_row(0, 0, 1.0, ("cancel", {"id": 1}, "ok")), CRASHED]
    assert list(tau_rows(open_run(store_rows(tmp_path / "r.json", *rows)))) == rows


def test_passed_trials_become_examples_for_the_few_shot_strategy(tmp_path):
    trials = [order_trial(1, 0, "f"), order_trial(1, 1, "p"), order_trial(1, 2, "p")]
    run, out = store(tmp_path / "run", [*trials, order_trial(2, 0, "d")]), tmp_path / "shots.jsonl"
    assert erp_harness("export", run, "--format", "few-shot", "--out", out).returncode == 0
    (example,) = load_examples(out)
    assert example.startswith("user: Please confirm quotation TEST_1.\n")
    assert 'assistant: sale.order.action_confirm({"args": [[1]]})' in example


def test_examples_leave_out_the_policy_and_the_stop_mark(tmp_path):
    file = store_rows(tmp_path / "r.json", tau_row(0, 0, 1.0, ("Done.", "Thanks. ###STOP###")))
    assert list(few_shot_rows(open_run(file))) == [
        {"messages_display": "user: Hello.\nassistant: Done.\nuser: Thanks."}
    ]
