"""The coordinates of the pass^k plot."""

import math
from collections.abc import Iterator

from erp_harness.reports.summary import Summary

WIDTH, HEIGHT = 520, 250
LEFT, RIGHT, TOP, BOTTOM = 44, 500, 14, 214


def height(share: float) -> float:
    """Return the SVG y coordinate of a rate."""
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def points(summary: Summary) -> Iterator[dict[str, str | float]]:
    """Yield the coordinates for each k: pass^k (`hat`), its interval, and pass@k (`at`)."""
    number = len(summary.pass_hat_k)
    label_every = math.ceil(number / 10)
    for position, (k, rate) in enumerate(summary.pass_hat_k.items()):
        low, high = map(height, summary.pass_hat_k_interval[k])
        yield {
            "k": k,
            "x": round(LEFT + (position + 0.5) / number * (RIGHT - LEFT), 1),
            "hat": height(rate),
            "at": height(summary.pass_at_k[k]),
            "low": low,
            "high": high,
            "labelled": position == 0 or int(k) % label_every == 0,
        }
