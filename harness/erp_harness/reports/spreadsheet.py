"""`trials.csv`: one row for each trial."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import partial

from erp_harness.core.check import DecisionCounts
from erp_harness.core.money import Money
from erp_harness.reports.decision.builder import money_in
from erp_harness.reports.formatting import clip, money, printable
from erp_harness.reports.stored_run import TrialReport
from erp_harness.reports.summary import Summary
from erp_harness.reports.trial_text import doubt_line
from erp_harness.runs.formats import Result

_COLUMNS: dict[str, Callable[[TrialReport], object]] = {
    "problem_id": lambda trial: trial.result.problem_id,
    "trial": lambda trial: trial.result.trial,
    "family": lambda trial: trial.result.family,
    "difficulty": lambda trial: trial.result.difficulty,
    "outcome": lambda trial: trial.result.outcome,
    "score": lambda trial: trial.result.score,
    "damaged": lambda trial: int(trial.result.damaged),
    "stop": lambda trial: trial.result.stop and trial.result.stop.reason,
    "calls": lambda trial: trial.result.calls,
    "input_tokens": lambda trial: trial.result.usage.input_tokens,
    "output_tokens": lambda trial: trial.result.usage.output_tokens,
    "cost": lambda trial: trial.result.usage.cost,
    "agent_seconds": lambda trial: trial.result.timings.get("agent"),
    "total_seconds": lambda trial: trial.result.timings.get("total"),
    "fault": lambda trial: trial.diagnosis and trial.diagnosis.fault,
    "kind": lambda trial: trial.diagnosis and trial.diagnosis.kind,
    "model_labelled_kind": lambda trial: trial.label and trial.label.kind,
    "reason": lambda trial: trial.why,
    "answer": lambda trial: trial.result.answer,
    "doubts": lambda trial: len(trial.result.doubts),
    "doubt": lambda trial: doubt_line(trial.result).removeprefix("Doubt: "),
    "accept": lambda trial: trial.accept_command,
    "misstated": lambda trial: _misstated(trial.result),
    "currency": lambda trial: " | ".join(each.currency for each in _money(trial).amounts),
    "accounts": lambda trial: " | ".join(_accounts(_money(trial))),
    "no_amount": lambda trial: _money(trial).unknown,
}

# A spreadsheet that splits on semicolons or tabs does not see the quotes around a cell, so a cell
# of its own can begin after each of those, and after each line break.
_CELL_START = re.compile(r'(?:\A|(?<=[;\t\n]))(?=(?:[^\S\t\n]|")*+(\S))')


class Spreadsheet:
    foot = ""

    def __init__(self, runs_code: bool | None = None) -> None:
        self._columns: dict[str, Callable[[TrialReport], object]] = {
            **_COLUMNS,
            **{f"decisions_{key}": partial(_counted, key) for key in DecisionCounts.model_fields},
            "runs_code": lambda trial: None if runs_code is None else int(runs_code),
        }

    def head(self, summary: Summary) -> str:
        # Without the byte order mark, Excel reads UTF-8 as a legacy code page.
        return "\ufeff" + _csv_line(self._columns)

    def row(self, trial: TrialReport) -> str:
        return _csv_line(column(trial) for column in self._columns.values())


def _counted(key: str, trial: TrialReport) -> object:
    return trial.result.decisions and getattr(trial.result.decisions, key)


def _money(trial: TrialReport) -> Money:
    return money_in(trial.result) or Money()


def _misstated(result: Result) -> float | str | None:
    """Return a number, or the amounts of several currencies as text. An unknown one is empty."""
    found = money_in(result)
    if found is None or not found.amounts:
        return None if found is None or found.unknown else 0
    amounts = [each.amount for each in found.amounts]
    return amounts[0] if len(amounts) == 1 else " | ".join(map(str, amounts))


def _accounts(found: Money) -> list[str]:
    return [
        f"{account.account}: {money(account.amount, each.currency)}"
        for each in found.amounts
        for account in each.accounts
    ]


def _csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    cells = [_escape_formulas(value) if isinstance(value, str) else value for value in values]
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _escape_formulas(value: str) -> str:
    """Put an apostrophe before any text that a spreadsheet could take for a formula."""

    def guard(start: re.Match[str]) -> str:
        first = unicodedata.normalize("NFKC", start[1])
        return "'" if first.startswith(("=", "+", "-", "@")) else ""

    cell = _CELL_START.sub(guard, printable(clip(value, 30_000)))
    return f"'{cell}" if cell.startswith("\t") else cell
