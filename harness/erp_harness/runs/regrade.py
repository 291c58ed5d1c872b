"""Grades a run's trials again from their bundles, with today's checks and no agent."""

import shutil
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from textwrap import dedent

from erp_harness.core.calls import Json
from erp_harness.core.concurrency import work_through
from erp_harness.core.errors import BadInput, BundleMisfit, DiskError, InstanceDirty, InstanceLost
from erp_harness.core.reader import Facts
from erp_harness.core.settings.fixture import FixtureOptions
from erp_harness.core.settings.run import RunOptions
from erp_harness.instances.instance import Instance
from erp_harness.runs.configuration import benchmark_rules, problem_info
from erp_harness.runs.context import RunContext, list_problems, open_context
from erp_harness.runs.episode import describe_error
from erp_harness.runs.erp_version import major_version
from erp_harness.runs.folder import DOCUMENTS, RunFolder
from erp_harness.runs.formats import FORMAT, IN_DOUBT, Result, RunInfo
from erp_harness.runs.limits import OVERRIDING
from erp_harness.runs.other_template import on_another_template, require_same_replies
from erp_harness.runs.trial import Trial, grade_stored, load_trial

_DECIDE_THE_PROBLEMS = (
    *("benchmark", "env", "task_split", "seed", "problem_seed", "level", "tau_dir"),
    "give_evidence",
    *FixtureOptions.model_fields,
)


@dataclass(frozen=True)
class Regraded:
    old: Result
    new: Result
    obstacle: str | None = None
    """Why the trial could not be graded again."""
    reworded: bool = False
    """The statement is no longer what the agent was told."""


def options_of(info: RunInfo, given: dict[str, Json]) -> RunOptions:
    """The settings that give a run's problems again. Those that are `given` come first."""
    stored = {name: info.options[name] for name in _DECIDE_THE_PROBLEMS if name in info.options}
    for given_flag in info.versions.get(OVERRIDING, "").split():  # The statement tells of them.
        name = given_flag.removeprefix("--").replace("-", "_")
        stored[name] = info.options[name]
    if "template" in info.versions and not given.get("odoo_image"):
        stored["odoo_version"] = major_version(info.versions.get("erp", ""), info.versions)
    return RunOptions(**stored | ({"env": None} if given.get("benchmark") else {}) | given)


async def remaining_problems(info: RunInfo, options: RunOptions) -> tuple[str, ...]:
    """Return the ids of a stored run's problems that its benchmark still has."""
    try:
        known = {problem.problem_id for problem in await list_problems(options)}
    except BadInput as error:
        raise BadInput(f"{error}\nIf the benchmark has moved, name it with --benchmark.") from None
    return tuple(each.problem_id for each in info.problems if each.problem_id in known)


def require_same_erp(info: RunInfo, facts: Facts) -> None:
    """Raise `BadInput` if the ERP, its major version or the business date is not the run's."""
    old, new = (major_version(facts.erp, each) for each in (info.versions, facts.versions))
    if old and new and old != new:
        name = facts.erp.title()
        raise BadInput(
            f"The run was made on {name} {old}, and this is {name} {new}. Use the image that it "
            "was made with, or run the agent again."
        )
    for name, now in (("erp", facts.erp), ("today", facts.today.isoformat())):
        if (was := info.versions.get(name, now)) != now:
            raise BadInput(
                f'The run does not fit: "{name}" was {was} in its run.json, and is now {now}. Use '
                "the benchmark and the fixture that it was made with, or run the agent again."
            )


async def regrade(
    run: RunFolder,
    out: RunFolder,
    options: RunOptions,
    on_result: Callable[[Result], None] = lambda result: None,
) -> list[Regraded]:
    """Grade `run` again into `out`. `run.json` comes last, so half a regrading is not a run."""
    info = run.info()
    if out.path.resolve().is_relative_to(run.path.resolve()):
        raise BadInput(f"{out.path} is within the run, which stays as it is. Choose another --out.")
    out.require_empty()
    if not any(run.path.glob("trials/*/*/bundle")):
        raise BadInput(f"No trial in {run.path} has a bundle to replay. Run the agent again.")
    if not (ids := await remaining_problems(info, options)):
        raise BadInput(
            "The benchmark has none of the run's problems. Name another with --benchmark."
        )
    with out.writing(private=info.own_data):
        try:
            async with open_context(options.model_copy(update={"task_ids": ids})) as context:
                require_same_erp(info, context.facts)
                regraded = await _Regrading(context, run, out, info, on_result).all()
        except BaseException:
            for written in ("trials", DOCUMENTS):
                shutil.rmtree(out.path / written, ignore_errors=True)
            raise
        out.keep_documents(run.path)
        _update_run_info(info, context)
        out.write_info(info)
    return regraded


def _update_run_info(info: RunInfo, context: RunContext) -> None:
    config = context.config
    today = {p.problem_id: problem_info(p, config.hooks.code(p)) for p in context.problems}
    # The bundles stay those of the old set-up, which a further regrading must know.
    info.problems = [
        today.get(old.problem_id, old).model_copy(update={"setup": old.setup})
        for old in info.problems
    ]
    info.format, info.benchmark_version = FORMAT, str(config.benchmark.version)
    info.options |= {"benchmark": config.options.benchmark, "env": config.options.env}
    info.versions |= {**benchmark_rules(context), "regraded by": version("erp-harness")}
    if context.facts.template:
        info.versions["regraded on"] = context.facts.template


@dataclass
class _Regrading:
    context: RunContext
    run: RunFolder
    out: RunFolder
    info: RunInfo
    on_result: Callable[[Result], None]
    _done: dict[int, Regraded] = field(default_factory=dict)
    _misfit: BundleMisfit | None = None

    def __post_init__(self) -> None:
        self._problems = {problem.problem_id: problem for problem in self.context.problems}
        self._setups = {each.problem_id: each.setup for each in self.info.problems}

    async def all(self) -> list[Regraded]:
        queue = deque(enumerate(self.run.results()))
        await work_through(queue, self.context.pool.size, lambda: nullcontext(self._regrade))
        if "dirty" in (await self.context.pool.verify()).values():
            raise InstanceLost("The database differed from its template. Regrade the run again.")
        if self._misfit and all(each.obstacle for each in self._done.values()):
            raise BadInput(f"No trial can be regraded. {self._misfit}")
        return [self._done[index] for index in sorted(self._done)]

    async def _regrade(self, numbered: tuple[int, Result]) -> None:
        index, old = numbered
        staged = self.out.stage()
        stored = load_trial(self.run, old, staged)
        trial, reworded, obstacle = stored, False, self._why_not_regradable(old, stored.bundle)
        if obstacle is None:
            try:
                async with self.context.pool.lease() as instance:
                    trial, reworded = await self._graded(instance, stored, staged)
            except (DiskError, InstanceDirty):
                raise
            except Exception as error:
                obstacle = describe_error(error)
                if isinstance(error, BundleMisfit):
                    self._misfit = error
            else:
                if (old.outcome, trial.result.outcome) == ("fail", "error"):
                    obstacle = trial.result.error
        if obstacle:
            trial = replace(stored, result=_ungraded(old, obstacle))
        self.out.publish(staged, trial.result, trial.trace, stored.bundle)
        self._done[index] = Regraded(old, trial.result, obstacle, reworded)
        self.on_result(trial.result)

    def _why_not_regradable(self, old: Result, bundle: bytes | None) -> str | None:
        if old.problem_id not in self._problems:
            return "The benchmark no longer has this problem."
        if bundle is None:
            return "The trial has no bundle."
        if problem_info(self._problems[old.problem_id]).setup != self._setups[old.problem_id]:
            return "The problem's set-up has changed, so the agent began in another state."
        if old.grading_failed and self.info.options.get("judge_model") and not old.judgement:
            return "The run's judge has not read this trial. Use run --resume."
        if IN_DOUBT in (old.error or ""):
            return "The trial ran on a database that was not clean."
        return None

    async def _graded(self, instance: Instance, stored: Trial, staged: Path) -> tuple[Trial, bool]:
        """Grade a trial, and say whether its problem's statement has been reworded."""
        old, template = stored.result, instance.facts.template
        config, problem = self.context.config, self._problems[old.problem_id]
        same = template == self.info.versions.get("template")
        if same and not config.hooks.sets_up:
            trial, episode = await grade_stored(config, instance, problem, stored, staged)
        else:
            async with on_another_template(config, instance, problem, stored) as (config, problem):
                trial, episode = await grade_stored(config, instance, problem, stored, staged)
        new = trial.result
        # An ERP in memory has no key that would tell whether its data has changed.
        if (new.outcome, new.damaged) != (old.outcome, old.damaged) and not (same and template):
            await require_same_replies(instance, config.role(problem), stored)
        text = dedent(episode.problem.statement).strip()
        return trial, bool(text) and not old.statement.startswith(f"{text}\n\nToday is ")


def _ungraded(old: Result, obstacle: str) -> Result:
    """Give the result of a trial that cannot be regraded: a pass becomes an `error`.

    A failure stays one, since an error would flatter the agent.
    """
    if old.outcome == "error" or (old.stop and old.stop.reason != "finished"):
        return old
    if old.outcome == "fail":
        return old.model_copy(update={"not_regraded": obstacle})
    error = f"Not regraded. {obstacle}"
    return old.model_copy(update={"outcome": "error", "score": None, "checks": [], "error": error})
