"""Write a run's reports.

They are report.html, decision.html, review.html, summary.json, summary.md, junit.xml and
trials.csv. With --json, and neither --out nor --redact, the summary is printed and nothing is
written.
"""

import sys
from pathlib import Path
from typing import Annotated

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import NotShared, OutputOptions, Positional
from erp_harness.reports.decision.tolerances import Tolerances
from erp_harness.reports.files import PAGE, is_page, write_reports_to
from erp_harness.reports.stored_run import open_run, report_dir, results_with_exposure
from erp_harness.reports.summary import summarize
from erp_harness.reports.terminal import print_decision, print_summary


class Settings(OutputOptions):
    run: Annotated[Path, Positional]
    """A run folder or τ-bench file."""

    out: Annotated[Path | None, NotShared] = None
    """A folder, or NAME.html for the page alone. Default: the run folder, or FILE-report."""

    redact: bool = False
    """Omit records' values, answers and messages. Without --out, write to the subfolder
    redacted."""


async def main(settings: Settings, tolerances: Tolerances) -> int:
    run = open_run(settings.run)
    tolerances.require_processes(run.info())
    out = settings.out or report_dir(run) / ("redacted" if settings.redact else "")
    if settings.json and not (settings.out or settings.redact):
        summary = summarize(run.info(), results_with_exposure(run), tolerances)
    else:
        if out.is_file() and not is_page(out):
            raise BadInput(f"--out: {out} is a file. Name a folder, or a page ending in .html.")
        if settings.redact and (out / "run.json").exists():
            raise BadInput(
                f"--out: {out} is a run folder, which holds all that --redact leaves out."
                " Name a folder of its own."
            )
        summary = write_reports_to(run, out, tolerances, redacted=settings.redact)
        print(f"Report: {out if is_page(out) else out / PAGE}", file=sys.stderr)
    if settings.json:
        print(summary.model_dump_json(indent=2))
    else:
        print_summary(summary, run=run)
        if not is_page(out):
            print_decision(summary, out)
    return 0
