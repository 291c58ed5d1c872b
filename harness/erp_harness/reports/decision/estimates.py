"""A process's weighted pass rate and its interval. docs/explanation/statistics.md explains them."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from erp_harness.reports.statistics import Interval, least_rate

MOST_CASES = 1_000_000


@dataclass(frozen=True)
class Case:
    """One problem, with the numbers of its trials."""

    weight: float
    passed: int
    failed: int
    unresolved: int = 0

    def share(self, trials: int) -> float:
        return trials / (self.passed + self.failed + self.unresolved)


def weighted_mean(values: Sequence[tuple[float, float]]) -> float | None:
    """Return the mean of pairs of a weight and a value, or `None` if there are none."""
    total = math.fsum(weight for weight, _ in values)
    return math.fsum(weight * value for weight, value in values) / total if total else None


def pass_rate(cases: Sequence[Case]) -> float | None:
    graded = (case for case in cases if case.passed + case.failed)
    return weighted_mean([(c.weight, c.passed / (c.passed + c.failed)) for c in graded])


def effective_size(cases: Sequence[Case]) -> float:
    """Return how many cases of equal weight would tell as much.

    Kish's formula holds if failures do not depend on the weight. They may all be among the few
    heavy cases, so the size is also worked out from the failures' own weights, with one imagined
    failure of the heaviest case, as Fay and Feuer do for weighted counts. The smaller one is taken.
    """
    heaviest = max(case.weight for case in cases)
    shares = [(c.weight / heaviest, c.share(c.failed + c.unresolved)) for c in cases]
    total = math.fsum(weight for weight, _ in shares)
    usual = math.fsum(weight**2 for weight, _ in shares) / total
    failing = (1 + sum(w * w * f for w, f in shares)) / (1 + sum(w * f for w, f in shares))
    return total / max(usual, failing)


def interval(cases: Sequence[Case]) -> Interval:
    """Return the 95% interval. An unresolved trial widens it on both sides."""
    size = effective_size(cases)
    worst = weighted_mean([(c.weight, c.share(c.passed)) for c in cases])
    best = weighted_mean([(c.weight, c.share(c.passed + c.unresolved)) for c in cases])
    return least_rate(worst or 0, size), _greatest_rate(best or 0, size)


def _greatest_rate(rate: float, size: float) -> float:
    # Without half a case of correction, one early failure would too often mean no-go.
    return 1 - least_rate(max(0.0, 1 - rate - 0.5 / size), size)


def cases_to_show(rate: float, threshold: float, size_per_case: float) -> int | None:
    """Return how many cases at this rate put the interval on one side of the threshold."""

    def shows(cases: int) -> bool:
        size = cases * size_per_case
        return least_rate(rate, size) >= threshold or _greatest_rate(rate, size) < threshold

    cases = bisect_left(range(1, MOST_CASES + 1), True, key=shows) + 1
    return cases if cases <= MOST_CASES else None
