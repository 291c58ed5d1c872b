"""Which problems are taken."""

import re
from typing import Annotated, Literal

from pydantic import NonNegativeInt, PositiveInt, field_validator

from erp_harness.core.settings.base import Options, Positional


class SelectionOptions(Options):
    benchmark: Annotated[str | None, Positional] = None
    """A built-in name, a problem file, a folder, or module_or_file:Class."""

    env: str | None = None
    """τ-bench's way to name the benchmark."""

    task_split: Literal["train", "dev", "test"] = "test"
    """Which split of the benchmark to take."""

    task_ids: tuple[str, ...] = ()
    """Only these problems, by id or by a pattern with *. Overrides the indices."""

    start_index: NonNegativeInt = 0
    """The position of the first problem to take."""

    end_index: int = -1
    """The position before which to stop; -1 for the end."""

    subset_size: PositiveInt | None = None
    """Take a sample of this many problems."""

    per_family: PositiveInt | None = None
    """Take a sample of this many problems of each family."""

    seed: int = 10
    """Decides samples, the shuffled order and faults."""

    shuffle: bool = False
    """Run the problems in an order that --seed decides."""

    shard: str | None = None
    """I/N: take the I-th of N equal shares of the problems, counted from 1."""

    problem_seed: int = 0
    """Any other number makes a generated benchmark give other problems."""

    @field_validator("shard")
    @classmethod
    def _a_share(cls, shard: str | None) -> str | None:
        if shard is None:
            return None
        match = re.fullmatch(r" *([0-9]{1,6}) */ *([0-9]{1,6}) *", shard)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise ValueError("must be I/N with I from 1 to N, such as 2/4")
        return f"{int(match[1])}/{int(match[2])}"
