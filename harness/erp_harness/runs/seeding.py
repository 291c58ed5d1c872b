"""Makes a problem ready on an instance: its records, its checks, and what those see at first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from erp_harness.core.calls import Json
from erp_harness.core.check import Check
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.erp import Groups
from erp_harness.erps.registry import find_erp
from erp_harness.grading.checks.in_python import python_checks
from erp_harness.grading.plan import checks_for
from erp_harness.grading.verdict import observe, require_work
from erp_harness.instances.instance import (
    Checkpoint,
    Instance,
    require_replayable,
)
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.documents import documents
from erp_harness.problems.playing import resolve_texts
from erp_harness.problems.problem import Problem
from erp_harness.runs.briefing import agent_config
from erp_harness.runs.footprints import Footprints
from erp_harness.runs.hooks.runner import Hooks
from erp_harness.runs.limits import budget_in_force
from erp_harness.runs.rehearsal import observe_without_agent
from erp_harness.runs.timeline import Timeline


@dataclass(frozen=True)
class EpisodeConfig:
    """What all the episodes of one benchmark share."""

    benchmark: BaseBenchmark
    options: RunOptions
    hooks: Hooks
    footprints: Footprints
    groups: Groups | None = None
    """What the agent's account has in place of its role's rights."""

    def role(self, problem: Problem) -> str:
        return problem.role or self.benchmark.role

    async def checks(
        self,
        instance: Instance,
        problem: Problem,
        checkpoint: Checkpoint,
        workdir: Path,
        *,
        repeatable: bool = True,
    ) -> list[Check]:
        """Plan a problem's checks. The instance must be at the checkpoint, to play solutions."""
        guards, erp = self.benchmark.guards, find_erp(instance.facts.erp)
        role, scored = self.role(problem), self.hooks.scores
        footprint = outline = None
        if guards and problem.solutions:
            footprint = await self.footprints.of(
                problem, instance, checkpoint, role, scored, repeatable
            )
            if footprint is None:
                outline = self.footprints.outline(problem, instance.facts, role)
        planned = checks_for(
            problem,
            erp.rules,
            erp.verbs,
            guards=guards,
            facts=instance.facts,
            footprint=footprint,
            outline=outline,
            scored=scored,
            used=self.hooks.used_records(instance),
        )
        return [*planned, *self.hooks.checks(instance, problem, workdir)]

    def runs_own_code(self, problem: Problem) -> bool:
        """Whether the benchmark has a hook or a Python check that this problem's trials run."""
        in_python = bool(list(python_checks(problem.checks)))
        return in_python or self.hooks.cleans_up or self.hooks.code(problem) is not None


@dataclass(frozen=True)
class SeededProblem:
    problem: Problem
    """With the set-up's values in its texts."""
    checkpoint: Checkpoint
    checks: Sequence[Check]
    before: list[Json]
    erp_config: dict[str, Json]
    documents: Mapping[str, bytes]


async def seed_problem(
    config: EpisodeConfig, instance: Instance, problem: Problem, workdir: Path, bundle: bytes | None
) -> SeededProblem:
    """Set the problem up and let its checks observe. A `bundle`'s set-up replaces the new one."""
    role, erp = config.role(problem), find_erp(instance.facts.erp)
    await Timeline(instance, problem, {}).require_playable()
    checkpoint = await instance.seed(problem)
    problem = await resolve_texts(problem, instance.reader, erp.verbs)
    erp_config = agent_config(problem, instance, role, checkpoint)
    if budget := budget_in_force(config.options, problem):
        erp_config["budget"] = budget
    files = documents(problem)
    if prepared := await config.hooks.setup(instance, problem):
        checkpoint = await instance.checkpoint()
        erp_config, files = erp_config | prepared.config, {**files, **prepared.documents}
    own_rights = None
    if bundle is not None:
        own_rights = await erp.rights.own_rights(instance, role) if erp.rights else None
        checkpoint = await require_replayable(instance).replay(bundle, trial=False)
    # Solutions are played with the role's own rights, so a group cannot change what is right.
    given_back = own_rights is not None and await own_rights.give_back()
    unconfined = await instance.checkpoint() if given_back else checkpoint
    checks = await config.checks(instance, problem, unconfined, workdir, repeatable=not prepared)
    if given_back:
        await require_replayable(instance).reset(checkpoint)
    elif config.groups and bundle is None:
        await config.groups.confine(instance, role)
        checkpoint = await instance.checkpoint()
    before = await observe(checks, instance.reader)
    if problem.schedule is not None:
        resettable = require_replayable(instance)
        before = await observe_without_agent(resettable, problem, checkpoint, checks, before)
    if config.benchmark.guards:
        require_work(problem.problem_id, checks, before, checkpoint.records)
    return SeededProblem(problem, checkpoint, checks, before, erp_config, files)
