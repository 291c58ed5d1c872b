"""Which fields of a changed row the calls chose, as against those that the ERP filled in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, table_of
from erp_harness.grading.changes.field_writes import FieldWrite
from erp_harness.grading.changes.text_formats import DAY
from erp_harness.grading.changes.work_changes import WorkChanges, changed_columns, row_of

_SAVING = ("create", "write", "web_save", "copy", "load", "unlink", "name_create")
_MOST_SEARCHED = 50


@dataclass
class _CallInput:
    """What one call set, and what was entered into the dialog whose button it presses."""

    fields: set[tuple[str | None, str]] = field(default_factory=set)
    values: dict[Json, set[str]] = field(default_factory=dict)
    """For each text and number, the fields that it was given for."""
    texts: dict[str, None] = field(default_factory=dict)

    def add(self, writes: Iterable[FieldWrite], aliases: Mapping[str, str]) -> None:
        for write in writes:
            name = aliases.get(write.field, write.field)
            self.fields |= {(write.model, name), (write.model, write.field)}
            if type(write.value) in (str, int, float) and write.value:
                self.values.setdefault(write.value, set()).add(name)
            if isinstance(write.value, str) and write.value.strip():
                self.texts[write.value] = None

    def gives(self, column: str, row: Mapping[str, Json]) -> bool:
        """Whether the call gave the column's value, in a dialog or under another field's name."""
        value = row.get(column)
        if isinstance(value, dict) and len(value) == 1:
            (value,) = value.values()
        if type(value) not in (str, int, float) or value not in self.values:
            return False
        names = self.values[value]
        is_text = isinstance(value, str) and len(value) > 3 and not DAY.match(value)
        return column in names or (is_text and not names & row.keys())


class EnteredFields:
    def __init__(self, work: WorkChanges) -> None:
        self._work = work
        self._given: dict[int, _CallInput] = {}
        documents = work.rules.effects.documents
        self._on_documents = {n for c in work.changes.net if c.table in documents for n in c.calls}
        dialogs: dict[str, _CallInput] = {}
        for number, call in work.calls.items():
            given = _CallInput()
            if table_of(call.model) in work.schema["transient"]:
                given = dialogs.setdefault(call.model, given)
            named = [FieldWrite(call.model, k, v) for k, v in call.kwargs.items() if k != "context"]
            given.add([*work.writes(number), *named], work.rules.effects.aliases)
            self._given[number] = given
        self.field_names = {name for given in self._given.values() for _, name in given.fields}

    def columns(self, change: Change) -> set[str]:
        """Return the columns that a call named, or whose value it gave under another name."""
        row, models = row_of(change), {None, change.model or change.table}
        for model, (_, parent) in self._work.rules.delegates.items():
            # A product and its template are one record to whoever enters them.
            models |= {model, parent} if change.model in (model, parent) else set()
        columns = set(row) if change.op == "insert" else changed_columns(change, self._work.rules)
        hidden = self._sets_other_columns(change)
        return {name for name in columns if hidden and type(row[name]) is float} | {
            column
            for given in self._inputs_of(change)
            for column in columns
            if any((model, column) in given.fields for model in models) or given.gives(column, row)
        }

    def _sets_other_columns(self, change: Change) -> bool:
        """Whether a call named a field that is not stored, such as a currency's inverse rate."""
        effects, model, row = self._work.rules.effects, change.model, row_of(change)
        return change.table not in effects.documents and any(
            of == model
            and not (name in row or name in effects.aliases)
            and f"{model}:{name}" not in self._work.schema["lines"]
            for given in self._inputs_of(change)
            for of, name in given.fields
        )

    def names(self, change: Change, fields: Iterable[str]) -> bool:
        """Whether a call that wrote the row named one of these fields, on any model."""
        return any(name in fields for given in self._inputs_of(change) for _, name in given.fields)

    def pressed(self, change: Change) -> set[str]:
        """The columns that a button or a dialog changed, but not on the way to another document."""
        is_document = change.table in self._work.rules.effects.documents
        return {
            column
            for step in self._work.steps(change)
            if step.op == "update"
            for number, call in self._work.calls_of(step).items()
            if call.method not in _SAVING
            if is_document or call.model == change.model or number not in self._on_documents
            for column in changed_columns(step, self._work.rules)
        }

    def wording(self, change: Change, text: str) -> str | None:
        """Return the text if a call entered it, or else the longest part that one entered."""
        if any(text in given.texts for given in self._inputs_of(change)):
            return text
        typed = chain(*(islice(given.texts, _MOST_SEARCHED) for given in self._inputs_of(change)))
        parts = (each for each in typed if len(each) > 3 and each in text)
        return max(parts, key=len, default=None)

    def _inputs_of(self, change: Change) -> list[_CallInput]:
        return [self._given[number] for number in change.calls if number in self._given]
