"""A comparison in words, for the terminal and for a pull request."""

import math
from collections.abc import Iterator, Sequence

from erp_harness.reports import markdown, terminal
from erp_harness.reports.comparison import ChangedProblem, Comparison, RunFigures
from erp_harness.reports.formatting import one_line, percent, plural

_MOST_ROWS = 15
_SIDES = ("run", "pass rate", "errors", "trials with damage", "with doubts")


def print_comparison(comparison: Comparison) -> None:
    """Print the verdict, the tables and the notes on the terminal."""
    out = terminal.console()
    out.print(_verdict(comparison), style="bold red" if comparison.exit_status else "bold")
    out.print(_difference_line(comparison), soft_wrap=True)
    for headers, rows in _tables(comparison):
        out.print()
        out.print(terminal.table(headers, rows))
    if notes := list(_notes(comparison)):
        out.print()
        out.print("\n".join(one_line(note, 500) for note in notes), soft_wrap=True)


def as_markdown(comparison: Comparison) -> str:
    """Write the verdict, the tables and the notes as Markdown."""
    parts = [f"### {_verdict(comparison)}", _difference_line(comparison)]
    for headers, rows in _tables(comparison):
        parts.append(markdown.table(headers, ([markdown.escape(a), *b] for a, *b in rows)))
    parts.append("\n".join(f"- {markdown.escape(line, 500)}" for line in _notes(comparison)))
    return "\n\n".join(parts).strip()


def _verdict(comparison: Comparison) -> str:
    """Return the comparison's headline."""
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


def _tables(comparison: Comparison) -> Iterator[tuple[Sequence[str], list[list[str]]]]:
    """Yield the headers and rows of each table: the runs, and the worse and better problems."""
    yield _SIDES, [_side_row("base", comparison.base), _side_row("new", comparison.new)]
    for title, problems in (("worse", comparison.worse), ("better", comparison.better)):
        if problems:
            shown = f"{_MOST_ROWS} of " if len(problems) > _MOST_ROWS else ""
            headers = (f"{title} ({shown}{len(problems)})", "base", "new")
            yield headers, [_problem_row(changed) for changed in problems[:_MOST_ROWS]]


def _side_row(name: str, side: RunFigures) -> list[str]:
    damaged = "not checked" if side.damaged is None else str(side.damaged)
    rate = percent(side.pass_rate)
    return [f"{name}: {side.agent}", rate, str(side.errors), damaged, str(side.doubted)]


def _problem_row(changed: ChangedProblem) -> list[str]:
    base, new = (
        f"{changed.base_passed}/{changed.base_graded}",
        f"{changed.new_passed}/{changed.new_graded}",
    )
    return [changed.problem_id, base, new]


def _notes(comparison: Comparison) -> Iterator[str]:
    if comparison.new_damage:
        yield f"Damage where the base did none: {', '.join(comparison.new_damage)}"
    if comparison.new_doubts:
        yield f"Doubts where the base had none: {', '.join(comparison.new_doubts)}"
    yield from comparison.lacking
    yield from comparison.notes
