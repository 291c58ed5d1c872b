"""The decision for each process: its statistics, its tolerances and its figures."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness import main
from erp_harness.core.money import Money
from erp_harness.core.usage import Usage
from erp_harness.reports.decision.estimates import Case, cases_to_show, effective_size, interval
from erp_harness.reports.decision.tolerances import parse_tolerances
from erp_harness.reports.summary import summarize
from support.stored import info_of, misstating, process_of, store, store_rows, tau_row

USUAL = {"go": 0.95, "go-with-review": 0.8}


def decide(results, tolerances=USUAL, weights=(), **fields):
    info = info_of(results, **fields)
    for problem, weight in zip(info.problems, weights, strict=False):
        problem.weight = weight
    return summarize(info, results, parse_tolerances(tolerances, "test.toml")).decision


def only(results, *arguments, **keywords):
    (process,) = decide(results, *arguments, **keywords).processes
    return process


@pytest.mark.parametrize(
    ("letters", "verdict", "more"),
    [
        ("p" * 73, "go", None),
        ("p" * 72, "go_with_review", 1),
        ("p" * 15, "more_cases", 1),
        ("p" * 180 + "f" * 20, "go_with_review", None),
        ("p" * 60 + "f" * 40, "no_go", None),
        ("f" + "p" * 2, "more_cases", 39),
        ("p" * 80 + "f" * 20, "more_cases", None),
        ("p" * 300 + "d", "go_with_review", None),
        ("p" * 100 + "e" * 30, "more_cases", None),
        ("e" * 100, "more_cases", None),
    ],
)
def test_the_verdict_follows_from_the_interval(letters, verdict, more):
    process = only(process_of("bills", letters))
    assert (process.verdict, process.more_cases) == (verdict, more)


def test_repeated_trials_are_one_case_and_missing_ones_count_against_the_agent():
    once = process_of("bills", "p" * 10)
    often = [each.model_copy(update={"trial": trial}) for each in once for trial in range(50)]
    assert only(often).interval == only(once).interval
    unfinished = only(process_of("bills", "p" * 500), num_trials=2)
    assert (unfinished.verdict, unfinished.unresolved) == ("more_cases", 500)


def test_a_run_that_was_not_checked_for_damage_gets_no_plain_go():
    results = [each.model_copy(update={"checks": []}) for each in process_of("bills", "p" * 200)]
    assert only(results).verdict == "go_with_review"


def test_rates_money_cost_and_time_are_weighted():
    results = process_of("bills", "pf")
    results[1].money = misstating(200)
    for result, cost in zip(results, (0.1, 0.2), strict=True):
        result.usage, result.timings = Usage(cost=cost), {"agent": 100 * cost}
    process = only(results, weights=(9, 1))
    assert (process.pass_rate, process.money_per_1000) == (0.9, {"USD": 20_000})
    assert (process.cost, process.seconds) == pytest.approx((0.11, 11))
    assert only(process_of("bills", "p")).cost is None


def test_errors_never_offset_and_currencies_are_never_added():
    results = process_of("bills", "fffp")
    for result, money in zip(results, [(200,), (-200,), (50, "EUR")], strict=False):
        result.money = misstating(*money)
    decision = decide(results)
    assert decision.processes[0].money_per_1000 == {"EUR": 12_500, "USD": 100_000}
    assert [(each.amount, each.currency) for each in decision.accounts] == [
        (400, "USD"),
        (50, "EUR"),
    ]


@pytest.mark.parametrize(
    ("limit", "moneys", "verdict"),
    [
        (200, [misstating(200)], "go"),
        (199.99, [misstating(200)], "go_with_review"),
        (200, [Money(unknown="Nobody knows.")], "go_with_review"),
        (200, [None], "go_with_review"),
        (200, [misstating(1), misstating(1, "EUR")], "go_with_review"),
        ({"usd": 1, "EUR": 1}, [misstating(1), misstating(1, "EUR")], "go"),
        ({"EUR": 500}, [misstating(1)], "go_with_review"),
    ],
)
def test_a_plain_go_needs_money_that_is_known_and_within_its_limit(limit, moneys, verdict):
    results = process_of("bills", ("f" * len(moneys)).ljust(1000, "p"))
    for result, money in zip(results, moneys, strict=False):
        result.money = money
    assert only(results, {**USUAL, "money-per-1000": limit}).verdict == verdict


def equal(rate, cases):
    return [(1, rate)] * cases


def heavy_ones_fail(rate):
    """Two cases stand for a tenth of the volume, and all the failures are of their kind."""
    return [(45, 1)] * 200 + [(500, 1 - 10 * (1 - rate))] * 2


def skewed(rate):
    draw = random.Random(2)
    return [(draw.lognormvariate(0, 1), rate) for _ in range(600)]


def simulated_intervals(design, trials=1, rounds=600):
    """A problem that fails does so in every trial, as with an agent that never varies."""
    draw = random.Random(1)
    for _ in range(rounds):
        passes = [(weight, draw.random() < rate) for weight, rate in design]
        yield interval([Case(w, trials * passed, trials * (not passed)) for w, passed in passes])


@pytest.mark.parametrize(
    ("design", "rate", "trials"),
    [
        (equal(0.95, 75), 0.95, 1),
        (equal(0.95, 400), 0.95, 8),
        (equal(0.98, 8), 0.98, 1),
        (equal(0.98, 300), 0.98, 1),
        (equal(0.8, 40), 0.8, 1),
        (heavy_ones_fail(0.95), 0.95, 1),
        (skewed(0.9), 0.9, 1),
    ],
)
def test_a_rate_at_the_tolerance_rarely_gets_go_or_no_go(design, rate, trials):
    intervals = list(simulated_intervals(design, trials))
    assert sum(low >= rate for low, _ in intervals) / len(intervals) < 0.04
    assert sum(high < rate for _, high in intervals) / len(intervals) < 0.04


def test_an_agent_that_is_clearly_better_or_worse_is_decided():
    assert sum(low >= 0.95 for low, _ in simulated_intervals(equal(0.99, 300))) > 0.9 * 600
    assert sum(high < 0.95 for _, high in simulated_intervals(equal(0.87, 300))) > 0.9 * 600


CASES = st.lists(
    st.builds(Case, st.floats(0.01, 1e6), st.integers(0, 3), st.integers(0, 3), st.integers(1, 2)),
    min_size=1,
    max_size=30,
)


@given(CASES)
def test_an_error_gives_no_higher_lower_bound_than_a_failure(cases):
    failed = [Case(c.weight, c.passed, c.failed + c.unresolved) for c in cases]
    (low, high), (low_if_failed, high_if_failed) = interval(cases), interval(failed)
    assert 0 <= low == low_if_failed <= high_if_failed <= high + 1e-12 <= 1 + 1e-12
    assert 1 - 1e-9 <= effective_size(cases) <= len(cases) + 1e-9


@given(st.sampled_from([0.5, 0.75, 0.96, 1]), st.sampled_from([0.6, 0.9, 0.98]))
def test_the_cases_asked_for_are_just_enough(rate, threshold):
    def settles(number):
        low, high = interval([Case(1, round(100 * rate), round(100 - 100 * rate))] * number)
        return low >= threshold or high < threshold

    needed = cases_to_show(rate, threshold, 1)
    assert settles(needed) and not (needed > 1 and settles(needed - 1))


@pytest.fixture
def run(workplace):
    results = [*process_of("bills", "f" + "p" * 99), *process_of("orders", "pppf")]
    results[0].money = misstating(1234.56)
    untested = ["3 bills of TEST Vendor had no attachment."]
    return store(Path("run"), results, not_tested=untested, left_out={"receipts": 4})


def report(tolerances, *flags):
    Path("erp-harness.toml").write_text(tolerances)
    return main(["report", "run", *flags])


def verdicts(folder):
    processes = json.loads((folder / "summary.json").read_text())["decision"]["processes"]
    return {process["name"]: process["verdict"] for process in processes}


def test_report_decides_again_by_the_tolerances_of_the_day(run, capsys):
    assert report("") == 0
    assert verdicts(run) == {"bills": None, "orders": None}
    assert "no tolerances were given" in (run / "decision.html").read_text()
    assert report("[tolerances]\ngo = 0.9\n[tolerances.orders]\ngo = 0.1\n") == 0
    assert verdicts(run) == {"bills": "go", "orders": "go"}
    assert report("[tolerances.orders]\ngo = 0.999\n[tolerances.receipts]\ngo = 0.9\n") == 0
    assert verdicts(run) == {"bills": None, "orders": "no_go"}
    assert "Decision page: run/decision.html" in capsys.readouterr().out
    page = (run / "decision.html").read_text()
    assert "No case was run of: receipts." in page and "had no attachment" in page


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[tolerances]\ngo = "98%"', "Write 0.98."),
        ("[tolerances]\ngo = 98", "Write 0.98."),
        ('[tolerances]\ngo = "0,985"', "Write 0.985."),
        ("[tolerances]\ngo = 98%", "Write a rate as a number such as 0.98"),
        ("[tolerances]\ngo = 1", "no number of cases can show 100%"),
        ("[tolerances]\ngo = true", "between 0 and 1"),
        ("[tolerances]\ngo = nan", "between 0 and 1"),
        ("[tolerances]\ngo-with-reveiw = 0.9", 'Did you mean "go-with-review"?'),
        ("[tolerance]\ngo = 0.9", 'Did you mean "tolerances"?'),
        ("go = 0.9", "Use the table [tolerances]"),
        ("[report.tolerances]\ngo = 0.9", "Use the table [tolerances]"),
        ("tolerances = 0.9", "must be a table"),
        ("[tolerances]\nmoney-per-1000 = 5", 'needs "go"'),
        ("[tolerances]\ngo = 0.9\nmoney-per-1000 = -5", "0 or more"),
        ('[tolerances]\ngo = 0.9\nmoney-per-1000 = "1.500"', "no quotes"),
        ("[tolerances]\ngo = 0.9\nmoney-per-1000 = {dollars = 5}", "each currency"),
        ("[tolerances]\ngo = 0.9\ngo-with-review = 0.95", "is above go"),
        ("[tolerances.bill]\ngo = 0.9", 'Did you mean "bills"?'),
    ],
)
def test_a_mistake_in_the_tolerances_is_named(run, capsys, text, message):
    assert report(text) == 2
    assert message in capsys.readouterr().err


def test_run_refuses_an_unknown_process_before_any_trial_and_names_the_reference(workplace):
    command = ["run", "support.shop:Shop", "--task-ids", "confirm_1", "--out", "run"]
    Path("erp-harness.toml").write_text("[tolerances.nothing]\ngo = 0.9")
    assert main(command) == 2 and not Path("run").exists()
    Path("erp-harness.toml").write_text("[tolerances]\ngo = 0.9")
    assert main(command) == 0
    assert set(verdicts(Path("run")).values()) == {"more_cases"}
    page = Path("run/decision.html").read_text()
    assert "This run tested no agent of yours" in page and "The selection left out" in page


def test_a_failure_on_an_erp_without_amounts_is_unknown_and_is_reviewed(workplace):
    assert main(["run", "support.shop:Shop", "--agent", "idle", "--out", "run"]) == 0
    failures = json.loads(Path("run/summary.json").read_text())["decision"]["failures"]
    assert failures and all(each["money"]["unknown"] for each in failures)
    assert '<td class="found"><mark>&#34;draft&#34;</mark>' in Path("run/review.html").read_text()


def test_the_spreadsheet_tells_an_unknown_amount_from_none(run):
    assert report("") == 0
    with (run / "trials.csv").open(encoding="utf-8-sig") as file:
        rows = {row["problem_id"]: row for row in csv.DictReader(file)}
    cells = [rows[name]["misstated"] for name in ("bills_0", "bills_1", "orders_3")]
    assert cells == ["1234.56", "0", ""] and rows["orders_3"]["no_amount"]
    assert rows["bills_0"]["accounts"] == "600000 TEST Expenses: 1,234.56 USD"


def test_a_redacted_decision_has_the_same_verdicts_and_no_amounts(run):
    tolerances = "[tolerances]\ngo = 0.9\nmoney-per-1000 = 100"
    assert report(tolerances) == report(tolerances, "--redact") == 0
    assert verdicts(run / "redacted") == verdicts(run)
    assert verdicts(run)["bills"] == "go_with_review"
    shared = "".join(file.read_text() for file in (run / "redacted").iterdir())
    whole = "".join(file.read_text() for file in run.glob("*.*"))
    for value in ("1234.56", "1,234.56", "12345.6", "12,345.6", "TEST Expenses", "TEST Vendor"):
        assert value in whole and value not in shared
    assert "review.html" not in shared


def test_the_digests_change_with_what_they_stand_for():
    results = process_of("bills", "pp")
    base = decide(results).digests

    def changed(*arguments, **keywords):
        other = decide(results, *arguments, **keywords).digests
        return {name for name in other if other[name] != base.get(name)}

    assert changed({"go": 0.9}) == {"tolerances"}
    assert changed(weights=[2]) == {"problems"}
    assert changed(options={"model": "other", "out": "x"}) == {"agent"}
    assert changed(options={"out": "x"}) == set()
    assert changed(versions={"template": "t", "erp-harness": "9"}) == {"template", "harness"}


def test_old_runs_and_tau_files_get_a_page_with_no_made_up_amount(workplace):
    shutil.copytree(Path(__file__).parents[1] / "stored_run/run", "old")
    store_rows(Path("tau.json"), tau_row(0, 0, 1.0), tau_row(1, 0, 0.0))
    for source, folder in (("old", "old"), ("tau.json", "tau-report")):
        assert main(["report", source]) == 0
        page = Path(folder, "decision.html").read_text()
        assert '<td class="n">unknown</td>' in page and "holds no amount" in page


def test_merged_shards_leave_nothing_out_and_keep_a_shared_document_once(workplace):
    Path("papers.py").write_text(
        "from support import shop\n"
        "class Papers(shop.Shop):\n"
        "    def _load_problems(self):\n"
        "        problems = super()._load_problems()\n"
        "        for problem in problems:\n"
        "            problem.documents = {'order.html': '<script>TEST</script>'}\n"
        "        return problems\n"
    )
    for number in "12":
        flags = ["--agent", "idle", "--shard", f"{number}/2", "--out", number]
        assert main(["run", "papers.py:Papers", *flags]) == 0
    assert "The selection left out" in Path("1/decision.html").read_text()
    assert main(["merge", "1", "2", "--out", "whole"]) == 0
    assert "The selection left out" not in Path("whole/decision.html").read_text()
    (kept,) = Path("whole/documents").iterdir()
    assert kept.suffix == ".txt" and kept.name in Path("whole/review.html").read_text()
