"""Run an agent on a benchmark, and grade its work."""

import math
import sys
from collections.abc import Callable

from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.settings.run import RunOptions
from erp_harness.reports.decision.tolerances import Tolerances
from erp_harness.reports.files import write_reports
from erp_harness.reports.formatting import percent
from erp_harness.reports.statistics import least_rate, trials_to_show
from erp_harness.reports.summary import Summary
from erp_harness.reports.terminal import Progress, print_decision, print_summary
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result
from erp_harness.runs.participants import names_an_agent
from erp_harness.runs.run import choose_folder, run

Settings = RunOptions
MAIN_FLAGS = (
    *("agent_command", "agent_files", "model", "agent"),
    *("task_ids", "per_family", "num_trials", "max_concurrency", "out", "fail_under"),
)


async def main(settings: Settings, tolerances: Tolerances) -> int:
    """Run the trials and write the reports. Returns 3 after errors, and 1 below --fail-under."""
    if settings.fail_under is not None and not names_an_agent(settings):
        raise BadInput(
            "--fail-under needs an agent, or the reference would pass in its place. Name one with "
            "--agent, --agent-command or --model. To gate the problems, give --agent reference."
        )
    folder = choose_folder(settings)
    began = False

    def watch(total: int) -> Callable[[Result], None]:
        nonlocal began
        began = True
        return Progress(total, run=folder.path).add

    try:
        await run(settings, folder, watch, require=tolerances.require_processes)
    except BaseException as error:
        # A run that was refused has no right to the folder, which may be another's.
        if began and any(folder.results()):
            _report_unfinished_run(folder, tolerances, error)
        raise
    summary = write_reports(folder.path, tolerances)
    print_summary(summary, run=folder)
    print_decision(summary, folder.path)
    print(f"\nRun folder: {folder.path}")
    if summary.counts["error"]:
        if any(result.grading_failed for result in folder.results()):
            again = f"erp-harness regrade {folder.path}"
            print(f"A check could not run. Fix it, and grade again: {again}", file=sys.stderr)
        return 3
    return 0 if settings.fail_under is None else apply_fail_under(summary, settings.fail_under)


def apply_fail_under(summary: Summary, threshold: float) -> int:
    """Return the exit status for --fail-under, and warn if it is met on too few trials."""
    rate, trials = summary.pass_rate or 0, summary.trials
    if rate < threshold - 1e-9:
        print(f"The pass rate is below --fail-under {threshold:g}.", file=sys.stderr)
        return 1
    if (least := least_rate(rate, trials)) < threshold:
        enough = trials_to_show(rate, threshold)
        advice = f"No number of trials at {percent(rate)} would tell."
        if enough:
            each = math.ceil(enough / summary.num_problems)
            advice = f"At this rate {enough:,} trials would tell: --num-trials {each}."
        elif threshold < 1 and (flawless := trials_to_show(1, threshold)):
            advice += f" {flawless:,} would, if all passed."
        print(
            f"--fail-under {threshold:g} is met, but on too few trials to tell: after "
            f"{trials:,}, the true rate may be as low as {percent(least)} "
            f"(a one-sided bound). {advice}",
            file=sys.stderr,
        )
    return 0


def _report_unfinished_run(folder: RunFolder, tolerances: Tolerances, cause: BaseException) -> None:
    """Write the reports of a run that was cut short, and say how to resume it."""
    try:
        write_reports(folder.path, tolerances)
    except HarnessError as error:
        print(f"erp-harness: no report was written. {error}", file=sys.stderr)
    resume = f"To go on, repeat the command with --out {folder.path} --resume."
    unless = " A problem that you change needs a new run." * isinstance(cause, BadInput)
    print(f"The finished trials are in {folder.path}. {resume}{unless}", file=sys.stderr)
