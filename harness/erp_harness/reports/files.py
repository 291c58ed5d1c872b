"""Writes a run's reports in one pass, holding one trial in memory at a time."""

import shutil
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import TypeAlias

from erp_harness.core.storage import disk_errors, replacing
from erp_harness.reports.decision.page import DecisionPage
from erp_harness.reports.decision.tolerances import NO_TOLERANCES, Tolerances
from erp_harness.reports.diagnosis.formats import ModelLabels
from erp_harness.reports.junit import JUnit
from erp_harness.reports.markdown import Markdown
from erp_harness.reports.page.writer import HtmlPage
from erp_harness.reports.redaction import redact
from erp_harness.reports.review_page import ReviewPage
from erp_harness.reports.spreadsheet import Spreadsheet
from erp_harness.reports.stored_run import StoredRun, load_trial, report_dir, results_with_exposure
from erp_harness.reports.summary import Summary, SummaryBuilder
from erp_harness.runs.folder import RunFolder

PAGE = "report.html"
DECISION_PAGE = "decision.html"
REVIEW_PAGE = "review.html"
ReportFormat: TypeAlias = JUnit | Markdown | Spreadsheet | HtmlPage | DecisionPage | ReviewPage
"""Each renders a `row` for every trial, then its `head` from the totals, and has a fixed `foot`."""


def write_reports(folder: Path, tolerances: Tolerances = NO_TOLERANCES) -> Summary:
    return write_reports_to(RunFolder(folder), folder, tolerances)


def write_reports_to(
    run: StoredRun, out: Path, tolerances: Tolerances = NO_TOLERANCES, *, redacted: bool = False
) -> Summary:
    """Write every report into the folder `out`, or only the page if `out` ends in .html."""
    # Settings may hold addresses, paths and a command line.
    info = run.info().model_copy(update={"options": {}} if redacted else {})
    page = HtmlPage(info, redacted=redacted, alone=is_page(out))
    outputs: dict[Path, ReportFormat] = {
        out / "junit.xml": JUnit(info.benchmark),
        out / "summary.md": Markdown(),
        out / "trials.csv": Spreadsheet(info.runs_code),
        out / PAGE: page,
        out / DECISION_PAGE: DecisionPage(info, redacted=redacted),
    }
    if not redacted:
        outputs[out / REVIEW_PAGE] = ReviewPage(info, out)
    folder = out
    if is_page(out):
        outputs, folder = {out: page}, out.parent
    tally, labels = SummaryBuilder(run.info(), tolerances), ModelLabels.load(report_dir(run))
    private = info.own_data and not redacted
    with disk_errors(out), ExitStack() as stack:
        folder.mkdir(parents=True, exist_ok=True)
        spools = {path: stack.enter_context(TemporaryFile(dir=folder)) for path in outputs}
        for result in results_with_exposure(run):
            whole = load_trial(run, result, labels)
            trial = redact(whole) if redacted else whole
            tally.add(result)
            for path, output in outputs.items():
                # summary.md gets posted, where people who may not see the ERP can read it.
                hide = private and isinstance(output, Markdown)
                shown = replace(redact(whole), run=whole.run) if hide else trial
                spools[path].write(output.row(shown).encode())
        summary = tally.summary(redacted=redacted)
        if folder == out:
            if redacted:
                # One from an earlier, unredacted report would be passed on with the folder.
                (out / REVIEW_PAGE).unlink(missing_ok=True)
            with replacing(out / "summary.json", private=private) as file:
                file.write(f"{summary.model_dump_json(indent=2)}\n".encode())
        for path, output in outputs.items():
            spools[path].seek(0)
            with replacing(path, private=private) as file:
                file.write(output.head(summary).encode())
                shutil.copyfileobj(spools[path], file)
                file.write(output.foot.encode())
    return summary


def is_page(out: Path) -> bool:
    """Whether the path names one HTML file, and not a folder."""
    return out.suffix.lower() == ".html" and not out.is_dir()
