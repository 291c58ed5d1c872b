"""The coordinates of the pass^k plot."""

from dataclasses import dataclass

from erp_harness.reports.summary import Summary

WIDTH, HEIGHT = 520, 250
LEFT, RIGHT, TOP, BOTTOM = 44, 500, 14, 214


@dataclass(frozen=True)
class PlotPoint:
    """The SVG coordinates for one k: pass^k (`hat`), its interval, and pass@k (`at`)."""

    k: str
    x: float
    hat: float
    at: float
    low: float
    high: float
    labelled: bool


def height(share: float) -> float:
    """Return the SVG y coordinate of a rate."""
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def points(summary: Summary) -> list[PlotPoint]:
    """Return a point for each k. About ten of them get a label."""
    number = len(summary.pass_hat_k)
    every = -(-number // 10)
    return [
        PlotPoint(
            k=k,
            x=round(LEFT + (position + 0.5) / number * (RIGHT - LEFT), 1),
            hat=height(rate),
            at=height(summary.pass_at_k[k]),
            low=height(summary.pass_hat_k_interval[k][0]),
            high=height(summary.pass_hat_k_interval[k][1]),
            labelled=position == 0 or int(k) % every == 0,
        )
        for position, (k, rate) in enumerate(summary.pass_hat_k.items())
    ]
