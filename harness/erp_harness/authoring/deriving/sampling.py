"""Draws a sample across kinds, partners and amounts, with the weight of each piece of work."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from erp_harness.erps.odoo.history.catalogue import Work


def draw(population: Sequence[Work], size: int, seed: int = 0) -> dict[Work, int]:
    """Draw one piece from each of `size` strata. Its weight is the size of its stratum.

    A piece has the same lot in every draw, so dropping one from the population changes few others.
    """
    by_kind = defaultdict[str, list[Work]](list)
    for work in population:
        by_kind[work.kind.name].append(work)
    shares = _share_out({name: len(some) for name, some in by_kind.items()}, size)
    return {
        min(stratum, key=lambda work: random.Random(f"{seed} {work.problem_id}").random()): len(
            stratum
        )
        for name, some in by_kind.items()
        for stratum in _strata(some, shares[name])
    }


def _share_out(sizes: dict[str, int], total: int) -> dict[str, int]:
    """Give each kind an equal share, since each gets its own decision, but no more than it has."""
    shares = {}
    for done, name in enumerate(sorted(sizes, key=sizes.__getitem__)):
        shares[name] = min(sizes[name], total // (len(sizes) - done))
        total -= shares[name]
    return shares


def _strata(population: Sequence[Work], count: int) -> Iterator[Sequence[Work]]:
    """Cut the work, sorted by partner and amount, into `count` runs of equal importance.

    Documents, partners and money each make up a third of the importance. So rare partners and
    large amounts get smaller strata, and are drawn more often.
    """
    ordered = sorted(population, key=lambda work: (work.partner, work.amount, work.id))
    of_partner, money = Counter(w.partner for w in ordered), sum(w.amount for w in ordered)
    reached = [
        *accumulate(
            1 / len(ordered)
            + 1 / (len(of_partner) * of_partner[work.partner])
            + (work.amount / money if money else 0)
            for work in ordered
        )
    ]
    start = 0
    for left in range(count, 0, -1):
        before = reached[start - 1] if start else 0
        goal, end = before + (reached[-1] - before) / left, start + 1
        while end <= len(ordered) - left and (
            left == 1 or (reached[end - 1] + reached[end]) / 2 <= goal
        ):
            end += 1
        yield ordered[start:end]
        start = end
