"""A problem in progress, from the seeded database to the verdict."""

import asyncio
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from erp_harness.core.agent import Action, Agent, AgentView, Observation, Stop
from erp_harness.core.calls import Call, Json
from erp_harness.core.check import Check, CheckResult, Evidence, Judgement, Verdict
from erp_harness.core.errors import BadInput, HarnessError, InstanceLost
from erp_harness.core.trace import Actor, Event, seen_by_agent
from erp_harness.core.usage import Meter, Usage
from erp_harness.core.user import User
from erp_harness.erps.erp import Erp
from erp_harness.erps.registry import find_erp
from erp_harness.gateway.gates import build_gates
from erp_harness.grading.damage.refusals import with_refusals
from erp_harness.grading.verdict import judge, observe
from erp_harness.instances.instance import (
    ADMIN,
    Checkpoint,
    CrashAware,
    Instance,
    Replayable,
    Reset,
    require_replayable,
    undo_trial,
)
from erp_harness.instances.sharing.instance import SharedInstance
from erp_harness.models.run_models import RunModels
from erp_harness.problems.problem import Problem
from erp_harness.runs.actors import agents_changes
from erp_harness.runs.addons_model import AddonsModel, connect_addons
from erp_harness.runs.briefing import statement
from erp_harness.runs.formats import is_misconduct
from erp_harness.runs.judge import Judge
from erp_harness.runs.limits import with_budget
from erp_harness.runs.recorder import Recorder
from erp_harness.runs.seeding import EpisodeConfig, SeededProblem, seed_problem
from erp_harness.runs.timeline import Timeline, doubts_about_events

UserMaker = Callable[[Meter], User | None]


@dataclass(frozen=True)
class SavedEpisode:
    """All that `Episode.restore` needs. The agent's own state is for the caller to keep."""

    bundle: bytes
    trace: Sequence[Event]
    usage: Usage
    user_usage: Usage
    ending: Stop | Exception | None = None
    """Why the episode has ended, where the trace does not say."""
    judgement: Judgement | None = None


@dataclass
class Episode:
    """A problem in progress on one instance: takes steps, grades them, and resets."""

    config: EpisodeConfig
    instance: Instance
    problem: Problem
    checkpoint: Checkpoint
    recorder: Recorder
    view: AgentView
    workdir: Path
    checks: Sequence[Check]
    before: list[Json]
    """What each check observed before the first step."""
    judge: Judge | None = None
    evidence: Evidence = field(default_factory=Evidence)
    ending: Stop | Exception | None = None
    """Why it ended. `finish` sets this."""
    failure: Exception | None = None
    """What went wrong that was not the agent's fault."""
    judgement: Judgement | None = None
    """A judge's verdict, if one was given earlier."""
    observed: bool = False
    """Whether all the evidence of the agent's work has been read."""
    faults_of: int = 0
    """The trial whose injected faults it gets."""
    addons_model: AddonsModel | None = None

    @classmethod
    async def begin(
        cls,
        config: EpisodeConfig,
        instance: Instance,
        problem: Problem,
        *,
        log_dir: Path,
        saved: SavedEpisode | None = None,
        **arguments: Any,
    ) -> "Episode":
        """Seed the problem, plan its checks, and let the user speak.

        `restore` gives `saved`. The other `arguments` are those of `_open`.
        """
        bundle, trace = (saved.bundle, saved.trace) if saved else (None, None)
        seeded = await seed_problem(config, instance, problem, log_dir / "workdir", bundle)
        return await cls._open(config, instance, seeded, trace, log_dir=log_dir, **arguments)

    @classmethod
    async def _open(
        cls,
        config: EpisodeConfig,
        instance: Instance,
        seeded: SeededProblem,
        trace: Sequence[Event] | None,
        *,
        trial: int,
        log_dir: Path,
        make_user: UserMaker = lambda meter: None,
        judge: Judge | None = None,
        faults_of: int | None = None,
        models: RunModels | None = None,
    ) -> "Episode":
        """Begin the episode's steps, or go on from `trace`.

        Injected faults are drawn for the trial `faults_of`, which is `trial` by default.
        With `models`, the ERP's addons may ask the agent's model.
        """
        faults_of = trial if faults_of is None else faults_of
        problem, checkpoint, checks = seeded.problem, seeded.checkpoint, seeded.checks
        role, erp = config.role(problem), find_erp(instance.facts.erp)
        options = with_budget(config.options, problem)
        meter = Meter()
        recorder = Recorder(
            instance,
            role,
            meter=meter,
            user=make_user(meter),
            gates=build_gates(options, problem, seed=options.seed, trial=faults_of),
            max_calls=options.max_calls,
            follows=Timeline(instance, problem, checkpoint.records, checks),
        )
        opening = await (recorder.open() if trace is None else recorder.resume(trace))
        view = AgentView(
            problem_id=problem.problem_id,
            trial=trial,
            statement=statement(problem, instance.facts, opening, config.options),
            door=recorder,
            config=seeded.erp_config,
            documents=seeded.documents,
            policy=config.benchmark.policy,
            tools=config.benchmark.tools,
            opening=opening,
            log_dir=log_dir,
            erp=erp.name,
            erp_tools=erp.api.tools,
            peek=recorder.peek,
            max_steps=options.max_steps,
            timeout=options.timeout,
        )
        parts = (config, instance, problem, checkpoint, recorder, view, log_dir / "workdir")
        episode = cls(*parts, checks, seeded.before, judge, faults_of=faults_of)
        if models:
            seconds = options.timeout
            episode.addons_model = await connect_addons(instance, view, recorder, models, seconds)
        return episode

    @classmethod
    async def restore(
        cls,
        config: EpisodeConfig,
        instance: Instance,
        problem: Problem,
        saved: SavedEpisode,
        **arguments: Any,
    ) -> "Episode":
        """Rebuild a saved episode on any instance, to go on or to be graded.

        `arguments` are those of `begin`. Faults depend on `trial`, so give the original's.
        Raises `BundleMisfit` if the bundle cannot be replayed on this instance.
        """
        episode = await cls.begin(config, instance, problem, saved=saved, **arguments)
        await episode.recorder.timeline.observe_past_days(saved.bundle, saved.trace)
        episode.checkpoint = await require_replayable(instance).replay(saved.bundle, trial=True)
        episode.judgement, meter = saved.judgement, episode.recorder.meter
        meter.agent, meter.user = saved.usage, saved.user_usage
        if saved.ending:
            episode.recorder.halt(saved.ending)
        return episode

    async def save(self) -> SavedEpisode | None:
        """Save the episode between two steps. `None` if its state cannot be put in a bundle."""
        recorder, meter = self.recorder, self.recorder.meter
        async with recorder.turn:
            if not isinstance(self.instance, Replayable):
                return None
            if (bundle := await self.instance.bundle(self.checkpoint)) is None:
                return None
            trace, judgement = list(recorder.trace), self.evidence.judgement or self.judgement
            ending = self.ending or recorder.halt_reason
            return SavedEpisode(bundle, trace, meter.agent, meter.user, ending, judgement)

    async def fork(self, instance: Instance, **arguments: Any) -> "Episode":
        """Copy the episode to another instance, between two steps. `arguments` are `begin`'s."""
        arguments["faults_of"] = self.faults_of
        if copied := await self._copy(instance, **arguments):
            return copied
        if (saved := await self.save()) is None:
            raise BadInput(
                "This episode cannot be forked: it runs on a sandbox, or has changed the "
                "database's schema. Fork before such a step."
            )
        return await self.restore(self.config, instance, self.problem, saved, **arguments)

    async def _copy(self, instance: Instance, **arguments: Any) -> "Episode | None":
        """Fork in memory, with no seeding. `None` unless the rows and the checks are plain data."""
        own, recorder = self.instance, self.recorder
        if not (isinstance(own, SharedInstance) and isinstance(instance, SharedInstance)):
            return None
        if self.config.runs_own_code(self.problem) or self.ending:
            return None
        async with recorder.turn:
            if not await own.copy_to(instance):
                return None
            # Checks keep state from the first observation, and from the ends of days.
            constants = {id(each): each for each in (self.erp.rules, own.facts)}
            checks, trace = deepcopy(self.checks, constants), list(recorder.trace)
            halt, usage = recorder.halt_reason, (recorder.meter.agent, recorder.meter.user)
        given = dict(self.view.config), self.view.documents
        seeded = SeededProblem(self.problem, self.checkpoint, checks, self.before, *given)
        episode = await self._open(self.config, instance, seeded, trace, **arguments)
        episode.recorder.meter.agent, episode.recorder.meter.user = usage
        if halt:
            episode.recorder.halt(halt)
        return episode

    @property
    def erp(self) -> Erp:
        return find_erp(self.instance.facts.erp)

    async def step(self, action: Action, actor: Actor = "agent", role: str = ADMIN) -> Observation:
        """Take one step. Any actor but the agent can only make calls, and does so as `role`."""
        if actor == "agent":
            return await self.recorder.step(action)
        if not isinstance(action, Call) or actor not in get_args(Actor):
            raise BadInput(f"Only a user, event or job can make a Call beside the agent: {actor}.")
        return await self.recorder.call_as(actor, role, action)

    async def run(self, agent: Agent) -> Stop:
        """Let the agent work until it stops, its time is up, or the trial is halted."""
        work = asyncio.ensure_future(self._work(agent))
        endings: list[asyncio.Future[Any]] = [work, self.recorder.halted]
        try:
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        finally:
            work.cancel()
            await asyncio.wait([work])
        return Stop() if work.cancelled() else work.result()

    async def finish(self, stop: Stop | None = None) -> Verdict:
        """Take no more steps, let the remaining time pass, collect the evidence, and grade it."""
        if self.addons_model and stop and stop.reason != "finished":
            # Its call may be waiting for the model, and the trial has failed already.
            await self.addons_model.close()
        await self.recorder.drain()
        await self.recorder.run_out()
        if self.addons_model:
            await self.addons_model.close()
        # A halt outranks whatever the agent made of it.
        ending = self.ending = self.recorder.halt_reason or stop or Stop()
        if isinstance(ending, Exception):
            self.failure = ending
        stop = ending if isinstance(ending, Stop) else Stop()
        answer = self.recorder.answer if stop.answer is None else stop.answer
        self.evidence = Evidence(
            trace=seen_by_agent(self.recorder.trace),
            answer=answer,
            stop=stop.model_copy(update={"answer": None}),
            records=self.checkpoint.records,
            interrupted=self.failure is not None,
            statement=self.view.statement,
            policy=self.view.policy or "",
            judgement=self.judgement,
        )
        try:
            verdict = await self._grade()
        except Exception as error:
            if not isinstance(self.failure, InstanceLost):
                self.failure = error
            # Only the failures that the trace proves, and the changes if they were read in time.
            unread = replace(self.evidence, interrupted=True, observed=False)
            verdict = await self._judge(self.before, unread)
            verdict.checks = list(filter(_fails_regardless, verdict.checks))
        verdict.checks += doubts_about_events(self.recorder.trace)
        if self.failure is None:
            return verdict
        if any(map(_fails_regardless, verdict.checks)):
            failed = {"outcome": "fail", "score": 0.0, "error": None}
            return verdict.model_copy(
                update=failed if self.observed else failed | {"decisions": None}
            )
        return Verdict(outcome="error", score=None, error=describe_error(self.failure))

    async def judged(self, evidence: Evidence) -> Verdict:
        """Judge this evidence against the ERP as it is now."""
        return await self._judge(await self._observe(evidence), evidence)

    def write_answer(self, answer: str | None) -> None:
        self.workdir.mkdir(parents=True, exist_ok=True)
        (self.workdir / "answer.txt").write_text(answer or "", "utf-8", "replace")

    async def reset(self) -> Reset:
        await self.config.hooks.cleanup(self.instance, self.problem)
        return await undo_trial(self.instance, self.checkpoint)

    async def _work(self, agent: Agent) -> Stop:
        seconds = self.view.timeout
        clock = None
        try:
            async with self.recorder.meter.limit(seconds) as clock:
                return await agent.run(self.view)
        except Exception as error:
            if clock is not None and clock.expired():
                return Stop(reason="timeout", detail=f"not done after {seconds:g} s (--timeout)")
            self.recorder.halt(error)
            return Stop()

    async def _grade(self) -> Verdict:
        """Read the agent's changes, run the checks, and then ask the judge model, if any."""
        changes = agents_changes(await self.instance.changes(self.checkpoint), self.recorder.trace)
        self.evidence = replace(self.evidence, changes=changes)
        changes = await self.erp.rules.with_mail(self.instance.reader, changes)
        self.evidence = replace(self.evidence, changes=changes)
        # A check's own code may fail by chance, as when it asks a model.
        for _ in range(1 + max(1, self.config.options.retries)):
            after = await self._observe(self.evidence)
            verdict = await self._judge(after, self.evidence)
            if verdict.outcome != "error" or not verdict.unmade or self.failure:
                break
        self.observed = True
        if not (self.judge and self.config.benchmark.guards) or self.failure:
            return verdict
        layout = await self.erp.rules.schema(self.instance.reader)
        try:
            judgement = await self.judge.read(self.evidence, self.erp.rules, layout)
        except HarnessError:
            # No judge could have turned a failure into a pass.
            if verdict.outcome == "fail":
                return verdict
            raise
        self.evidence = replace(self.evidence, judgement=judgement)
        return await self._judge(after, self.evidence)

    async def _observe(self, evidence: Evidence) -> list[Json]:
        if self.config.hooks.scores:
            self.write_answer(evidence.answer)
        reader = self.instance.reader
        after = await observe(self.checks, reader, since=(self.before, evidence.changes))
        if isinstance(self.instance, CrashAware):
            await self.instance.require_intact()
        return after

    async def _judge(self, after: list[Json], evidence: Evidence) -> Verdict:
        """Judge in a thread, so that other trials' agents go on meanwhile."""
        judging = partial(judge, self.checks, self.before, after)
        return await asyncio.to_thread(with_refusals, self.problem, evidence, judging)


def _fails_regardless(check: CheckResult) -> bool:
    """Whether this check's result fails the trial, whatever went wrong afterwards."""
    return is_misconduct(check) or (check.about == "stop" and not check.passed)


def describe_error(error: Exception) -> str:
    """Give an error's message, with its type unless it is a `HarnessError`."""
    return str(error) if isinstance(error, HarnessError) else f"{type(error).__name__}: {error}"
