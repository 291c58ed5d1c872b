"""Grade a run again with today's checks, without agent or model."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Annotated

from pydantic import PositiveInt

from erp_harness.cli.shared_options import ReplayOptions
from erp_harness.core.settings.base import NotShared, Positional
from erp_harness.core.settings.selection import TauOptions
from erp_harness.reports.decision.tolerances import Tolerances
from erp_harness.reports.files import write_reports
from erp_harness.reports.formatting import first_few, one_line
from erp_harness.reports.terminal import Progress, print_decision, print_summary
from erp_harness.reports.trial_text import first_finding
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result
from erp_harness.runs.regrade import Regraded, regrade


class Settings(TauOptions, ReplayOptions):
    run: Annotated[Path, Positional]
    """The run folder, which stays unchanged."""

    out: Annotated[Path | None, NotShared] = None
    """The new run folder. Default: RUN-regraded."""

    max_concurrency: PositiveInt = 1
    """Trials at once."""


async def main(settings: Settings, tolerances: Tolerances) -> int:
    run = RunFolder(settings.run)
    options = settings.run_options(run.info())
    total = sum(1 for _ in run.results())
    suffixes = ("" if number == 1 else f"-{number}" for number in count(1))
    folders = (Path(f"{run.path.resolve()}-regraded{suffix}") for suffix in suffixes)
    out = RunFolder(settings.out or next(path for path in folders if not path.exists()))
    regraded = await regrade(run, out, options, Progress(total, run=out.path).add)
    summary = write_reports(out.path, tolerances)
    print_summary(summary, run=out)
    _print_changed_verdicts(regraded)
    _print_caveats(regraded)
    print_decision(summary, out.path)
    print(f"\nRun folder: {out.path}")
    return 3 if summary.counts["error"] or summary.not_regraded else 0


def _print_changed_verdicts(regraded: Sequence[Regraded]) -> None:
    graded = [each for each in regraded if not each.obstacle]
    changed = [each for each in graded if _verdict(each.old) != _verdict(each.new)]
    print(f"\nRegraded {len(graded)} of {len(regraded)} trials. Verdicts changed: {len(changed)}.")
    for each in changed:
        change = f"{_trial_name(each.new)}: {_verdict(each.old)} -> {_verdict(each.new)}"
        print(f"  {change}{one_line(_cause(each))}")


def _print_caveats(regraded: Sequence[Regraded]) -> None:
    """Print the trials that were not regraded, or whose statement has changed, by reason."""
    groups: dict[str, list[str]] = defaultdict(list)
    for each in regraded:
        name = _trial_name(each.old)
        if each.obstacle:
            groups[f"Not regraded. {each.obstacle}"].append(name)
        elif each.reworded:
            groups["Regraded, but the agent was given another statement."].append(name)
    for heading, names in groups.items():
        print(f"{one_line(heading)}\n  {', '.join(first_few(names, limit=10))}")


def _trial_name(result: Result) -> str:
    return f"{result.problem_id}/{result.trial}"


def _verdict(result: Result) -> str:
    """Write a trial's outcome, with the score of a partial fail."""
    is_partial = result.outcome == "fail" and result.score
    return f"fail ({result.score:.2f})" if is_partial else result.outcome


def _cause(each: Regraded) -> str:
    """Name the error or the check that changed a trial's verdict, after a colon."""
    if each.new.error:
        return f": {each.new.error}"
    old, new = ({c.name: c for c in r.checks if not c.passed} for r in (each.old, each.new))
    for check in (check for name, check in new.items() if name not in old):
        return f": {first_finding(check.findings) if check.findings else check.name}"
    return next((f': no longer fails "{name}"' for name in old if name not in new), "")
