"""Describes an unasked change to the reader of a report."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.check import Finding
from erp_harness.grading.changes.findings import column_label, finding_about
from erp_harness.grading.changes.work_changes import WorkChanges, row_of
from erp_harness.grading.damage.allowed_changes import UnaskedChange
from erp_harness.grading.effects.rows import Rows

_MOST_COLUMNS = 4


@dataclass
class ChangeDescriber:
    """Turns changes into findings, naming records as far as their rows were read."""

    rows: Rows
    work: WorkChanges

    def describe(self, unasked: UnaskedChange) -> Finding:
        """Say what happened to the row, and in which calls."""
        work, change, columns = self.work, unasked.change, unasked.columns
        if change.op == "update":
            calls = [n for s in work.steps(change) if columns & set(s.columns) for n in s.calls]
            return finding_about(
                self._with_names(change), self._edit(change, columns), calls or None
            )
        if work.is_link(change):
            return self._link(change)
        added = "added, but is no live business record" if work.is_inactive(change) else "added"
        return finding_about(
            self._with_names(change), "deleted" if change.op == "delete" else added
        )

    def _with_names(self, change: Change) -> Change:
        label = self.work.rules.effects.label(change.table, row_of(change)) or change.label
        name = change.name or self._record_name(change.table, change.key.get("id"))
        return change.model_copy(update={"label": label, "name": name})

    def _edit(self, change: Change, columns: Iterable[str]) -> str:
        """Say how the columns changed. If no call set one, only a leading column is given."""
        names = sorted(columns)
        if names == ["active"]:
            return "restored" if (change.after or {}).get("active") else "archived"
        if len(names) == 1:
            return f"{column_label(names[0])} {self._old_and_new(change, names[0])}"
        lead = next((name for name in self.work.rules.effects.leading if name in names), None)
        if lead and not self.work.entered(change, names):
            about = self.rows.fields.get(change.table, {}).get(lead)
            label = about.label.lower() if about else column_label(lead)
            return f"{label} {self._old_and_new(change, lead)}"
        more = len(names) - _MOST_COLUMNS
        listed = [
            *map(column_label, names[:_MOST_COLUMNS]),
            *([f"{more} more"] if more > 0 else []),
        ]
        return f"{', '.join(listed[:-1])} and {listed[-1]} changed"

    def _old_and_new(self, change: Change, column: str) -> str:
        old, new = (self._format_cell(change, column, row) for row in (change.before, change.after))
        return f"changed from {old} to {new}"

    def _link(self, change: Change) -> Finding:
        """Describe an added or removed link, from the side of the record that was edited."""
        what = "added" if change.op == "insert" else "removed"
        ends = self.work.link_ends(change)
        for end, other in zip(ends, ends[::-1], strict=True):
            if end.field and (owner := self.work.by_ref.get(end.ref)):
                linked, label = self._record_name(other.table, other.key), column_label(end.field)
                which = f'{label} "{linked}"' if linked else label
                return finding_about(self._with_names(owner), f"{which} {what}", change.calls)
        return finding_about(change, f"link {what}")

    def _format_cell(self, change: Change, column: str, row: dict[str, Json] | None) -> str:
        value = (row or {}).get(column)
        about = self.rows.fields.get(change.table, {}).get(column)
        key = next(iter(value.values()), None) if isinstance(value, dict) else value
        name = (
            about and about.relation and type(key) is int and self._record_name(about.relation, key)
        )
        return _short_json(name or value)

    def _record_name(self, table: str, key: Json) -> str | None:
        row = self.rows.latest(table, key)
        return (
            next(iter(self.work.rules.effects.names(self.rows, table, row)), None) if row else None
        )


def _short_json(value: Json) -> str:
    if isinstance(value, dict) and len(value) == 1:
        # A translated text, or a value for one company.
        (value,) = value.values()
    text = "empty" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:59]}…"
