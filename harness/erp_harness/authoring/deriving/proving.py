"""Plays a drafted problem from its file, and keeps it only if it gives the clerk's result."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from erp_harness.agents.reference import StepsAgent
from erp_harness.authoring.deriving.folder import BenchmarkFolder
from erp_harness.core.errors import BadInput, HarnessError, MachineError
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.history.catalogue import Work
from erp_harness.erps.odoo.history.drafting import Drafted, Drafter
from erp_harness.erps.odoo.history.steps import Skip
from erp_harness.instances.instance import Instance
from erp_harness.problems.files import read_problems
from erp_harness.problems.problem import Problem
from erp_harness.runs.seeding import EpisodeConfig
from erp_harness.runs.static_checks import require_sound
from erp_harness.runs.trial import run_trial

_UNPLAYABLE = "the clerk's work cannot be repeated on the earlier state"


@dataclass(frozen=True)
class Prover:
    config: EpisodeConfig
    instance: Instance
    drafter: Drafter
    folder: BenchmarkFolder

    async def derive(self, work: Work) -> Drafted:
        """Write a piece of work's problem into the folder, or raise `Skip`."""
        try:
            first = await self._draft(work, frozenset())
            if not (differs := await self._differences(first)):
                return first
            second = await self._draft(work, frozenset(differs))
            if second.problem != first.problem and not (differs := await self._differences(second)):
                return second
            raise Skip(
                "the clerk's result is not what its source gives", "; ".join(differs.values())
            )
        except Skip:
            self.folder.remove(work.kind.name, work.problem_id)
            raise

    async def _draft(self, work: Work, differs: frozenset[str]) -> Drafted:
        # A kind reads the earlier state from this instance, so the last set-up must be undone.
        await self.instance.seed(Problem())
        try:
            return await self.drafter.draft(work, differs)
        except BadInput as error:
            raise Skip("its records cannot be read", str(error)) from None

    async def _differences(self, drafted: Drafted) -> dict[str, str]:
        """Play the problem as `run` would. Return a finding for each check that fails, by name."""
        path = self.folder.write(drafted.problem)
        try:
            (problem,) = read_problems(path)
            require_sound([problem], ODOO, self.config.benchmark.fixture)
            await ODOO.validate([problem], self.instance.reader)
        except BadInput as error:
            raise Skip(_UNPLAYABLE, str(error).removeprefix(f"{path}")) from None
        agent = StepsAgent(problem.solutions[0], ODOO.verbs)
        compared = replace(problem, checks=[*problem.checks, *drafted.comparisons])
        with tempfile.TemporaryDirectory(prefix="erp-harness-") as scratch:
            trial = await run_trial(
                self.config, self.instance, compared, agent, log_dir=Path(scratch)
            )
        if isinstance(trial.failure, MachineError):
            raise trial.failure
        if trial.failure and not isinstance(trial.failure, HarnessError):
            raise trial.failure
        if cause := trial.result.error:
            raise Skip(_UNPLAYABLE, cause.removeprefix(f"{problem.problem_id}: "))
        failed = (check for check in trial.result.checks if not check.passed)
        return {
            _topic(check.name, drafted): check.findings[0].line if check.findings else check.name
            for check in failed
        }


def _topic(name: str, drafted: Drafted) -> str:
    """Return the comparison that a result belongs to. Its name begins with the comparison's."""
    topics = (each["name"] for each in drafted.comparisons)
    return str(next((topic for topic in topics if name.split(":")[0] == topic), name))
