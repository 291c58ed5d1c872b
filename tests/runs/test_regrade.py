"""`erp-harness regrade`, on runs in memory and on Odoo."""

import json
import re

import pytest

from erp_harness.cli.main import main
from support.attended import attended, web_session
from support.commands import erp_harness, outcomes_in, results_in

BENCHMARK = """
from support.shop import Shop

class Edited(Shop):
    def _load_problems(self):
        problems = super()._load_problems()
        first, second, third = problems
        {edit}
        return problems
"""


READER = """
from erp_harness import Call
from support.shop import write

async def work(view):
    await view.step(Call(model="order", method="search"))
    await view.step(write(1, state="confirmed"))
"""
LARGER = """
class Larger(Edited):
    def memory(self):
        erp = super().memory()
        erp.entities["order:9"] = {"name": "TEST_9", "state": "draft"}
        return erp
"""


def benchmark(folder, name, edit="pass"):
    (folder / f"{name}.py").write_text(BENCHMARK.format(edit=edit))
    return f"{folder / name}.py:Edited"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def run(tmp_path, capsys):
    """Every trial passes but confirm_2/1, which also renames another order."""
    flags = ["--agent", "support.shop:uneven", "--num-trials", "2", "--out", str(tmp_path / "run")]
    assert main(["run", benchmark(tmp_path, "original"), *flags]) == 0
    capsys.readouterr()
    return tmp_path / "run"


def regraded(run, edit):
    out = run.with_name("new")
    target = benchmark(run.parent, "edited", edit)
    return main(["regrade", str(run), "--benchmark", target, "--out", str(out)]), results_in(out)


def test_the_same_checks_give_the_same_results_in_a_new_folder(run, capsys):
    before = files_in(run)
    assert main(["regrade", str(run)]) == 0
    out = run.with_name("run-regraded")
    assert results_in(out) == results_in(run)
    assert outcomes_in(out)["confirm_2", 1] == "fail"
    assert files_in(run) == before
    assert (out / "report.html").is_file()
    assert "Regraded 6 of 6 trials. Verdicts changed: 0." in capsys.readouterr().out


def test_edited_checks_flip_verdicts_both_ways(run, capsys):
    edit = 'first.answer = "TEST_1"; second.footprint = {"allow": [{"model": "order"}]}'
    status, results = regraded(run, edit)
    assert (status, results["confirm_1", 0]["outcome"]) == (0, "fail")
    assert results["confirm_2", 1]["outcome"] == "pass"
    printed = capsys.readouterr().out
    assert "confirm_1/0: pass -> fail" in printed
    assert "confirm_2/1: fail -> pass" in printed


def test_what_cannot_be_regraded_is_named_and_keeps_its_damage_but_no_pass(run, capsys):
    (run / "trials/confirm_2/0/bundle").unlink()
    (run / "trials/confirm_2/1/bundle").write_text("{")
    edit = 'problems.pop(); first.initial_state = {"name": "TEST_X"}'
    status, results = regraded(run, edit)
    assert status == 3
    assert results.pop(("confirm_2", 1))["outcome"] == "fail"
    assert {result["outcome"] for result in results.values()} == {"error"}
    summary = json.loads((run.with_name("new") / "summary.json").read_text())
    assert (summary["damaged"], summary["pass_rate"], summary["not_regraded"]) == (1, 0, 1)
    printed = capsys.readouterr().out
    assert "set-up has changed, so the agent began in another state.\n  confirm_1/0," in printed
    assert "no longer has this problem.\n  confirm_3/0, confirm_3/1" in printed
    assert "has no bundle.\n  confirm_2/0" in printed


@pytest.mark.parametrize(
    ("stored", "outcome"),
    [
        ({"outcome": "fail", "stop": {"reason": "timeout"}}, "fail"),
        ({"outcome": "error", "stop": None, "error": "The provider is down."}, "error"),
        ({"outcome": "error", "error": "The verdict is in doubt. It differed."}, "error"),
        ({"outcome": "error", "error": "A check's code failed."}, "pass"),
    ],
)
def test_how_a_trial_ended_still_counts(run, stored, outcome):
    path = run / "trials/confirm_1/0/result.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **stored}))
    assert regraded(run, "pass")[1]["confirm_1", 0]["outcome"] == outcome


def test_a_reworded_statement_is_pointed_out(run, capsys):
    assert regraded(run, 'third.statement += " Then ship it."')[0] == 0
    assert "another statement.\n  confirm_3/0, confirm_3/1" in capsys.readouterr().out


def test_the_original_is_never_written_to(run, capsys):
    before = files_in(run)
    for out in (run, run / "inside", run.parent):
        assert main(["regrade", str(run), "--out", str(out)]) == 2
    assert files_in(run) == before


def test_another_business_date_or_a_moved_benchmark_is_refused(run, capsys):
    info = json.loads((run / "run.json").read_text())
    info["versions"]["today"] = "2020-02-02"
    (run / "run.json").write_text(json.dumps(info))
    assert main(["regrade", str(run)]) == 2
    assert '"today" was 2020-02-02' in capsys.readouterr().err
    (run.parent / "original.py").unlink()
    assert main(["regrade", str(run)]) == 2
    assert "--benchmark" in capsys.readouterr().err
    assert not run.with_name("run-regraded").exists()


def test_a_verdict_does_not_change_because_the_data_did(tmp_path, capsys):
    (tmp_path / "reader.py").write_text(READER)
    agent = ["--agent", f"{tmp_path / 'reader.py'}:work", "--task-ids", "confirm_1"]
    assert main(["run", benchmark(tmp_path, "first"), *agent, "--out", str(tmp_path / "run")]) == 0
    edit = 'first.checks = [{"records": "order", "where": {"state": "draft"}, "count": 3}]'
    assert regraded(tmp_path / "run", edit)[1]["confirm_1", 0]["outcome"] == "pass"
    (tmp_path / "larger.py").write_text(BENCHMARK.format(edit=edit) + LARGER)
    target = f"{tmp_path / 'larger.py'}:Larger"
    assert main(["regrade", str(tmp_path / "run"), "--benchmark", target]) == 2
    assert "order.search no longer gives what the agent read" in capsys.readouterr().err
    assert not (tmp_path / "run-regraded").exists()


def test_a_trial_in_memory_cannot_be_opened(run, capsys):
    assert main(["open", str(run / "trials/confirm_1/0")]) == 2
    assert "did not run on Odoo" in capsys.readouterr().err


QUOTATION = """
- problem_id: {name}
  role: sales
  statement: Confirm the quotation for request JL-204.
  setup:
    - create: sale.order
      values:
        partner_id: $juniper
        client_order_ref: JL-204
        order_line: [{{product_id: $chair}}]
      as: order
  checks:
    - {{record: $order, has: {{state: sale, amount_total: {total}}}}}
    - unchanged: $boston_quotation
  solutions:
    - - {{find: sale.order, where: {{client_order_ref: JL-204}}, as: order}}
      - confirm: $order
"""


@pytest.fixture(scope="module")
def odoo_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("regrade")
    file = folder / "problems.yaml"
    file.write_text(
        QUOTATION.format(name="right", total=138) + QUOTATION.format(name="mistyped", total=183)
    )
    done = erp_harness("run", file, "--out", folder / "run", "--runtime", "local")
    assert outcomes_in(folder / "run") == {("right", 0): "pass", ("mistyped", 0): "fail"}, done
    file.write_text(file.read_text().replace("183", "138"))
    return folder / "run"


@pytest.mark.odoo
def test_a_mended_check_passes_the_work_that_was_done_on_odoo(odoo_run):
    done = erp_harness("regrade", odoo_run, "--runtime", "local")
    assert re.search(r"mistyped/0: fail.* -> pass", done.stdout), done
    old, new = results_in(odoo_run), results_in(odoo_run.with_name("run-regraded"))
    for part in ("outcome", "checks", "changes", "calls"):
        assert new["right", 0][part] == old["right", 0][part]


@pytest.mark.odoo
async def test_an_opened_trial_shows_the_agents_work_to_whoever_logs_in(odoo_run):
    async with attended("open", odoo_run / "trials/right/0", "--runtime", "local") as command:
        async with web_session(command.printed) as call:
            found = await call(
                "sale.order", "search_read", [["client_order_ref", "=", "JL-204"]], ["state"]
            )
        assert [order["state"] for order in found] == ["sale"]
        assert (await command.finish())[0] == 0
