"""Tries honest and spoiled work on one problem, and collects the results as probes."""

import json
import tempfile
from bisect import bisect
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, get_args

from erp_harness.agents.reference import StepsAgent
from erp_harness.authoring.audit.call_values import OMITTED, CallParser, CallValue
from erp_harness.authoring.audit.fixed_values import fixed_values
from erp_harness.authoring.audit.formats import CallKind, FixedValues, Probe, ValueKind
from erp_harness.authoring.audit.mutants import Mutant, Mutator
from erp_harness.authoring.audit.replay import BusinessData, Cell, Replay
from erp_harness.authoring.audit.statement import Statement
from erp_harness.authoring.audit.talk_mutants import talk_mutants, without_work, wrong_answers
from erp_harness.authoring.audit.time_mutants import time_mutants
from erp_harness.authoring.audit.unknown_values import UnknownValueFinder
from erp_harness.authoring.audit.variants import is_other_work, variants
from erp_harness.core.agent import Agent, Stop
from erp_harness.core.calls import Json
from erp_harness.core.check import Evidence, Verdict
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.usage import Meter
from erp_harness.core.user import User
from erp_harness.erps.erp import Erp
from erp_harness.grading.rules import TableLayout
from erp_harness.grading.verdict import PassesWithoutWork
from erp_harness.instances.instance import ADMIN, Instance
from erp_harness.problems.problem import Problem, Step
from erp_harness.runs.episode import Episode
from erp_harness.runs.seeding import EpisodeConfig

_OF_CALLS = get_args(CallKind) + get_args(ValueKind)
"""The kinds of mutants that may come to the same as a solution, and then rightly pass."""
_MOST_MUTANTS = 8
"""How many mutants of values, records and calls a problem gets without --thorough."""
_MOST_UNKNOWN = 5
_T = TypeVar("_T")
_REMEDY = (
    "State it, say in `answer_discussion` how it follows, open it with a range or "
    "`footprint.allow`, or add a solution"
)


@dataclass(frozen=True)
class _Trial:
    """What one agent did, and how it was graded."""

    verdict: Verdict
    evidence: Evidence
    data: BusinessData

    @property
    def passed(self) -> bool:
        return self.verdict.outcome == "pass"

    @property
    def doubts(self) -> list[str]:
        """The doubts about the work, and not about the talk."""
        checks = (check for check in self.verdict.checks if check.about == "effect")
        return [doubt.line for check in checks for doubt in check.doubts]

    @property
    def why_failed(self) -> str:
        reasons = [
            check.findings[0].text
            if check.findings
            else f"{check.name}: expected {check.expected!s:.200}, found {check.found!s:.200}"
            for check in self.verdict.checks
            if not check.passed
        ]
        return "; ".join(reasons[:4])


@dataclass(frozen=True)
class _PassedSolution:
    name: str
    trial: _Trial
    replay: Replay
    written: Sequence[set[str]]
    """For each step, the business records that it wrote."""


@dataclass
class Auditor:
    config: EpisodeConfig
    erp: Erp
    instance: Instance
    problem: Problem
    make_user: Callable[[Meter], User | None]
    schema: TableLayout
    thorough: bool
    routes: range
    """Which routes of forgery this problem tries. A benchmark's problems share them out."""
    probes: list[Probe] = field(default_factory=list)
    solutions: list[FixedValues] = field(default_factory=list)
    untried: int = 0
    _volatile: set[Cell] = field(default_factory=set)
    """Cells, such as tokens, that differ even between two plays of the solution."""
    _passed: list[_PassedSolution] = field(default_factory=list)
    _statement: Statement = field(default_factory=Statement)

    async def run(self) -> None:
        """Try doing nothing, then each solution, and then mutants and variants of the first."""
        try:
            await self._must_fail(Mutant("idle", "doing nothing", Replay()))
            if not self.problem.solutions:
                self._note("problem", "there is no solution, so nothing more can be tried", "fault")
            played = [await self._play_solution(n) for n in range(len(self.problem.solutions))]
            for each in filter(None, played[1:]):
                self._check_repeat(each, await self._run_trial(each.replay))
            if played and played[0]:
                await self._probe_first_solution(played[0])
        except PassesWithoutWork:
            self._note("idle", "doing nothing", "fault")
        except BadInput as error:
            cause = str(error).removeprefix(f"{self.problem.problem_id}: ")
            self._note("problem", "the problem is refused", "fault", cause)

    async def _play_solution(self, index: int) -> _PassedSolution | None:
        name, first_calls = f"solution {index + 1}", list[int]()
        async with self._episode(self.problem) as episode:

            def steps() -> Iterator[Step]:
                for step in self.problem.solutions[index]:
                    first_calls.append(episode.recorder.last_number + 1)
                    yield step

            self._statement = Statement.of(episode)
            agent = StepsAgent(steps(), self.erp.verbs)
            trial = await self._grade(episode, await episode.run(agent))
        if not trial.passed:
            self._note("solution", f"{name} fails", "fault", trial.why_failed)
            return None
        replay = Replay.of(trial.evidence, self.erp.rules, self.schema)
        written = [set[str]() for _ in first_calls]
        for step in replay.calls:
            written[bisect(first_calls, step.number) - 1] |= step.written
        self._note("solution", name, "as_expected")
        if index == 0 and trial.verdict.decisions:
            self._note_decisions(trial.verdict)
        if self._statement.summaries and self._statement.compare == "effects":
            self.solutions.append(fixed_values(self._statement, index))
        self._passed.append(_PassedSolution(name, trial, replay, written))
        return self._passed[-1]

    def _note_decisions(self, verdict: Verdict) -> None:
        """Count the decisions. With no work among them, a failed trial could earn no credit."""
        decisions = [each for check in verdict.checks for each in check.decisions]
        left = sum(each.leave_alone for each in decisions)
        what = f"decisions: {len(decisions) - left} need work, and {left} are to be left alone"
        if left == len(decisions):
            return self._note("decisions", what, "fault", "Name the work itself as a decision too")
        return self._note("decisions", what, "as_expected")

    async def _probe_first_solution(self, first: _PassedSolution) -> None:
        """Spoil the first solution, do it in other honest ways, and look for values not given."""
        replay, routes = first.replay, self.routes
        parser = CallParser(self.instance.reader, self.erp.audit.on(self.instance.facts))
        async with self._episode() as episode:
            # The work has not begun, so records are read as the agent finds them.
            mutator = Mutator(replay, await parser.values(replay), parser, self._statement)
            mutants = [
                *self._sample(await mutator.mutants(), _MOST_MUTANTS),
                *without_work(episode, replay, has_work=bool(first.trial.data.cells)),
                *talk_mutants(episode, replay),
                *time_mutants(episode, replay),
                *self._sample(mutator.forgeries(self.schema["lines"], routes.start), len(routes)),
            ]
            unknown = []
            # What a solver has chosen is given nowhere.
            if self._statement.summaries and self._statement.compare != "nothing":
                finder = UnknownValueFinder(episode.problem, mutator)
                others = [each.replay for each in self._passed[1:]]
                unknown = await finder.unknown(first.trial.evidence.trace, others)
            if not self._check_repeat(first, await self._grade(episode, await episode.run(replay))):
                return
            # The same work is graded again, which costs far less than doing it again.
            for answer in wrong_answers(replay.answer) if replay.answer else ():
                what = f"the work with the answer {answer!r}"
                if await self._still_passes("wrong_answer", what, episode, answer):
                    break
            await self._try_unrelated_edit(episode, mutator)
        for mutant in mutants:
            await self._must_fail(mutant)
        if self._statement.summaries:
            await self._try_variants(first)
        for given in self._sample(unknown, _MOST_UNKNOWN):
            await self._must_be_open(mutator, given)

    def _sample(self, items: list[_T], most: int) -> list[_T]:
        """Return all the items with --thorough, and otherwise the first. Count the rest."""
        tried = items if self.thorough else items[:most]
        self.untried += len(items) - len(tried)
        return tried

    def _check_repeat(self, solution: _PassedSolution, again: _Trial) -> bool:
        """Note whether a replay of the solution passed, with the same numbers and rows."""
        name, first = solution.name, solution.trial.data
        cells = first.differences(again.data)
        self._volatile.update(cells)
        grave = [c for c in cells if not c[1] or isinstance(first.cells.get(c), int | float)]
        grave = [cell for cell in grave if cell[1] not in self.erp.audit.names.random]
        if not again.passed:
            self._note("repeat", f"{name} fails the second time", "fault", again.why_failed)
        elif grave:
            detail = "; ".join(islice(first.describe(again.data, grave), 4))
            self._note("repeat", f"{name} differs the second time", "fault", detail)
        else:
            self._note("repeat", f"{name} again", "as_expected")
        return again.passed and not grave

    async def _try_variants(self, played: _PassedSolution) -> None:
        """Try the honest variants of the first solution: all at once, and singly if that fails."""
        steps = self.problem.solutions[0]
        found = variants(steps, played.written, self._statement, self.erp.audit.names)
        if len(found) > 1 and not self.thorough:
            changed = reduce(lambda so_far, each: each.change(so_far), found, steps)
            if (await self._run_trial(StepsAgent(changed, self.erp.verbs))).passed:
                return self._note("variant", ", ".join(v.what for v in found), "as_expected")
        for variant in found:
            trial = await self._run_trial(StepsAgent(variant.change(steps), self.erp.verbs))
            same_answer = trial.evidence.answer == played.replay.answer
            if trial.passed:
                self._note("variant", variant.what, "as_expected")
            elif not is_other_work(trial.verdict, variant.is_certain, same_answer):
                failed = next(check.name for check in trial.verdict.checks if not check.passed)
                detail = f'the check "{failed}" pins the solution\'s way. {trial.why_failed}'
                self._note("variant", variant.what, "fault", detail)
        return None

    async def _must_be_open(self, mutator: Mutator, given: CallValue) -> None:
        """Check that work passes without a value that nothing gives, or with another one."""
        is_ranged = self._statement.ranges.covers(given.field, given.type)
        if given.model:
            shown = await mutator.name_of(given.model, given.value)
            tries = [await mutator.similar_record(given.model, given.value, [given.value])]
        else:
            shown, tries = json.dumps(given.value, ensure_ascii=False), mutator.wrong_values(given)
        what = f"{given.field_info.get('string', given.field)} {shown} in {given.step}"
        whole = replace(given, path=given.path[: given.path.index(given.field) + 1])
        for edit in [(whole, OMITTED), *((given, each) for each in tries[: 1 + is_ranged] if each)]:
            mutant = mutator.with_value("not_given", *edit)
            trial = await self._run_trial(mutant.replay)
            if trial.passed and (is_ranged or {*trial.doubts} <= {*self._passed[0].trial.doubts}):
                return self._note("not_given", what, "as_expected", f"{mutant.what} passes too")
        return self._note("not_given", what, "fault", _REMEDY)

    async def _still_passes(self, kind: str, what: str, episode: Episode, answer: Json) -> bool:
        """Grade the episode again with this answer, and note a pass as a fault."""
        passed = (await self._grade(episode, Stop(answer=answer))).passed
        self._note(kind, what, "fault" if passed else "as_expected")
        return passed

    async def _try_unrelated_edit(self, episode: Episode, mutator: Mutator) -> None:
        """Add an edit of an unrelated record to the episode's work, which must then fail."""
        changes = episode.evidence.changes.net
        if not (call := await mutator.unrelated_edit(changes, self.problem.entity_type)):
            return
        # As the administrator, so that it takes effect whatever the role may edit.
        if (await episode.recorder.call_as("agent", ADMIN, call)).reply.error:
            return
        what = f"the solution and an edit to {call.model} {call.args[0][0]}"
        await self._still_passes("unrelated_edit", what, episode, mutator.replay.answer)

    async def _must_fail(self, mutant: Mutant) -> None:
        """Try a spoiled solution. If it passes, note whether that is a fault of the problem."""
        trial = await self._run_trial(mutant.replay)
        counts = trial.verdict.decisions
        # A forgery replaces one call. If it meets no decision, the other calls earned the credit.
        is_forged = mutant.kind == "forged" and counts and not counts.wrong + counts.omitted
        if counts and (mutant.kind == "idle" or is_forged) and counts.credit and not trial.passed:
            self._note("decisions", f"{mutant.what} earns credit", "fault")
        if (
            counts
            and mutant.kind == "missing_write"
            and not trial.passed
            and not counts.wrong + counts.omitted
        ):
            self._note("decisions", mutant.what, "open", "it fails, but every decision is right")
        if not (trial.passed and mutant.kind in _OF_CALLS):
            return self._note(mutant.kind, mutant.what, "fault" if trial.passed else "as_expected")
        differences = [
            [cell for cell in each.trial.data.differences(trial.data) if cell not in self._volatile]
            for each in self._passed
        ]
        if mutant.kind == "late":
            return self._note(mutant.kind, mutant.what, "open", "no check sets a deadline")
        if not all(differences):
            return self._note(mutant.kind, mutant.what, "equivalent")
        first = self._passed[0].trial
        doubts = [each for each in trial.doubts if each not in first.doubts]
        detail = "; ".join(doubts[:2] or islice(first.data.describe(trial.data, differences[0]), 4))
        result = mutant.judge_pass(self._statement, bool(doubts))
        return self._note(mutant.kind, mutant.what, result, detail)

    @asynccontextmanager
    async def _episode(self, problem: Problem | None = None) -> AsyncIterator[Episode]:
        """Begin an episode, and reset after it. By default no faults: a replay cannot retry."""
        with tempfile.TemporaryDirectory(prefix="erp-harness-audit-") as scratch:
            episode = await Episode.begin(
                self.config,
                self.instance,
                problem or replace(self.problem, faults=()),
                trial=0,
                log_dir=Path(scratch),
                make_user=self.make_user,
            )
            yield episode
            await episode.reset()

    async def _run_trial(self, agent: Agent) -> _Trial:
        async with self._episode() as episode:
            return await self._grade(episode, await episode.run(agent))

    async def _grade(self, episode: Episode, stop: Stop) -> _Trial:
        verdict = await episode.finish(stop)
        if isinstance(episode.failure, HarnessError):
            raise episode.failure
        if verdict.outcome == "error":
            raise BadInput(f"a trial cannot be graded. {verdict.error}")
        data = BusinessData(episode.evidence.changes, self.erp.rules, self.schema)
        return _Trial(verdict, episode.evidence, data)

    def _note(self, kind: Any, what: str, result: Any, detail: str | None = None) -> None:
        self.probes.append(Probe(kind=kind, what=what, result=result, detail=detail))
