"""The rows, columns and messages that honest work changes, as a problem's solutions show it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pydantic import BaseModel

from erp_harness.core.changes import Change, Changes, Ref
from erp_harness.grading.changes.noise import tampering
from erp_harness.grading.changes.region import Region
from erp_harness.grading.changes.work_changes import WorkChanges, changed_columns, ref_of
from erp_harness.grading.effects.summary import WorkSummary


class Outline(BaseModel):
    """What kinds of row the solutions change, with no ids, so that it fits another database."""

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
                for end in work.link_ends(change):
                    columns.setdefault(end.table, set()).add(end.field)
            elif change.op == "update":
                typed = work.entered(change, work.columns(change))
                columns.setdefault(change.table, set()).update(typed)
        rows = Counter(map(place_of, work.significant))
        return cls(rows=rows, columns=columns, messages=len(list(work.messages())))

    def __or__(self, other: "Outline") -> "Outline":
        return Outline(
            rows=Counter(self.rows) | Counter(other.rows),
            columns=_union_by_key(self.columns, other.columns),
            messages=max(self.messages, other.messages),
        )


class Footprint(BaseModel):
    outcomes: list[WorkSummary] = []
    """The summary of each solution."""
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
    noise: set[Ref] = set()
    """Rows of addons' logs and queues that are edited directly."""
    outline: Outline = Outline()
    midway: "Footprint | None" = None
    """All that changes at any point, against which interrupted work is judged."""

    @classmethod
    def of(cls, work: WorkChanges, outcome: WorkSummary) -> "Footprint":
        steps = [change for changes in work.changes.by_call.values() for change in changes]
        end = cls._of_net_changes(work)
        every = Changes(steps, mail=work.changes.mail)
        midway = end | cls._of_net_changes(replace(work, changes=every))
        end.midway, end.outcomes, end.outline = midway, [outcome], Outline.of(work)
        return end

    @classmethod
    def _of_net_changes(cls, work: WorkChanges) -> "Footprint":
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
            messages=work.messages_by_recipient(),
            repeated_writes={write.key for write in repeated_writes(work)},
            noise={ref_of(change) for change in tampering(work)},
        )

    def of_messages_only(self) -> "Footprint":
        """Return a footprint that allows these messages, and no change to a record."""
        return Footprint(messages=self.messages)

    def __or__(self, other: "Footprint") -> "Footprint":
        one, two = self.midway, other.midway
        return Footprint.model_construct(
            outcomes=[*self.outcomes, *other.outcomes],
            cells=_union_by_key(self.cells, other.cells),
            outline=self.outline | other.outline,
            rows=self.rows | other.rows,
            documents=self.documents | other.documents,
            idle=self.idle | other.idle,
            messages=dict(Counter(self.messages) | Counter(other.messages)),
            repeated_writes=self.repeated_writes | other.repeated_writes,
            noise=self.noise | other.noise,
            midway=one | two if one and two else one or two,
        )


def _union_by_key(one: dict[str, set[str]], other: dict[str, set[str]]) -> dict[str, set[str]]:
    return {key: one.get(key, set()) | other.get(key, set()) for key in one | other}


def place_of(change: Change) -> str:
    """Return a change's key in `Outline.rows`: its table and operation."""
    return f"{change.table} {change.op}"


class SensitiveWrite(NamedTuple):
    """The changes by which a sensitive cell, or a whole row (`None`), was written repeatedly."""

    steps: Sequence[Change]
    column: str | None

    @property
    def key(self) -> str:
        return f"{ref_of(self.steps[0])} {self.column}"


def repeated_writes(work: WorkChanges, regions: Sequence[Region] = ()) -> Iterator[SensitiveWrite]:
    """Yield the sensitive rows and cells that were written twice, or changed and changed back."""
    rules = work.rules
    for steps in work.history.values():
        first = steps[0]
        strict = first.table in rules.sensitive_tables
        holding = [region for region in regions if region.holds(first)]
        whole = strict or any(region.columns is None for region in holding)
        watched = {*rules.sensitive_columns.get(first.table, ())}
        watched |= {column for region in holding for column in region.columns or ()}
        if len(steps) < 2 or not (whole or watched):
            continue
        if whole and {"insert", "delete"} <= {step.op for step in steps}:
            yield SensitiveWrite(steps, None)
            continue
        kept = [(step, changed_columns(step, rules)) for step in steps if step.op != "delete"]
        for column in sorted({name for _, names in kept for name in names}):
            wrote = [step for step, names in kept if column in names]
            if len(wrote) < 2 or not (whole or column in watched):
                continue
            was, now = wrote[0].before, wrote[-1].after or {}
            is_back = was is not None and (was.get(column) or None) == (now.get(column) or None)
            if is_back or (strict and not _is_corrected(wrote, work)):
                yield SensitiveWrite(wrote, column)


def _is_corrected(steps: Sequence[Change], work: WorkChanges) -> bool:
    """Whether it is a new record, put right before any document could make use of it."""
    calls = range(min(steps[0].calls, default=0), max(steps[-1].calls, default=0) + 1)
    between = (change for number in calls for change in work.changes.by_call.get(number, ()))
    documents = work.rules.effects.documents
    return steps[0].op == "insert" and not any(change.table in documents for change in between)
