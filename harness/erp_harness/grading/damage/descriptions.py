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
    """Gives records by their names, as far as those were read."""

    rows: Rows
    work: WorkChanges

    def describe(self, unasked: UnaskedChange) -> Finding:
        """Say what happened to the row, and in which calls."""
        work, change, columns = self.work, unasked.change, unasked.columns
        if change.op == "update":
            calls = [n for s in work.steps(change) if columns & set(s.columns) for n in s.calls]
            return finding_about(self._named(change), self._edit(change, columns), calls or None)
        if work.is_link(change):
            return self._link(change)
        added = "added, but is no live business record" if work.is_inactive(change) else "added"
        return finding_about(self._named(change), "deleted" if change.op == "delete" else added)

    def _named(self, change: Change) -> Change:
        label = self.work.rules.effects.label(change.table, row_of(change)) or change.label
        name = change.name or self._name(change.table, change.key.get("id"))
        return change.model_copy(update={"label": label, "name": name})

    def _edit(self, change: Change, columns: Iterable[str]) -> str:
        """Say how the columns changed. If no call set one, only a leading column is given."""
        names = sorted(columns)
        if names == ["active"]:
            return "restored" if (change.after or {}).get("active") else "archived"
        if len(names) == 1:
            return f"{column_label(names[0])} {self._from_to(change, names[0])}"
        lead = next((name for name in self.work.rules.effects.leading if name in names), None)
        if lead and not self.work.entered(change, names):
            about = self.rows.fields.get(change.table, {}).get(lead)
            label = about.label.lower() if about else column_label(lead)
            return f"{label} {self._from_to(change, lead)}"
        more = len(names) - _MOST_COLUMNS
        listed = [
            *map(column_label, names[:_MOST_COLUMNS]),
            *([f"{more} more"] if more > 0 else []),
        ]
        return f"{', '.join(listed[:-1])} and {listed[-1]} changed"

    def _from_to(self, change: Change, column: str) -> str:
        old, new = (self._value(change, column, row) for row in (change.before, change.after))
        return f"changed from {old} to {new}"

    def _link(self, change: Change) -> Finding:
        """Told from the side of the record that was edited, where that can be seen."""
        what = "added" if change.op == "insert" else "removed"
        ends = self.work.link_ends(change)
        for end, other in zip(ends, ends[::-1], strict=True):
            if end.field and (owner := self.work.by_ref.get(end.ref)):
                linked, label = self._name(other.table, other.key), column_label(end.field)
                which = f'{label} "{linked}"' if linked else label
                return finding_about(self._named(owner), f"{which} {what}", change.calls)
        return finding_about(change, f"link {what}")

    def _value(self, change: Change, column: str, row: dict[str, Json] | None) -> str:
        value = (row or {}).get(column)
        about = self.rows.fields.get(change.table, {}).get(column)
        key = next(iter(value.values()), None) if isinstance(value, dict) else value
        name = about and about.relation and type(key) is int and self._name(about.relation, key)
        return _as_text(name or value)

    def _name(self, table: str, key: Json) -> str | None:
        row = self.rows.latest(table, key)
        return (
            next(iter(self.work.rules.effects.names(self.rows, table, row)), None) if row else None
        )


def _as_text(value: Json) -> str:
    if isinstance(value, dict) and len(value) == 1:
        # A translated text, or a value for one company.
        (value,) = value.values()
    text = "empty" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:59]}…"
