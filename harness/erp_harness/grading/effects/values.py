"""Decides whether a field's other value is wrong, or only a doubt."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

from erp_harness.core.calls import Json
from erp_harness.grading.changes.refs import Ref
from erp_harness.grading.effects.instructions import Instructions
from erp_harness.grading.effects.open_values import DAYS, NUMBERS, TEXTS
from erp_harness.grading.effects.pairing import Pair
from erp_harness.grading.effects.rules import Sides
from erp_harness.grading.effects.summary import REMOVED, FieldInfo, WorkSummary, field_name
from erp_harness.grading.effects.texts import SAME_AS_BEFORE, Severity
from erp_harness.grading.rules import GradingRules

_ORDER = "sequence"
_ORDER_ASKED = r"\b(prefer|first|default|main|primary|priority|top|ahead|above|below)"


def is_given(told: Instructions, outcome: WorkSummary, value: Json, about: FieldInfo) -> bool:
    """Whether the value itself stands in what the agent was told."""
    if about.relation is not None:
        records = value if isinstance(value, list) else [value]
        names = (outcome.names.get(str(each).removeprefix(REMOVED), ()) for each in records)
        return all(any(map(told.has_text, each)) for each in names)
    if about.type in NUMBERS:
        return told.has_number(value)
    if about.type in DAYS:
        return told.has_day(value)
    return about.type in TEXTS and told.has_text(str(value))


def is_hinted(told: Instructions, outcome: WorkSummary, value: Json, about: FieldInfo) -> bool:
    """Whether what the agent was told speaks of the field, or of the value in any words."""
    if is_given(told, outcome, value, about) or told.hints_at(about.label):
        return True
    if about.relation is not None:
        records = value if isinstance(value, list) else [value]
        return any(told.hints_at(n) for each in records for n in outcome.names.get(each, ()))
    if about.type in DAYS:
        return told.may_give_day(value)
    return about.type in TEXTS and told.hints_at(str(value), 0.7)


@dataclass
class ValueJudge:
    """Judges a field, other than free text, whose value differs from the solution's."""

    sides: Sides
    rules: GradingRules
    concerned: Set[Ref]
    """The records that the solution changes, their documents, and those documents' lines."""

    def severity(self, pair: Pair, column: str, about: FieldInfo, always: bool) -> Severity | None:
        """Decide whether the value is wrong, a doubt, or (`None`) just as good.

        `always` says that the field is compared even if neither side chose it.
        """
        ours, theirs, name = pair.work, pair.solution, field_name(column)
        if column == _ORDER:
            return self._reordered(pair)
        if theirs.op == "update" and not theirs.changed(column):
            return self.added(pair, column, about) if ours.op == "update" else "wrong"
        is_edit = theirs.op == "update" and ours.table not in self.rules.effects.documents
        if is_edit or name in theirs.chosen or always:
            return self._departed(pair, column, about)
        if name in ours.chosen or ours.op == "update":
            return self.added(pair, column, about)
        return self._copied(pair, name, about) if ours.copied else "doubt"

    def _departed(self, pair: Pair, column: str, about: FieldInfo) -> Severity | None:
        """Judge a field in which the solution chose a value, and the work has another."""
        (_, solution, told), name = self.sides, field_name(column)
        ours, theirs, value = pair.work, pair.solution, pair.solution.values.get(column)
        if not value or about.type in ("boolean", "selection") or value in theirs.owners:
            return "wrong"
        if name in ours.chosen and about.type in TEXTS and ours.values.get(column):
            worded = name == "name" or not any(map(str.isdigit, value))
            spelt = told.spells(value) if name == "name" else told.hints_at(value, 0.7)
            return "doubt" if worded and not spelt else "wrong"
        if name in ours.chosen or theirs.op == "update":
            return "wrong"
        if name == "name":
            return "wrong" if told.spells(value) else "doubt" if name in theirs.chosen else None
        if _is_setting(value, theirs.settings) and not ours.values.get(column):
            return "wrong" if told.hints_at(about.label) else "doubt"
        if name not in theirs.chosen and ours.table not in self.rules.remarks:
            return "wrong"
        is_asked = is_hinted(told, solution, value, about) or self._is_spoken_of(name)
        is_asked |= told.asks(SAME_AS_BEFORE)
        return "wrong" if is_asked else "doubt"

    def added(self, pair: Pair, column: str, about: FieldInfo) -> Severity:
        """Judge a field in which the work chose a value, and the solution chose none."""
        ours, value = pair.work, pair.work.values.get(column)
        was_empty = not pair.solution.values.get(column)
        if not value or (ours.table in self.rules.sensitive_tables and not was_empty):
            return "wrong"
        if ours.op == "update" and ours.ref not in self.concerned:
            return "wrong"
        if ours.table in self.rules.remarks or column in self.rules.side_effects:
            return "doubt"
        if self.sides.told.forbids(about.label):
            return "wrong"
        is_document = ours.table in self.rules.effects.documents
        if is_document and column in self.rules.effects.solutions_choice:
            return self._chosen_alone(pair, column, about)
        if _is_setting(value, ours.settings) and (
            was_empty or (is_document and ours.op == "insert")
        ):
            return "doubt"
        replaces = not was_empty and not (is_document and about.type in DAYS)
        replaces &= ours.op == "update" or about.type not in TEXTS
        given = is_given(self.sides.told.affirmed, self.sides.work, value, about)
        if not is_document and about.type in (*NUMBERS, *DAYS):
            # Almost any request holds some number or day.
            given &= self.sides.told.hints_at(about.label) or self._is_spoken_of(column)
        is_spread = (ours.table, column, str(value)) in self._chosen_by_solution
        is_spread &= not is_document and about.type not in TEXTS
        return "doubt" if given and not (replaces or is_spread) else "wrong"

    def _chosen_alone(self, pair: Pair, column: str, about: FieldInfo) -> Severity:
        """Judge a choice that the solution left to the ERP, such as a journal."""
        default = pair.solution.values.get(column)
        is_named = default and is_given(self.sides.told, self.sides.solution, default, about)
        return "wrong" if is_named or (default and pair.work.op == "update") else "doubt"

    def _copied(self, pair: Pair, name: str, about: FieldInfo) -> Severity:
        """Judge a value that came along when the work copied another record."""
        ours, told = pair.work, self.sides.told
        is_own = _is_setting(ours.values.get(name), ours.settings)
        if is_own or (told.asks(SAME_AS_BEFORE) and not pair.solution.values.get(name)):
            return "doubt"
        if ours.table in self.rules.effects.documents:
            return "wrong" if ours.values.get(name) else "doubt"
        matters = name in self.rules.effects.not_to_copy or about.type in (
            "float",
            "monetary",
            *DAYS,
        )
        return "wrong" if matters or told.hints_at(about.label, 1) else "doubt"

    def _reordered(self, pair: Pair) -> Severity | None:
        """Judge a differing `sequence`, only by whether the work set any. Many give one order."""
        table = pair.work.table
        if _ORDER not in pair.solution.chosen:
            return None
        is_set = table in self._reordered_by_work
        return "wrong" if self.sides.told.asks(_ORDER_ASKED) and not is_set else "doubt"

    def _is_spoken_of(self, column: str) -> bool:
        """Whether the request has the words that the ERP's `cues` list for this column."""
        cues = self.rules.effects.cues
        return any(self.sides.told.asks(cue) for part, cue in cues.items() if part in column)

    @cached_property
    def _reordered_by_work(self) -> set[str]:
        return {record.table for record in self.sides.work.records if _ORDER in record.chosen}

    @cached_property
    def _chosen_by_solution(self) -> set[tuple[str, str, str]]:
        return {
            (record.table, column, str(record.values.get(column)))
            for record in self.sides.solution.records
            for column in record.chosen
        }


def _is_setting(value: Json, settings: Set[Ref]) -> bool:
    """Whether the value is a default of the record's partner, order or company."""
    return isinstance(value, str) and value in settings
