"""Compare two runs, and fail on a regression or new damage.

Exit status: 0 no worse, 1 a regression beyond noise or new damage, 2 the runs are not comparable, 3
too little evidence: trials or problems are missing, or damage was not checked.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import OutputOptions, Positional
from erp_harness.reports import markdown, terminal
from erp_harness.reports.comparison import Comparison, DamageGate, compare
from erp_harness.reports.formatting import agent_kind, one_line, percent, plural
from erp_harness.reports.stored_run import open_run
from erp_harness.reports.summary import summarize

_MOST_ROWS = 15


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
        print(_as_markdown(comparison))
    else:
        _print_on_terminal(comparison)
    return comparison.exit_status


def _print_on_terminal(comparison: Comparison) -> None:
    out = terminal.console()
    out.print(_headline(comparison), style="bold red" if comparison.exit_status else "bold")
    out.print(_difference_line(comparison), soft_wrap=True)
    for headers, rows in _tables(comparison):
        out.print()
        out.print(terminal.table(headers, rows))
    if notes := list(_note_lines(comparison)):
        out.print()
        out.print("\n".join(one_line(note, 500) for note in notes), soft_wrap=True)


def _as_markdown(comparison: Comparison) -> str:
    parts = [f"### {_headline(comparison)}", _difference_line(comparison)]
    for headers, rows in _tables(comparison):
        parts.append(markdown.table(headers, ([markdown.escape(a), *b] for a, *b in rows)))
    parts.append("\n".join(f"- {markdown.escape(line, 500)}" for line in _note_lines(comparison)))
    return "\n\n".join(parts).strip()


def _headline(comparison: Comparison) -> str:
    if comparison.regression:
        return "Regression, and new damage" if comparison.damage_fails else "Regression"
    if comparison.damage_fails:
        return "New damage"
    if comparison.lacking:
        return "No verdict: too little evidence"
    return "Improvement" if comparison.improvement else "No difference beyond noise"


def _difference_line(comparison: Comparison) -> str:
    """Say how far the pass rate moved, and how large a drop such runs can miss."""
    low, high = comparison.interval
    paired = plural(comparison.paired, "paired problem")
    line = (
        f"The pass rate moved by {comparison.difference * 100:+.1f} points (95% interval"
        f" {low * 100:+.1f} to {high * 100:+.1f}) on {paired}."
    )
    if comparison.regression or comparison.improvement:
        return line
    if comparison.detectable is None:
        return f"{line} Runs of this size can miss any drop."
    points = math.ceil(comparison.detectable * 100)
    return f"{line} Runs of this size can miss a drop of less than {plural(points, 'point')}."


def _tables(comparison: Comparison) -> Iterator[tuple[Sequence[str], Sequence[Sequence[str]]]]:
    """Yield the headers and rows of each table: the runs, and the worse and better problems."""
    runs = []
    for name, run in (("base", comparison.base), ("new", comparison.new)):
        damaged = "not checked" if run.damaged is None else run.damaged
        figures = (percent(run.pass_rate), run.errors, damaged, run.doubted)
        runs.append([f"{name}: {run.agent}{agent_kind(run.runs_code)}", *map(str, figures)])
    yield ("run", "pass rate", "errors", "trials with damage", "with doubts"), runs
    decided = {"base": comparison.base.decisions, "new": comparison.new.decisions}
    shares = [
        [name, *(f"{n:,} ({percent(n / sum(counts.values()))})" for n in counts.values())]
        for name, counts in decided.items()
        if counts
    ]
    if shares:
        yield ("decisions", "right", "wrong", "omitted"), shares
    for title, problems in (("worse", comparison.worse), ("better", comparison.better)):
        rows = [
            (p.problem_id, f"{p.base_passed}/{p.base_graded}", f"{p.new_passed}/{p.new_graded}")
            for p in problems[:_MOST_ROWS]
        ]
        shown = f"{_MOST_ROWS} of " if len(problems) > _MOST_ROWS else ""
        if rows:
            yield (f"{title} ({shown}{len(problems)})", "base", "new"), rows


def _note_lines(comparison: Comparison) -> Iterator[str]:
    if comparison.new_damage:
        yield f"Damage where the base did none: {', '.join(comparison.new_damage)}"
    if comparison.new_doubts:
        yield f"Doubts where the base had none: {', '.join(comparison.new_doubts)}"
    yield from comparison.lacking
    yield from comparison.notes
