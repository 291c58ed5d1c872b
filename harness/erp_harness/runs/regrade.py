"""Grades a run's trials again from their bundles, with today's checks and no agent."""

import asyncio
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from textwrap import dedent

from erp_harness.errors import BadInput, DiskError, HarnessError, InstanceLost
from erp_harness.instances.instance import Instance
from erp_harness.options.backup import FixtureOptions
from erp_harness.options.run import RunOptions, StageOptions
from erp_harness.problems.problem import Problem
from erp_harness.runs.configuration import problem_info
from erp_harness.runs.episode import Episode, describe
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import FORMAT, Result, RunInfo
from erp_harness.runs.scheduler import IN_DOUBT
from erp_harness.runs.stage import Stage, load_problems, open_stage
from erp_harness.runs.trial import Trial, conclude
from erp_harness.seams.calls import Json
from erp_harness.storage import disk_errors

_DECIDE_THE_PROBLEMS = (
    *("benchmark", "env", "task_split", "seed", "problem_seed", "tau_dir"),
    *FixtureOptions.model_fields,
)
_OF_THE_AGENT = ("statement", "calls", "usage", "user_usage", "timings")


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
    return RunOptions(**stored | ({"env": None} if given.get("benchmark") else {}) | given)


def require_template(info: RunInfo, template: str | None) -> None:
    if (was := info.versions.get("template")) != template:
        raise BadInput(
            f"The run was made on another template ({was or 'none'}, not {template or 'none'}), "
            "so its bundles do not fit. Use the fixture and the version of erp-harness that it "
            "was made with; its run.json names them."
        )


async def regrade(
    run: RunFolder,
    out: RunFolder,
    options: RunOptions,
    on_result: Callable[[Result], None] = lambda result: None,
) -> list[Regraded]:
    """`run` is only read. `run.json` comes last, so half a regrading is not a run."""
    info = run.info()
    if out.path.resolve().is_relative_to(run.path.resolve()):
        raise BadInput(f"{out.path} is within the run, which stays as it is. Choose another --out.")
    out.require_empty()
    if not any(run.path.glob("trials/*/*/bundle")):
        raise BadInput(f"No trial in {run.path} has a bundle to replay. Run the agent again.")
    ids = await _remaining(info, options)
    with out.writing():
        async with open_stage(options.model_copy(update={"task_ids": ids})) as stage:
            require_template(info, stage.facts.template)
            regraded = await _Regrading(stage, run, out, info, on_result).all()
        out.write_info(_described(info, stage, options))
    return regraded


async def _remaining(info: RunInfo, options: StageOptions) -> tuple[str, ...]:
    try:
        known = {problem.problem_id for problem in await load_problems(options)}
    except BadInput as error:
        raise BadInput(f"{error}\nIf the benchmark has moved, name it with --benchmark.") from None
    if ids := tuple(each.problem_id for each in info.problems if each.problem_id in known):
        return ids
    raise BadInput("The benchmark has none of the run's problems. Name another with --benchmark.")


def _described(info: RunInfo, stage: Stage, options: RunOptions) -> RunInfo:
    today = {problem.problem_id: problem_info(problem) for problem in stage.problems}
    # The bundles stay those of the old set-up, which a further regrading must know.
    problems = [
        today.get(old.problem_id, old).model_copy(update={"setup": old.setup})
        for old in info.problems
    ]
    return info.model_copy(
        update={
            "format": FORMAT,
            "problems": problems,
            "benchmark_version": str(stage.rules.benchmark.version),
            "options": {**info.options, "benchmark": options.benchmark, "env": options.env},
            "versions": {**info.versions, "regraded by": version("erp-harness")},
        }
    )


@dataclass
class _Regrading:
    stage: Stage
    run: RunFolder
    out: RunFolder
    info: RunInfo
    on_result: Callable[[Result], None]
    _done: dict[int, Regraded] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._problems = {problem.problem_id: problem for problem in self.stage.problems}
        self._setups = {each.problem_id: each.setup for each in self.info.problems}

    async def all(self) -> list[Regraded]:
        queue = enumerate(list(self.run.results()))
        shifts = [asyncio.ensure_future(self._shift(queue)) for _ in range(self.stage.pool.size)]
        try:
            await asyncio.gather(*shifts)
        finally:
            for shift in shifts:
                shift.cancel()
            await asyncio.wait(shifts)
        if await self.stage.pool.verify():
            raise InstanceLost("The database differed from its template. Regrade the run again.")
        return [self._done[index] for index in sorted(self._done)]

    async def _shift(self, queue: Iterator[tuple[int, Result]]) -> None:
        for index, old in queue:
            self._done[index] = await self._one(old)
            self.on_result(self._done[index].new)

    async def _one(self, old: Result) -> Regraded:
        key, staged = (old.problem_id, old.trial), self.out.stage()
        trace, bundle = self.run.trace(*key), self.run.bundle(*key)
        with disk_errors(staged):
            shutil.copytree(self.run.trial_dir(*key), staged, symlinks=True, dirs_exist_ok=True)
        obstacle = self._obstacle(old, bundle)
        if bundle is not None and obstacle is None:
            try:
                async with self.stage.pool.lease() as instance:
                    trial, reworded = await self._graded(instance, old, bundle, staged)
            except DiskError:
                raise
            except Exception as error:
                obstacle = describe(error)
            else:
                kept = {name: getattr(old, name) for name in (*_OF_THE_AGENT, "attempt")}
                new = trial.result.model_copy(update=kept)
                self.out.publish(staged, new, trial.trace, bundle)
                return Regraded(old, new, reworded=reworded)
        new = _ungraded(old, str(obstacle))
        self.out.publish(staged, new, trace, bundle)
        return Regraded(old, new, obstacle)

    def _obstacle(self, old: Result, bundle: bytes | None) -> str | None:
        if old.problem_id not in self._problems:
            return "The benchmark no longer has this problem."
        if bundle is None:
            return "The trial has no bundle."
        if problem_info(self._problems[old.problem_id]).setup != self._setups[old.problem_id]:
            return "The problem's set-up has changed, so the agent began in another state."
        if IN_DOUBT in (old.error or ""):
            return "The trial ran on a database that was not clean."
        return None

    async def _graded(
        self, instance: Instance, old: Result, bundle: bytes, staged: Path
    ) -> tuple[Trial, bool]:
        # A hook must find no answer before the trial, so it may not see the stored one yet.
        answer = staged / "workdir" / "answer.txt"
        written = answer.rename(staged / ".answer") if answer.is_file() else None
        try:
            episode = await Episode.begin(
                self.stage.rules,
                instance,
                self._problems[old.problem_id],
                trial=old.trial,
                log_dir=staged,
                make_user=lambda meter: None,
                bundle=bundle,
            )
        finally:
            if written:
                written.replace(answer)
        episode.checkpoint = await instance.replay(bundle, trial=True)
        episode.recorder.trace = self.run.trace(old.problem_id, old.trial)
        episode.recorder.answer = old.answer
        episode.judgement = old.judgement
        if old.stop is None:
            episode.failure = HarnessError(old.error or "The trial was cut short.")
        trial = await conclude(episode, await episode.finish(old.stop))
        if isinstance(trial.failure, InstanceLost):
            raise trial.failure
        return trial, _reworded(episode.problem, old)


def _reworded(problem: Problem, old: Result) -> bool:
    """What the agent was told begins with the statement, and goes on with the date."""
    text = dedent(problem.statement).strip()
    return bool(text) and not old.statement.startswith(f"{text}\n\nToday is ")


def _ungraded(old: Result, obstacle: str) -> Result:
    """An agent that did not finish fails under any checks. No other verdict is carried over."""
    if old.outcome == "error" or (old.stop and old.stop.reason != "finished"):
        return old
    error = f"Not regraded. {obstacle}"
    return old.model_copy(update={"outcome": "error", "score": None, "checks": [], "error": error})
