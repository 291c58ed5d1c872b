"""A run folder of the first release opens and regrades."""

import json
import shutil
from pathlib import Path

import pytest

from erp_harness import main
from erp_harness.problems.loading import find_benchmark
from erp_harness.runs.configuration import problem_info
from support.attended import attended, web_session
from support.commands import erp_harness, outcomes_in, results_in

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


LARGER_COMPANY = """
extends: default
steps:
  - {create: res.partner, values: {name: Test Later One}, as: later}
  - {create: res.partner, values: {name: Test Later Two, parent_id: $later}}
  - create: sale.order
    values: {name: SO99001, partner_id: $later, order_line: [{product_id: $desk}]}
    as: later_order
  - confirm: $later_order
"""
NEW_CONTACT = """
- problem_id: new_contact
  role: master_data
  statement: Add the contact Test Fernhill, with the email address office@fernhill.example.
  checks:
    - {records: res.partner, new: true, count: 1, has: {email: office@fernhill.example}}
    - {record: $later_order, has: {partner_id.name: Test Later One}}
  solutions:
    - - {create: res.partner, values: {name: Test Fernhill, email: office@fernhill.example}}
"""


@pytest.mark.odoo
async def test_it_regrades_and_opens_after_the_company_has_gained_records(run):
    Path("larger.yaml").write_text(LARGER_COMPANY)
    done = erp_harness("regrade", "run", "--fixture", "larger.yaml", "--out", "again")
    assert (done.returncode, outcomes_in(Path("again"))) == (0, VERDICTS), done
    assert ("confirm_quotation", 1) in damaged_in(Path("again"))

    Path("edited.yaml").write_text(NEW_CONTACT)
    erp_harness("regrade", "run", "--fixture", "larger.yaml", "--benchmark", "edited.yaml")
    assert outcomes_in(Path("run-regraded"))["new_contact", 0] == "pass"

    trial = "run/trials/new_quotation/0"
    async with attended("open", trial, "--fixture", "larger.yaml") as command:
        async with web_session(command.printed) as call:
            wanted = [["name", "in", ["SO99001", "SO12346"]]]
            orders = await call("sale.order", "search_read", wanted, ["partner_id", "order_line"])
        assert {(order["partner_id"][1], len(order["order_line"])) for order in orders} == {
            ("Juniper Legal", 1),
            ("Test Later One", 1),
        }
        assert (await command.finish())[0] == 0


def test_the_labels_that_a_model_gave_its_trials_still_show(run):
    label = {"kind": "other", "why": "Labelled then.", "model": "m", "evidence": "281007bd563e5ad5"}
    labels = {"trials": {"confirm_quotation": {"1": label}}}
    (run / "model_labels.json").write_text(json.dumps(labels))
    assert main(["report", "run"]) == 0
    assert "Labelled then." in (run / "report.html").read_text()
