"""Episodes that a caller drives a step at a time, where a run would start the agent itself."""

import asyncio
import shutil
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from erp_harness.core.agent import Action, AgentView, Observation, Stop
from erp_harness.core.calls import Json
from erp_harness.core.concurrency import together
from erp_harness.core.errors import (
    BadInput,
    HarnessError,
    InstanceDirty,
    InstanceLost,
    MachineError,
)
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.suggestions import did_you_mean
from erp_harness.core.trace import FinishEvent
from erp_harness.gateway.tools.toolbox import HARNESS_FAILED, Toolbox
from erp_harness.instances.instance import Instance, holding
from erp_harness.models.preflight import check_models
from erp_harness.models.run_models import RunModels
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.problem import Problem
from erp_harness.runs.configuration import describe_run
from erp_harness.runs.context import Preflight, RunContext, open_context
from erp_harness.runs.diagnosis import blame_for_breaking_erp, breaks_erp_again
from erp_harness.runs.episode import Episode
from erp_harness.runs.episode_store import EpisodeStore
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import ForkPoint, Result
from erp_harness.runs.judge import Judge
from erp_harness.runs.run import begin_or_resume
from erp_harness.runs.stopwatch import Stopwatch
from erp_harness.runs.trial import Trial, conclude
from erp_harness.users.factory import make_user

_Build = Callable[..., Awaitable[Episode]]
"""`Episode.begin` or `Episode.fork`, wanting only an instance and the keyword arguments."""


class EpisodeOver(BadInput):
    """The episode has ended, and cannot be forked."""


class OpenEpisode:
    """An episode that holds a lease until it is finished, abandoned, cut off or expired.

    Whichever comes first decides. Each gives the same result afterwards, even if it was cancelled.
    """

    def __init__(
        self, episodes: "OpenEpisodes", episode: Episode, lease: AsyncExitStack, watch: Stopwatch
    ) -> None:
        self.episode = episode
        self.toolbox = Toolbox(episode.view)
        self.view = self.toolbox.view
        """What the agent is given. Steps through it count for `done`."""
        self.forked_from: ForkPoint | None = None
        self.ended: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        """The result, once it is stored and the lease is free. Shield it to await it."""
        self._episodes = episodes
        self._lease = lease
        self._sources = frozenset[str]()
        """The instances of the episodes that it was copied from, which its verdict needs too."""
        self._copying = asyncio.Lock()
        self._ending: asyncio.Task[None] | None = None
        self._clock: asyncio.Task[None] | None = None
        self._watch = watch
        self._events_at_start = len(episode.recorder.trace)

    @property
    def ending(self) -> bool:
        """Whether grading has begun."""
        return self._ending is not None

    @property
    def cut_short(self) -> bool:
        """Whether a limit or a failure has halted it."""
        return self.episode.recorder.halted.done()

    @property
    def done(self) -> bool:
        """Whether it takes no more steps, so that only `finish` is left."""
        return self.ending or self.cut_short or self.episode.recorder.over

    async def step(self, action: Action) -> Observation:
        return await self.view.step(action)

    async def call_tool(self, name: str, arguments: Json) -> str:
        """Run a tool, and give what a model would read. A failure of ours halts the episode."""
        try:
            return (await self.toolbox.call(name, arguments)).text
        except HarnessError as error:
            self.halt(error)
            return HARNESS_FAILED

    def halt(self, why: Stop | Exception) -> None:
        """Take no more steps. A `Stop` will fail the trial, and an exception make it an `error`."""
        if not self.ending:
            self.episode.recorder.halt(why)

    async def start_clock(self) -> None:
        """End the episode unasked when it is halted, or when the agent's `--timeout` is up."""
        self._clock = asyncio.create_task(self._expire(caller := _Waiting()))
        # A pause of the meter counts only once the clock runs.
        waits: list[asyncio.Future[None]] = [self._clock, caller.began]
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)

    async def fork(self) -> "OpenEpisode":
        """Make an independent copy, as another trial with the time that is left, on a new lease."""
        sources = set(self._sources)

        async def copy(instance: Instance, **arguments: Json) -> Episode:
            async with self._copying:
                if self.ending:
                    raise EpisodeOver("The episode has ended. Fork it before it is finished.")
                if isinstance(failure := self.episode.recorder.halt_reason, Exception):
                    raise EpisodeOver(f"The episode has failed, and cannot be forked: {failure}")
                recorder = self.episode.recorder
                seconds_used = recorder.meter.seconds_used
                copied = await self.episode.fork(instance, **arguments)
                copied.recorder.meter.inherited = seconds_used
                copied.recorder.secrets |= recorder.secrets
                sources.update(self._episodes.context.pool.used_by(self.episode.instance))
                return copied

        with self.episode.recorder.meter.paused():
            fork = await self._episodes.open_with(self.episode.problem, copy)
        events = len(fork.episode.recorder.trace)
        fork.forked_from = ForkPoint(trial=self.view.trial, events=events)
        fork._sources = frozenset(sources)
        fork.toolbox.pages.copy_from(self.toolbox.pages)
        return fork

    async def finish(self, answer: str | None = None) -> Result:
        """Grade the work. `answer` replaces one that was given with `Finish`."""
        return await self._end(Stop(answer=answer))

    async def abandon(self) -> Result:
        """Give the episode up, which fails it. One in which no step was taken is not stored."""
        untouched = len(self.episode.recorder.trace) == self._events_at_start
        stop = Stop(reason="abandoned", detail="the caller did not finish the episode")
        return await self._end(self._unless_finished(stop), store=self.cut_short or not untouched)

    async def cut_off(self, cause: str) -> Result:
        """End the episode through no fault of the agent's: an `error`, unless it broke a guard."""
        if not self._said_finish:
            self.halt(HarnessError(cause))
        return await self._end(Stop())

    @property
    def _said_finish(self) -> bool:
        return any(isinstance(event, FinishEvent) for event in self.episode.recorder.trace)

    def _unless_finished(self, stop: Stop) -> Stop:
        return Stop() if self._said_finish else stop

    async def _expire(self, caller: "_Waiting") -> None:
        stop = await self.episode.run(caller)
        self._begin_to_end(self._unless_finished(stop))

    async def _end(self, stop: Stop, store: bool = True) -> Result:
        self._begin_to_end(stop, store)
        return await asyncio.shield(self.ended)

    def _begin_to_end(self, stop: Stop, store: bool = True) -> None:
        if self._ending is None:
            self._ending = asyncio.create_task(self._conclude(stop, store))

    async def _conclude(self, stop: Stop, store: bool) -> None:
        if self._clock:
            self._clock.cancel()
        try:
            try:
                async with self._copying:
                    trial, unproven = await self._grade_and_release(stop)
                await self._blame_if_it_broke_the_erp(trial)
                if store and self._episodes.store:
                    await self._episodes.store.publish(self.log_dir, trial, unproven)
            finally:
                shutil.rmtree(self.log_dir, ignore_errors=True)
                self._episodes.forget(self)
        except Exception as error:
            self.ended.set_exception(error)
        else:
            self.ended.set_result(trial.result)

    @property
    def log_dir(self) -> Path:
        """Where its files gather until they are stored."""
        return self.episode.workdir.parent

    async def _grade_and_release(self, stop: Stop) -> tuple[Trial, frozenset[str]]:
        """Give the trial, and the names of its instances unless they were verified after it."""
        episode = self.episode
        try:
            trial = await conclude(episode, stop, self._watch)
        except BaseException:
            await self._lease.aclose()
            raise
        trial.result.forked_from = self.forked_from
        unproven = frozenset(self._episodes.context.pool.used_by(episode.instance))
        try:
            async with self._lease:
                if isinstance(trial.failure, InstanceLost):
                    raise trial.failure
                if episode.config.options.verify_reset:
                    unproven -= await self._episodes.context.pool.verify_after(episode.instance)
        except InstanceLost as error:
            if isinstance(error, InstanceDirty) and trial.result.needs_clean_instance:
                trial.result.withdraw(str(error))
        return trial, unproven | self._sources

    async def _blame_if_it_broke_the_erp(self, trial: Trial) -> None:
        """Repeat the calls that lost the ERP, so that no agent escapes a `fail` by hanging it."""
        if not trial.fatal_call or trial.result.outcome != "error":
            return
        config, problem, trace = self.episode.config, self.episode.problem, trial.trace
        for _ in range(1 + config.options.retries):
            with suppress(MachineError), tempfile.TemporaryDirectory() as files:
                async with self._episodes.context.pool.lease() as instance:
                    call = await breaks_erp_again(config, instance, problem, trace, Path(files))
                    if call is None:
                        return
                    blame_for_breaking_erp(trial.result, call)
                    raise InstanceLost(f"{call.name} hung or killed the ERP again.")
            if trial.result.stop and trial.result.stop.reason == "broke_erp":
                return


class _Waiting:
    """Stands for the caller in `Episode.run`, which keeps the agent's time."""

    def __init__(self) -> None:
        self.began = asyncio.Future[None]()

    async def run(self, view: AgentView) -> Stop:
        self.began.set_result(None)
        return await asyncio.Future[Stop]()


class OpenEpisodes:
    """Begins a benchmark's episodes, numbers them, and knows which are open."""

    def __init__(self, context: RunContext, models: RunModels, store: EpisodeStore | None) -> None:
        self.context = context
        self.models = models
        self.store = store
        self.problems = {problem.problem_id: problem for problem in context.problems}
        self.open: set[OpenEpisode] = set()
        self.found_dirty = False
        """Whether `verify` has found that an instance differed from its template."""
        self._next_trials = Counter(store.next_trials if store else {})
        self._beginning = 0

    @property
    def room(self) -> int:
        """How many more episodes could begin without waiting for another's end."""
        return self.context.pool.size - len(self.open) - self._beginning

    def problem(self, problem_id: str) -> Problem:
        if problem_id not in self.problems:
            hint = did_you_mean(problem_id, self.problems, "See the list of problems.")
            raise BadInput(f"There is no problem {problem_id!r:.100}. {hint}")
        return self.problems[problem_id]

    async def begin(self, problem: Problem, *, faults_of: int | None = None) -> OpenEpisode:
        """Begin the problem's next trial, once there is a lease. See `Episode.begin`."""

        async def begin(instance: Instance, **arguments: Json) -> Episode:
            config = self.context.config
            async with holding(instance):
                return await Episode.begin(
                    config, instance, problem, faults_of=faults_of, **arguments
                )

        return await self.open_with(problem, begin)

    async def open_with(self, problem: Problem, build: _Build) -> OpenEpisode:
        """Build an episode on a new lease, and try again if the instance is lost meanwhile."""
        self._beginning += 1
        trial = self._next_trials[problem.problem_id]
        self._next_trials[problem.problem_id] += 1
        try:
            for _ in range(self.context.config.options.retries):
                with suppress(InstanceLost):
                    return await self._open_once(problem, trial, build)
            return await self._open_once(problem, trial, build)
        finally:
            self._beginning -= 1

    async def cut_off_all(self) -> None:
        """End the open episodes, and raise the first failure only when all have ended."""
        cause = "The harness was stopped before the episode was finished."
        await together(episode.cut_off(cause) for episode in self.open)

    def forget(self, episode: OpenEpisode) -> None:
        self.open.discard(episode)

    async def verify(self) -> None:
        """Compare the instances that no episode needs with the template, and settle verdicts."""
        states = await (self.store or self.context.pool).verify()
        self.found_dirty |= "dirty" in states.values()

    async def _open_once(self, problem: Problem, trial: int, build: _Build) -> OpenEpisode:
        log_dir = self.store.folder.stage() if self.store else Path(tempfile.mkdtemp())
        try:
            async with AsyncExitStack() as lease:
                instance = await lease.enter_async_context(self.context.pool.lease())
                watch = Stopwatch(instance)
                episode = await build(
                    instance,
                    trial=trial,
                    log_dir=log_dir,
                    make_user=partial(make_user, self.models, problem),
                    models=self.models,
                    judge=Judge(model) if (model := self.models.judge) else None,
                )
                opened = OpenEpisode(self, episode, lease.pop_all(), watch)
        except BaseException:
            shutil.rmtree(log_dir, ignore_errors=True)
            raise
        watch.end("seed")
        self.open.add(opened)
        return opened


@dataclass(frozen=True)
class Storage:
    """Where episodes are stored, and under what name."""

    folder: RunFolder
    """From `choose_folder`."""
    name: str
    """The agent's name in `run.json`."""
    write_reports: Callable[[Path], object]
    """Called with the folder at the end, even after a failure."""
    versions: dict[str, str] = field(default_factory=dict)
    """Whatever else about the agent can affect a result."""
    runs_code: bool | None = None
    """The harness cannot tell what a caller's agent can do."""


@asynccontextmanager
async def open_episodes(
    options: RunOptions,
    storage: Storage | None = None,
    *,
    benchmark_class: type[BaseBenchmark] | None = None,
    preflight: Preflight | None = None,
) -> AsyncIterator[OpenEpisodes]:
    """Set a benchmark up. At the end, cut off the open episodes, verify, and write the reports."""
    models = RunModels(options, seed=options.seed)

    async def check(benchmark: BaseBenchmark, problems: Sequence[Problem]) -> None:
        if preflight:
            await preflight(benchmark, problems)
        await check_models(models, problems, built_in=False)

    async with AsyncExitStack() as stack:
        if storage:
            stack.enter_context(storage.folder.writing())
        opening = open_context(options, benchmark_class, check, own_agent=True)
        context, store = await stack.enter_async_context(opening), None
        if storage:
            info = describe_run(context, storage, options.num_trials)
            begin_or_resume(storage.folder, info.model_copy(update={"caller_driven": True}))
            store = EpisodeStore(context, storage.folder)
            stack.callback(storage.write_reports, storage.folder.path)
        episodes = OpenEpisodes(context, models, store)
        stack.push_async_callback(episodes.verify)
        stack.push_async_callback(episodes.cut_off_all)
        yield episodes
