import json
import random

import pytest

from erp_harness import main
from erp_harness.core.errors import BadInput
from erp_harness.reports.comparison import compare
from erp_harness.reports.summary import summarize
from support.commands import erp_harness
from support.stored import info_of, results_of, store


def run_of(results, **info):
    info = info_of(results, **info)
    return info, summarize(info, results)


def alike(letters, problems=6):
    return results_of(**{f"p{n}": letters for n in range(problems)})


def alarm_rate(problems, trials, drop, pairs, spread=1):
    """Problems' own pass rates follow a beta distribution; the new agent's are scaled down."""
    draw = random.Random(f"{problems} {trials} {drop} {spread}")
    info, blank = run_of(alike("p", problems))

    def sample(rates):
        passes = [sum(draw.random() < rate for _ in range(trials)) for rate in rates]
        tallies = [
            tally.model_copy(update={"counts": {"pass": n, "fail": trials - n, "error": 0}})
            for tally, n in zip(blank.problems, passes, strict=True)
        ]
        return info, blank.model_copy(update={"problems": tallies})

    alarms = 0
    for _ in range(pairs):
        rates = [draw.betavariate(1.2 * spread, 0.8 * spread) for _ in range(problems)]
        scale = 1 - drop * problems / sum(rates)
        alarms += compare(sample(rates), sample([rate * scale for rate in rates])).exit_status == 1
    return alarms / pairs


@pytest.mark.parametrize(("problems", "trials"), [(10, 1), (20, 8), (100, 4)])
def test_equal_agents_rarely_raise_an_alarm(problems, trials):
    assert alarm_rate(problems, trials, drop=0, pairs=400) <= 0.05


@pytest.mark.parametrize("spread", [1, 1000])
def test_a_drop_of_ten_points_is_caught_at_the_size_that_the_docs_state(spread):
    assert alarm_rate(120, 4, drop=0.1, pairs=200, spread=spread) >= 0.8


def test_one_problem_that_breaks_for_good_is_a_regression():
    steady = {f"p{n}": "pppppp" for n in range(50)}
    base, new = results_of(a="pppppp", **steady), results_of(a="ffffff", **steady)
    comparison = compare(run_of(base), run_of(new))
    assert comparison.regression
    assert [flip.problem_id for flip in comparison.worse] == ["a"]


def test_new_damage_fails_even_an_agent_that_passes_more():
    base = run_of(alike("ffff"))
    new = run_of([*alike("pppp", 5), *results_of(p5="pppd")])
    comparison = compare(base, new)
    assert comparison.improvement
    assert (comparison.new_damage, comparison.exit_status) == (["p5"], 1)
    assert compare(base, new, "beyond-noise").exit_status == 0


def test_known_damage_fails_only_when_it_grows_beyond_noise():
    base = run_of(alike("dfff"))
    assert compare(base, base).exit_status == 0
    assert compare(base, run_of(alike("dddd"))).exit_status == 1


def test_errors_are_no_regression_and_no_clean_bill_either():
    comparison = compare(run_of(results_of(a="pp", b="pp")), run_of(results_of(a="pe", b="ee")))
    assert (comparison.regression, comparison.ungraded, comparison.exit_status) == (False, ["b"], 3)


def test_a_changed_problem_is_left_out_and_named():
    base, new = run_of(results_of(a="pppp", b="pppp")), run_of(results_of(a="pppp", b="ffff"))
    new[0].problems[1].digest = "other"
    comparison = compare(base, new)
    assert (comparison.paired, comparison.worse) == (1, [])
    assert "Not comparable" in comparison.notes[0]
    new[0].problems[0].digest = "other"
    with pytest.raises(BadInput, match="not comparable"):
        compare(base, new)


def test_settings_that_differ_are_listed_unless_they_cannot_matter():
    base = run_of(alike("p"), options={"timeout": 600, "max_concurrency": 1})
    new = run_of(alike("p"), options={"timeout": 5, "max_concurrency": 4})
    assert compare(base, new).notes == ["--timeout was 600 and is 5"]


def test_the_command_gates_by_its_exit_status(tmp_path):
    good, bad = store(tmp_path / "good", alike("p")), store(tmp_path / "bad", alike("f"))
    other = store(tmp_path / "other", results_of(z="p"))
    worse = erp_harness("compare", good, bad)
    assert (worse.returncode, worse.stdout.splitlines()[0]) == (1, "Regression")
    better = erp_harness("compare", bad, good, "--json")
    assert (better.returncode, json.loads(better.stdout)["difference"]) == (0, 1)
    assert "| p0 | 1/1 | 0/1 |" in erp_harness("compare", good, bad, "--markdown").stdout
    apart = erp_harness("compare", good, other)
    assert apart.returncode == 2
    assert "not comparable" in apart.stderr


def unchecked(results, *, shown):
    for result in results:
        result.checks[0].found = "not checked"
        result.checks = result.checks * shown
    return results


@pytest.mark.parametrize(
    ("base", "new", "cause", "flags"),
    [
        (alike("pppp"), alike("peee"), "Only 6 of the new run's 24 trials", None),
        (alike("peee"), alike("pppp"), "Only 6 of the base run's 24 trials", None),
        (alike("pppp", 60), [*alike("pppe"), *alike("pppp", 60)[24:]], "could hide", None),
        (alike("pppp", 20), alike("pppp", 1), "lacks 19 of the base", ["--shared-only"]),
        (alike("pp"), unchecked(alike("pp"), shown=False), "damage", ["--damage", "ignore"]),
        (*[unchecked(alike("pp"), shown=True)] * 2, "damage", ["--damage", "ignore"]),
        (alike("p", 4), alike("f", 4), "too small", None),
    ],
)
def test_without_evidence_there_is_no_verdict(tmp_path, capsys, base, new, cause, flags):
    runs = [str(store(tmp_path / "base", base)), str(store(tmp_path / "new", new))]
    assert main(["compare", *runs]) == 3
    assert cause in capsys.readouterr().out.replace("with damage", "")
    assert flags is None or main(["compare", *runs, *flags]) == 0


def test_most_problems_edited_is_no_evidence_and_one_error_or_edit_is_no_obstacle():
    base = run_of(alike("pppp", 20))
    new = run_of([*alike("pppe", 1), *alike("pppp", 20)[4:]])
    new[0].problems[1].digest = "edited"
    assert compare(base, new).exit_status == 0
    for problem in new[0].problems[1:]:
        problem.digest = "edited"
    assert compare(base, new).exit_status == 3


@pytest.mark.parametrize(
    ("rates", "base_trials", "new_trials"),
    [([1] * 50, 4, 4), ([1] * 8, 1, 1), ([1, 0] * 15, 2, 2), ([0.6] * 40, 4, 4), ([1] * 20, 8, 2)],
)
def test_the_drop_that_it_says_it_shows_is_shown_four_times_in_five(rates, base_trials, new_trials):
    draw = random.Random(0)

    def sample(trials, kept=1):
        letters = (
            "".join("p" if draw.random() < rate * kept else "f" for _ in range(trials))
            for rate in rates
        )
        return run_of(results_of(**{f"p{n}": each for n, each in enumerate(letters)}))

    stated = compare(sample(base_trials), sample(new_trials)).detectable
    kept = 1 - stated * len(rates) / sum(rates)
    shown = [compare(sample(base_trials), sample(new_trials, kept)).regression for _ in range(100)]
    assert 72 <= sum(shown) <= 98
