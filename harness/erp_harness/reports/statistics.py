"""The estimators behind every rate. docs/explanation/statistics.md explains them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist, fmean
from typing import TypeAlias

Interval: TypeAlias = tuple[float, float]

TAIL = 0.025
"""The chance left on either side of an interval, and of a false alarm in a comparison."""

_Z = NormalDist().inv_cdf(1 - TAIL)
_Z_POWER = NormalDist().inv_cdf(0.8)


def pass_hat_k(passed: int, graded: int, k: int) -> float:
    """The chance that k trials, drawn from those graded, all passed."""
    return math.comb(passed, k) / math.comb(graded, k)


def pass_at_k(passed: int, graded: int, k: int) -> float:
    """The chance that at least one of k trials, drawn from those graded, passed."""
    return 1 - pass_hat_k(graded - passed, graded, k)


@dataclass(frozen=True)
class Share:
    """One problem's part in a rate: the chance that k of its trials all hit, or that any does.

    A hit is the event that the rate counts, such as a pass or damage.
    """

    hits: int
    trials: int
    family: str | None = None
    k: int = 1
    need_all: bool = True

    @cached_property
    def value(self) -> float:
        return (pass_hat_k if self.need_all else pass_at_k)(self.hits, self.trials, self.k)

    def given(self, chance: float) -> float:
        """Return what `value` would be if one trial's chance of a hit were known to be `chance`."""
        return chance**self.k if self.need_all else 1 - (1 - chance) ** self.k


def bounds(
    problems: Sequence[tuple[int, int, int]], k: int = 1, *, need_all: bool = True
) -> Interval:
    """Return a rate if no unknown trial had hit, and if all had.

    Each problem is given as its numbers of hits, of known trials and of unknown trials.
    """
    low, high = [], []
    for hits, known, unknown in problems:
        trials = max(known + unknown, k)
        low.append(Share(hits, trials, None, k, need_all).value)
        high.append(Share(hits + trials - known, trials, None, k, need_all).value)
    return fmean(low), fmean(high)


def least_rate(rate: float, trials: float) -> float:
    """Return the lower confidence bound of a rate, for more trials of the same problems."""
    return _wilson_interval(rate, trials, _Z)[0]


def trials_to_show(rate: float, threshold: float) -> int | None:
    """How many trials at this rate put `least_rate` above the threshold, if any number does."""
    if rate <= threshold + 1e-9:
        return None
    return math.ceil(_Z**2 * threshold * (1 - threshold) / (rate - threshold) ** 2)


def mean_value(shares: Sequence[Share]) -> float:
    return fmean(share.value for share in shares)


def interval(shares: Sequence[Share]) -> Interval:
    """Return a 95% Wilson interval for the mean. Problems of one family count as related."""
    mean = mean_value(shares)
    if len(shares) == 1:
        (only,) = shares
        low, high = map(only.given, _wilson_interval(only.hits / only.trials, only.trials, _Z))
        return min(low, mean), max(high, mean)
    clusters = _clusters(shares)
    quantile = t_quantile(len(clusters) + 1)
    low, high = _wilson_interval(mean, _effective_size(clusters), quantile)
    # A few scattered failures must not earn a better lower bound than none would.
    all_passed = [(size, size) for _, size in clusters]
    flawless, _ = _wilson_interval(1, _effective_size(all_passed), quantile)
    return min(low, flawless), max(high, 1 - flawless)


def t_quantile(freedom: int) -> float:
    """Student's t at 1 - TAIL, by Fisher's expansion: within 0.2% from 3 degrees of freedom up.

    Importing scipy for it would add half a second to every run.
    """
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / freedom**power for power, term in enumerate(terms))


def _clusters(shares: Sequence[Share]) -> list[tuple[float, float]]:
    """The sum and size of each family. Within a single family, each problem stands alone."""
    families: dict[str | int, list[float]] = defaultdict(list)
    for position, share in enumerate(shares):
        families[share.family or position].append(share.value)
    if len(families) == 1:
        return [(share.value, 1) for share in shares]
    return [(sum(values), len(values)) for values in families.values()]


def _effective_size(clusters: list[tuple[float, float]]) -> float:
    """Return how many independent problems would give the variance that these families give."""
    # One made-up family that always passes and one that never does: without them, families that
    # happen to agree would show no variance, and claim a certainty that nothing supports.
    usual = fmean(size for _, size in clusters)
    padded = [*clusters, (usual, usual), (0, usual)]
    problems = sum(size for _, size in padded)
    mean = sum(total for total, _ in padded) / problems
    variance = sum((total - mean * size) ** 2 for total, size in padded) / problems**2
    return mean * (1 - mean) / variance * len(clusters) / len(padded)


def _wilson_interval(mean: float, size: float, quantile: float) -> Interval:
    pull = quantile**2 / size
    centre = (mean + pull / 2) / (1 + pull)
    half = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half))


@dataclass(frozen=True)
class Pair:
    """How often something happened on one problem, in two runs."""

    base_hits: int
    base_trials: int
    new_hits: int
    new_trials: int

    @property
    def difference(self) -> float:
        return self.new_hits / self.new_trials - self.base_hits / self.base_trials

    @property
    def variance(self) -> float:
        """The variance of the difference, if the trials were split between the runs at random."""
        hits, trials = self.base_hits + self.new_hits, self.base_trials + self.new_trials
        return hits * (trials - hits) / ((trials - 1) * self.base_trials * self.new_trials)


@dataclass(frozen=True)
class PairedComparison:
    """The difference between two runs' rates, with its interval and one-sided p-values."""

    difference: float
    interval: Interval
    p_lower: float
    """The chance that an equal agent would come out this low."""
    p_higher: float

    @property
    def is_drop(self) -> bool:
        """Whether the new run is lower by more than noise."""
        return self.p_lower < TAIL and self.difference < 0


def shift(pairs: Sequence[Pair]) -> PairedComparison:
    """Compare two runs problem by problem: a stratified Fisher test, with mid-p values."""
    difference = fmean(pair.difference for pair in pairs)
    # One made-up flipped trial, so that runs which agree everywhere still have an interval.
    flip = fmean(1 / min(pair.base_trials, pair.new_trials) for pair in pairs) ** 2
    error = math.sqrt(sum(pair.variance for pair in pairs) + flip) / len(pairs)
    lower = _chance_of_fewer_hits(pairs)
    low, high = max(-1.0, difference - _Z * error), min(1.0, difference + _Z * error)
    return PairedComparison(difference, (low, high), p_lower=lower, p_higher=1 - lower)


def detectable_drop(pairs: Sequence[Pair]) -> float | None:
    """The smallest drop that runs like these show four times in five, or `None` if there is none.

    A worse agent keeps the same share of its passes on every problem. Its trials vary even where
    these runs' did not, so the noise is worked out for that agent.
    """
    if _chance_of_fewer_hits([replace(pair, new_hits=0) for pair in pairs]) >= TAIL:
        return None
    # Unbiased estimates of each problem's pass rate and of its square, if the agents are equal.
    pooled = [(p.base_hits + p.new_hits, p.base_trials + p.new_trials) for p in pairs]
    rates = [(hits / n, hits * (hits - 1) / (n * (n - 1))) for hits, n in pooled]
    total = sum(rate for rate, _ in rates)

    def shows(kept: float) -> bool:
        null = true = 0.0
        for pair, (rate, square) in zip(pairs, rates, strict=True):
            old, new = pair.base_trials, pair.new_trials
            in_old, in_new = rate - square, kept * rate - kept**2 * square
            across = rate + kept * rate - 2 * kept * square
            unlike = old * (old - 1) * in_old + new * (new - 1) * in_new + old * new * across
            null += unlike / ((old + new - 1) * old * new)
            true += in_old / old + in_new / new
        return (1 - kept) * total >= _Z * math.sqrt(null) + _Z_POWER * math.sqrt(max(true, 0))

    shown, missed = 0.0, 1.0
    for _ in range(14):
        middle = (shown + missed) / 2
        shown, missed = (middle, missed) if shows(middle) else (shown, middle)
    return (1 - shown) * total / len(pairs)


def _chance_of_fewer_hits(pairs: Sequence[Pair]) -> float:
    """Return the mid-p chance that an equal agent gets as few hits as the new run, or fewer."""
    import numpy

    chances, seen = numpy.ones(1), 0
    for pair in pairs:
        hits = pair.base_hits + pair.new_hits
        least, most = max(0, hits - pair.base_trials), min(hits, pair.new_trials)
        if least == most:
            continue
        deals = math.comb(pair.base_trials + pair.new_trials, hits)
        own = [
            math.comb(pair.new_trials, new) * math.comb(pair.base_trials, hits - new) / deals
            for new in range(least, most + 1)
        ]
        chances = numpy.convolve(chances, own)
        seen += pair.new_hits - least
    return min(1.0, float(chances[:seen].sum() + chances[seen] / 2))
