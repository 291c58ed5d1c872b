"""The benchmark `operations`."""

from collections.abc import Mapping
from typing import ClassVar

from erp_harness import GeneratedBenchmark


class OperationsBenchmark(GeneratedBenchmark):
    """Long jobs at a company with a past, whose rules lie in a handbook, contracts and letters."""

    name = "operations"
    version = "2"
    fixture = "operations"
    role = "controller"
    min_erp_version = 19
    levels = ("hard", "medium", "easy")
    sizes: ClassVar[Mapping[str, int]] = {"test": 24, "dev": 12, "train": 100}
    costly = True
