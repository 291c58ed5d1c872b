"""Audits one problem."""

import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from erp_harness.agents.reference import StepsAgent
from erp_harness.errors import BadInput, HarnessError
from erp_harness.grading.consent import AskBefore
from erp_harness.grading.plan import profile_of
from erp_harness.grading.profile import Catalog
from erp_harness.grading.talk import Said
from erp_harness.grading.verdict import PassedForFree
from erp_harness.instances.instance import ADMIN, Instance
from erp_harness.problems.problem import Problem, entity_of
from erp_harness.runs.audit import mutants, talk
from erp_harness.runs.audit.forgeries import forgeries
from erp_harness.runs.audit.formats import Probe
from erp_harness.runs.audit.mutants import Mutant
from erp_harness.runs.audit.script import Imprint, Script
from erp_harness.runs.audit.slots import Slots
from erp_harness.runs.episode import Episode, Rules
from erp_harness.seams.agent import Agent, Stop
from erp_harness.seams.check import Verdict
from erp_harness.seams.trace import CallEvent
from erp_harness.seams.usage import Meter
from erp_harness.seams.user import User

SAMPLE = {"missing_write": 6, "changed_amount": 3, "wrong_record": 2}
"""How many of each kind are tried on a problem, unless the audit is thorough."""


@dataclass(frozen=True)
class Depth:
    thorough: bool
    routes: range
    """This problem's turn among the routes of forgery, which a benchmark's problems share out."""


@dataclass
class Auditor:
    rules: Rules
    instance: Instance
    problem: Problem
    make_user: Callable[[Meter], User | None]
    depth: Depth
    catalog: Catalog
    probes: list[Probe] = field(default_factory=list)
    untried: int = 0
    _volatile: set[tuple[str, str]] = field(default_factory=set)
    """Cells, such as tokens, that differ even between two plays of the solution."""
    _honest: list[Imprint] = field(default_factory=list)

    async def run(self) -> None:
        try:
            await self._must_fail("idle", Mutant("doing nothing", Script()))
            if not self.problem.solutions:
                self._note("problem", "there is no solution, so nothing more can be tried", "fault")
            spoiled = [await self._solution(n) for n in range(len(self.problem.solutions))]
            for kind, mutant in spoiled[0] if spoiled else ():
                await self._must_fail(kind, mutant)
        except BadInput as error:
            cause = str(error).removeprefix(f"{self.problem.problem_id}: ")
            if isinstance(error, PassedForFree):
                self._note("idle", "doing nothing", "fault")
            else:
                self._note("problem", "the problem is refused", "fault", cause)

    async def _solution(self, index: int) -> list[tuple[str, Mutant]]:
        """Play it, and then its calls again. Gives the ways in which the first can be spoiled."""
        name = f"solution {index + 1}"
        async with self._episode(self.problem) as episode:
            verdict = await self._play(episode, StepsAgent(self.problem.solutions[index]))
            if verdict.outcome != "pass":
                self._note("solution", f"{name} fails", "fault", _why(verdict))
                return []
            self._note("solution", name, "as_expected")
            script = Script.of(episode.evidence, profile_of(self.instance.facts), self.catalog)
            first = self._imprint(episode)
            self._honest.append(first)
        async with self._episode() as episode:
            spoiled = await self._spoiled(episode, script, first) if index == 0 else []
            verdict = await self._play(episode, script)
            if not self._alike(name, verdict, first, self._imprint(episode)):
                return []
            if index == 0:
                await self._wrong_answers(episode, script)
                await self._unrelated_edit(episode, script)
        return spoiled

    def _alike(self, name: str, verdict: Verdict, first: Imprint, second: Imprint) -> bool:
        cells = first.differences(second)
        self._volatile.update(cells)
        grave = [c for c in cells if not c[1] or isinstance(first.cells.get(c), int | float)]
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
        self, episode: Episode, script: Script, left: Imprint
    ) -> list[tuple[str, Mutant]]:
        """The episode has not begun, so records are read as the agent finds them."""
        reader, found = self.instance.reader, dict[str, Sequence[Mutant]]()
        told = f"{episode.problem.statement}\n{episode.view.opening or ''}"
        if left.cells:
            found["no_work"] = [
                Mutant("the right answer with no work", mutants.without_work(script))
            ]
        elif mutants.is_guessable(script.answer, told):
            what = f'the answer "{script.answer}", copied from the statement with no work'
            found["guess"] = [Mutant(what, Script(answer=script.answer))]
        if any(isinstance(check, AskBefore | Said) for check in episode.checks) and script.calls:
            found["silence"] = [Mutant("the work with nothing said", mutants.in_silence(script))]
        found |= talk.spoiled(episode, script)
        slots = Slots(reader)
        changes = [change for line in script.lines for change in line.changes]
        # A solution of one call without that call is the answer with no work.
        found["missing_write"] = mutants.missing_writes(script) if len(script.calls) > 1 else []
        found["changed_amount"] = await mutants.changed_amounts(script, slots)
        found["wrong_record"] = await mutants.wrong_records(script, changes, slots, reader)
        if reader.facts.erp == "odoo":
            found["forged"] = forgeries(script, self.catalog["lines"], self.depth.routes.start)
        limits = {} if self.depth.thorough else {**SAMPLE, "forged": len(self.depth.routes)}
        taken = [(k, each) for k, some in found.items() for each in some[: limits.get(k)]]
        self.untried = sum(map(len, found.values())) - len(taken)
        return taken

    async def _wrong_answers(self, episode: Episode, script: Script) -> None:
        """The same work is graded again, which costs far less than doing it again."""
        for answer in mutants.wrong_answers(script.answer) if script.answer else ():
            verdict = await self._verdict(episode, Stop(answer=answer))
            survived = verdict.outcome == "pass"
            what = f"the work with the answer {answer!r}"
            self._note("wrong_answer", what, "fault" if survived else "as_expected")
            if survived:
                break

    async def _unrelated_edit(self, episode: Episode, script: Script) -> None:
        changes = episode.evidence.changes.net
        models = [call.model for line, call in script.calls if line.matters and call.model]
        models += [c.model for c in changes if c.model and self.instance.facts.erp != "odoo"]
        models += filter(None, [entity_of(self.problem)[0]])
        if not (call := await mutants.unrelated_edit(self.instance.reader, changes, models)):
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
        if kind not in SAMPLE and kind != "forged":
            return self._note(kind, mutant.what, "fault")
        differences = [
            [c for c in each.differences(left) if c not in self._volatile] for each in self._honest
        ]
        if not all(differences):
            return self._note(kind, mutant.what, "equivalent")
        return self._note(kind, mutant.what, "fault", _told(self._honest[0], left, differences[0]))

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

    def _imprint(self, episode: Episode) -> Imprint:
        return Imprint(episode.evidence.changes, profile_of(self.instance.facts), self.catalog)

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


def _told(ours: Imprint, theirs: Imprint, cells: Sequence[tuple[str, str]]) -> str:
    return "; ".join(islice(ours.told(theirs, cells), 4))
