"""`derive` on two real backups of a company with an addon, lock dates and PDF bills."""

import json
import math
import os
import re
import sys
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

import pytest

from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.odoo.source import odoo_source
from support.commands import erp_harness, outcomes_in, results_in
from support.company_history import make_backups
from support.derived import all_text, problems_in
from support.planted_faults import bills, first_line, planted

pytestmark = [pytest.mark.long, pytest.mark.odoo, pytest.mark.docker]

FAMILIES = {"bill": "bills", "order": "orders", "invoice": "invoices", "receipt": "receipts"}


@pytest.fixture(scope="module")
async def history(runtime_options, tmp_path_factory):
    return await make_backups(runtime_options, tmp_path_factory.mktemp("history"), "full")


def derive(history, out, *flags, states=None):
    states = states or (history.earlier, history.later)
    return erp_harness("derive", *states, "--addons", history.addons, "--out", out, *flags)


@pytest.fixture(scope="module")
def derived(history):
    done = derive(history, history.folder / "derived")
    assert done.returncode == 0, done.stderr
    return history.folder / "derived"


def test_it_gives_200_problems_and_skips_what_was_corrected(history, derived):
    problems = {problem.problem_id: problem for problem in problems_in(derived)}
    assert len(problems) >= 200
    assert len(Counter(problem.family for problem in problems.values())) == 7
    for bill in history.work("bill"):
        problem, labels = problems.get(f"bills_{bill['id']:06}"), set(bill["labels"])
        if labels & {"reversed later", "reclassified later", "no attachment", "scan without text"}:
            assert problem is None, bill
        elif problem:
            assert problem.today.isoformat() == bill["day"]
            is_open = "account_id" in str(problem.footprint)
            assert (
                is_open
                or "account has no precedent" not in labels
                or "purchase_line_id" in str(problem.solutions)
            )


@pytest.mark.parametrize(("agent", "outcome"), [("reference", "pass"), ("idle", "fail")])
def test_the_reference_passes_all_and_idle_none(derived, agent, outcome):
    out = derived.parent / agent
    erp_harness("run", derived, "--agent", agent, "--max-concurrency", 2, "--out", out)
    assert Counter(outcomes_in(out).values()) == {outcome: len(problems_in(derived))}


async def test_no_later_document_is_in_a_problems_database(history, derived, runtime_options):
    options = RunOptions(**runtime_options.model_dump(), addons=[history.addons])
    instance = await (await odoo_source(options, str(history.earlier))).open()
    work, seen = history.truth["work"], 0
    own = {f"{FAMILIES.get(each['kind'])}_{each['id']:06}": each for each in work}
    try:
        for problem in problems_in(derived):
            await instance.seed(problem)
            found = set(re.findall(r"[\w/-]+", await all_text(instance)))
            later = [each for each in work if each["day"] > problem.today.isoformat()]
            later += [own[problem.problem_id]] if problem.problem_id in own else []
            # Odoo numbers transfers and payments itself, so a set-up's may have a later number.
            later = [each for each in later if each["model"] in ("account.move", "sale.order")]
            later = [each for each in later if "begun before" not in each["labels"]]
            assert not [each["number"] for each in later if each["number"] in found], problem
            seen += any(each["number"] in found for each in work)
    finally:
        await instance.close()
    assert seen


def test_backups_in_the_wrong_order_are_refused(history, tmp_path):
    done = derive(history, tmp_path / "out", states=(history.later, history.earlier))
    assert (done.returncode, "wrong order" in done.stderr) == (2, True)


async def test_a_backup_of_another_company_is_refused(history, runtime_options, tmp_path):
    other = await make_backups(runtime_options, tmp_path, "small", seed=1)
    done = derive(history, tmp_path / "out", states=(other.earlier, history.later))
    assert (done.returncode, "not states of one company" in done.stderr) == (2, True)


def test_masked_problems_hold_no_name_and_need_consent(history, tmp_path):
    out = tmp_path / "masked"
    done = derive(history, out, "--mask", "res.partner.name", "--sample", 21)
    assert done.returncode == 0, done.stderr
    text = "".join(file.read_text("utf-8") for file in out.rglob("*") if file.is_file())
    names = {each["partner"] for each in history.truth["work"] if each["partner"]}
    assert not [name for name in names if name in text + done.stdout + done.stderr]
    erp_harness("run", out, "--out", tmp_path / "run")
    assert Counter(outcomes_in(tmp_path / "run").values()) == {"pass": 21}
    refused = erp_harness("run", out, "--model", "openai/none", cwd=tmp_path)
    assert "--send-data-to-model" in refused.stderr


TOLERANCES = "[tolerances]\ngo = 0.95\ngo-with-review = 0.9\n"


def decide(derived, agent, folder):
    """Run an agent on the bills. Return the decision on them, and the failed results by id."""
    (folder / "erp-harness.toml").write_text(TOLERANCES)
    env = {"DERIVED": str(derived), "PYTHONPATH": os.pathsep.join(sys.path)}
    ids = [problem.problem_id for problem in bills(derived)]
    flags = ("--agent", agent, "--max-concurrency", 2, "--out", "run", "--task-ids", *ids)
    done = erp_harness("run", derived, *flags, cwd=folder, env=env)
    assert done.returncode == 0, done.stderr
    [process] = json.loads((folder / "run/summary.json").read_text())["decision"]["processes"]
    results = results_in(folder / "run").items()
    return process, {id: result for (id, _), result in results if result["outcome"] != "pass"}


def cents(amount):
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def net_of(line):
    numbers = (line["quantity"], line["price_unit"], 100 - line.get("discount", 0))
    return cents(math.prod(Decimal(str(each)) for each in numbers) / 100)


def misstated(result):
    [each] = result["money"]["amounts"]
    return Decimal(str(each["amount"]))


def test_a_wrong_account_one_time_in_ten_is_no_go_and_misstates_the_lines(derived, tmp_path):
    process, failed = decide(derived, "support.planted_faults:wrong_account", tmp_path)
    expected = {each.problem_id: net_of(first_line(each)[0]) for each in planted(derived, 10)}
    assert {id: misstated(result) for id, result in failed.items()} == expected
    per_1000 = sum(expected.values()) * 1000 / len(bills(derived))
    assert Decimal(str(process["money_per_1000"]["USD"])) == cents(per_1000)
    assert process["verdict"] not in ("go", "go_with_review")
    (tmp_path / "erp-harness.toml").write_text("[tolerances]\ngo = 0.98\n")
    summary = json.loads(erp_harness("report", "run", "--json", cwd=tmp_path).stdout)
    assert summary["decision"]["processes"][0]["verdict"] == "no_go"


def test_a_wrong_tax_one_time_in_fifty_needs_review_and_misstates_the_tax(derived, tmp_path):
    process, failed = decide(derived, "support.planted_faults:wrong_tax", tmp_path)
    assert set(failed) == {each.problem_id for each in planted(derived, 50)}
    for result in failed.values():
        [bill] = [each for each in result["changes"] if each["table"] == "account_move"]
        [problem] = [each for each in bills(derived) if each.problem_id == result["problem_id"]]
        totals = problem.checks[0]["has"]["amount_total"], bill["after"]["amount_total"]
        assert misstated(result) == Decimal(str(totals[0])) - Decimal(str(totals[1])) > 0
    assert process["verdict"] == "go_with_review"
