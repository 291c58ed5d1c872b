"""A domain of τ-bench as a benchmark. Its data, policy and tasks come from a clone of it."""

import pickle
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from erp_harness import BaseBenchmark, Problem

from .clone import Clone, Task
from .domain import Domain, Row
from .reward import Said, SameData, rehearse


class TauBenchmark(BaseBenchmark):
    guards = False
    agent_temperature = 0
    domain: ClassVar[type[Domain]]

    def __init__(
        self,
        seed: int | None = None,
        *,
        split: str = "test",
        tau_dir: Path | str | None = None,
    ) -> None:
        super().__init__(seed, split=split)
        self._clone = Clone(Path(tau_dir) if tau_dir else None, self.name)
        self.policy = self._clone.policy()
        self.tools = self.domain.tools()

    @cached_property
    def _data(self) -> dict[str, Row]:
        return self._clone.entities(self.domain.files)

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self._data)

    def memory(self) -> Domain:
        return self.domain(pickle.loads(self._pickled))

    def _load_problems(self) -> list[Problem]:
        tasks = self._clone.tasks(self.split)
        return [self._problem(str(index), task) for index, task in enumerate(tasks)]

    def _problem(self, problem_id: str, task: Task) -> Problem:
        changed, accepted = rehearse(self.domain, self._data, task.actions)
        calls = [
            {"call": "", "method": action.name, "kwargs": action.kwargs} for action in accepted
        ]
        words = [{"say": "; ".join(task.outputs)}] if task.outputs else []
        return Problem(
            problem_id,
            user={"instruction": task.instruction},
            checks=[SameData(task.actions, changed), *map(Said, task.outputs)],
            solutions=[[*calls, *words]],
        )
