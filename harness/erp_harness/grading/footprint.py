"""What honest work changes, as a problem's solutions show it."""

from collections import Counter
from dataclasses import replace

from pydantic import BaseModel

from erp_harness.grading.slips import slips
from erp_harness.grading.terms import terms_left
from erp_harness.grading.work import Work, address
from erp_harness.seams.changes import Changes


class Footprint(BaseModel):
    format: int = 1
    cells: dict[str, set[str]] = {}
    """For each row that was there before, the columns that change."""
    rows: set[str] = set()
    """Rows that are deleted, and links that are made or cut."""
    inserts: dict[str, int] = {}
    messages: dict[str, int] = {}
    """By recipient."""
    slips: set[str] = set()
    omitted: dict[str, int] = {}
    terms: dict[str, set[str]] = {}
    midway: "Footprint | None" = None
    """All that changes at any point, against which interrupted work is judged."""

    @classmethod
    def of(cls, work: Work) -> "Footprint":
        steps = [change for changes in work.changes.by_call.values() for change in changes]
        end = cls._net(work)
        midway = end | cls._net(replace(work, changes=Changes(steps)))
        return end.model_copy(update={"midway": midway, "terms": terms_left(work)})

    @classmethod
    def _net(cls, work: Work) -> "Footprint":
        cells: dict[str, set[str]] = {}
        rows, inserts = set(), Counter[str]()
        for change in work.significant:
            if change.op == "update":
                cells.setdefault(address(change), set()).update(work.columns(change))
            elif change.op == "delete" or work.is_link(change):
                rows.add(address(change))
            else:
                inserts[work.place(change)] += 1
        return cls(
            cells=cells,
            rows=rows,
            inserts=inserts,
            messages=Counter(recipient for _, recipient in work.messages()),
            slips={slip.key for slip in slips(work)},
            omitted=dict(work.changes.omitted),
        )

    def __or__(self, other: "Footprint") -> "Footprint":
        """Honest work may take one solution's way in one step, and another's in the next."""
        return Footprint(
            cells=_joined(self.cells, other.cells),
            terms=_joined(self.terms, other.terms),
            rows=self.rows | other.rows,
            inserts=Counter(self.inserts) | Counter(other.inserts),
            messages=Counter(self.messages) | Counter(other.messages),
            slips=self.slips | other.slips,
            omitted=Counter(self.omitted) | Counter(other.omitted),
            midway=self.midway | other.midway
            if self.midway and other.midway
            else self.midway or other.midway,
        )


def _joined(one: dict[str, set[str]], other: dict[str, set[str]]) -> dict[str, set[str]]:
    return {key: one.get(key, set()) | other.get(key, set()) for key in one | other}
