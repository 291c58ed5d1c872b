"""Decides whether a field's other value is wrong, or only a doubt."""

from collections.abc import Set
from dataclasses import dataclass

from erp_harness.grading.effects.openings import DAYS, NUMBERS, TEXTS
from erp_harness.grading.effects.outcome import REMOVED, Field, Outcome, Ref
from erp_harness.grading.effects.pairing import Pair
from erp_harness.grading.effects.rules import Sides
from erp_harness.grading.effects.texts import SAME_AS_BEFORE, Severity
from erp_harness.grading.effects.told import Told
from erp_harness.grading.profile import Profile
from erp_harness.seams.calls import Json

_ORDER = "sequence"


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
    return about.type in TEXTS and told.has_text(str(value))


def is_hinted(told: Told, outcome: Outcome, value: Json, about: Field) -> bool:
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
class Values:
    sides: Sides
    profile: Profile
    concerned: Set[Ref]
    """The records that the solution changes, their documents, and those documents' lines."""

    def severity(self, pair: Pair, column: str, about: Field, always: bool) -> Severity | None:
        """`always` says that the field is compared even if neither side chose it."""
        ours, theirs, name = pair.work, pair.solution, column.partition("@")[0]
        if column == _ORDER:
            return "doubt" if theirs.op == "update" and theirs.changed(column) else None
        if theirs.op == "update" and not theirs.changed(column):
            return self.added(pair, column, about) if ours.op == "update" else "wrong"
        is_edit = theirs.op == "update" and ours.table not in self.profile.rules.documents
        if is_edit or name in theirs.chosen or always:
            return self._departed(pair, column, about)
        if name in ours.chosen or ours.op == "update":
            return self.added(pair, column, about)
        return self._copied(pair, name) if ours.copied else "doubt"

    def _departed(self, pair: Pair, column: str, about: Field) -> Severity | None:
        """The solution chose a value, and the work has another."""
        (_, solution, told), name = self.sides, column.partition("@")[0]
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
        if name not in theirs.chosen and ours.table not in self.profile.remarks:
            return "wrong"
        is_asked = is_hinted(told, solution, value, about) or told.asks(SAME_AS_BEFORE)
        return "wrong" if is_asked else "doubt"

    def added(self, pair: Pair, column: str, about: Field) -> Severity:
        """The work chose a value where the solution chose none."""
        ours, value = pair.work, pair.work.values.get(column)
        was_empty = not pair.solution.values.get(column)
        if not value or (ours.table in self.profile.sensitive_tables and not was_empty):
            return "wrong"
        if ours.op == "update" and ours.ref not in self.concerned:
            return "wrong"
        if ours.table in self.profile.remarks or column in self.profile.side_effects:
            return "doubt"
        is_document = ours.table in self.profile.rules.documents
        if is_document and column in self.profile.rules.solutions_choice:
            return self._chosen_alone(pair, column, about)
        if _is_setting(value, ours.settings) and (
            was_empty or (is_document and ours.op == "insert")
        ):
            return "doubt"
        replaces = not was_empty and not (is_document and about.type in DAYS)
        replaces &= ours.op == "update" or about.type not in TEXTS
        given = is_given(self.sides.told.affirmed, self.sides.work, value, about)
        return "doubt" if given and not replaces else "wrong"

    def _chosen_alone(self, pair: Pair, column: str, about: Field) -> Severity:
        """The solution left it to the ERP, whose choice counts only if the request names it."""
        default = pair.solution.values.get(column)
        is_named = default and is_given(self.sides.told, self.sides.solution, default, about)
        return "wrong" if is_named or (default and pair.work.op == "update") else "doubt"

    def _copied(self, pair: Pair, name: str) -> Severity:
        """The work copied another record, and the value came along."""
        if self.sides.told.asks(SAME_AS_BEFORE) and not pair.solution.values.get(name):
            return "doubt"
        return "wrong" if name in self.profile.rules.weighty else "doubt"


def _is_setting(value: Json, settings: Set[Ref]) -> bool:
    return isinstance(value, str) and value in settings
