"""Decides whether another description, reference or note is wrong, a doubt, or just as good."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from erp_harness.grading.effects import texts
from erp_harness.grading.effects.pairing import Pair
from erp_harness.grading.effects.summary import ChangedRecord, FieldInfo, WorkSummary
from erp_harness.grading.effects.texts import NUMBER, Severity
from erp_harness.grading.effects.values import ValueJudge

_MOST_SEARCHED = 200


@dataclass
class FreeTextJudge:
    """Judges a description, reference or note that differs from the solution's."""

    values: ValueJudge

    def severity(self, pair: Pair, column: str, sort: str) -> Severity | None:
        """Decide whether the text is wrong, a doubt, or (`None`) just as good."""
        ours, theirs, told = pair.work, pair.solution, self.values.sides.told
        if ours.op == theirs.op == "update" and not theirs.changed(column):
            return self._rewritten(pair, column, sort)
        text, wording = ours.values.get(column) or "", theirs.wording.get(column)
        if theirs.op == "update" and theirs.changed(column) and not ours.changed(column):
            return "wrong" if wording or column in theirs.chosen else None
        if ours.op == "update" and _keeps(theirs, column) and not _keeps(ours, column):
            return "wrong"
        typed, other = ours.wording.get(column, ""), theirs.values.get(column) or ""
        if typed and texts.names_another(typed, other, self._own_numbers, told):
            return "wrong"
        if ours.copied and not typed and texts.is_outdated(sort, text, wording or "", told):
            return "wrong"
        numbers = texts.identifiers(typed) if sort == NUMBER else []
        invented = [n for n in numbers if not (told.has_text(n) or n in self._known or n in other)]
        if sort == NUMBER and wording and self._is_taken_over(wording):
            return None if texts.has_identifier(text, wording) and not invented else "wrong"
        return texts.judge_free_text(sort, text, wording, told, self._elsewhere(ours), invented)

    def _rewritten(self, pair: Pair, column: str, sort: str) -> Severity:
        """Judge a text that the work edited on an existing record, and the solution did not."""
        ours = pair.work
        is_known = sort != NUMBER and ours.values.get(column) in self._known
        if (is_known or sort in ("note", "description")) and ours.ref in self.values.concerned:
            is_renewed = sort == "description" and bool(pair.solution.calls)
            return "doubt" if is_renewed or _keeps(ours, column) else "wrong"
        return self.values.added(pair, column, FieldInfo(column, "char"))

    def _is_taken_over(self, number: str) -> bool:
        """Whether the solution has the number from a record, as the request tells it to."""
        told = self.values.sides.told
        return number in self._held or told.asks(rf"{texts.SAME_AS_BEFORE}.*\b(ref|number)")

    def _elsewhere(self, record: ChangedRecord) -> Iterator[str]:
        """Yield the texts that could stand in for this record's. Notes stand only for notes."""
        remarks = self.values.rules.remarks
        for other in self._records_with_text:
            if record.table in remarks or other.table not in remarks:
                yield from other.wording.values()

    @property
    def _work_summary(self) -> WorkSummary:
        return self.values.sides.work

    @cached_property
    def _records_with_text(self) -> list[ChangedRecord]:
        return [record for record in self._work_summary.records if record.wording][:_MOST_SEARCHED]

    @cached_property
    def _held(self) -> set[str]:
        """The counterparties' numbers on the existing documents that the solution changes."""
        effects = self.values.rules.effects
        return {
            value
            for record in self.values.sides.solution.records
            for column, value in record.before.items()
            if isinstance(value, str) and effects.text(record.table, record.kind, column) == NUMBER
        }

    @cached_property
    def _known(self) -> set[str]:
        """The numbers and codes of the records concerned."""
        names = (name for each in self._work_summary.names.values() for name in each)
        return {name for name in names if texts.identifiers(name) == [name]}

    @cached_property
    def _own_numbers(self) -> set[str]:
        """The numbers of the work's new documents, which depend on the order of the work."""
        new = (r.ref for r in self._work_summary.records if r.op == "insert" and not r.owners)
        return {name for each in new for name in self._work_summary.names.get(each, ())}


def _keeps(record: ChangedRecord, column: str) -> bool:
    """Whether the text still holds what it held."""
    return str(record.before.get(column) or "") in str(record.values.get(column) or "")
