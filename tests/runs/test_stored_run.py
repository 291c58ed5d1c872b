"""A run folder of the first release opens and regrades."""

import json
import shutil
from pathlib import Path

import pytest

from erp_harness import main
from erp_harness.problems.loading import find_benchmark
from erp_harness.runs.configuration import problem_info
from support.commands import outcomes_in, results_in

STORED = Path(__file__).parents[1] / "stored_run"
PROBLEMS = ("confirm_quotation", "new_quotation", "new_contact", "post_invoice", "change_reference")
VERDICTS = {(name, trial): ("pass", "fail")[trial] for name in PROBLEMS for trial in (0, 1)}


@pytest.fixture
def run(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "run"


def damaged_in(folder):
    return [
        key
        for key, result in results_in(folder).items()
        if any(check["about"] == "damage" and not check["passed"] for check in result["checks"])
    ]


def test_its_reports_are_written_again_with_the_same_figures(run):
    stored = json.loads((run / "summary.json").read_text())
    assert main(["report", "run"]) == 0
    written = json.loads((run / "summary.json").read_text())
    for key in ("counts", "pass_hat_k", "pass_at_k", "damaged", "damage_rate", "mean_score"):
        assert written[key] == stored[key]
    assert "The new reference is HB-77." in (run / "report.html").read_text()


def test_it_is_compared_explained_and_exported(run):
    assert main(["compare", "run", "run"]) == 0
    assert main(["explain", "run"]) == 0
    assert main(["export", "run", "--format", "tau", "--out", "rows.json"]) == 0
    rows = json.loads(Path("rows.json").read_text())
    assert {(r["info"]["problem_id"], r["trial"]): r["reward"] for r in rows} == {
        key: outcome == "pass" for key, outcome in VERDICTS.items()
    }


def test_the_digests_of_its_set_ups_are_still_the_same(run):
    stored = json.loads((run / "run.json").read_text())["problems"]
    problems = find_benchmark("benchmark")().problems
    assert [problem_info(problem).setup for problem in problems] == [p["setup"] for p in stored]


@pytest.mark.odoo
def test_it_regrades_with_the_right_verdicts(run):
    assert main(["regrade", "run", "--out", "again"]) == 0
    assert outcomes_in(Path("again")) == VERDICTS
    assert ("confirm_quotation", 1) in damaged_in(Path("again"))
