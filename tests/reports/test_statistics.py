import itertools
import random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from erp_harness.reports.statistics import (
    Pair,
    Share,
    interval,
    pass_at_k,
    pass_hat_k,
    shift,
    t_quantile,
)
from erp_harness.reports.summary import summarize
from support.stored import info_of, results_of

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def summary_of(results, **info):
    return summarize(info_of(results, **info), results)


@seeded
@given(st.lists(st.booleans(), min_size=1, max_size=7), st.data())
def test_estimators_equal_a_count_over_every_draw_of_k_trials(trials, data):
    k = data.draw(st.integers(1, len(trials)))
    draws = list(itertools.combinations(trials, k))
    assert pass_hat_k(sum(trials), len(trials), k) == pytest.approx(fmean(map(all, draws)))
    assert pass_at_k(sum(trials), len(trials), k) == pytest.approx(fmean(map(any, draws)))


@pytest.mark.parametrize(("freedom", "table"), [(3, 3.182), (5, 2.571), (10, 2.228), (30, 2.042)])
def test_t_quantile_matches_the_printed_table(freedom, table):
    assert t_quantile(freedom) == pytest.approx(table, rel=0.002)


def test_an_error_is_counted_but_is_in_no_rate():
    summary = summary_of(results_of(a="ppe", b="pfp", c="eee"))
    assert summary.counts == {"pass": 4, "fail": 1, "error": 4}
    assert summary.mean_score == pytest.approx(4 / 5)
    assert summary.pass_hat_k == pytest.approx({"1": 5 / 6, "2": 2 / 3, "3": 0})
    assert summary.left_out_k == {"1": 1, "2": 1, "3": 2}


def test_an_error_does_not_drop_a_problem_that_is_known_to_fail():
    summary = summary_of(results_of(a="pppp", b="fffe"))
    assert list(summary.pass_hat_k.values()) == list(summary.pass_at_k.values()) == [0.5] * 4
    assert summary.pass_hat_k_bounds["4"] == (0.5, 0.5)
    assert (summary.pass_rate_bounds, summary.pass_at_k_bounds["4"]) == ((0.5, 0.625), (0.5, 1))


@seeded
@given(st.lists(st.text("pfe", min_size=4, max_size=4), min_size=1, max_size=4), st.randoms())
def test_bounds_hold_whatever_the_errors_would_have_been(problems, chance):
    def summary(letters):
        return summary_of(results_of(**{f"p{n}": each for n, each in enumerate(letters)}))

    known = summary(problems)
    whole = summary(["".join(chance.choice("pf") if c == "e" else c for c in p) for p in problems])
    for rate in ("pass_hat_k", "pass_at_k"):
        for k, (low, high) in getattr(known, f"{rate}_bounds").items():
            assert low - 1e-9 <= getattr(whole, rate)[k] <= high + 1e-9
    hats = list(known.pass_hat_k.values())
    assert all(later <= earlier + 1e-9 for earlier, later in itertools.pairwise(hats))


def test_a_run_of_only_errors_has_no_rates():
    summary = summary_of(results_of(a="ee"))
    assert (summary.pass_rate, summary.mean_score, summary.pass_hat_k) == (None, None, {})


def test_planned_trials_without_a_result_are_counted():
    assert summary_of(results_of(a="pp", b="p"), num_trials=3).missing == 3


def test_damage_has_no_rate_where_nothing_looked_for_it():
    results = results_of(a="pd", b="pp")
    assert summary_of(results).damage_rate == 0.25
    blind = results_of(a="pp")
    blind[0].checks, blind[1].checks[0].found = [], "not checked"
    assert summary_of(blind).damage_rate is None


def test_related_problems_widen_the_interval():
    values = [problem // 10 % 2 for problem in range(100)]
    alone = interval([Share(value, 1) for value in values])
    related = interval([Share(value, 1, f"f{n // 10}") for n, value in enumerate(values)])
    assert related[1] - related[0] > 2.5 * (alone[1] - alone[0])


def test_a_single_problem_has_the_interval_of_its_own_trials():
    intervals = summary_of(results_of(a="f" * 7)).pass_hat_k_interval
    assert intervals["1"] == pytest.approx((0, 0.354), abs=0.001)
    assert intervals["2"] == pytest.approx((0, 0.354**2), abs=0.001)


def test_one_failure_does_not_look_safer_than_none():
    shares = [Share(1, 1, f"f{n // 10}") for n in range(300)]
    assert interval([Share(0, 1, "f0"), *shares[1:]])[0] <= interval(shares)[0] < 0.95


@pytest.mark.parametrize("families", [5, 30])
@pytest.mark.parametrize("mean", [0.5, 0.9])
def test_the_interval_covers_the_true_rate(families, mean):
    draw, covered = random.Random(1), 0
    for _ in range(400):
        rates = [draw.betavariate(2 * mean, 2 * (1 - mean)) for _ in range(families)]
        shares = [
            Share(draw.random() < rate, 1, f"f{family}")
            for family, rate in enumerate(rates)
            for _ in range(10)
        ]
        low, high = interval(shares)
        covered += low <= mean <= high
    assert covered >= 0.94 * 400


def test_with_one_trial_a_side_the_comparison_is_the_sign_test():
    worse, better, same = Pair(1, 1, 0, 1), Pair(0, 1, 1, 1), Pair(1, 1, 1, 1)
    assert shift([worse] * 7 + [better] + [same] * 50).p_lower == pytest.approx((1 + 8 / 2) / 256)


@seeded
@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([None, "a", "b"])), min_size=1))
def test_an_interval_holds_its_estimate(values):
    low, high = interval([Share(value, 4, family) for value, family in values])
    assert 0 <= low <= fmean(value / 4 for value, _ in values) <= high <= 1
    assert low < high
