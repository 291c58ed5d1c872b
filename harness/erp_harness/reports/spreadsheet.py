"""`trials.csv`: one row for each trial."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable

from erp_harness.reports import text
from erp_harness.reports.entry import Entry
from erp_harness.reports.summary import Summary

_COLUMNS: dict[str, Callable[[Entry], object]] = {
    "problem_id": lambda entry: entry.result.problem_id,
    "trial": lambda entry: entry.result.trial,
    "family": lambda entry: entry.result.family,
    "difficulty": lambda entry: entry.result.difficulty,
    "outcome": lambda entry: entry.result.outcome,
    "score": lambda entry: entry.result.score,
    "damaged": lambda entry: int(entry.result.damaged),
    "stop": lambda entry: entry.result.stop and entry.result.stop.reason,
    "calls": lambda entry: entry.result.calls,
    "input_tokens": lambda entry: entry.result.usage.input_tokens,
    "output_tokens": lambda entry: entry.result.usage.output_tokens,
    "cost": lambda entry: entry.result.usage.cost,
    "agent_seconds": lambda entry: entry.result.timings.get("agent"),
    "total_seconds": lambda entry: entry.result.timings.get("total"),
    "fault": lambda entry: entry.diagnosis and entry.diagnosis.fault,
    "kind": lambda entry: entry.diagnosis and entry.diagnosis.kind,
    "model_labelled_kind": lambda entry: entry.label and entry.label.kind,
    "reason": lambda entry: entry.why,
    "answer": lambda entry: entry.result.answer,
    "doubts": lambda entry: len(entry.result.doubts),
    "doubt": lambda entry: text.doubt_line(entry.result).removeprefix("Doubt: "),
    "accept": lambda entry: entry.remedy,
}

# A spreadsheet that splits on semicolons or tabs does not see the quotes around a cell, so a cell
# of its own can begin after each of those, and after each line break.
_CELL_START = re.compile(r'(?:\A|(?<=[;\t\n]))(?=(?:[^\S\t\n]|")*+(\S))')


class Spreadsheet:
    def head(self, summary: Summary) -> str:
        # Without the byte order mark, Excel reads UTF-8 as a legacy code page.
        return "\ufeff" + _line(_COLUMNS)

    def row(self, entry: Entry) -> str:
        return _line(column(entry) for column in _COLUMNS.values())

    def foot(self) -> str:
        return ""


def _line(values: Iterable[object]) -> str:
    line = io.StringIO()
    cells = [_inert(value) if isinstance(value, str) else value for value in values]
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _inert(value: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking the text for a formula."""

    def guard(start: re.Match[str]) -> str:
        first = unicodedata.normalize("NFKC", start[1])
        return "'" if first.startswith(("=", "+", "-", "@")) else ""

    cell = _CELL_START.sub(guard, text.printable(text.clip(value, 30_000)))
    return f"'{cell}" if cell.startswith("\t") else cell
