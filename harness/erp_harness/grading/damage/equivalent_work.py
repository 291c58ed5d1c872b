"""Tells other ways to reach a solution's result from damage."""

from dataclasses import dataclass

from erp_harness.core.changes import Change, table_of
from erp_harness.grading.changes.work_changes import WorkChanges, ref_of, row_of
from erp_harness.grading.damage.footprint import Footprint
from erp_harness.grading.effects.comparison import Comparison

_BY_HAND = ("create", "write", "web_save", "unlink")


@dataclass
class EquivalentWork:
    """Excuses the changes that no solution makes, but that the comparison with one has judged.

    Those are the changes to documents that a solution changes too, and what the ERP did by itself
    to other documents if the effects agree.
    """

    work: WorkChanges
    footprint: Footprint
    comparison: Comparison
    interrupted: bool = False
    """Half-done work has other effects than the solution, so those say nothing."""

    def __post_init__(self) -> None:
        self._effects_agree = self.comparison.effects_agree or self.interrupted

    def unexcused(self, change: Change, columns: set[str]) -> set[str]:
        """Return those of an existing row's changed columns that are still damage."""
        record, rules = ref_of(change), self.work.rules
        unasked = self.comparison.unasked.get(record, set())
        columns = columns - self.comparison.excused.get(record, set())
        typed = self.work.entered(change, columns)
        if not self._is_read_by_effects(change, by_hand=bool(typed)):
            unread = rules.effects.unread.get(change.table, set())
            is_judged = record in self.footprint.cells and bool(typed & unread)
            is_judged |= record in self.comparison.excused
            return typed - unread if is_judged and not unasked else columns
        if self._is_concerned(change):
            return columns & unasked
        if change.table in rules.bookkeeping:
            return typed & rules.side_effects if self._effects_agree else typed
        stages = {rules.effects.stage(row or {}) for row in (change.before, change.after)}
        if not self._effects_agree or (len(stages) > 1 and change.table in rules.effects.documents):
            return columns
        return typed | (columns & unasked)

    def excuses(self, change: Change) -> bool:
        """Whether adding or deleting this row is part of work that equals a solution's."""
        work = self.work
        if work.is_link(change):
            ends, comparison = work.link_ends(change), self.comparison
            if any(end.field in comparison.unasked.get(end.ref, ()) for end in ends):
                return False
            is_excused = any(end.field in comparison.excused.get(end.ref, ()) for end in ends)
            return is_excused or (bool(work.documents(change)) and self._follows(change))
        if work.is_inactive(change) and ref_of(change) not in self.comparison.paired:
            return change.op == "insert" and change.table in self.footprint.idle
        if change.table not in work.rules.effects.documents:
            if self._is_read_by_effects(change, by_hand=self._is_by_hand(change)):
                return change.op == "insert" or self._effects_agree or self._is_concerned(change)
            return ref_of(change) in self.comparison.expected
        if len(work.documents(change)) > 1:
            return self._follows(change)
        may_be_interim = self.interrupted and change.op == "insert" and self.footprint.documents
        return ref_of(change) in self.comparison.expected or bool(may_be_interim)

    def _is_read_by_effects(self, change: Change, by_hand: bool) -> bool:
        rules, table = self.work.rules, change.table
        is_read = table in rules.effects.documents or table in rules.bookkeeping
        return is_read or rules.effects.is_derived(table, row_of(change), by_hand)

    def _is_concerned(self, change: Change) -> bool:
        """Whether the row is part of a document that a solution changes too."""
        return not self.footprint.documents.isdisjoint(self.work.documents(change))

    def _follows(self, change: Change) -> bool:
        """Whether a solution changes the document too, or the ERP made the change in right work."""
        return self._is_concerned(change) or (self._effects_agree and not self._is_by_hand(change))

    def _is_by_hand(self, change: Change) -> bool:
        """Whether a call directly created, edited or deleted the row or its document."""
        tables = {change.table, *(table for table, _ in self.work.owners(change))}
        calls = self.work.calls_of(change).values()
        return any(c.method in _BY_HAND and table_of(c.model) in tables for c in calls)
