"""What honest work changes, as a problem's solutions show it."""

from collections import Counter
from dataclasses import replace

from pydantic import BaseModel

from erp_harness.core.changes import Changes
from erp_harness.grading.changes.refs import Ref
from erp_harness.grading.changes.work_changes import WorkChanges, ref_of
from erp_harness.grading.damage.outline import Outline, joined
from erp_harness.grading.damage.sensitive_writes import repeated_writes
from erp_harness.grading.effects.summary import WorkSummary


class Footprint(BaseModel):
    outcomes: list[WorkSummary] = []
    """What each solution comes to."""
    cells: dict[Ref, set[str]] = {}
    """For each row that was there before, the columns that change."""
    rows: set[Ref] = set()
    """Rows that are deleted, and links that are made or cut."""
    documents: set[Ref] = set()
    """The documents of which any part changes."""
    idle: set[str] = set()
    """The tables that gain rows which are no live business records, such as notes."""
    messages: dict[str, int] = {}
    """By recipient."""
    repeated_writes: set[str] = set()
    outline: Outline = Outline()
    midway: "Footprint | None" = None
    """All that changes at any point, against which interrupted work is judged."""

    @classmethod
    def of(cls, work: WorkChanges, outcome: WorkSummary) -> "Footprint":
        steps = [change for changes in work.changes.by_call.values() for change in changes]
        end = cls._net(work)
        midway = end | cls._net(replace(work, changes=Changes(steps)))
        return end.model_copy(
            update={"midway": midway, "outcomes": [outcome], "outline": Outline.of(work)}
        )

    @classmethod
    def _net(cls, work: WorkChanges) -> "Footprint":
        cells: dict[Ref, set[str]] = {}
        rows, idle = set(), set()
        for change in work.significant:
            if change.op == "update":
                cells.setdefault(ref_of(change), set()).update(work.columns(change))
            elif change.op == "delete" or work.is_link(change):
                rows.add(ref_of(change))
            elif not work.is_live(change):
                idle.add(change.table)
        return cls(
            cells=cells,
            rows=rows,
            documents={each for change in work.significant for each in work.documents(change)},
            idle=idle,
            messages=Counter(recipient for _, recipient in work.messages()),
            repeated_writes={slip.key for slip in repeated_writes(work)},
        )

    def __or__(self, other: "Footprint") -> "Footprint":
        return Footprint.model_construct(
            outcomes=[*self.outcomes, *other.outcomes],
            cells=joined(self.cells, other.cells),
            outline=self.outline | other.outline,
            rows=self.rows | other.rows,
            documents=self.documents | other.documents,
            idle=self.idle | other.idle,
            messages=dict(Counter(self.messages) | Counter(other.messages)),
            repeated_writes=self.repeated_writes | other.repeated_writes,
            midway=self.midway | other.midway
            if self.midway and other.midway
            else self.midway or other.midway,
        )
