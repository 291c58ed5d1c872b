"""Makes a stored trial's work a further solution of its problem."""

import copy
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeGuard

from erp_harness.authoring.recording.adding import CannotAdd, with_solution
from erp_harness.authoring.recording.problem_file import solution_yaml
from erp_harness.authoring.recording.waits import WaitTranscriber
from erp_harness.authoring.recording.widening import widened_checks
from erp_harness.core.assets import asset_dir
from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult
from erp_harness.core.errors import BadInput
from erp_harness.core.read_only import only_reads
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.storage import write_file
from erp_harness.core.trace import CallEvent, Event, MessageEvent, WaitEvent, seen_by_agent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.grading.rules import ODOO_RULES
from erp_harness.erps.odoo.recording.call_log import LoggedCall
from erp_harness.erps.odoo.recording.naming import DraftStep, RecordNamer
from erp_harness.erps.odoo.recording.solution import Transcriber
from erp_harness.erps.odoo.recording.view import RoleView
from erp_harness.instances.instance import Instance, require_replayable
from erp_harness.problems.playing import resolve_texts
from erp_harness.problems.problem import Problem, Step
from erp_harness.problems.step_syntax import escaped
from erp_harness.runs.configuration import problem_info
from erp_harness.runs.context import open_context
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result
from erp_harness.runs.other_template import on_another_template
from erp_harness.runs.regrade import require_same_erp
from erp_harness.runs.rehearsal import begin_rehearsal
from erp_harness.runs.seeding import EpisodeConfig
from erp_harness.runs.trial import grade_stored, load_trial

_SETTLED_BY_A_SOLUTION = ("effect", "damage")
_BY_HAND = "To accept the work by hand, add this to the problem's solutions:"


@dataclass(frozen=True)
class Accepted:
    file: Path
    number: int
    """The new solution's number, counted from 1."""
    settled: list[str]
    """The findings and doubts that the trial no longer has."""
    widened: int = 0
    """How many checks of a derived problem now admit the trial's values too."""


async def accept(run: RunFolder, result: Result, options: RunOptions) -> Accepted | None:
    """Add a trial's work to its problem's solutions if it then passes. `None` if it does now."""
    info = run.info()
    if info.versions.get("erp") != ODOO.name or run.bundle(result.problem_id, result.trial) is None:
        steps: list[Step] = []
        for event in seen_by_agent(run.trace(result.problem_id, result.trial)):
            if isinstance(event, WaitEvent) and event.until:
                steps.append({"wait": event.asked})
            elif _may_have_written(event) and not event.error:
                call = event.call
                given = {"args": escaped(call.args), "kwargs": escaped(call.kwargs)}
                step = {"call": call.model, "method": call.method}
                steps.append(step | {key: value for key, value in given.items() if value})
        raise BadInput(
            "A problem file can be edited only for a trial that has a bundle, on an Odoo that the "
            f"harness started. {_BY_HAND}\n{solution_yaml(steps)}"
        )
    async with open_context(options.model_copy(update={"task_ids": (result.problem_id,)})) as stage:
        require_same_erp(info, stage.facts)
        (problem,) = (each for each in stage.problems if each.problem_id == result.problem_id)
        (stored,) = (each for each in info.problems if each.problem_id == result.problem_id)
        if problem_info(problem).setup != stored.setup:
            raise BadInput("The problem's set-up has changed since the run. Run the agent again.")
        async with stage.pool.lease() as instance:
            return await _Acceptance(stage.config, instance, run, result).add_solution(problem)


@dataclass
class _Acceptance:
    rules: EpisodeConfig
    instance: Instance
    run: RunFolder
    result: Result

    async def add_solution(self, problem: Problem) -> Accepted | None:
        checks, wider = await self._regrade(problem), {}
        if self.rules.benchmark.derived:
            wider = widened_checks(problem, checks, ODOO_RULES, self.instance.facts)
        settles = {*_SETTLED_BY_A_SOLUTION, *(["record"] if wider else [])}
        _require_passed(
            [check for check in checks if check.about not in settles],
            "A further solution would not make the trial pass",
            "If that is one of the problem's own checks and is wrong, change it and regrade.",
        )
        about_work = [check for check in checks if check.about in settles]
        settled = [each.line for check in about_work for each in (*check.findings, *check.doubts)]
        if not settled:
            return None
        steps = await self._transcribe(problem)
        widened = copy.copy(problem)
        widened.solutions = [*problem.solutions, steps]
        widened.checks = [wider.get(at, check) for at, check in enumerate(problem.checks)]
        _require_passed(
            await self._regrade(widened),
            "With its work as a further solution, the trial would still fail",
            "Change the problem's `footprint`, or add a solution by hand.",
        )
        file = self._add_to_file(problem, steps, wider)
        return Accepted(file, len(widened.solutions), settled, len(wider))

    async def _regrade(self, problem: Problem) -> Sequence[CheckResult]:
        with tempfile.TemporaryDirectory(prefix="erp-harness-") as scratch:
            staged = Path(scratch, "trial")
            stored = load_trial(self.run, self.result, staged)
            async with on_another_template(self.rules, self.instance, problem, stored) as own:
                trial, _ = await grade_stored(own[0], self.instance, own[1], stored, staged)
        if trial.result.outcome == "error":
            raise BadInput(f"The trial cannot be graded. {trial.result.error}")
        return trial.result.checks

    async def _transcribe(self, problem: Problem) -> list[Step]:
        """Make the trial's calls again from where it began, and return them as steps."""
        instance = require_replayable(self.instance)
        key = (self.result.problem_id, self.result.trial)
        await instance.seed(problem)
        problem = await resolve_texts(problem, instance.reader, ODOO.verbs)
        start = await instance.replay(self.run.bundle(*key) or b"", trial=False)
        schema = await ODOO_RULES.schema(instance.reader)
        namer = RecordNamer(RoleView(instance, self.rules.role(problem), schema))
        transcriber = Transcriber(namer, start)
        recorder = await begin_rehearsal(instance, problem, start, self.rules.role(problem))
        for event in seen_by_agent(self.run.trace(*key)):
            # A call that failed is made too, since it uses up ids that later calls rely on.
            if _may_have_written(event):
                await transcriber.add(LoggedCall.of(event.call))
            elif isinstance(event, WaitEvent):
                await WaitTranscriber(transcriber, recorder).add(event.asked)
            elif isinstance(event, MessageEvent) and event.speaker == "agent":
                namer.drafts.append(DraftStep({"say": escaped(event.text)}, needed=True))
        await instance.reset(start)
        answer = self.result.answer
        return [*namer.steps(), *([{"answer": escaped(answer)}] if answer else [])]

    def _add_to_file(
        self, problem: Problem, steps: Sequence[Step], checks: Mapping[int, Json]
    ) -> Path:
        origin, run = problem.origin, self.run.path.resolve().name
        remark = f"Accepted from trial {self.result.trial} of the run {run}."
        try:
            if origin is None:
                raise CannotAdd(f"{problem.problem_id} is written in Python.")
            file = origin.file.resolve()
            if file.is_relative_to(asset_dir("benchmarks").resolve()):
                advice = f"Copy {file.parent}, and name the copy with --benchmark."
                raise CannotAdd(f"{problem.problem_id} is built in. {advice}")
            content = with_solution(origin, steps, remark, checks)
        except CannotAdd as error:
            raise BadInput(f"{error} {_BY_HAND}\n{solution_yaml(steps)}") from None
        mode = file.stat().st_mode
        write_file(file, content)
        file.chmod(mode)
        return origin.file


def _may_have_written(event: Event) -> TypeGuard[CallEvent]:
    """Whether it is a call that was sent, reached the ERP, and is no mere read."""
    if not isinstance(event, CallEvent):
        return False
    return event.reached and not (event.scheduled or only_reads(event.call))


def _require_passed(checks: Sequence[CheckResult], verdict: str, advice: str) -> None:
    if failed := [check for check in checks if not check.passed]:
        lines = [f"  {each.findings[0].line if each.findings else each.name}" for each in failed]
        raise BadInput("\n".join([f"{verdict}:", *lines, f"Nothing was changed. {advice}"]))
