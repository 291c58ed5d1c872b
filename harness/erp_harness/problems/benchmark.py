"""The base class of benchmarks, with their policy and hooks."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from erp_harness.core.agent import Tool
from erp_harness.core.errors import BadInput
from erp_harness.problems.derivation import Derivation
from erp_harness.problems.problem import Problem


class BaseBenchmark:
    """A named set of problems. Override `_load_problems`, or set `_problems`."""

    name: str = ""
    version: str = "1"
    fixture: str = "default"
    role: str = "clerk"
    """The role for problems that name none."""
    policy: str | None = None
    """Written rules that the agent is given with every problem."""
    tools: Sequence[Tool] | None = None
    """Replaces the standard ERP tools."""
    guards: ClassVar[bool] = True
    """Whether damage, broken invariants and forged fields fail a trial."""
    min_erp_version: ClassVar[int] = 0
    """The oldest major version of the ERP that the problems suit. An older one is refused."""
    agent_temperature: ClassVar[float | None] = None
    """The built-in agent's temperature, unless --temperature is given or the model takes none."""
    levels: ClassVar[Sequence[str]] = ()
    """The levels of difficulty that --level chooses from. The first is the default."""
    derived: ClassVar[Derivation | None] = None
    """How `derive` made it, if it did."""

    level: str | None = None
    _problems: Sequence[Problem] | None = None

    def __init__(
        self,
        seed: int | None = None,
        *,
        split: str = "test",
        problem_seed: int = 0,
        level: str | None = None,
    ) -> None:
        self.seed = seed
        self.split = split
        self.problem_seed = problem_seed
        self.level = level

    @property
    def problems(self) -> list[Problem]:
        """All the problems. One with no id is given its position."""
        if self._problems is None:
            self._problems = self._load_problems()
        problems = list(self._problems)
        for number, problem in enumerate(problems, 1):
            if not isinstance(problem, Problem):
                raise BadInput(f"Problem {number} is a {type(problem).__name__}, not a Problem.")
            problem.problem_id = str(problem.problem_id) or f"problem_{number:03}"
        return problems

    def _load_problems(self) -> Sequence[Problem]:
        return ()

    def memory(self) -> object:
        """Override to return a new `MockERPClient`, on which trials then run instead of Odoo."""
        return None

    async def setup_problem(
        self, problem: Problem, problem_data_dir: Path, container_name: str
    ) -> None:
        """Prepare a trial. Files left in `problem_data_dir` are given to the agent."""

    async def score_problem(
        self, problem: Problem, agent_workdir: str, agent_answer_dir: str, container_name: str
    ) -> tuple[float, str | None, str | None]:
        """Override to add a check. Return a score from 0 to 1, an error and a discussion."""
        raise NotImplementedError

    async def cleanup_problem(self, problem: Problem) -> None:
        """Clean up after a trial, before the harness resets the ERP."""
