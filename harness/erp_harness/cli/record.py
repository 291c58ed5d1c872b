"""Record your work in Odoo's pages or API as a problem file."""

import asyncio
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from erp_harness.cli.open import print_login
from erp_harness.core.errors import BadInput
from erp_harness.core.keyboard import enter_pressed
from erp_harness.core.settings.base import NotShared, Positional
from erp_harness.core.settings.fixture import FixtureOptions
from erp_harness.core.settings.run import ContextOptions, RunOptions
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.storage import keep_copy, write_file
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.recording.call_log import CallLog
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.loading import benchmark_of_file, find_benchmark
from erp_harness.problems.problem import ERPProblem, Problem
from erp_harness.reports.formatting import one_line
from erp_harness.runs.context import load_problems
from erp_harness.runs.own_data import with_settings_of
from erp_harness.runs.static_checks import require_sound

if TYPE_CHECKING:
    from erp_harness.authoring.recording.session import Recording

_COPIED_FIELDS = (
    *("statement", "answer", "family", "difficulty", "setup", "documents", "initial_state"),
    *("needs_approval_doc", "entity_type", "entity_id", "schedule", "today"),
)


class Settings(FixtureOptions, RuntimeOptions):
    file: Annotated[Path, Positional]
    """The file to write. Its name is the problem's id."""

    statement: Annotated[str | None, NotShared] = None
    """What the agent is asked."""

    answer: Annotated[str | None, NotShared] = None
    """What the agent must answer."""

    role: Annotated[str | None, NotShared] = None
    """Your account, and later the agent's. Default: the benchmark's."""

    problem: Annotated[str | None, NotShared] = None
    """A problem file or benchmark to copy the set-up, schedule, statement, answer, role and
    documents from."""

    task_id: Annotated[str | None, NotShared] = None
    """Which of its problems to copy."""

    resume: Annotated[bool, NotShared] = False
    """Continue an unfinished recording."""


async def main(settings: Settings) -> int:
    from erp_harness.authoring.recording.session import Recording
    from erp_harness.erps.odoo.source import odoo_source  # Imports Docker's SDK.

    benchmark = benchmark_of_file(settings.file)
    settings = with_settings_of(benchmark, settings)
    benchmark.fixture = settings.fixture or benchmark.fixture
    problem = await _draft_problem(settings, benchmark)
    call_log = _open_call_log(settings)
    try:
        # Never one that `up` keeps, which other commands would have to wait for.
        instance = await (await odoo_source(settings, benchmark.fixture)).start()
        try:
            recording = await Recording.begin(instance, problem, call_log)
            await _wait_for_the_work(recording)
            return await _finish(recording, settings, benchmark.fixture)
        finally:
            await instance.close()
    finally:
        if call_log.entries and call_log.path.exists():
            again = "To go on from there, repeat the command with --resume."
            print(f"Your calls are kept in {call_log.path}. {again}", file=sys.stderr)
        else:
            call_log.path.unlink(missing_ok=True)


async def _wait_for_the_work(recording: "Recording") -> None:
    """Print how to log in, and record until the user presses Enter or Ctrl-C."""
    async with recording.open() as api:
        print(f"Do the job as {recording.problem.role}. In Odoo, today is {api['today']}.")
        facts = recording.instance.facts
        print_login(f"{api['erp_url']}/odoo", api["username"], api["api_key"], facts)
        print(f"  API:       {api['erp_url']} (database {api['db']}, uid {api['uid']})")
        print(f"  API key:   {api['api_key']}")
        if timed := recording.problem.schedule is not None:
            print('To let time pass, type "wait" (until the next morning) or "wait 14:30" here.')
        print("Save your work, and then press Enter here.", flush=True)
        # The first Ctrl-C ends the recording as Enter does. A second one quits.
        with suppress(asyncio.CancelledError):
            while (line := await enter_pressed()) and timed:
                word, _, until = line.partition(" ")
                usage = 'Type "wait", or only press Enter to end the recording.'
                print(await recording.wait(until) if word == "wait" else usage, flush=True)
        if task := asyncio.current_task():
            task.uncancel()


async def _finish(recording: "Recording", settings: Settings, fixture: str) -> int:
    """Write the problem file, test its solution, and return the exit status."""
    from erp_harness.authoring.recording.session import NothingRecorded

    print("Writing the problem, and replaying it.", file=sys.stderr)
    if settings.file.is_file():
        print(f"The earlier file is kept as {keep_copy(settings.file)}.", file=sys.stderr)
    try:
        defects = await recording.write(settings.file, fixture)
    except NothingRecorded:
        # Resumed on another set-up, real work may come to nothing.
        if not settings.resume:
            recording.call_log.path.unlink(missing_ok=True)
        raise
    options = RunOptions(cache_dir=settings.cache_dir, fixture=fixture)
    defects += await recording.verify(settings.file, options)
    if defects:
        print(f"Wrote {settings.file}, but you must fix it:")
        print(*(f"  {one_line(defect)}" for defect in defects), sep="\n")
        return 1
    recording.call_log.path.unlink(missing_ok=True)
    print(f"Wrote {settings.file}. Its solution passes its checks.")
    print("Remove any check that the statement does not ask for, and then run:")
    print(f"  erp-harness audit {settings.file}")
    return 0


def _open_call_log(settings: Settings) -> CallLog:
    """Start the log of calls, or load it for --resume. Refuses to overwrite earlier work."""
    file = settings.file
    if file.suffix.lower() not in (".yaml", ".yml") or file.stem == "benchmark":
        raise BadInput(f"{file} cannot be a problem file. Name one such as new_quotation.yaml.")
    call_log = CallLog(file.with_suffix(".calls.jsonl"))
    if settings.resume:
        if not call_log.path.is_file():
            raise BadInput(f"There is no {call_log.path} to go on from. Leave out --resume.")
        call_log.load()
    elif call_log.path.exists() and call_log.path.stat().st_size:
        raise BadInput(f"{call_log.path} holds a recording. Add --resume to go on, or delete it.")
    elif file.exists():
        raise BadInput(f"{file} exists. Name a new file; --problem {file} starts from its set-up.")
    else:
        # A folder that cannot be written to must show before the work, not after it.
        write_file(call_log.path, "")
    return call_log


async def _draft_problem(settings: Settings, benchmark: type[BaseBenchmark]) -> Problem:
    """Build the problem to record, which has no solution yet, from the flags."""
    problem = ERPProblem(settings.file.stem, role=benchmark.role)
    if settings.problem:
        problem = await _copy_setup(problem, settings.problem, settings, benchmark.fixture)
    elif settings.task_id:
        raise BadInput("--task-id picks a problem of --problem. Name that too.")
    given = settings.model_dump(include={"statement", "answer", "role"}, exclude_none=True)
    problem = replace(problem, **given)
    if not problem.statement.strip():
        raise BadInput(
            'Say what the agent will be asked, with --statement "..." or --problem FILE.'
        )
    require_sound([problem], ODOO, benchmark.fixture)
    return problem


async def _copy_setup(new: ERPProblem, target: str, settings: Settings, fixture: str) -> ERPProblem:
    """Copy the statement and the set-up of the problem in --problem to the new one."""
    source = find_benchmark(target)
    for hook in ("memory", "setup_problem"):
        if getattr(source, hook) is not getattr(BaseBenchmark, hook):
            raise BadInput(f"{target} is set up by its {hook}(), which a problem file cannot hold.")
    if (settings.fixture or source.fixture) != fixture:
        raise BadInput(
            f"{target} has another fixture. Put the new file into its benchmark's folder."
        )
    ids = (settings.task_id,) if settings.task_id else ()
    options = ContextOptions(benchmark=target, task_ids=ids, fixture=settings.fixture)
    old, *others = await load_problems(options)
    if others:
        raise BadInput(
            f"{target} holds several problems. Pick one, as in --task-id {old.problem_id}."
        )
    kept = {name: getattr(old, name) for name in _COPIED_FIELDS}
    return replace(new, **kept, role=old.role or source.role)
