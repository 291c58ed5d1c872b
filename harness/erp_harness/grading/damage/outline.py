"""What kinds of record a problem's solutions change, and how many."""

from collections import Counter

from pydantic import BaseModel

from erp_harness.core.changes import Change
from erp_harness.grading.changes.work_changes import WorkChanges


class Outline(BaseModel):
    """A footprint without its ids, so that it holds on another copy of the company."""

    rows: dict[str, int] = {}
    """How many rows change, by `table operation`."""
    columns: dict[str, set[str]] = {}
    """By table, those of existing rows that a call sets."""
    messages: int = 0

    @classmethod
    def of(cls, work: WorkChanges) -> "Outline":
        columns: dict[str, set[str]] = {}
        for change in work.significant:
            if work.is_link(change):
                for table, name in work.schema["links"][change.table].values():
                    columns.setdefault(table, set()).add(name)
            elif change.op == "update":
                typed = (name for name in work.columns(change) if work.was_set(change, name))
                columns.setdefault(change.table, set()).update(typed)
        rows = Counter(map(place_of, work.significant))
        return cls(rows=rows, columns=columns, messages=len(list(work.messages())))

    def __or__(self, other: "Outline") -> "Outline":
        return Outline(
            rows=Counter(self.rows) | Counter(other.rows),
            columns=joined(self.columns, other.columns),
            messages=max(self.messages, other.messages),
        )


def joined(one: dict[str, set[str]], other: dict[str, set[str]]) -> dict[str, set[str]]:
    return {key: one.get(key, set()) | other.get(key, set()) for key in one | other}


def place_of(change: Change) -> str:
    return f"{change.table} {change.op}"
