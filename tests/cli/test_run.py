"""`erp-harness run` as a pipeline sees it: exit statuses, the run folder, and resuming."""

import json
import os
import signal
import subprocess
import time

import pytest

from support.commands import COMMAND, erp_harness, outcomes_in, results_in

SHOP = "support.shop:Shop"


pytestmark = pytest.mark.usefixtures("workplace")


def test_a_run_folder_holds_what_scripts_depend_on(tmp_path):
    done = erp_harness("run", SHOP, "--agent", "support.shop:uneven", "--num-trials", "2")
    (folder,) = (tmp_path / "runs").iterdir()
    assert done.returncode == 0, done.stderr
    assert folder.name in done.stdout
    summary = json.loads((folder / "summary.json").read_text())
    assert summary["counts"] == {"pass": 5, "fail": 1, "error": 0}
    assert summary["pass_hat_k"] == pytest.approx({"1": 5 / 6, "2": 2 / 3}, abs=1e-3)
    assert summary["mean_score"] == pytest.approx(5 / 6, abs=1e-3)
    result = results_in(folder)["confirm_2", 1]
    assert {"format", "outcome", "score", "answer", "coverage", "timings"} <= result.keys()
    assert {"name", "passed", "expected", "found"} <= result["checks"][0].keys()
    assert {"table", "key", "op", "before", "after", "calls"} <= result["changes"][0].keys()
    assert {"run.json", "report.html", "junit.xml"} <= {path.name for path in folder.iterdir()}
    assert {"trace.jsonl", "bundle"} <= {p.name for p in (folder / "trials/confirm_2/1").iterdir()}


@pytest.mark.parametrize(("agent", "status"), [("reference", 0), ("idle", 1)])
def test_fail_under_is_a_gate(agent, status):
    assert erp_harness("run", SHOP, "--agent", agent, "--fail-under", "1").returncode == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a benchmark"),
        ([SHOP, "--task-ids", "confirm_11"], 'Did you mean "confirm_1"?'),
        ([SHOP, "--num-trials", "0"], "--num-trials: Input should be greater than 0"),
        ([SHOP, "--agent", "replay"], "--trajectories"),
        ([SHOP, "--model-base-url", "http://127.0.0.1:1/v1"], "--model-base-url needs --model"),
        ([SHOP, "--agent-image", "mine"], "--agent-image needs --agent-command"),
        ([SHOP, "--resume"], "--resume needs --out"),
    ],
)
def test_bad_input_exits_2_and_leaves_no_folder(tmp_path, arguments, message):
    done = erp_harness("run", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not list(tmp_path.glob("runs/*"))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_stopped_run_keeps_its_trials_and_resumes_to_each_exactly_once(tmp_path, stop):
    arguments = ["run", SHOP, "--agent", "support.shop:slow", "--num-trials", "8", "--out", "out"]
    folder = tmp_path / "out"
    with subprocess.Popen([COMMAND, *arguments], stderr=subprocess.DEVNULL) as process:
        while len(results_in(folder)) < 3 and process.poll() is None:
            time.sleep(0.01)
        os.kill(process.pid, stop)
    kept = results_in(folder)
    assert 3 <= len(kept) < 24

    assert erp_harness(*arguments, "--resume", "--max-concurrency", "4").returncode == 0
    results = results_in(folder)
    assert len(results) == 24
    assert {result["attempt"] for result in results.values()} == {1}
    assert all(results[key] == result for key, result in kept.items())
    assert not list(folder.glob("trials/*/*/unverified"))


def test_resume_runs_errors_again_and_refuses_a_changed_configuration(tmp_path):
    erp_harness("run", SHOP, "--out", "out")
    path = tmp_path / "out/trials/confirm_2/0/result.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"outcome": "error", "score": None}))

    assert "Add --resume" in erp_harness("run", SHOP, "--out", "out").stderr
    refused = erp_harness("run", SHOP, "--out", "out", "--resume", "--timeout", "5")
    assert (refused.returncode, "--timeout was 600" in refused.stderr) == (2, True)
    assert erp_harness("run", SHOP, "--out", "out", "--resume").returncode == 0
    assert set(outcomes_in(tmp_path / "out").values()) == {"pass"}
    assert sorted(r["attempt"] for r in results_in(tmp_path / "out").values()) == [1, 1, 2]


def test_list_shows_benchmarks_and_problems():
    assert {"guide", "backoffice", "airline"} <= set(erp_harness("list").stdout.split())
    assert "Confirm order TEST_2." in erp_harness("list", SHOP).stdout
    assert erp_harness("list", SHOP, "--ids", "--shard", "2/2").stdout == "confirm_2\n"


def test_fail_under_needs_an_agent(tmp_path):
    done = erp_harness("run", SHOP, "--fail-under", "0.9")
    assert (done.returncode, "--agent reference" in done.stderr) == (2, True)
    assert not list(tmp_path.glob("runs/*"))


def test_a_gate_that_passes_on_too_few_trials_says_how_many_would_tell():
    gate = ["run", SHOP, "--agent", "support.shop:Confirmer", "--fail-under", "0.8"]
    few = erp_harness(*gate)
    assert (few.returncode, "16 trials would tell: --num-trials 6" in few.stderr) == (0, True)
    assert "too few" in erp_harness(*gate, "--num-trials", "5").stderr
    assert "too few" not in erp_harness(*gate, "--num-trials", "6").stderr


def test_a_terminal_without_unicode_gets_escapes():
    done = erp_harness("list", "guide", env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0, done.stderr
    assert "\\u2026" in done.stdout
