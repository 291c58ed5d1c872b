"""Turns the changes of a piece of work into its `WorkSummary`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from erp_harness.core.calls import Json, as_list
from erp_harness.core.changes import Change, Ref, ref, table_in
from erp_harness.grading.changes.text_formats import plain_text
from erp_harness.grading.changes.work_changes import WorkChanges, ref_of, row_of
from erp_harness.grading.effects.entered_fields import EnteredFields
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.rules import Amount
from erp_harness.grading.effects.summary import (
    REMOVED,
    ChangedRecord,
    FieldInfo,
    Key,
    Sum,
    WorkSummary,
    field_name,
)

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d[\d:.+Z-]*")
_FIRST_KEYS = ("en_US", "1")
"""A text has a value for each language, and a setting one for each company, even the only one."""


def summarize(work: WorkChanges, rows: Rows) -> WorkSummary:
    """Work out the effects and the changed records of a piece of work."""
    effects, typed = work.rules.effects, EnteredFields(work)
    outcome = WorkSummary(
        list(_sums(effects.amounts, rows)), _RecordBuilder(work, rows, typed).all()
    )
    outcome.values = list(_sums(effects.values, rows))
    for document in sorted(outcome.touched()):
        before, after = (effects.view(state, rows, document) for state in (rows.before, rows.after))
        if before != after:
            outcome.views[document] = before, after
    outcome.typed, outcome.messages = typed.field_names, dict(work.messages_by_recipient())
    outcome.mail = list(work.changes.mail or ())
    outcome.companies = {ref_of(each): each.company for each in work.business if each.company}
    mentioned = {part for each in outcome.sums for part in (*each.key, each.source) if part}
    for changed in outcome.records:
        mentioned |= {changed.ref, *changed.owners}
        in_use = outcome.fields.setdefault(changed.table, {})
        for column, value in (*changed.values.items(), *changed.before.items()):
            if about := rows.fields.get(changed.table, {}).get(field_name(column)):
                in_use[field_name(column)] = about
                if about.relation is not None:
                    mentioned |= {str(each).removeprefix(REMOVED) for each in as_list(value)}
    for record in mentioned:
        table, row = table_in(record), rows.at(record)
        if names := row and effects.names(rows, table, row):
            outcome.names[record] = names
        if label := effects.label(table, row):
            outcome.labels[record] = label
        if table in rows.labels:
            outcome.labels[table] = rows.labels[table]
    return outcome


def _sums(amounts: Callable[[RowState, Rows], Iterable[Amount]], rows: Rows) -> Iterator[Sum]:
    """Yield by how much each document changed each effect."""
    totals: defaultdict[tuple[str, Key, Ref], list[float]] = defaultdict(lambda: [0, 0])
    for at, state in enumerate((rows.after, rows.before)):
        for effect, key, amount, source in amounts(state, rows):
            totals[effect, key, source][at] += amount
    for (effect, key, source), (now, was) in totals.items():
        if abs(now - was) > 1e-7:
            yield Sum(effect, key, now - was, source, was)


@dataclass
class _RecordBuilder:
    """Turns changed rows into `ChangedRecord`s, with links as fields of their records."""

    work: WorkChanges
    rows: Rows
    typed: EnteredFields

    def all(self) -> list[ChangedRecord]:
        work, records = self.work, dict[Ref, ChangedRecord]()
        unlisted = work.rules.bookkeeping - work.rules.effects.unread.keys()
        # Each way of sending stores its own copies of a file. They are compared as attachments.
        files = {each for mail in work.changes.mail or () for each in mail.files}
        changes = [c for c in work.business if c.table not in unlisted and ref_of(c) not in files]
        for change in changes:
            if not work.is_link(change) and (record := self._record(change)):
                records[record.ref] = record
        for change in filter(work.is_link, changes):
            self._link(change, records)
        for record in records.values():
            links = {c: sorted(v) for c, v in record.values.items() if isinstance(v, set)}
            record.values |= links
        return list(records.values())

    def _record(self, change: Change) -> ChangedRecord | None:
        """Build the record of one changed row, or `None` if it takes no part in the comparison."""
        work, effects, table = self.work, self.work.rules.effects, change.table
        chosen = self.typed.columns(change) if change.op != "delete" else set()
        chosen |= {effects.aliases[name] for name in chosen & effects.aliases.keys()}
        by_hand = bool(chosen) or change.op == "delete"
        if table in work.rules.remarks and change.op == "update" and not chosen:
            # A merge of contacts moves their history. An activity that is done is archived.
            chosen = self._pressed(change) & {"active"}
            if not chosen:
                return None
        if table in work.rules.bookkeeping and chosen <= effects.unread[table]:
            return None
        if effects.is_derived(table, row_of(change), by_hand) or work.is_void(change):
            return None
        record = ChangedRecord(
            ref_of(change),
            change.op,
            self._normalised_values(table, change.after),
            self._normalised_values(table, change.before),
            effects.kind(table, row_of(change)),
            [ref(*owner) for owner in work.owners(change)],
            chosen | self._pressed(change),
            calls=list(change.calls),
            copied=change.op == "insert" and "copy" in work.methods(change),
            settings=set(effects.settings(self.rows, table, row_of(change))),
        )
        for column, value in record.values.items():
            if isinstance(value, str) and effects.text(table, record.kind, column):
                typed = self.typed.wording(change, value) or (value if column in chosen else None)
                if typed and record.changed(column):
                    record.wording[column] = typed
        if "name" in record.wording:
            record.misnamed = effects.misnamed(self.rows, row_of(change), record.values["name"])
        return record

    def _pressed(self, change: Change) -> set[str]:
        """Return the columns that a button changed, without those that an effect accounts for."""
        if change.op == "delete":
            return set()
        effects = self.work.rules.effects
        pressed = self.typed.pressed(change) - self.work.rules.side_effects
        if change.table not in effects.documents:
            return pressed
        fields = self.rows.fields.get(change.table, {})
        custom = (name for name in pressed & fields.keys() if fields[name].custom)
        switches = {name for name in custom if fields[name].type in ("boolean", "selection")}
        return (pressed & effects.switches) | switches

    def _normalised_values(self, table: str, row: Row | None) -> dict[str, Json]:
        if row is None:
            return {}
        fields, rules = self.rows.fields.get(table, {}), self.work.rules
        values = {name: value for name, value in row.items() if value and name != "id"}
        rules.effects.normalise(self.rows, table, values)
        plain = {
            column: _plain(each, fields.get(name), self.rows.after)
            for name, value in values.items()
            if name not in rules.stamps
            for column, each in _parts(name, value, fields.get(name))
            if each
        }
        return {column: value for column, value in plain.items() if value}

    def _link(self, change: Change, records: dict[Ref, ChangedRecord]) -> None:
        """Add a many-to-many row as a field of one of the records that it joins."""
        work = self.work
        ends = [(end.ref, end.field) for end in work.link_ends(change)]
        known = [records.get(end) for end, _ in ends]
        if len(ends) != 2 or any(record and record.op == "delete" for record in known):
            return
        if any(work.is_new(owner) and ref(*owner) not in records for owner in work.owners(change)):
            return
        # The link goes to a new record before an old one, and to a contact before its tag.
        is_new = [bool(record and record.op == "insert") for record in known]
        sizes = [len(self.rows.fields.get(table_in(end), ())) for end, _ in ends]
        at = max((0, 1), key=lambda n: (is_new[n], bool(ends[n][1]), sizes[n], ends[n][1]))
        (end, name), (other, _) = ends[at], ends[1 - at]
        if end not in records:
            kind = work.rules.effects.kind(table_in(end), self.rows.at(end))
            records[end] = ChangedRecord(end, "update", {}, kind=kind, calls=list(change.calls))
        name = name or change.table
        linked = records[end].values.setdefault(name, set())
        if isinstance(linked, set):
            linked.add(other if change.op == "insert" else REMOVED + other)
        fields = self.rows.fields.setdefault(table_in(end), {})
        label = self.rows.labels.get(table_in(other), name)
        fields.setdefault(name, FieldInfo(label, "many2many", table_in(other)))
        if self.typed.names(change, [name for _, name in ends]):
            records[end].chosen.add(name)


def _parts(name: str, value: Json, about: FieldInfo | None) -> Iterable[tuple[str, Json]]:
    """Split a value that is stored by language or company into one column for each."""
    if not isinstance(value, Mapping) or about is None or about.type in ("json", "properties"):
        return [(name, value)]
    return [(name if key in _FIRST_KEYS else f"{name}@{key}", each) for key, each in value.items()]


def _plain(value: Json, about: FieldInfo | None, state: RowState) -> Json:
    """Normalise one value: a relation to a reference, HTML to text, and a time to its day."""
    if about and about.relation:
        return ref(about.relation, value)
    if not isinstance(value, str):
        return value
    if about and about.type == "html":
        return plain_text(value)
    is_time = about.type == "datetime" if about else _MOMENT.fullmatch(value)
    return state.day(value) if is_time else value
