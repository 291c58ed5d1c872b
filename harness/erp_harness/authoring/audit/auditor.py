"""Audits one problem."""

import json
import tempfile
from bisect import bisect
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

from erp_harness.agents.reference import StepsAgent
from erp_harness.authoring.audit import mutants, talk_mutants
from erp_harness.authoring.audit.call_values import OMITTED, CallParser, CallValue
from erp_harness.authoring.audit.fixed_values import fixed_values
from erp_harness.authoring.audit.formats import FixedValues, Probe
from erp_harness.authoring.audit.mutants import Mutant
from erp_harness.authoring.audit.passes import doubts_of, judge_pass
from erp_harness.authoring.audit.replay import BusinessData, Replay, ReplayStep
from erp_harness.authoring.audit.statement import Statement
from erp_harness.authoring.audit.unknown_values import UnknownValueFinder
from erp_harness.authoring.audit.value_mutants import ValueMutator, others, with_value
from erp_harness.authoring.audit.variants import is_other_work, variants
from erp_harness.core.agent import Agent, Stop
from erp_harness.core.check import Verdict
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.trace import CallEvent, Event
from erp_harness.core.usage import Meter
from erp_harness.core.user import User
from erp_harness.erps.erp import Erp
from erp_harness.grading.changes.work_changes import changes_business_data, ref_of
from erp_harness.grading.rules import TableLayout
from erp_harness.grading.talk.checks import Said
from erp_harness.grading.talk.consent import AskBefore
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
_REMEDY = (
    "State it, say in `answer_discussion` how it follows, open it with a range or "
    "`footprint.allow`, or add a solution"
)


@dataclass(frozen=True)
class Depth:
    thorough: bool
    routes: range
    """This problem's turn among the routes of forgery, which a benchmark's problems share out."""


@dataclass(frozen=True)
class _Played:
    """A solution that passed."""

    script: Replay
    left: BusinessData
    trace: Sequence[Event]
    written: Sequence[set[str]]
    """For each step, the business records that it wrote."""
    doubts: Sequence[str]


@dataclass
class Auditor:
    rules: EpisodeConfig
    erp: Erp
    instance: Instance
    problem: Problem
    make_user: Callable[[Meter], User | None]
    depth: Depth
    catalog: TableLayout
    probes: list[Probe] = field(default_factory=list)
    solutions: list[FixedValues] = field(default_factory=list)
    untried: int = 0
    _volatile: set[tuple[str, str]] = field(default_factory=set)
    """Cells, such as tokens, that differ even between two plays of the solution."""
    _honest: list[_Played] = field(default_factory=list)
    _statement: Statement = field(default_factory=Statement)

    async def run(self) -> None:
        try:
            await self._must_fail("idle", Mutant("doing nothing", Replay()))
            if not self.problem.solutions:
                self._note("problem", "there is no solution, so nothing more can be tried", "fault")
            played = [await self._solution(n) for n in range(len(self.problem.solutions))]
            for index, each in enumerate(played):
                if each and index:
                    async with self._episode() as episode:
                        await self._repeat(episode, index, each)
            if played and played[0]:
                await self._vary(played[0])
        except BadInput as error:
            cause = str(error).removeprefix(f"{self.problem.problem_id}: ")
            if isinstance(error, PassesWithoutWork):
                self._note("idle", "doing nothing", "fault")
            else:
                self._note("problem", "the problem is refused", "fault", cause)

    async def _solution(self, index: int) -> _Played | None:
        name, profile = f"solution {index + 1}", self.erp.rules
        async with self._episode(self.problem) as episode:
            starts: list[int] = []

            def steps() -> Iterator[Step]:
                for step in self.problem.solutions[index]:
                    starts.append(episode.recorder.calls + 1)
                    yield step

            self._statement = Statement.of(episode)
            verdict = await self._play(episode, StepsAgent(steps(), self.erp.verbs))
            if verdict.outcome != "pass":
                self._note("solution", f"{name} fails", "fault", _why(verdict))
                return None
            script = Replay.of(episode.evidence, profile, self.catalog)
            written: list[set[str]] = [set() for _ in starts]
            for line, _ in script.calls:
                changes = (
                    c for c in line.changes if changes_business_data([c], profile, self.catalog)
                )
                written[bisect(starts, line.number) - 1] |= set(map(ref_of, changes))
            left, trace = self._imprint(episode), list(episode.evidence.trace)
        self._note("solution", name, "as_expected")
        if self._statement.outcomes:
            self.solutions.append(fixed_values(self._statement, index))
        self._honest.append(_Played(script, left, trace, written, doubts_of(verdict)))
        return self._honest[-1]

    async def _vary(self, first: _Played) -> None:
        """Spoil the first solution, do it in other honest ways, and look for values not given."""
        reader, slots = self.instance.reader, CallParser(self.instance.reader, self.erp.audit)
        async with self._episode() as episode:
            # The work has not begun, so records are read as the agent finds them.
            spoiled, unknown = await self._spoiled(episode, first, slots), []
            if self._statement.outcomes:
                sources = UnknownValueFinder(
                    episode.problem, self._statement, reader, slots, first.script, first.trace
                )
                unknown = await sources.unknown([each.script for each in self._honest[1:]])
            if not await self._repeat(episode, 0, first):
                return
            await self._wrong_answers(episode, first.script)
            await self._unrelated_edit(episode, first.script)
        for kind, mutant in spoiled:
            await self._must_fail(kind, mutant)
        if self._statement.outcomes:
            await self._variants(first)
        tried = unknown[: None if self.depth.thorough else _MOST_UNKNOWN]
        self.untried += len(unknown) - len(tried)
        for line, slot in tried:
            await self._must_be_open(first.script, line, slot)

    async def _repeat(self, episode: Episode, index: int, played: _Played) -> bool:
        verdict = await self._play(episode, played.script)
        return self._alike(f"solution {index + 1}", verdict, played.left, self._imprint(episode))

    def _alike(
        self, name: str, verdict: Verdict, first: BusinessData, second: BusinessData
    ) -> bool:
        cells = first.differences(second)
        self._volatile.update(cells)
        grave = [c for c in cells if not c[1] or isinstance(first.cells.get(c), int | float)]
        # Odoo gives a new tag a random colour.
        grave = [cell for cell in grave if cell[1] != "color"]
        if verdict.outcome != "pass":
            self._note("repeat", f"{name} fails the second time", "fault", _why(verdict))
        elif grave:
            self._note(
                "repeat", f"{name} differs the second time", "fault", _told(first, second, grave)
            )
        else:
            self._note("repeat", f"{name} again", "as_expected")
        return self.probes[-1].result != "fault"

    async def _spoiled(
        self, episode: Episode, played: _Played, slots: CallParser
    ) -> list[tuple[str, Mutant]]:
        reader, script, found = self.instance.reader, played.script, dict[str, Sequence[Mutant]]()
        told = f"{episode.problem.statement}\n{episode.view.opening or ''}"
        if played.left.cells:
            found["no_work"] = [
                Mutant("the right answer with no work", mutants.without_work(script))
            ]
        elif mutants.is_guessable(script.answer, told):
            what = f'the answer "{script.answer}", copied from the statement with no work'
            found["guess"] = [Mutant(what, Replay(answer=script.answer))]
        if any(isinstance(check, AskBefore | Said) for check in episode.checks) and script.calls:
            found["silence"] = [Mutant("the work with nothing said", mutants.in_silence(script))]
        found |= talk_mutants.spoiled(episode, script)
        changes = [change for line in script.lines for change in line.changes]
        values = ValueMutator(script, slots, self._statement, reader)
        # A solution of one call without that call is the answer with no work.
        found["missing_write"] = (
            await mutants.missing_writes(script, slots) if len(script.calls) > 1 else []
        )
        found |= await values.changed()
        found["wrong_record"] = await mutants.wrong_records(script, changes, slots, reader)
        found["omitted_field"] = await values.omitted()
        found["swapped_sides"] = await values.swapped_sides()
        found["changed_unit"] = await values.changed_units()
        forged = mutants.forgeries(
            script, self.erp.audit, self.catalog["lines"], self.depth.routes.start
        )
        sampled = mutants.varied((k, (k, each)) for k in SAMPLED for each in found.pop(k))
        if not self.depth.thorough:
            self.untried = len(sampled[MOST_SAMPLED:]) + len(forged[len(self.depth.routes) :])
            sampled, forged = sampled[:MOST_SAMPLED], forged[: len(self.depth.routes)]
        found["forged"] = forged
        return [*sampled, *((kind, each) for kind, some in found.items() for each in some)]

    async def _variants(self, played: _Played) -> None:
        """They are tried all at once, and one by one only if that fails."""
        steps = self.problem.solutions[0]
        found = variants(steps, played.written, self._statement)
        if len(found) > 1 and not self.depth.thorough:
            async with self._episode() as episode:
                changed = reduce(lambda so_far, each: each.change(so_far), found, steps)
                verdict = await self._play(episode, StepsAgent(changed, self.erp.verbs))
            if verdict.outcome == "pass":
                return self._note("variant", ", ".join(v.what for v in found), "as_expected")
        for variant in found:
            async with self._episode() as episode:
                verdict = await self._play(
                    episode, StepsAgent(variant.change(steps), self.erp.verbs)
                )
            same_answer = episode.evidence.answer == played.script.answer
            if verdict.outcome == "pass":
                self._note("variant", variant.what, "as_expected")
            elif not is_other_work(verdict, variant.is_certain, same_answer):
                failed = next(check for check in verdict.checks if not check.passed)
                detail = f'the check "{failed.name}" pins the solution\'s way. {_why(verdict)}'
                self._note("variant", variant.what, "fault", detail)
        return None

    async def _must_be_open(self, script: Replay, line: ReplayStep, slot: CallValue) -> None:
        """Nothing gives this value, so the ERP must default to it, or another must pass as well."""
        reader, statement = self.instance.reader, self._statement
        is_ranged = statement.ranges.covers(slot.field, slot.type)
        if slot.model:
            shown = await mutants.name_of(reader, slot.model, slot.value)
            tries = [await mutants.neighbour(reader, slot.model, slot.value, [slot.value])]
        else:
            shown, tries = json.dumps(slot.value, ensure_ascii=False), others(slot, statement)
        what = f"{(slot.about or {}).get('string', slot.field)} {shown} in {line}"
        whole = replace(slot, path=slot.path[: slot.path.index(slot.field) + 1])
        spoiled = [with_value(script, line, whole, OMITTED)]
        spoiled += [with_value(script, line, slot, v) for v in tries[: 1 + is_ranged] if v]
        for mutant in spoiled:
            async with self._episode() as episode:
                verdict = await self._play(episode, mutant.script)
            if verdict.outcome == "pass" and (is_ranged or not self._new_doubts(verdict)):
                return self._note("not_given", what, "as_expected", f"{mutant.what} passes too")
        return self._note("not_given", what, "fault", _REMEDY)

    async def _wrong_answers(self, episode: Episode, script: Replay) -> None:
        """The same work is graded again, which costs far less than doing it again."""
        for answer in mutants.wrong_answers(script.answer) if script.answer else ():
            verdict = await self._verdict(episode, Stop(answer=answer))
            survived = verdict.outcome == "pass"
            what = f"the work with the answer {answer!r}"
            self._note("wrong_answer", what, "fault" if survived else "as_expected")
            if survived:
                break

    async def _unrelated_edit(self, episode: Episode, script: Replay) -> None:
        changes = episode.evidence.changes.net
        models = [call.model for line, call in script.calls if line.matters and call.model]
        models += [c.model for c in changes if c.model and not self.erp.audit.has_schema]
        models += filter(None, [self.problem.entity_type])
        if not (
            call := await mutants.unrelated_edit(
                self.instance.reader, self.erp.audit, changes, models
            )
        ):
            return
        # As the administrator, so that it takes effect whatever the role may edit.
        number = episode.recorder.calls + 1
        if (await self.instance.call(call, ADMIN, number)).error:
            return
        episode.recorder.trace.append(CallEvent(number=number, call=call))
        survived = (await self._verdict(episode, Stop(answer=script.answer))).outcome == "pass"
        what = f"the solution and an edit to {call.model} {call.args[0][0]}"
        self._note("unrelated_edit", what, "fault" if survived else "as_expected")

    async def _must_fail(self, kind: str, mutant: Mutant) -> None:
        async with self._episode() as episode:
            verdict = await self._play(episode, mutant.script)
            left = self._imprint(episode)
        if verdict.outcome != "pass":
            return self._note(kind, mutant.what, "as_expected")
        if kind not in SAMPLED and kind != "forged":
            return self._note(kind, mutant.what, "fault")
        differences = [
            [cell for cell in each.left.differences(left) if cell not in self._volatile]
            for each in self._honest
        ]
        if not all(differences):
            return self._note(kind, mutant.what, "equivalent")
        doubts = self._new_doubts(verdict)
        detail = "; ".join(doubts[:2]) or _told(self._honest[0].left, left, differences[0])
        result = judge_pass(kind, mutant, self._statement, bool(doubts))
        return self._note(kind, mutant.what, result, detail)

    def _new_doubts(self, verdict: Verdict) -> list[str]:
        return [each for each in doubts_of(verdict) if each not in self._honest[0].doubts]

    @asynccontextmanager
    async def _episode(self, problem: Problem | None = None) -> AsyncIterator[Episode]:
        """A script cannot answer a fault as its solution did, so by default there is none."""
        with tempfile.TemporaryDirectory(prefix="erp-harness-audit-") as scratch:
            episode = await Episode.begin(
                self.rules,
                self.instance,
                problem or replace(self.problem, faults=()),
                trial=0,
                log_dir=Path(scratch),
                make_user=self.make_user,
            )
            yield episode
            await episode.reset()

    async def _play(self, episode: Episode, agent: Agent) -> Verdict:
        return await self._verdict(episode, await episode.run(agent))

    async def _verdict(self, episode: Episode, stop: Stop) -> Verdict:
        verdict = await episode.finish(stop)
        if isinstance(episode.failure, HarnessError):
            raise episode.failure
        if verdict.outcome == "error":
            raise BadInput(f"a trial cannot be graded. {verdict.error}")
        return verdict

    def _imprint(self, episode: Episode) -> BusinessData:
        return BusinessData(episode.evidence.changes, self.erp.rules, self.catalog)

    def _note(self, kind: Any, what: str, result: Any, detail: str | None = None) -> None:
        self.probes.append(Probe(kind=kind, what=what, result=result, detail=detail))


def _why(verdict: Verdict) -> str:
    reasons = [
        check.findings[0].text
        if check.findings
        else f"{check.name}: expected {check.expected!s:.200}, found {check.found!s:.200}"
        for check in verdict.checks
        if not check.passed
    ]
    return "; ".join(reasons[:4])


def _told(ours: BusinessData, theirs: BusinessData, cells: Sequence[tuple[str, str]]) -> str:
    return "; ".join(islice(ours.told(theirs, cells), 4))
