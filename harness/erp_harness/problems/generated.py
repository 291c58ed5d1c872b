"""Benchmarks whose problems are made by seeded generators, one file for each family."""

import pkgutil
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import ClassVar, TypeVar

from erp_harness.core.errors import BadInput
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.problem import Problem

_T = TypeVar("_T")
_SPLITS = ("test", "dev", "train")
_FOLDER = "families"


class Draw(random.Random):
    """All the chance in one problem, and the `case` that it is to pose."""

    def __init__(self, key: str, case: str, split: str) -> None:
        super().__init__(key)
        self.case = case
        self._share = _SPLITS.index(split)

    def share(self, pool: Sequence[_T]) -> Sequence[_T]:
        """This split's third of the pool. What is drawn from it keeps the splits apart."""
        return pool[self._share :: len(_SPLITS)]

    def shuffled(self, items: Sequence[_T]) -> list[_T]:
        return self.sample(items, len(items))


class GeneratedBenchmark(BaseBenchmark):
    """Each file in the folder `families` beside the subclass's own is a family.

    It defines `CASES`, the names of the decisions that its problems pose, and
    `problem(draw) -> Problem`. Every case comes up as often as it is listed.
    """

    sizes: ClassVar[Mapping[str, int]] = {"test": 10, "dev": 10, "train": 40}
    """Problems in each family, by split."""

    def _load_problems(self) -> Sequence[Problem]:
        if self.split not in self.sizes:
            raise BadInput(f'There is no split "{self.split}". Take {", ".join(self.sizes)}.')
        return [problem for family in self._families() for problem in self._members(family)]

    def _families(self) -> Iterator[ModuleType]:
        owner = next(c for c in type(self).__mro__ if GeneratedBenchmark in c.__bases__)
        home = sys.modules[owner.__module__]
        folder = Path(home.__file__ or "").with_name(_FOLDER)
        names = sorted(each.name for each in pkgutil.iter_modules([str(folder)]))
        if not (names := [name for name in names if not name.startswith("_")]):
            raise BadInput(f"{folder} holds no families. Add a Python file for each.")
        for name in names:
            family = import_module(f"{home.__package__ or ''}.{_FOLDER}.{name}".lstrip("."))
            if not getattr(family, "CASES", None) or not hasattr(family, "problem"):
                raise BadInput(f"{family.__file__} must define CASES and problem(draw).")
            yield family

    def _members(self, family: ModuleType) -> Iterator[Problem]:
        name = family.__name__.rpartition(".")[2]
        stem = name if self.split == "test" else f"{name}_{self.split}"
        stem += f"_seed{self.problem_seed}" if self.problem_seed else ""
        cases = [family.CASES[n % len(family.CASES)] for n in range(self.sizes[self.split])]
        # Shuffled, so that a problem's number does not give its case away.
        random.Random(stem).shuffle(cases)
        for number, case in enumerate(cases, 1):
            problem_id = f"{stem}_{number:02}"
            made = family.problem(Draw(problem_id, case, self.split))
            discussion = f"Case: {case}. {made.answer_discussion or ''}".rstrip()
            yield replace(made, problem_id=problem_id, family=name, answer_discussion=discussion)
