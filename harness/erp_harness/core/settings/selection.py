"""The settings that choose a benchmark and its problems."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import NonNegativeInt, PositiveInt, field_validator

from erp_harness.core.settings.base import Options, Positional, VerdictNeutral


class SelectionOptions(Options, title="Problems"):
    benchmark: Annotated[str | None, Positional] = None
    """A built-in name, problem file, folder, or `module_or_file:Class`."""

    env: str | None = None
    """τ-bench's flag for BENCHMARK."""

    task_split: Literal["train", "dev", "test"] = "test"
    """The benchmark's split."""

    task_ids: tuple[str, ...] = ()
    """Only these problems, by id or `*` pattern. Overrides the indices."""

    start_index: NonNegativeInt = 0
    """The first problem's position."""

    end_index: int = -1
    """Stop before this position; -1 is the end."""

    subset_size: PositiveInt | None = None
    """Sample this many problems."""

    per_family: PositiveInt | None = None
    """Sample this many problems per family."""

    seed: int = 10
    """The seed for samples, shuffling and faults."""

    shuffle: bool = False
    """Shuffle the problems."""

    shard: str | None = None
    """`2/4` takes the second of four equal shares."""

    problem_seed: int = 0
    """Another number generates other problems."""

    level: str | None = None
    """A generated benchmark's difficulty."""

    @field_validator("shard")
    @classmethod
    def _normalize_shard(cls, shard: str | None) -> str | None:
        """Validate `I/N`, and give it one spelling."""
        if shard is None:
            return None
        match = re.fullmatch(r" *([0-9]{1,6}) */ *([0-9]{1,6}) *", shard)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise ValueError("must be I/N with I from 1 to N, such as 2/4")
        return f"{int(match[1])}/{int(match[2])}"


class TauOptions(Options, title="τ-bench"):
    tau_dir: Annotated[Path | None, VerdictNeutral] = None
    """A clone of τ-bench, for the airline and retail benchmarks."""
