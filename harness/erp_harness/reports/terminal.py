"""What the terminal shows while a run goes, and after it."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from erp_harness.reports import summary_text as text
from erp_harness.reports.decision import wording
from erp_harness.reports.exposure import remark
from erp_harness.reports.files import DECISION_PAGE, REVIEW_PAGE
from erp_harness.reports.formatting import (
    agent_kind,
    decision_counts,
    one_line,
    percent,
    percent_range,
)
from erp_harness.reports.stored_run import StoredRun
from erp_harness.reports.summary import Summary, zero_counts
from erp_harness.reports.trial_text import accept_command, accept_hint, doubt_line, failure_reason
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result

_STYLES = {"pass": "green", "fail": "red", "error": "yellow"}
_MOST_GROUPS = 40


class _Console(Console):
    """A console that raises `BrokenPipeError` when stdout is closed, instead of exiting."""

    def on_broken_pipe(self) -> None:
        # rich would exit with status 1, which tells a pipeline that a gate has failed.
        self.quiet = True
        if self.file is sys.stdout:
            raise BrokenPipeError


def console(file: TextIO | None = None) -> Console:
    """Return a console that prints text as it is, with no markup."""
    return _Console(file=file or sys.stdout, markup=False, emoji=False, highlight=False)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1) -> Table:
    """Build a table whose first `words` columns are aligned left, and the others right."""
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for position, header in enumerate(headers):
        made.add_column(header, justify="left" if position < words else "right", overflow="fold")
    for row in rows:
        made.add_row(*(one_line(str(cell)) for cell in row))
    return made


class Progress:
    """Prints each finished trial on stderr, in plain lines that also suit a CI log."""

    def __init__(self, total: int, file: TextIO | None = None, run: Path | None = None) -> None:
        self._run = run
        self._total = total
        self._counts = zero_counts()
        self._doubted = 0
        self._console = console(file or sys.stderr)
        self._began = time.monotonic()

    def add(self, result: Result) -> None:
        """Count a finished trial, and print its outcome and why it failed."""
        self._counts[result.outcome] += 1
        self._doubted += result.outcome != "error" and bool(result.doubts)
        done = sum(self._counts.values())
        tally = ", ".join(f"{number} {outcome}" for outcome, number in self._counts.items())
        if self._doubted:
            tally += f", {self._doubted} doubted"
        if done < self._total:
            left = (time.monotonic() - self._began) / done * (self._total - done)
            tally += f"; {timedelta(seconds=round(left))} left"
        line = Text.assemble(
            (f"[{done:>{len(str(self._total))}}/{self._total}] ", "dim"),
            (f"{result.outcome:<5}", _STYLES[result.outcome]),
            f" {one_line(result.problem_id)} #{result.trial}",
            (f"  {result.timings.get('total', 0):.1f} s  ({tally})", "dim"),
        )
        if result.decisions and result.outcome != "pass":
            line.append(f"\n    Decisions: {decision_counts(dict(result.decisions))}")
        if why := failure_reason(result):
            line.append(f"\n    {why}")
        if remedy := accept_command(result, self._run):
            line.append(f"\n    {accept_hint(remedy)}", "dim")
        if doubt := doubt_line(result):
            line.append(f"\n    {doubt}", "yellow")
        self._console.print(line, soft_wrap=True)


def print_summary(
    summary: Summary, file: TextIO | None = None, run: StoredRun | None = None
) -> None:
    """Print a run's totals, tables and warnings. With `run`, also suggest an `accept` command."""
    out = console(file)
    out.print(one_line(f"{summary.agent} on {summary.benchmark}"), style="bold", end="")
    out.print(agent_kind(summary.runs_code))
    out.print(text.outcome_totals(summary), soft_wrap=True)
    for part in _summary_tables(summary):
        out.print()
        out.print(part)
    out.print()
    if summary.mean_score is not None:
        out.print(f"Mean score: {summary.mean_score:.3f}")
        if summary.decisions:
            out.print(f"Decisions: {decision_counts(summary.decisions)}")
        out.print(f"Damage: {text.damage_totals(summary)}", style="red" if summary.damaged else "")
        out.print(f"Doubts: {text.doubt_totals(summary)}", style="yellow" if summary.doubts else "")
    if exposed := remark(summary.exposure):
        out.print(f"Exposure: {exposed}", style="yellow", soft_wrap=True)
    out.print(f"Per trial: {text.spending_line(summary)}", soft_wrap=True)
    for caution in text.cautions(summary):
        out.print(caution, style="yellow", soft_wrap=True)
    if summary.unlike_solutions and isinstance(run, RunFolder):
        example = next(filter(None, (accept_command(r, run.path) for r in run.results())), "")
        told = "If a failed trial's work is right, make it a further solution, as in"
        out.print(f"{told}\n  {example}", soft_wrap=True)


def print_decision(summary: Summary, folder: Path) -> None:
    """Print each verdict, and name the pages in `folder`, if there are verdicts or amounts."""
    out, decision = console(), summary.decision
    rows = [
        (wording.name(p.name), wording.verdict(p), percent(p.pass_rate), percent_range(p.interval))
        for p in decision.processes
        if p.verdict
    ]
    if rows:
        out.print()
        out.print(
            table(("process", "decision", "weighted", "95% interval"), rows[:_MOST_GROUPS], 2)
        )
    if rows and decision.built_in_agent:
        out.print(f"This is the {decision.built_in_agent} agent, not yours.", style="yellow")
    if rows or any(each.money_per_1000 for each in decision.processes):
        out.print(f"\nDecision page: {folder / DECISION_PAGE}", soft_wrap=True)
        if decision.failures and (folder / REVIEW_PAGE).is_file():
            out.print(f"Failures to review: {folder / REVIEW_PAGE}", soft_wrap=True)


def _summary_tables(summary: Summary) -> Iterator[Table]:
    if summary.pass_hat_k:
        yield table(text.K_HEADERS, text.k_rows(summary))
    difficulties, families = list(summary.by_difficulty.items()), summary.weakest_families()
    for title, groups in (("difficulty", difficulties), ("family, weakest first", families)):
        if len(groups) > 1:
            rows = ([name, *text.group_row(rates)] for name, rates in groups[:_MOST_GROUPS])
            yield table([title, *text.GROUP_HEADERS], rows)
