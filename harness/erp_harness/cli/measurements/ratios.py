"""The ratios, and the timings that they are made of."""

import time
from collections import defaultdict
from collections.abc import Awaitable, Iterator
from dataclasses import dataclass
from statistics import median
from typing import Literal, TypeAlias

RatioName: TypeAlias = Literal[
    "clone_over_undo",
    "restart_over_undo",
    "undo_10x_over_1x",
    "gateway_over_direct",
    "overhead_over_docker_run",
    "two_over_one",
    "grading_20k_over_2k",
]


@dataclass(frozen=True)
class Ratio:
    """One timing divided by another, and the target that the result should meet."""

    over: str
    under: str
    """The names of two timings."""
    target: float
    at_least: bool

    def holds(self, value: float) -> bool:
        return value >= self.target if self.at_least else value <= self.target


RATIOS: dict[RatioName, Ratio] = {
    "clone_over_undo": Ratio("clone", "undo", 6, at_least=True),
    "restart_over_undo": Ratio("clone_and_restart", "undo", 20, at_least=True),
    "undo_10x_over_1x": Ratio("undo_10x", "undo", 1.3, at_least=False),
    "gateway_over_direct": Ratio("sale_by_gateway", "sale_direct", 1.1, at_least=False),
    "overhead_over_docker_run": Ratio("container_trial", "docker_run", 1.5, at_least=False),
    "two_over_one": Ratio("trial_of_one", "trial_of_two", 1.5, at_least=True),
    "grading_20k_over_2k": Ratio("grading_20k", "grading_2k", 12, at_least=False),
}


class Timings:
    def __init__(self, rounds: int = 1) -> None:
        self.rounds = rounds
        self._seconds: defaultdict[str, list[float]] = defaultdict(list)

    def add(self, name: str, seconds: float) -> None:
        self._seconds[name].append(seconds)

    async def measure(self, name: str, work: Awaitable[object]) -> None:
        """Await the work, and record how long it took."""
        began = time.perf_counter()
        await work
        self.add(name, time.perf_counter() - began)

    def ratio(self, name: RatioName) -> float | None:
        """Return the ratio of two timings' medians, or `None` if it was not measured."""
        over, under = (self._seconds.get(key) for key in (RATIOS[name].over, RATIOS[name].under))
        return round(median(over) / median(under), 3) if over and under else None

    def milliseconds(self) -> Iterator[tuple[str, dict[str, float]]]:
        """Yield each timing's name with its median, minimum and maximum."""
        for name, seconds in self._seconds.items():
            spread = {"median": median(seconds), "min": min(seconds), "max": max(seconds)}
            yield name, {key: round(1000 * value, 1) for key, value in spread.items()}
