"""A comparison in words, for the terminal and for a pull request."""

import math
from collections.abc import Iterator, Sequence

from erp_harness.reports import markdown, terminal, text
from erp_harness.reports.comparison import Comparison, Flip, Side

_MOST_ROWS = 15
_SIDES = ("run", "pass rate", "errors", "trials with damage", "with doubts")


def print_comparison(comparison: Comparison) -> None:
    out = terminal.console()
    out.print(_verdict(comparison), style="bold red" if comparison.exit_status else "bold")
    out.print(_difference(comparison), soft_wrap=True)
    for headers, rows in _tables(comparison):
        out.print()
        out.print(terminal.table(headers, rows))
    if remarks := list(_remarks(comparison)):
        out.print()
        out.print("\n".join(text.one_line(remark, 500) for remark in remarks), soft_wrap=True)


def as_markdown(comparison: Comparison) -> str:
    parts = [f"### {_verdict(comparison)}", _difference(comparison)]
    for headers, rows in _tables(comparison):
        parts.append(markdown.table(headers, ([markdown.literal(a), *b] for a, *b in rows)))
    parts.append("\n".join(f"- {markdown.literal(line, 500)}" for line in _remarks(comparison)))
    return "\n\n".join(parts).strip()


def _verdict(comparison: Comparison) -> str:
    if comparison.regression:
        return "Regression, and new damage" if comparison.damage_fails else "Regression"
    if comparison.damage_fails:
        return "New damage"
    if comparison.lacking:
        return "No verdict: too little evidence"
    return "Improvement" if comparison.improvement else "No difference beyond noise"


def _difference(comparison: Comparison) -> str:
    low, high = comparison.interval
    paired = text.count(comparison.paired, "paired problem")
    line = (
        f"The pass rate moved by {comparison.difference * 100:+.1f} points (95% interval"
        f" {low * 100:+.1f} to {high * 100:+.1f}) on {paired}."
    )
    if comparison.regression or comparison.improvement:
        return line
    if comparison.detectable is None:
        return f"{line} Runs of this size can miss any drop."
    points = math.ceil(comparison.detectable * 100)
    return f"{line} Runs of this size can miss a drop of less than {text.count(points, 'point')}."


def _tables(comparison: Comparison) -> Iterator[tuple[Sequence[str], list[list[str]]]]:
    sides = (("base", comparison.base), ("new", comparison.new))
    yield (
        _SIDES,
        [
            [
                f"{name}: {s.agent}",
                text.percent(s.pass_rate),
                str(s.errors),
                _damaged(s),
                str(s.doubted),
            ]
            for name, s in sides
        ],
    )
    for title, flips in (("worse", comparison.worse), ("better", comparison.better)):
        if flips:
            shown = f"{_MOST_ROWS} of " if len(flips) > _MOST_ROWS else ""
            yield (
                (f"{title} ({shown}{len(flips)})", "base", "new"),
                list(map(_row, flips[:_MOST_ROWS])),
            )


def _damaged(side: Side) -> str:
    return "not checked" if side.damaged is None else str(side.damaged)


def _row(flip: Flip) -> list[str]:
    base, new = f"{flip.base_passed}/{flip.base_graded}", f"{flip.new_passed}/{flip.new_graded}"
    return [flip.problem_id, base, new]


def _remarks(comparison: Comparison) -> Iterator[str]:
    if comparison.new_damage:
        yield f"Damage where the base did none: {', '.join(comparison.new_damage)}"
    if comparison.new_doubts:
        yield f"Doubts where the base had none: {', '.join(comparison.new_doubts)}"
    yield from comparison.lacking
    yield from comparison.notes
