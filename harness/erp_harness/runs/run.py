"""All the trials of one command."""

import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from datetime import datetime
from itertools import count
from pathlib import Path

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.run import RunOptions
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.runs.configuration import differences, option_differences, refuse_changes
from erp_harness.runs.context import benchmark_target
from erp_harness.runs.earlier_runs import require_fair_sources
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import FORMAT, Result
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
        return RunFolder(_new_folder(options))
    folder = RunFolder(options.out)
    if folder.exists() and options.resume:
        given = stored_options(options.model_dump(mode="json"))
        refuse_changes(folder.path, option_differences(folder.info().options, given))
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
) -> None:
    with folder.writing():
        async with _open_crew(options, folder, benchmark_class) as workers:
            jobs = _jobs(workers, folder, options)
            on_result = watcher(sum(not job.reported for job in jobs))
            await Scheduler(workers, folder, options.retries, on_result).run(jobs)


def _open_crew(
    options: RunOptions, folder: RunFolder, benchmark_class: type[BaseBenchmark] | None
) -> AbstractAsyncContextManager[Workers]:
    if options.ray:
        return open_ray_workers(options, folder.path)
    return open_local_workers(options, benchmark_class)


def _jobs(workers: Workers, folder: RunFolder, options: RunOptions) -> list[Job]:
    """Write `run.json`, or check against it, and give what is left to do."""
    info, trials = workers.plan()
    if not trials:
        raise BadInput("--trajectories holds none of these problems. Is it of another benchmark?")
    require_fair_sources(options, info)
    if not folder.exists():
        folder.write_info(info)
    elif folder.info().format < FORMAT:
        raise BadInput(
            f"The run in {folder.path} cannot be resumed, because an earlier release graded it by "
            "other rules. `erp-harness regrade` grades its trials by today's; for the rest, start "
            "a new run with another --out."
        )
    else:
        refuse_changes(folder.path, differences(folder.info(), info))
    return [job for trial in trials if (job := job_for(folder, *trial))]


def _new_folder(options: RunOptions) -> Path:
    name = re.sub(r"[^\w-]+", "-", Path(benchmark_target(options)).stem)
    stem = f"{datetime.now().astimezone():%Y%m%d-%H%M%S}-{name}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(path for name in names if not (path := options.log_dir / name).exists())
