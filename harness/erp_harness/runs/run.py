"""All the trials of one command."""

import re
from collections.abc import Callable
from datetime import datetime
from itertools import count
from pathlib import Path

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.run import RunOptions
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.runs.configuration import differences, option_differences
from erp_harness.runs.context import benchmark_target
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import FORMAT, Result, RunInfo
from erp_harness.runs.ray_workers import open_ray_workers
from erp_harness.runs.scheduler import Job, Scheduler, job_for
from erp_harness.runs.stored_options import stored_options
from erp_harness.runs.workers import Workers, open_local_workers

Watcher = Callable[[int], Callable[[Result], None]]
"""Told how many trials are to come, it gives the function that hears of each."""


def choose_folder(options: RunOptions) -> RunFolder:
    """Choose the run folder. Raises `BadInput` if the run cannot be written there."""
    if options.out is None:
        if options.resume:
            raise BadInput("--resume needs --out, to name the run folder.")
        name = re.sub(r"[^\w-]+", "-", Path(benchmark_target(options)).stem)
        stem = f"{datetime.now().astimezone():%Y%m%d-%H%M%S}-{name}"
        paths = (options.log_dir / (stem if n == 1 else f"{stem}-{n}") for n in count(1))
        return RunFolder(next(path for path in paths if not path.exists()))
    folder = RunFolder(options.out)
    if folder.exists() and options.resume:
        given = stored_options(options.model_dump(mode="json"))
        _refuse_resume_if_changed(folder.path, option_differences(folder.info().options, given))
    elif folder.exists():
        raise BadInput(f"{folder.path} holds a run. Add --resume to finish it, or change --out.")
    else:
        folder.require_empty()
    return folder


async def run(
    options: RunOptions,
    folder: RunFolder,
    watcher: Watcher = lambda total: lambda result: None,
    benchmark_class: type[BaseBenchmark] | None = None,
    require: Callable[[RunInfo], None] = lambda info: None,
) -> None:
    """Run the trials. `require` may refuse the run before anything is written."""
    with folder.writing():
        async with (
            open_ray_workers(options, folder.path)
            if options.ray
            else open_local_workers(options, benchmark_class)
        ) as workers:
            jobs = _jobs(workers, folder, options, require)
            on_result = watcher(sum(not job.reported for job in jobs))
            await Scheduler(workers, folder, options.retries, on_result).run(jobs)


def _jobs(
    workers: Workers, folder: RunFolder, options: RunOptions, require: Callable[[RunInfo], None]
) -> list[Job]:
    """Write `run.json`, or check against it, and give what is left to do."""
    info, trials = workers.plan()
    if not trials:
        raise BadInput("--trajectories holds none of these problems. Is it of another benchmark?")
    require(info)
    require_fair_sources(options, info)
    begin_or_resume(folder, info)
    return [job for trial in trials if (job := job_for(folder, *trial))]


def begin_or_resume(folder: RunFolder, info: RunInfo) -> None:
    """Write `run.json`, or raise `BadInput` if the folder holds a run that is not like this one."""
    if not folder.exists():
        folder.write_info(info)
    elif folder.info().format < FORMAT:
        raise BadInput(
            f"The run in {folder.path} cannot be resumed, because an earlier release graded it by "
            "other rules. `erp-harness regrade` grades its trials by today's; for the rest, start "
            "a new run with another --out."
        )
    else:
        _refuse_resume_if_changed(folder.path, differences(folder.info(), info))


def require_fair_sources(options: RunOptions, info: RunInfo) -> None:
    """Check what the run takes from an earlier one: examples to show, or trials to replay."""
    if (displays := options.few_shot_displays_path) and options.agent_strategy == "few-shot":
        examples = displays.read_bytes()
        if shown := [p for p in info.problems if f'"problem": "{p.digest}"'.encode() in examples]:
            raise BadInput(
                f"{displays} shows the model how {shown[0].problem_id} is solved, and the run "
                "would grade it on that problem. Export the examples from a run of other problems, "
                "such as --task-split train."
            )
    if options.trajectories and (recording := RunFolder(options.trajectories)).exists():
        setups = {problem.problem_id: problem.setup for problem in recording.info().problems}
        if other := [p for p in info.problems if setups.get(p.problem_id) not in (None, p.setup)]:
            raise BadInput(
                f"{other[0].problem_id} was set up otherwise in {recording.path}, so the recorded "
                "calls would reach other records. Use the recording's --problem-seed and "
                "--task-split, or leave the problem out with --task-ids."
            )


def _refuse_resume_if_changed(folder: Path, changes: list[str]) -> None:
    if changes:
        raise BadInput(
            f"The run in {folder} cannot be resumed, because its results would not be alike: "
            f"{'; '.join(changes)}. Undo that, or start a new run with another --out."
        )
