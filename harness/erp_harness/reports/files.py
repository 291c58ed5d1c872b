"""Writes a run's reports in one pass, holding one trial in memory at a time."""

import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Protocol

from erp_harness.core.storage import disk_errors, replacing
from erp_harness.reports.diagnosis.formats import ModelLabels
from erp_harness.reports.entry import Entry, entries
from erp_harness.reports.junit import JUnit
from erp_harness.reports.markdown import Markdown
from erp_harness.reports.page.writer import Page
from erp_harness.reports.redaction import redact, redact_info
from erp_harness.reports.sources import Run, report_dir
from erp_harness.reports.spreadsheet import Spreadsheet
from erp_harness.reports.summary import Summary, Tally
from erp_harness.runs.folder import RunFolder

PAGE = "report.html"


class Output(Protocol):
    """One file. Its head is asked for last, when the figures are known."""

    def head(self, summary: Summary) -> str: ...

    def row(self, entry: Entry) -> str: ...

    def foot(self) -> str: ...


class _SummaryJson:
    def head(self, summary: Summary) -> str:
        return summary.model_dump_json(indent=2)

    def row(self, entry: Entry) -> str:
        return ""

    def foot(self) -> str:
        return "\n"


def write_reports(folder: Path) -> Summary:
    return report(RunFolder(folder), folder)


def report(run: Run, out: Path, *, redacted: bool = False) -> Summary:
    """Write every report into the folder `out`, or only the page if `out` ends in .html."""
    info = redact_info(run.info()) if redacted else run.info()
    page = Page(info, redacted=redacted)
    outputs: Mapping[Path, Output] = {
        out / "summary.json": _SummaryJson(),
        out / "junit.xml": JUnit(info.benchmark),
        out / "summary.md": Markdown(),
        out / "trials.csv": Spreadsheet(),
        out / PAGE: page,
    }
    folder = out
    if is_page(out):
        outputs, folder = {out: page}, out.parent
    tally = Tally(info)
    private = info.own_data and not redacted
    with disk_errors(out), ExitStack() as stack:
        folder.mkdir(parents=True, exist_ok=True)
        spools = {path: stack.enter_context(TemporaryFile(dir=folder)) for path in outputs}
        for whole in entries(run, ModelLabels.load(report_dir(run))):
            entry = redact(whole) if redacted else whole
            tally.add(whole.result)
            for path, output in outputs.items():
                # It is made to be posted, where more people read it than may see the ERP.
                hide = private and isinstance(output, Markdown)
                shown = replace(redact(whole), run=whole.run) if hide else entry
                spools[path].write(output.row(shown).encode())
        summary = tally.summary()
        for path, output in outputs.items():
            spools[path].seek(0)
            with replacing(path, private=private) as file:
                file.write(output.head(summary).encode())
                shutil.copyfileobj(spools[path], file)
                file.write(output.foot().encode())
    return summary


def is_page(out: Path) -> bool:
    return out.suffix.lower() == ".html" and not out.is_dir()
