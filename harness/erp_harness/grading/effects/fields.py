"""Compares the fields that the work or the solution chose, and that no effect reads."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from erp_harness.core.calls import Json
from erp_harness.grading.changes.refs import Ref
from erp_harness.grading.changes.region import Region
from erp_harness.grading.effects import texts
from erp_harness.grading.effects.difference import Difference, format_value, title_in
from erp_harness.grading.effects.free_text import FreeTextJudge
from erp_harness.grading.effects.open_values import TEXTS, OpenValues, holds
from erp_harness.grading.effects.pairing import Pair, Pairing
from erp_harness.grading.effects.rules import CANCELLED, Sides
from erp_harness.grading.effects.summary import FieldInfo, field_name
from erp_harness.grading.effects.texts import Severity, same_text
from erp_harness.grading.effects.values import ValueJudge
from erp_harness.grading.rules import GradingRules

_TYPES = {bool: "boolean", int: "integer", float: "float", str: "char"}


def field_of(sides: Sides, table: str, column: str, value: Json) -> FieldInfo:
    """Return what is known of a column, or else guess its type from the value."""
    name = field_name(column)
    for outcome in sides[:2]:
        if about := outcome.fields.get(table, {}).get(name):
            return about
    return FieldInfo(name.replace("_", " "), _TYPES.get(type(value), "json"))


@dataclass
class FieldComparison:
    """Compares the entered fields of each pair of records, where no effect reads them."""

    sides: Sides
    pairing: Pairing
    rules: GradingRules
    opened: OpenValues
    allowed: Sequence[Region]
    cells: Mapping[Ref, Set[str]]
    """The fields of existing records that any solution changes. The others are damage."""
    excused: dict[Ref, set[str]] = field(default_factory=dict)
    """Those among the others that are only doubts."""
    unasked: dict[Ref, set[str]] = field(default_factory=dict)
    """Those among the others that are wrong."""

    def run(self) -> Iterator[Difference]:
        """Yield the differences, and fill in `excused` and `unasked`."""
        for pair in self.pairing.pairs:
            for column in sorted(self._columns_to_compare(pair)):
                ours, theirs = pair.work.values.get(column), pair.solution.values.get(column)
                about = field_of(self.sides, pair.work.table, column, ours or theirs)
                if self._is_in_allowed_region(pair, column) or self._is_free_link(
                    pair, column, about
                ):
                    continue
                is_same = self._has_same_value(pair, column, about)
                severity = None if is_same else self._severity(pair, column, about)
                if self._is_beyond_solutions(pair, column):
                    record, name = pair.work.ref, field_name(column)
                    if severity == "wrong":
                        self.unasked.setdefault(record, set()).add(name)
                        continue
                    if record in self._value_judge.concerned:
                        self.excused.setdefault(record, set()).add(name)
                if severity:
                    doubt = self._is_optional(pair) or self.opened.covers(column, about.type)
                    yield self._describe_difference(
                        pair, column, about, doubt or severity == "doubt"
                    )

    def _is_optional(self, pair: Pair) -> bool:
        """Whether every difference in this pair is only a doubt."""
        is_remark = pair.work.op == "insert" and pair.work.table in self.rules.remarks
        stages = [self.rules.effects.stage(each.values) for each in (pair.work, pair.solution)]
        is_replaced = stages[0] == CANCELLED != stages[1] and pair.work.op == "update"
        return (
            pair.spare
            or is_replaced
            or (is_remark and not self.sides.told.asks(texts.CUES["message"]))
        )

    def _columns_to_compare(self, pair: Pair) -> set[str]:
        effects, (ours, theirs) = self.rules.effects, (pair.work, pair.solution)
        chosen = ours.chosen | theirs.chosen | {*ours.wording, *theirs.wording}
        chosen |= self._always_compared(pair)
        every = ours.values.keys() | theirs.values.keys()
        if ours.table not in effects.documents and (ours.op != theirs.op or ours.copied):
            chosen |= every - self.rules.side_effects
        elif ours.copied:
            notes = {c for c in every if effects.text(ours.table, ours.kind, c) == "note"}
            chosen |= notes if ours.owners else notes | effects.not_to_copy
        chosen |= {column for column in every if field_name(column) in chosen}
        return (chosen & every) - effects.unread.get(ours.table, set())

    def _always_compared(self, pair: Pair) -> set[str]:
        ours, theirs = pair.work, pair.solution
        always = set(self.rules.effects.always.get(ours.table, ()))
        if ours.op == "insert" and ours.table not in self.rules.effects.documents:
            always |= {"name", *(c for c, value in theirs.values.items() if value in theirs.owners)}
        return {column for column in always if column in ours.values and column in theirs.values}

    def _is_free_link(self, pair: Pair, column: str, about: FieldInfo) -> bool:
        """Whether the column links documents, and so may differ, unless set in a header."""
        documents, theirs = self.rules.effects.documents, pair.solution
        is_link = about.relation in documents and theirs.table in documents
        return is_link and (bool(theirs.owners) or column not in theirs.chosen)

    def _has_same_value(self, pair: Pair, column: str, about: FieldInfo) -> bool:
        ours, theirs = pair.work.values.get(column), pair.solution.values.get(column)
        if about.relation is not None:
            return bool(self.pairing.in_work(ours) == self.pairing.in_solution(theirs))
        if isinstance(ours, str) and isinstance(theirs, str) and about.type in TEXTS:
            was = pair.solution.before.get(column)
            # To mend the spelling may be the work itself.
            is_exact = isinstance(was, str) and was != theirs and same_text(column, was, theirs)
            is_exact |= (
                pair.work.op == "update" and pair.work.ref not in self._value_judge.concerned
            )
            return ours.split() == theirs.split() if is_exact else same_text(column, ours, theirs)
        if isinstance(ours or 0, int | float) and isinstance(theirs or 0, int | float):
            return bool(abs((ours or 0) - (theirs or 0)) < 0.00005)
        return bool(ours == theirs)

    def _is_in_allowed_region(self, pair: Pair, column: str) -> bool:
        name = field_name(column)
        return any(
            (region.columns is None or name in region.columns) and holds(region, pair.work)
            for region in self.allowed
        )

    def _is_beyond_solutions(self, pair: Pair, column: str) -> bool:
        """Whether it is a field of an existing record that no solution changes."""
        ours = pair.work
        return (
            ours.op == pair.solution.op == "update"
            and not pair.solution.changed(column)
            and field_name(column) not in self.cells.get(ours.ref, ())
        )

    def _severity(self, pair: Pair, column: str, about: FieldInfo) -> Severity | None:
        """Decide whether a differing field is wrong, a doubt, or (`None`) just as good."""
        if sort := self.rules.effects.text(pair.work.table, pair.work.kind, field_name(column)):
            return self._text_judge.severity(pair, column, sort)
        return self._value_judge.severity(
            pair, column, about, column in self._always_compared(pair)
        )

    @cached_property
    def _value_judge(self) -> ValueJudge:
        work, solution, _ = self.sides
        changed = {each for record in solution.records for each in (record.ref, *record.owners)}
        documents = self.rules.effects.documents
        lines = {r.ref for r in work.records if r.table in documents and changed & {*r.owners}}
        return ValueJudge(self.sides, self.rules, changed | lines)

    @cached_property
    def _text_judge(self) -> FreeTextJudge:
        return FreeTextJudge(self._value_judge)

    def _describe_difference(
        self, pair: Pair, column: str, about: FieldInfo, doubt: bool
    ) -> Difference:
        (work, solution, _), ours = self.sides, pair.work
        found = format_value(work if ours.calls else solution, ours.values.get(column), about)
        wanted = format_value(solution, pair.solution.values.get(column), about)
        title = title_in(work if ours.ref in work.names else solution, ours.ref)

        name, _, variant = column.partition("@")
        label = f"{about.label} ({variant})" if variant else about.label
        text = f"{title}: {label} is {found}. The solution has {wanted}"
        return Difference(text, doubt, ours.ref, ours.calls, allow=name)
