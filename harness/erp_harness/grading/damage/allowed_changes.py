"""Decides which of a trial's changes were asked for."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from erp_harness.core.changes import Change, ref
from erp_harness.grading.changes.region import Region
from erp_harness.grading.changes.work_changes import WorkChanges, changed_columns, ref_of, row_of
from erp_harness.grading.damage.equivalent_work import EquivalentWork
from erp_harness.grading.damage.footprint import Footprint


class UnaskedChange(NamedTuple):
    """A row that was added or deleted, or whose `columns` were edited, without being asked for."""

    change: Change
    columns: frozenset[str] = frozenset()


@dataclass
class AllowedChanges:
    """Decides which changes are allowed: those that a solution makes, or in an allowed region.

    Solutions show their side effects, and regions do not. So what the ERP does by itself, in a
    call that changes a region, is allowed too.
    """

    work: WorkChanges
    footprint: Footprint
    allowed: Sequence[Region] = ()
    forbidden: Sequence[Region] = ()
    mentioned: Set[str] | None = None
    """Of solutions that could not be played, the fields that they or the checks speak of."""
    equivalent: EquivalentWork | None = None

    def unasked_changes(self) -> Iterator[UnaskedChange]:
        made = Counter[int]()
        significant = self.work.significant
        for change in significant if self.equivalent else self._reentered(significant):
            if change.op == "update":
                columns = self.work.columns(change)
                banned = self._covered(self.forbidden, change, columns)
                is_prepared = change.table in self.work.rules.preparation_tables
                if self.mentioned is not None and not is_prepared:
                    banned |= self.work.entered(change, columns - self.mentioned)
                if columns := banned | self._unasked_columns(change, columns):
                    yield UnaskedChange(change, frozenset(columns))
            elif self._is_forbidden_insert_or_delete(change) or not self._is_asked(change, made):
                yield UnaskedChange(change)

    def _unasked_columns(self, change: Change, columns: set[str]) -> set[str]:
        where = ref_of(change)
        if where in self.footprint.rows or self._is_recreated(change):
            return set()
        columns = columns - self.footprint.cells.get(where, set())
        columns -= self._covered(self.allowed, change, columns)
        if columns and self.equivalent:
            columns = self.equivalent.unexcused(change, columns)
        if not columns:
            return columns
        follows = self._may_follow(change)
        # The ERP passes some of a document's fields on to its lines, as a transfer's date.
        owners = [] if self.work.is_sensitive(change) else self.work.owners(change)
        inherits = any(r.columns and r.contains_row(*row) for r in self.allowed for row in owners)
        if not (follows or inherits):
            return columns
        is_working = change.table in self.work.rules.preparation_tables
        if follows and is_working and self.allowed_calls & set(change.calls):
            return set()
        steps = (s for s in self.work.steps(change) if self.allowed_calls.isdisjoint(s.calls))
        apart = {column for step in steps for column in step.columns}
        return (columns & apart) | self.work.entered(change, columns)

    def _is_asked(self, change: Change, made: Counter[int]) -> bool:
        """Whether a row may be added or deleted. `made` counts the new rows of each region."""
        if ref_of(change) in self.footprint.rows or self._is_recreated(change):
            return True
        if self.equivalent and self.equivalent.excuses(change):
            return True
        for number, region in enumerate(self.allowed):
            if self._covers_row(region, change):
                counted = change.op == "insert" and region.holds(change)
                counted &= region.create is not True
                if not counted or made[number] < region.create:
                    made[number] += counted and self.work.is_live(change)
                    return True
        return bool(self.allowed_calls & set(change.calls)) and self._may_follow(change)

    def _is_forbidden_insert_or_delete(self, change: Change) -> bool:
        return any(
            self._covers_row(region, change) or (region.columns is None and region.holds(change))
            for region in self.forbidden
        )

    def _covers_row(self, region: Region, change: Change) -> bool:
        """Whether the region covers adding or deleting this row."""
        if region.holds(change):
            return bool(region.create) if change.op == "insert" else region.delete
        return self._is_line_of(region, change) or any(
            end.field in (region.columns or ()) and region.contains_row(end.table, end.key)
            for end in self.work.link_ends(change)
        )

    def _is_line_of(self, region: Region, change: Change) -> bool:
        """Whether the row is a line of a record that the region covers as a whole."""
        if region.columns is not None or self.work.is_sensitive(change):
            return False
        return any(region.contains_row(*owner) for owner in self.work.owners(change))

    def _covered(self, regions: Sequence[Region], change: Change, columns: set[str]) -> set[str]:
        """Return those of the change's columns that lie in one of the regions."""
        covered: set[str] = set()
        for region in regions:
            if region.holds(change) or self._is_line_of(region, change):
                covered |= columns if region.columns is None else columns & set(region.columns)
        return covered

    def _is_recreated(self, change: Change) -> bool:
        """Whether the ERP recreates such lines, and a solution changes this one's document."""
        return change.table in self.work.rules.recreated_lines and any(
            ref(*owner) in self.footprint.cells for owner in self.work.owners(change)
        )

    def _may_follow(self, change: Change) -> bool:
        """Whether the change could be a side effect of changing an allowed region."""
        if self.work.is_sensitive(change):
            return False
        if any(region.holds(change) and change.op == "update" for region in self.allowed):
            return True
        if change.op == "delete" and change.table in self.work.rules.recreated_lines:
            return True
        first = self.work.calls.get(min(change.calls, default=0))
        if change.op == "insert" and not (first and first.model == change.model):
            return not any(region.create and region.is_of(change.table) for region in self.allowed)
        # Other records of a region's own table, and their lines, never follow from it.
        tables = [change.table, *(table for table, _ in self.work.owners(change))]
        return not any(region.is_of(table) for region in self.allowed for table in tables)

    @cached_property
    def allowed_calls(self) -> set[int]:
        if not self.allowed:
            return set()
        net = self.work.by_ref
        steps = [step for steps in self.work.history.values() for step in steps] or net.values()
        return {
            number
            for step in steps
            # A region that was changed and changed back excuses nothing.
            if ref_of(step) in net and self._changed_allowed_region(step, net[ref_of(step)])
            for number in step.calls
        }

    def _changed_allowed_region(self, step: Change, net: Change) -> bool:
        if net.op != "update":
            return any(self._covers_row(region, net) for region in self.allowed)
        columns = changed_columns(step, self.work.rules) & set(net.columns)
        return bool(self._covered(self.allowed, net, columns))

    def _reentered(self, changes: Sequence[Change]) -> list[Change]:
        """Replace each line that was deleted and entered again by one edit of that line."""
        product = self.work.rules.product_column

        def line(change: Change) -> str | None:
            same, owners = row_of(change).get(product), self.work.owners(change)
            return str((change.table, owners, same)) if same and owners else None

        entered: dict[str | None, list[Change]] = {}
        for new in reversed([change for change in changes if change.op == "insert"]):
            entered.setdefault(line(new), []).append(new)
        replaced, edits = set[int](), []
        for old in changes:
            if old.op == "delete" and (key := line(old)) and entered.get(key):
                new = entered[key].pop()
                after = {**row_of(new), "sequence": row_of(old).get("sequence")}
                edit = {"op": "update", "after": after, "calls": old.calls + new.calls}
                replaced |= {id(old), id(new)}
                edits.append(old.model_copy(update=edit))
        return [*(change for change in changes if id(change) not in replaced), *edits]
