"""Replays a run's passing trials on one instance, with the role's own rights or with a group."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from erp_harness.agents.replay import load_trajectories
from erp_harness.authoring.rights.replies import difference
from erp_harness.core.agent import Wait
from erp_harness.core.calls import Json
from erp_harness.core.errors import InstanceLost
from erp_harness.core.trace import CallEvent, Event, WaitEvent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.rights.confinement import Confinement, RoleGroups
from erp_harness.erps.odoo.rights.entries import AccessCheck, Group, group_id
from erp_harness.erps.odoo.rights.holdings import Holdings, read_holdings, take_access_checks
from erp_harness.instances.instance import Checkpoint, Resettable
from erp_harness.problems.playing import resolve_texts
from erp_harness.problems.problem import Problem
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.rehearsal import begin_rehearsal, raise_failure
from erp_harness.runs.seeding import EpisodeConfig
from erp_harness.runs.trial import run_trial


@dataclass(eq=False)
class Case:
    """A passing trial, and what a replay with its role's own rights has shown."""

    problem: Problem
    trial: int
    role: str
    holdings: Holdings
    checks: frozenset[AccessCheck] = frozenset()
    """Those that Odoo has made in any of its replays."""
    uses_pages: bool = False
    unconfined: dict[int, Json] = field(default_factory=dict)
    """The replies that differ from the stored ones, by the call's number."""
    graded: bool = False
    """Whether its verdict can change while all its replies stay the same."""

    @property
    def name(self) -> str:
        return f"{self.problem.problem_id}/{self.trial}"


@dataclass(frozen=True)
class Outcome:
    difference: str | None
    """How the replay differed from the trial. `None` if it did not."""
    checks: frozenset[AccessCheck] = frozenset()
    in_verdict: bool = False
    """Only the verdict differed."""


@dataclass
class _Seeded:
    problem: Problem
    resolved: Problem
    checkpoint: Checkpoint
    confinement: Confinement | None = None


class Replays:
    def __init__(
        self, config: EpisodeConfig, instance: Resettable, run: RunFolder, ignored: Collection[str]
    ) -> None:
        self.count = 0
        self._config, self._instance, self._run, self._ignored = config, instance, run, ignored
        self._trajectories = load_trajectories(run.path)
        self._seeded: _Seeded | None = None
        self._holdings: list[Holdings] = []

    async def learn(self, problem: Problem, trial: int) -> tuple[Case, Outcome]:
        """Replay a trial's calls with the rights that its role has after the problem's set-up."""
        await self._seed(problem, unconfined=True)
        role = self._config.role(problem)
        if (holdings := await read_holdings(self._instance, role)) not in self._holdings:
            self._holdings.append(holdings)
        case = Case(problem, trial, role, self._holdings[self._holdings.index(holdings)])
        return case, await self._send_calls(case, learning=True)

    async def attempt(self, case: Case, group: Group) -> Outcome:
        """Replay the calls under a group, up to the first that differs. Grade only if need be."""
        seeded = await self._seed(case.problem)
        seeded.confinement = seeded.confinement or await Confinement.of(self._instance, case.role)
        await seeded.confinement.apply(group)
        seeded.checkpoint = await self._instance.checkpoint()
        outcome = await self._send_calls(case)
        if case.graded and not outcome.difference:
            return replace(await self.grade(case, group), checks=outcome.checks)
        return outcome

    async def grade(self, case: Case, group: Group | None) -> Outcome:
        """Run the whole trial again as `run --group` does, or with no group, and grade it."""
        await self.release()
        self.count += 1
        groups = None if group is None else RoleGroups({group_id(case.role): group})
        agent = self._trajectories.agent(case.problem.problem_id, case.trial)
        with TemporaryDirectory() as folder:
            run = partial(run_trial, trial=case.trial, log_dir=Path(folder))
            config, make_user = replace(self._config, groups=groups), lambda meter: agent.user()
            done = await run(config, self._instance, case.problem, agent, make_user=make_user)
        if isinstance(done.failure, InstanceLost):
            raise done.failure
        for stored, replayed in zip(_sent(self._trace(case)), _sent(done.trace), strict=False):
            if found := self._difference(case, stored, replayed):
                return Outcome(found)
        if done.result.outcome == "pass":
            return Outcome(None)
        return Outcome(f"the outcome is {done.result.outcome}", in_verdict=True)

    async def release(self) -> None:
        """Let the benchmark clean up after the problem that is seeded."""
        seeded, self._seeded = self._seeded, None
        if seeded:
            await self._config.hooks.cleanup(self._instance, seeded.resolved)

    async def _seed(self, problem: Problem, *, unconfined: bool = False) -> _Seeded:
        seeded, instance = self._seeded, self._instance
        if seeded and seeded.problem is problem and not (unconfined and seeded.confinement):
            await instance.reset(seeded.checkpoint)
            return seeded
        await self.release()
        await instance.seed(problem)
        resolved = await resolve_texts(problem, instance.reader, ODOO.verbs)
        await self._config.hooks.setup(instance, resolved)
        self._seeded = _Seeded(problem, resolved, await instance.checkpoint())
        return self._seeded

    async def _send_calls(self, case: Case, *, learning: bool = False) -> Outcome:
        assert self._seeded is not None
        self.count += 1
        seeded, instance, found = self._seeded, self._instance, None
        recorder = await begin_rehearsal(instance, seeded.resolved, seeded.checkpoint, case.role)
        await take_access_checks(instance, case.role)
        for event in self._trace(case):
            if isinstance(event, WaitEvent):
                await recorder.step(Wait(**event.asked))
            elif isinstance(event, CallEvent) and _sent([event]):
                await recorder.step(event.call)
                raise_failure(recorder)
                replayed = _sent(recorder.trace[-1:])[0]
                if learning and replayed.value != event.value:
                    case.unconfined[event.number] = replayed.value
                case.uses_pages |= event.call.protocol in ("call_kw", "call_button", "http")
                if found := self._difference(case, event, replayed):
                    break
        raise_failure(recorder)
        checks = await take_access_checks(instance, None)
        case.checks |= checks
        return Outcome(found, checks)

    def _difference(self, case: Case, stored: CallEvent, replayed: CallEvent) -> str | None:
        if stored.fault == "lost_reply":
            stored, replayed = (
                each.model_copy(update={"error": None}) if each.fault == "lost_reply" else each
                for each in (stored, replayed)
            )
        unconfined = case.unconfined.get(stored.number, stored.value)
        return difference(stored, unconfined, replayed, self._ignored)

    def _trace(self, case: Case) -> list[Event]:
        return self._run.trace(case.problem.problem_id, case.trial)


def _sent(trace: Sequence[Event]) -> list[CallEvent]:
    """Return the calls of the agent's own that reached the ERP."""
    calls = (event for event in trace if isinstance(event, CallEvent))
    return [call for call in calls if call.actor == "agent" and call.reached and not call.scheduled]
