"""What `speed` measures."""

from typing import Literal, TypeAlias

from pydantic import PositiveInt

from erp_harness.core.settings.runtime import RuntimeOptions

RatioName: TypeAlias = Literal[
    "clone_over_undo",
    "restart_over_undo",
    "undo_10x_over_1x",
    "gateway_over_direct",
    "overhead_over_docker_run",
    "two_over_one",
    "grading_20k_over_2k",
]


class SpeedOptions(RuntimeOptions):
    rounds: PositiveInt = 9
    """How often each thing is timed. A ratio is one of medians."""

    only: tuple[RatioName, ...] = ()
    """Measure these ratios, and not all."""
