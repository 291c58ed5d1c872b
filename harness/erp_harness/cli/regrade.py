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
from erp_harness.reports.files import write_reports
from erp_harness.reports.terminal import Progress, print_summary
from erp_harness.reports.text import first_of, one_line
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result
from erp_harness.runs.regrade import Regraded, regrade

_MOST_NAMED = 10


class Settings(TauOptions, ReplayOptions):
    run: Annotated[Path, Positional]
    """The run folder, which stays unchanged."""

    out: Annotated[Path | None, NotShared] = None
    """The new run folder. Default: RUN-regraded."""

    max_concurrency: PositiveInt = 1
    """Trials at once."""


async def main(settings: Settings) -> int:
    run = RunFolder(settings.run)
    options = settings.run_options(run.info())
    total = sum(1 for _ in run.results())
    out = RunFolder(settings.out or _beside(run.path.resolve()))
    regraded = await regrade(run, out, options, Progress(total, run=out.path).add)
    summary = write_reports(out.path)
    print_summary(summary, run=out)
    _print_changes(regraded)
    _print_obstacles(regraded)
    print(f"\nRun folder: {out.path}")
    return 3 if summary.counts["error"] or summary.not_regraded else 0


def _beside(run: Path) -> Path:
    names = (f"{run.name}-regraded{f'-{n}' if n > 1 else ''}" for n in count(1))
    return next(path for name in names if not (path := run.with_name(name)).exists())


def _print_changes(regraded: Sequence[Regraded]) -> None:
    graded = [each for each in regraded if not each.obstacle]
    changed = [each for each in graded if _verdict(each.old) != _verdict(each.new)]
    print(f"\nRegraded {len(graded)} of {len(regraded)} trials. Verdicts changed: {len(changed)}.")
    for each in changed:
        told = f"{_name(each.new)}: {_verdict(each.old)} -> {_verdict(each.new)}"
        print(f"  {told}{one_line(_cause(each))}")


def _print_obstacles(regraded: Sequence[Regraded]) -> None:
    groups: dict[str, list[str]] = defaultdict(list)
    for each in regraded:
        if each.obstacle:
            groups[f"Not regraded. {each.obstacle}"].append(_name(each.old))
        elif each.reworded:
            groups["Regraded, but the agent was given another statement."].append(_name(each.old))
    for heading, names in groups.items():
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        print(f"{one_line(heading)}\n  {', '.join(names[:_MOST_NAMED])}{more}")


def _name(result: Result) -> str:
    return f"{result.problem_id}/{result.trial}"


def _verdict(result: Result) -> str:
    return (
        f"fail ({result.score:.2f})"
        if result.outcome == "fail" and result.score
        else result.outcome
    )


def _cause(each: Regraded) -> str:
    if each.new.error:
        return f": {each.new.error}"
    old, new = ({c.name: c for c in r.checks if not c.passed} for r in (each.old, each.new))
    for check in (check for name, check in new.items() if name not in old):
        return f": {first_of(check.findings) if check.findings else check.name}"
    return next((f': no longer fails "{name}"' for name in old if name not in new), "")
