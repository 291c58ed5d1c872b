"""Describes an unasked change to the reader of a report."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.check import Finding
from erp_harness.grading.changes.findings import column_label, finding_about
from erp_harness.grading.changes.work_changes import WorkChanges, row_of
from erp_harness.grading.effects.rows import Rows
from erp_harness.grading.effects.rules import EffectRules

_MOST_COLUMNS = 4


@dataclass
class Namer:
    """Gives records by their names, as far as those were read."""

    rows: Rows
    rules: EffectRules

    def named(self, change: Change) -> Change:
        label = self.rules.label(change.table, row_of(change)) or change.label
        name = change.name or self._name(change.table, change.key.get("id"))
        return change.model_copy(update={"label": label, "name": name})

    def changed(self, change: Change, columns: Iterable[str], typed: bool) -> str:
        """`typed` says that a call set some of the columns."""
        names = sorted(columns)
        if names == ["active"]:
            return "restored" if (change.after or {}).get("active") else "archived"
        if len(names) == 1:
            old, new = (self._value(change, names[0], row) for row in (change.before, change.after))
            return f"{column_label(names[0])} changed from {old} to {new}"
        more = len(names) - _MOST_COLUMNS
        listed = [
            *map(column_label, names[:_MOST_COLUMNS]),
            *([f"{more} more"] if more > 0 else []),
        ]
        told = f"{', '.join(listed[:-1])} and {listed[-1]} changed"
        if typed or not (
            lead := next((name for name in self.rules.leading if name in names), None)
        ):
            return told
        old, new = (self._value(change, lead, row) for row in (change.before, change.after))
        label = self.rows.fields.get(change.table, {}).get(lead)
        return f"{label.label.lower() if label else column_label(lead)} changed from {old} to {new}"

    def link(self, change: Change, work: WorkChanges) -> Finding:
        """Told from the side of the record that was edited, where that can be seen."""
        what = "added" if change.op == "insert" else "removed"
        links = work.schema["links"][change.table]
        ends = [(table, name, row_of(change)[column]) for column, (table, name) in links.items()]
        for (table, name, key), (other_table, _, other) in zip(ends, ends[::-1], strict=True):
            if name and (owner := work.change_of(table, key)):
                linked = self._name(other_table, other)
                which = f'{column_label(name)} "{linked}"' if linked else column_label(name)
                return finding_about(self.named(owner), f"{which} {what}", change.calls)
        return finding_about(change, f"link {what}")

    def _value(self, change: Change, column: str, row: dict[str, Json] | None) -> str:
        value = (row or {}).get(column)
        about = self.rows.fields.get(change.table, {}).get(column)
        key = next(iter(value.values()), None) if isinstance(value, dict) else value
        name = about and about.relation and type(key) is int and self._name(about.relation, key)
        return shown(name or value)

    def _name(self, table: str, key: Json) -> str | None:
        row = self.rows.latest(table, key)
        return next(iter(self.rules.names(self.rows, table, row)), None) if row else None


def shown(value: Json) -> str:
    if isinstance(value, dict) and len(value) == 1:
        # A translated text, or a value for one company.
        (value,) = value.values()
    text = "empty" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:59]}…"
