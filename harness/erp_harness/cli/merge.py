"""Join the shards of a run."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from erp_harness.core.settings.base import Options, Positional
from erp_harness.reports.decision.tolerances import Tolerances
from erp_harness.reports.files import write_reports
from erp_harness.reports.terminal import print_decision, print_summary
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.merging import merge


class Settings(Options):
    shards: Annotated[list[Path], Positional] = Field(min_length=1)
    """Every shard's run folder."""

    out: Path
    """The new run folder."""


async def main(settings: Settings, tolerances: Tolerances) -> int:
    """Merge the shards and write the reports. Returns 3 if a trial has no verdict."""
    merge([RunFolder(path) for path in settings.shards], RunFolder(settings.out))
    summary = write_reports(settings.out, tolerances)
    print_summary(summary, run=RunFolder(settings.out))
    print_decision(summary, settings.out)
    print(f"\nRun folder: {settings.out}")
    return 3 if summary.counts["error"] or summary.missing else 0
