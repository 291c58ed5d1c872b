"""Compare two runs, and fail on a regression or new damage.

Exit status: 0 no worse, 1 a regression beyond noise or new damage, 2 the runs are not comparable, 3
too little evidence: trials or problems are missing, or damage was not checked.
"""

from pathlib import Path
from typing import Annotated

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import OutputOptions, Positional
from erp_harness.reports.comparison import DamageGate, compare
from erp_harness.reports.comparison_text import as_markdown, print_comparison
from erp_harness.reports.stored_run import open_run
from erp_harness.reports.summary import summarize


class Settings(OutputOptions):
    base: Annotated[Path, Positional]
    """The baseline: a run folder or τ-bench file."""

    new: Annotated[Path, Positional]
    """The run to judge."""

    damage: DamageGate = "any"
    """Fail on any newly damaged problem, on a significant rise, or never."""

    shared_only: bool = False
    """Judge by the problems that both runs share, however few."""

    markdown: bool = False
    """Print Markdown, for a pull request."""


async def main(settings: Settings) -> int:
    if settings.json and settings.markdown:
        raise BadInput("Give either --json or --markdown.")
    runs = open_run(settings.base), open_run(settings.new)
    base, new = ((run.info(), summarize(run.info(), run.results())) for run in runs)
    comparison = compare(base, new, settings.damage, shared_only=settings.shared_only)
    if settings.json:
        print(comparison.model_dump_json(indent=2))
    elif settings.markdown:
        print(as_markdown(comparison))
    else:
        print_comparison(comparison)
    return comparison.exit_status
