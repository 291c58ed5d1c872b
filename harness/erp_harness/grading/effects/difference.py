"""One way in which the work differs from a solution, and the words that it is told in."""

from collections.abc import Sequence
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.grading.changes.refs import Ref, table_in
from erp_harness.grading.effects.summary import REMOVED, FieldInfo, WorkSummary

_LONGEST_VALUE = 80


@dataclass(frozen=True)
class Difference:
    """One way in which the work differs from a solution."""

    text: str
    doubt: bool = False
    record: Ref | None = None
    """The work's record that it is about."""
    calls: Sequence[int] = ()
    detail: str = ""
    allow: str | None = None
    """The entry for `footprint.allow` that would leave it open."""


def name_in(outcome: WorkSummary, record: Ref) -> str:
    """Return a record's name, such as `600000 Expenses`."""
    if names := outcome.names.get(record):
        return names[0]
    table, _, key = record.partition(":")
    return f"{outcome.labels.get(table, table)} {key}".strip()


def title_in(outcome: WorkSummary, record: Ref) -> str:
    """Return a record's kind and name, such as `Sales Order "SO12345"`."""
    table, names = table_in(record), outcome.names.get(record)
    if not names:
        return name_in(outcome, record)
    return f'{outcome.labels.get(record) or outcome.labels.get(table, table)} "{names[0]}"'


def format_value(outcome: WorkSummary, value: Json, about: FieldInfo) -> str:
    """Write a field's value for a finding, with related records by their names."""
    if about.type == "boolean":
        return "on" if value else "off"
    if not value:
        return "0" if about.type in ("integer", "float", "monetary") else "empty"
    if about.relation is not None:
        items = [str(each) for each in (value if isinstance(value, list) else [value])]
        return ", ".join(
            f"without {name_in(outcome, each[1:])}"
            if each[0] == REMOVED
            else name_in(outcome, each)
            for each in items[:10]
        )
    if isinstance(value, int | float):
        return format_number(value)
    text = about.options.get(value, value) if isinstance(value, str) else str(value)
    text = text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"
    return text if about.type in ("date", "datetime") else f'"{text}"'


def format_number(value: float) -> str:
    """Write a number with thousands separators and no trailing zeros."""
    return f"{value:,.6f}".rstrip("0").rstrip(".")
