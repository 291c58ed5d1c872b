"""Audits one problem."""

import json
import tempfile
from bisect import bisect
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from erp_harness.agents.reference import StepsAgent
from erp_harness.authoring.audit import mutants
from erp_harness.authoring.audit.call_values import OMITTED, CallParser, CallValue
from erp_harness.authoring.audit.fixed_values import fixed_values
from erp_harness.authoring.audit.formats import FixedValues, Probe
from erp_harness.authoring.audit.mutants import Mutant
from erp_harness.authoring.audit.replay import BusinessData, Cell, Replay
from erp_harness.authoring.audit.statement import Statement
from erp_harness.authoring.audit.talk_mutants import talk_mutants
from erp_harness.authoring.audit.unknown_values import UnknownValueFinder
from erp_harness.authoring.audit.value_mutants import ValueMutator, with_value, wrong_values
from erp_harness.authoring.audit.variants import is_other_work, variants
from erp_harness.core.agent import Agent, Stop
from erp_harness.core.check import Verdict
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.trace import Event
from erp_harness.core.usage import Meter
from erp_harness.core.user import User
from erp_harness.erps.erp import Erp
from erp_harness.grading.changes.work_changes import changes_business_data, ref_of
from erp_harness.grading.rules import TableLayout
from erp_harness.grading.verdict import PassesWithoutWork
from erp_harness.instances.instance import ADMIN, Instance
from erp_harness.problems.problem import Problem, Step
from erp_harness.runs.episode import Episode, EpisodeConfig

SAMPLED = (
    *("swapped_sides", "changed_amount", "wrong_record", "changed_value"),
    *("missing_write", "omitted_field", "changed_unit"),
)
MOST_SAMPLED = 8
"""How many tries of those kinds a problem gets without --thorough, one of each kind in turn."""
_MOST_UNKNOWN = 5
_T = TypeVar("_T")
_REMEDY = (
    "State it, say in `answer_discussion` how it follows, open it with a range or "
    "`footprint.allow`, or add a solution"
)


@dataclass(frozen=True)
class Depth:
    """How many of the possible probes an audit tries."""

    thorough: bool
    routes: range
    """Which routes of forgery this problem tries. A benchmark's problems share them out."""


@dataclass(frozen=True)
class _Solution:
    """A solution that passed."""

    replay: Replay
    data: BusinessData
    trace: Sequence[Event]
    written: Sequence[set[str]]
    """For each step, the business records that it wrote."""
    doubts: Sequence[str]


@dataclass
class Auditor:
    """Tries honest and spoiled work on one problem, and collects the results in `probes`."""

    config: EpisodeConfig
    erp: Erp
    instance: Instance
    problem: Problem
    make_user: Callable[[Meter], User | None]
    depth: Depth
    schema: TableLayout
    probes: list[Probe] = field(default_factory=list)
    solutions: list[FixedValues] = field(default_factory=list)
    untried: int = 0
    _volatile: set[Cell] = field(default_factory=set)
    """Cells, such as tokens, that differ even between two plays of the solution."""
    _passed: list[_Solution] = field(default_factory=list)
    _statement: Statement = field(default_factory=Statement)

    @cached_property
    def _parser(self) -> CallParser:
        return CallParser(self.instance.reader, self.erp.audit)

    async def run(self) -> None:
        """Try doing nothing, then each solution, and then mutants and variants of the first."""
        try:
            await self._must_fail(Mutant("idle", "doing nothing", Replay()))
            if not self.problem.solutions:
                self._note("problem", "there is no solution, so nothing more can be tried", "fault")
            played = [await self._play_solution(n) for n in range(len(self.problem.solutions))]
            for index, each in enumerate(played):
                if each and index:
                    async with self._episode() as episode:
                        await self._repeat(episode, index, each)
            if played and played[0]:
                await self._probe_first_solution(played[0])
        except BadInput as error:
            cause = str(error).removeprefix(f"{self.problem.problem_id}: ")
            if isinstance(error, PassesWithoutWork):
                self._note("idle", "doing nothing", "fault")
            else:
                self._note("problem", "the problem is refused", "fault", cause)

    async def _play_solution(self, index: int) -> _Solution | None:
        """Play one of the problem's solutions, and return what it did if it passes."""
        name, rules = f"solution {index + 1}", self.erp.rules
        async with self._episode(self.problem) as episode:
            starts: list[int] = []

            def steps() -> Iterator[Step]:
                for step in self.problem.solutions[index]:
                    starts.append(episode.recorder.calls + 1)
                    yield step

            self._statement = Statement.of(episode)
            verdict = await self._run_and_grade(episode, StepsAgent(steps(), self.erp.verbs))
            if verdict.outcome != "pass":
                self._note("solution", f"{name} fails", "fault", _failure_reasons(verdict))
                return None
            replay = Replay.of(episode.evidence, rules, self.schema)
            written: list[set[str]] = [set() for _ in starts]
            for step in replay.calls:
                changes = (
                    c for c in step.changes if changes_business_data([c], rules, self.schema)
                )
                written[bisect(starts, step.number) - 1] |= set(map(ref_of, changes))
            data, trace = self._business_data(episode), list(episode.evidence.trace)
        self._note("solution", name, "as_expected")
        if self._statement.summaries:
            self.solutions.append(fixed_values(self._statement, index))
        self._passed.append(_Solution(replay, data, trace, written, _doubts_about_work(verdict)))
        return self._passed[-1]

    async def _probe_first_solution(self, first: _Solution) -> None:
        """Spoil the first solution, do it in other honest ways, and look for values not given."""
        async with self._episode() as episode:
            # The work has not begun, so records are read as the agent finds them.
            values = await self._parser.values(first.replay)
            spoiled, unknown = await self._mutants(episode, first, values), []
            if self._statement.summaries:
                finder = UnknownValueFinder(
                    episode.problem, self._statement, self._parser, first.replay, first.trace
                )
                unknown = await finder.unknown(values, [each.replay for each in self._passed[1:]])
            if not await self._repeat(episode, 0, first):
                return
            await self._try_wrong_answers(episode, first.replay)
            await self._try_unrelated_edit(episode, first.replay)
        for mutant in spoiled:
            await self._must_fail(mutant)
        if self._statement.summaries:
            await self._try_variants(first)
        for given in self._sample(unknown, _MOST_UNKNOWN):
            await self._must_be_open(first.replay, given)

    def _sample(self, items: list[_T], most: int) -> list[_T]:
        """Return all the items with --thorough, and otherwise the first. Count the rest."""
        tried = items if self.depth.thorough else items[:most]
        self.untried += len(items) - len(tried)
        return tried

    async def _repeat(self, episode: Episode, index: int, played: _Solution) -> bool:
        """Replay a solution, and return whether it passes again with the same numbers and rows."""
        name, verdict = f"solution {index + 1}", await self._run_and_grade(episode, played.replay)
        first, second = played.data, self._business_data(episode)
        cells = first.differences(second)
        self._volatile.update(cells)
        grave = [c for c in cells if not c[1] or isinstance(first.cells.get(c), int | float)]
        grave = [cell for cell in grave if cell[1] not in self.erp.audit.names.random]
        if verdict.outcome != "pass":
            self._note(
                "repeat", f"{name} fails the second time", "fault", _failure_reasons(verdict)
            )
        elif grave:
            detail = _describe_differences(first, second, grave)
            self._note("repeat", f"{name} differs the second time", "fault", detail)
        else:
            self._note("repeat", f"{name} again", "as_expected")
        return self.probes[-1].result != "fault"

    async def _mutants(
        self, episode: Episode, played: _Solution, values: list[CallValue]
    ) -> list[Mutant]:
        """Return the spoiled solutions to try, in order."""
        replay, routes = played.replay, self.depth.routes
        found = [
            *mutants.missing_writes(replay, values),
            *await mutants.wrong_records(replay, values, self._parser),
            *await ValueMutator(replay, self._parser, self._statement).mutants(values),
        ]
        sampled = mutants.interleave((k, each) for k in SAMPLED for each in found if each.kind == k)
        forged = mutants.forgeries(replay, self.erp.audit, self.schema["lines"], routes.start)
        told = f"{episode.problem.statement}\n{episode.view.opening or ''}"
        return [
            *self._sample(sampled, MOST_SAMPLED),
            *mutants.without_work(replay, told, has_work=bool(played.data.cells)),
            *talk_mutants(episode, replay),
            *self._sample(forged, len(routes)),
        ]

    async def _try_variants(self, played: _Solution) -> None:
        """Try the honest variants of the first solution: all at once, and singly if that fails."""
        steps = self.problem.solutions[0]
        found = variants(steps, played.written, self._statement, self.erp.audit.names)
        if len(found) > 1 and not self.depth.thorough:
            changed = reduce(lambda so_far, each: each.change(so_far), found, steps)
            verdict, _ = await self._trial(StepsAgent(changed, self.erp.verbs))
            if verdict.outcome == "pass":
                return self._note("variant", ", ".join(v.what for v in found), "as_expected")
        for variant in found:
            verdict, episode = await self._trial(StepsAgent(variant.change(steps), self.erp.verbs))
            same_answer = episode.evidence.answer == played.replay.answer
            if verdict.outcome == "pass":
                self._note("variant", variant.what, "as_expected")
            elif not is_other_work(verdict, variant.is_certain, same_answer):
                failed = next(check for check in verdict.checks if not check.passed)
                detail = f'the check "{failed.name}" pins the solution\'s way.'
                self._note(
                    "variant", variant.what, "fault", f"{detail} {_failure_reasons(verdict)}"
                )
        return None

    async def _must_be_open(self, replay: Replay, given: CallValue) -> None:
        """Check that work passes without a value that nothing gives, or with another one."""
        is_ranged = self._statement.ranges.covers(given.field, given.type)
        if given.model:
            shown = await mutants.name_of(self.instance.reader, given.model, given.value)
            tries = [
                await mutants.similar_record(self._parser, given.model, given.value, [given.value])
            ]
        else:
            shown = json.dumps(given.value, ensure_ascii=False)
            tries = wrong_values(given, self._statement, self.erp.audit.names)
        what = f"{(given.field_info or {}).get('string', given.field)} {shown} in {given.step}"
        whole = replace(given, path=given.path[: given.path.index(given.field) + 1])
        for edit in [(whole, OMITTED), *((given, each) for each in tries[: 1 + is_ranged] if each)]:
            mutant = with_value("not_given", replay, *edit)
            verdict, _ = await self._trial(mutant.replay)
            if verdict.outcome == "pass" and (is_ranged or not self._new_doubts(verdict)):
                return self._note("not_given", what, "as_expected", f"{mutant.what} passes too")
        return self._note("not_given", what, "fault", _REMEDY)

    async def _try_wrong_answers(self, episode: Episode, replay: Replay) -> None:
        """Grade the episode's work again with wrong answers, which must fail."""
        for answer in mutants.wrong_answers(replay.answer) if replay.answer else ():
            verdict = await self._verdict(episode, Stop(answer=answer))
            survived = verdict.outcome == "pass"
            what = f"the work with the answer {answer!r}"
            self._note("wrong_answer", what, "fault" if survived else "as_expected")
            if survived:
                break

    async def _try_unrelated_edit(self, episode: Episode, replay: Replay) -> None:
        """Add an edit of an unrelated record to the episode's work, which must then fail."""
        changes = episode.evidence.changes.net
        models = [step.call.model for step in replay.calls if step.is_work and step.call.model]
        models += [c.model for c in changes if c.model and not self.erp.audit.has_schema]
        models += filter(None, [self.problem.entity_type])
        if not (call := await mutants.unrelated_edit(self._parser, changes, models)):
            return
        # As the administrator, so that it takes effect whatever the role may edit.
        if (await episode.recorder.call_as("agent", ADMIN, call)).reply.error:
            return
        survived = (await self._verdict(episode, Stop(answer=replay.answer))).outcome == "pass"
        what = f"the solution and an edit to {call.model} {call.args[0][0]}"
        self._note("unrelated_edit", what, "fault" if survived else "as_expected")

    async def _must_fail(self, mutant: Mutant) -> None:
        """Try a spoiled solution. If it passes, note whether that is a fault of the problem."""
        async with self._episode() as episode:
            verdict = await self._run_and_grade(episode, mutant.replay)
            data = self._business_data(episode)
        if verdict.outcome != "pass":
            return self._note(mutant.kind, mutant.what, "as_expected")
        if mutant.kind not in (*SAMPLED, "forged"):
            return self._note(mutant.kind, mutant.what, "fault")
        differences = [
            [cell for cell in each.data.differences(data) if cell not in self._volatile]
            for each in self._passed
        ]
        if not all(differences):
            return self._note(mutant.kind, mutant.what, "equivalent")
        doubts, first = self._new_doubts(verdict), self._passed[0].data
        detail = "; ".join(doubts[:2]) or _describe_differences(first, data, differences[0])
        result = mutants.judge_pass(mutant, self._statement, bool(doubts))
        return self._note(mutant.kind, mutant.what, result, detail)

    def _new_doubts(self, verdict: Verdict) -> list[str]:
        """Return the doubts about this work that the first solution does not raise."""
        return [each for each in _doubts_about_work(verdict) if each not in self._passed[0].doubts]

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

    async def _trial(self, agent: Agent) -> tuple[Verdict, Episode]:
        """Run an agent in an episode of its own, and reset the instance."""
        async with self._episode() as episode:
            return await self._run_and_grade(episode, agent), episode

    async def _run_and_grade(self, episode: Episode, agent: Agent) -> Verdict:
        return await self._verdict(episode, await episode.run(agent))

    async def _verdict(self, episode: Episode, stop: Stop) -> Verdict:
        """Grade the episode. Raise if the outcome is an error."""
        verdict = await episode.finish(stop)
        if isinstance(episode.failure, HarnessError):
            raise episode.failure
        if verdict.outcome == "error":
            raise BadInput(f"a trial cannot be graded. {verdict.error}")
        return verdict

    def _business_data(self, episode: Episode) -> BusinessData:
        return BusinessData(episode.evidence.changes, self.erp.rules, self.schema)

    def _note(self, kind: Any, what: str, result: Any, detail: str | None = None) -> None:
        self.probes.append(Probe(kind=kind, what=what, result=result, detail=detail))


def _doubts_about_work(verdict: Verdict) -> list[str]:
    checks = (check for check in verdict.checks if check.about == "effect")
    return [doubt.line for check in checks for doubt in check.doubts]


def _failure_reasons(verdict: Verdict) -> str:
    reasons = [
        check.findings[0].text
        if check.findings
        else f"{check.name}: expected {check.expected!s:.200}, found {check.found!s:.200}"
        for check in verdict.checks
        if not check.passed
    ]
    return "; ".join(reasons[:4])


def _describe_differences(ours: BusinessData, theirs: BusinessData, cells: Sequence[Cell]) -> str:
    return "; ".join(islice(ours.describe_differences(theirs, cells), 4))
