"""Compares the fields that the work or the solution chose, and that no effect reads."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from erp_harness.grading.effects import texts
from erp_harness.grading.effects.difference import Difference, title_in, value_in
from erp_harness.grading.effects.openings import DAYS, NUMBERS, Opened, holds
from erp_harness.grading.effects.outcome import REMOVED, ChangedRecord, Field, Outcome, Ref
from erp_harness.grading.effects.pairing import Pair, Pairing
from erp_harness.grading.effects.rules import Sides
from erp_harness.grading.effects.texts import Severity
from erp_harness.grading.effects.told import Told
from erp_harness.grading.profile import Profile
from erp_harness.grading.zones import Zone
from erp_harness.seams.calls import Json

_TEXTS = ("char", "text", "html")
_TYPES = {bool: "boolean", int: "integer", float: "float", str: "char"}
_ORDER = "sequence"


def field_of(sides: Sides, table: str, column: str, value: Json) -> Field:
    name = column.partition("@")[0]
    for outcome in sides[:2]:
        if about := outcome.fields.get(table, {}).get(name):
            return about
    return Field(name.replace("_", " "), _TYPES.get(type(value), "json"))


def is_given(told: Told, outcome: Outcome, value: Json, about: Field) -> bool:
    """Whether the value itself stands in what the agent was told."""
    if about.relation is not None:
        records = value if isinstance(value, list) else [value]
        names = (outcome.names.get(str(each).removeprefix(REMOVED), ()) for each in records)
        return all(any(map(told.has_text, each)) for each in names)
    if about.type in NUMBERS:
        return told.has_number(value)
    if about.type in DAYS:
        return told.has_day(value)
    return about.type in _TEXTS and told.has_text(str(value))


def is_hinted(told: Told, outcome: Outcome, value: Json, about: Field) -> bool:
    """Whether what the agent was told speaks of the field, or of the value in any words."""
    if is_given(told, outcome, value, about) or told.hints_at(about.label):
        return True
    if about.relation is not None:
        records = value if isinstance(value, list) else [value]
        return any(told.hints_at(n) for each in records for n in outcome.names.get(each, ()))
    if about.type in DAYS:
        return told.may_give_day(value)
    return about.type in _TEXTS and told.hints_at(str(value), 0.7)


@dataclass
class FieldComparison:
    sides: Sides
    pairing: Pairing
    profile: Profile
    opened: Opened
    allowed: Sequence[Zone]
    cells: Mapping[Ref, Set[str]]
    """The fields of existing records that any solution changes. The others are damage."""
    excused: set[tuple[Ref, str]] = field(default_factory=set)
    """Those among the others that are only doubts."""
    unasked: set[tuple[Ref, str]] = field(default_factory=set)
    """Those among the others that are wrong."""

    def run(self) -> Iterator[Difference]:
        for pair in self.pairing.pairs:
            for column in sorted(self._columns(pair)):
                ours, theirs = pair.work.values.get(column), pair.solution.values.get(column)
                about = field_of(self.sides, pair.work.table, column, ours or theirs)
                if self._is_allowed(pair, column):
                    continue
                is_same = self._is_same(column, ours, theirs, about)
                if is_same and about.relation in self.profile.rules.documents:
                    continue
                severity = None if is_same else self._severity(pair, column, about)
                if self._is_beyond_solutions(pair, column):
                    cell = (pair.work.ref, column.partition("@")[0])
                    (self.unasked if severity == "wrong" else self.excused).add(cell)
                    if severity == "wrong":
                        continue
                if severity:
                    doubt = self._is_optional(pair) or self.opened.covers(column, about.type)
                    yield self._difference(pair, column, about, doubt or severity == "doubt")

    def _is_optional(self, pair: Pair) -> bool:
        is_remark = pair.work.op == "insert" and pair.work.table in self.profile.remarks
        return pair.spare or (is_remark and not self.sides.told.asks(texts.CUES["message"]))

    def _columns(self, pair: Pair) -> set[str]:
        rules, (ours, theirs) = self.profile.rules, (pair.work, pair.solution)
        chosen = ours.chosen | theirs.chosen | {*ours.wording, *theirs.wording}
        chosen |= self._always(pair)
        every = ours.values.keys() | theirs.values.keys()
        if ours.table not in rules.documents and (ours.op != theirs.op or ours.copied):
            chosen |= every - self.profile.side_effects
        chosen |= {column for column in every if column.partition("@")[0] in chosen}
        return (chosen & every) - rules.unread.get(ours.table, set())

    def _always(self, pair: Pair) -> set[str]:
        ours, theirs = pair.work, pair.solution
        always = set(self.profile.rules.always.get(ours.table, ()))
        if ours.op == "insert" and ours.table not in self.profile.rules.documents:
            always |= {"name", *(c for c, value in theirs.values.items() if value in theirs.owners)}
        return {column for column in always if column in ours.values and column in theirs.values}

    def _is_same(self, column: str, ours: Json, theirs: Json, about: Field) -> bool:
        if about.relation is not None:
            is_link = about.relation in self.profile.rules.documents
            return is_link or self.pairing.in_work(ours) == self.pairing.in_solution(theirs)
        if isinstance(ours, str) and isinstance(theirs, str) and about.type in _TEXTS:
            return texts.same_text(column, ours, theirs)
        if isinstance(ours or 0, int | float) and isinstance(theirs or 0, int | float):
            return bool(abs((ours or 0) - (theirs or 0)) < 0.00005)
        return bool(ours == theirs)

    def _is_allowed(self, pair: Pair, column: str) -> bool:
        name = column.partition("@")[0]
        return any(
            (zone.columns is None or name in zone.columns) and holds(zone, pair.work)
            for zone in self.allowed
        )

    def _is_beyond_solutions(self, pair: Pair, column: str) -> bool:
        ours = pair.work
        return (
            ours.op == pair.solution.op == "update"
            and not pair.solution.changed(column)
            and column.partition("@")[0] not in self.cells.get(ours.ref, ())
        )

    def _severity(self, pair: Pair, column: str, about: Field) -> Severity | None:
        ours, theirs, name = pair.work, pair.solution, column.partition("@")[0]
        if sort := self.profile.rules.text(ours.table, ours.kind, name):
            return self._free_text(pair, column, sort)
        if column == _ORDER:
            return "doubt" if theirs.op == "update" and theirs.changed(column) else None
        if theirs.op == "update" and not theirs.changed(column):
            return self._added(pair, column, about) if ours.op == "update" else "wrong"
        is_edit = theirs.op == "update" and ours.table not in self.profile.rules.documents
        if is_edit or name in theirs.chosen or column in self._always(pair):
            return self._departed(pair, column, about)
        if name in ours.chosen or ours.op == "update":
            return self._added(pair, column, about)
        return "doubt"

    def _departed(self, pair: Pair, column: str, about: Field) -> Severity | None:
        """The solution chose a value, and the work has another."""
        (_, solution, told), name = self.sides, column.partition("@")[0]
        ours, value = pair.work, pair.solution.values.get(column)
        if not value or about.type in ("boolean", "selection") or value in pair.solution.owners:
            return "wrong"
        if name in ours.chosen and about.type in _TEXTS and ours.values.get(column):
            worded = name == "name" or not any(map(str.isdigit, value))
            return "doubt" if worded and not self._is_spelt(name, value) else "wrong"
        if name in ours.chosen or pair.solution.op == "update":
            return "wrong"
        if name == "name":
            return (
                "wrong" if told.spells(value) else "doubt" if name in pair.solution.chosen else None
            )
        if self._is_setting(solution, value) and not ours.values.get(column):
            return "wrong" if told.hints_at(about.label) else "doubt"
        is_left_to_erp = name not in pair.solution.chosen and ours.table not in self.profile.remarks
        if is_left_to_erp:
            return "wrong"
        return "wrong" if is_hinted(told, solution, value, about) else "doubt"

    def _is_spelt(self, column: str, text: str) -> bool:
        told = self.sides.told
        return told.spells(text) if column == "name" else told.hints_at(text, 0.7)

    def _added(self, pair: Pair, column: str, about: Field) -> Severity:
        """The work chose a value where the solution chose none."""
        work, value = self.sides.work, pair.work.values.get(column)
        was_empty = not pair.solution.values.get(column)
        if not value or (pair.work.table in self.profile.sensitive_tables and not was_empty):
            return "wrong"
        if pair.work.op == "update" and pair.work.ref not in self._concerned:
            return "wrong"
        if pair.work.table in self.profile.remarks or column in self.profile.side_effects:
            return "doubt"
        is_document = pair.work.table in self.profile.rules.documents
        if is_document and column in self.profile.rules.solutions_choice:
            return self._chosen_alone(pair, column, about)
        if self._is_setting(work, value) and (
            was_empty or (is_document and pair.work.op == "insert")
        ):
            return "doubt"
        replaces = not was_empty and not (is_document and about.type in DAYS)
        replaces &= pair.work.op == "update" or about.type not in _TEXTS
        given = is_given(self.sides.told.affirmed, work, value, about)
        return "doubt" if given and not replaces else "wrong"

    def _chosen_alone(self, pair: Pair, column: str, about: Field) -> Severity:
        """The solution left it to the ERP, whose choice counts only if the request names it."""
        default = pair.solution.values.get(column)
        is_named = default and is_given(self.sides.told, self.sides.solution, default, about)
        return "wrong" if is_named or (default and pair.work.op == "update") else "doubt"

    def _is_setting(self, outcome: Outcome, value: Json) -> bool:
        return isinstance(value, str) and value in outcome.settings

    def _free_text(self, pair: Pair, column: str, sort: str) -> Severity | None:
        ours, theirs, told = pair.work, pair.solution, self.sides.told
        text, typed = ours.values.get(column) or "", column in ours.wording
        if ours.op == theirs.op == "update" and not theirs.changed(column):
            return self._rewritten(pair, column, sort)
        wording = theirs.wording.get(column)
        if theirs.op == "update" and theirs.changed(column) and not ours.changed(column):
            return "wrong" if wording or column in theirs.chosen else None
        if ours.op == "update" and _keeps(theirs, column) and not _keeps(ours, column):
            return "wrong"
        other = theirs.values.get(column) or ""
        if typed and texts.names_another(ours.wording[column], other, self._own_numbers, told):
            return "wrong"
        numbers = texts.identifiers(ours.wording.get(column, "")) if sort == texts.NUMBER else []
        invented = [n for n in numbers if not (told.has_text(n) or n in self._known or n in other)]
        return texts.judge_free_text(sort, text, wording, told, self._elsewhere(ours), invented)

    def _rewritten(self, pair: Pair, column: str, sort: str) -> Severity:
        """A note may be added to a record that the solution changes too, if nothing is lost."""
        ours = pair.work
        if sort != texts.NUMBER and ours.ref in self._concerned:
            is_renewed = sort == "description" and bool(pair.solution.calls)
            return "doubt" if is_renewed or _keeps(ours, column) else "wrong"
        return self._added(pair, column, Field(column, "char"))

    def _elsewhere(self, record: ChangedRecord) -> Iterator[str]:
        """A note in the history does not stand for text on the record, which gets printed."""
        remarks = () if record.table in self.profile.remarks else self.profile.remarks
        return (
            text
            for other in self._worded
            if other.table not in remarks
            for text in other.wording.values()
        )

    @cached_property
    def _worded(self) -> list[ChangedRecord]:
        return [record for record in self.sides.work.records if record.wording][:200]

    @cached_property
    def _concerned(self) -> set[Ref]:
        """The records that the solution changes, their documents, and those documents' lines."""
        records = self.sides.solution.records
        changed = {each for record in records for each in (record.ref, *record.owners)}
        work = self.sides.work.records
        return changed | {r.ref for r in work if changed.intersection(r.owners)}

    @cached_property
    def _known(self) -> set[str]:
        return {name for names in self.sides.work.names.values() for name in names}

    @cached_property
    def _own_numbers(self) -> set[str]:
        """The numbers of the work's new documents, which depend on the order of the work."""
        work = self.sides.work
        new = (record.ref for record in work.records if record.op == "insert" and not record.owners)
        return {name for each in new for name in work.names.get(each, ())}

    def _difference(self, pair: Pair, column: str, about: Field, doubt: bool) -> Difference:
        (work, solution, _), ours = self.sides, pair.work
        found = value_in(work, ours.values.get(column), about)
        wanted = value_in(solution, pair.solution.values.get(column), about)
        title = title_in(work if ours.ref in work.names else solution, ours.ref)
        if not ours.calls:
            found = value_in(solution, ours.values.get(column), about)
        name, _, variant = column.partition("@")
        label = f"{about.label} ({variant})" if variant else about.label
        return Difference(
            f"{title}: {label} is {found}. The solution has {wanted}",
            doubt,
            ours.ref,
            ours.calls,
            allow=name,
        )


def _keeps(record: ChangedRecord, column: str) -> bool:
    """Whether the text still holds what it held."""
    return str(record.before.get(column) or "") in str(record.values.get(column) or "")
