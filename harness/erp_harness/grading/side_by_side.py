"""Sets the records that the work left beside those of the nearest solution."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from erp_harness.core.changes import Ref
from erp_harness.core.review import ComparedRecord, Review, Row
from erp_harness.grading.assessment import Compared
from erp_harness.grading.effects.pairing import Pairing
from erp_harness.grading.effects.rules import Sides
from erp_harness.grading.effects.summary import (
    DESCRIPTION,
    ChangedRecord,
    FieldInfo,
    View,
    WorkSummary,
    field_name,
)

MOST_RECORDS = 20
MOST_LINES = 100

_Line = dict[str, str]
_Twins = tuple[Ref | None, Ref | None]
"""A record of the work's and one of the solution's. A new one may be on one side only."""


def side_by_side(compared: Compared) -> Review:
    """Compare the documents and other records that either side changed, differing ones first."""
    sides, comparison = compared.sides, compared.comparison
    both = [*_documents(sides, compared.pairing), *_other_records(sides, compared.pairing)]
    both.sort(key=lambda each: each[1] == each[2])
    records = [_compared(*each) for each in both[:MOST_RECORDS]]
    return Review(
        solution=compared.solution + 1,
        differences=[each.text for each in comparison.differences if not each.doubt][:MOST_LINES],
        records=sorted(records, key=lambda record: not record.differs),
        records_omitted=len(both) - len(records),
    )


def _documents(sides: Sides, pairing: Pairing) -> Iterator[tuple[str, View | None, View | None]]:
    """Yield each document's title, and how it ends on each side."""
    work, solution, _ = sides
    old = [{ref for ref, (before, _) in side.views.items() if before} for side in (work, solution)]
    for ref in sorted(old[0] | old[1]):
        known = work if ref in old[0] else solution
        ends = (
            side.views[ref][1] if ref in own else known.views[ref][0]
            for side, own in zip((work, solution), old, strict=True)
        )
        yield known.title(ref), next(ends), next(ends)
    ours, theirs = work.views.keys() - old[0], solution.views.keys() - old[1]
    paired = {p.work.ref: p.solution.ref for p in pairing.pairs if not p.spare}
    twins: list[_Twins] = [(ref, paired.get(ref)) for ref in sorted(ours)]
    twins += [(None, ref) for ref in sorted(theirs - {twin for _, twin in twins})]
    for own, twin in twins:
        label = work.label(own) if own else solution.label(str(twin))
        yield f"New {label}", _after(work, own), _after(solution, twin)


def _after(summary: WorkSummary, ref: Ref | None) -> View | None:
    return summary.views.get(ref or "", (None, None))[1]


def _other_records(
    sides: Sides, pairing: Pairing
) -> Iterator[tuple[str, View | None, View | None]]:
    """Yield the records that are no documents, with the fields that either side entered."""
    work, solution, _ = sides
    twins: list[tuple[ChangedRecord | None, ChangedRecord | None]] = [
        *((pair.work, pair.solution) for pair in pairing.pairs if not pair.spare),
        *((record, None) for record in pairing.extra),
        *((None, record) for record in pairing.missing),
    ]
    for ours, theirs in twins:
        present = [record for record in (ours, theirs) if record]
        record, summary = present[0], work if ours and ours.calls else solution
        if record.table in pairing.rules.documents:
            continue
        chosen = {name for each in present for name in each.chosen}
        held = {column for each in present for column in (*each.values, *each.before)}
        columns = sorted(c for c in held if field_name(c) in chosen or record.op == "delete")
        if columns:
            title = summary.title(record.ref)
            title = f"New {summary.label(record.ref)}" if record.op == "insert" else title
            yield (
                title,
                _view(ours, columns, work, solution),
                _view(theirs, columns, solution, work),
            )


def _view(
    record: ChangedRecord | None, columns: Sequence[str], own: WorkSummary, other: WorkSummary
) -> View | None:
    if record is None:
        return None
    # A record that this side left alone holds values that only the other side has names for.
    summary = own if record.calls else other
    known = other.fields.get(record.table, {}) | own.fields.get(record.table, {})
    values, fields = record.before if record.op == "delete" else record.values, {}
    for column in columns:
        about = known.get(field_name(column)) or FieldInfo(field_name(column), "json")
        variant = column.partition("@")[2]
        label = f"{about.label} ({variant})" if variant else about.label
        fields[label] = summary.format_value(values.get(column), about)
    return View(fields)


def _compared(title: str, ours: View | None, theirs: View | None) -> ComparedRecord:
    views = [view for view in (theirs, ours) if view]
    labels = dict.fromkeys(label for view in views for label in view.fields)
    headers = (ours.fields if ours else None, theirs.fields if theirs else None)
    filled = [label for label in labels if any(view.fields.get(label) for view in views)]
    every = [line for view in views for line in view.lines]
    used = {name for line in every for name, cell in line.items() if cell}
    columns = [name for name in dict.fromkeys(n for line in every for n in line) if name in used]
    aligned = _aligned(ours.lines if ours else [], theirs.lines if theirs else [], columns)
    lines = [_row(*pair, columns) for pair in aligned]
    shown = lines
    if len(lines) > MOST_LINES:
        shown = sorted(lines, key=lambda row: not row.differing)[:MOST_LINES]
    return ComparedRecord(
        title=title,
        fields={label: _row(*headers, [label]) for label in filled},
        columns=columns,
        lines=shown,
        lines_omitted=len(lines) - len(shown),
    )


def _row(ours: _Line | None, theirs: _Line | None, columns: Sequence[str]) -> Row:
    work, solution = (
        None if side is None else [side.get(name, "") for name in columns]
        for side in (ours, theirs)
    )
    differing = [
        at
        for at, name in enumerate(columns)
        if work is None or solution is None or (work[at] != solution[at] and name != DESCRIPTION)
    ]
    return Row(work=work, solution=solution, differing=differing)


def _aligned(
    ours: Sequence[_Line], theirs: Sequence[_Line], columns: Sequence[str]
) -> list[tuple[_Line | None, _Line | None]]:
    """Pair equal lines, and then the most similar ones, in the order of the solution."""

    def cells(line: _Line) -> tuple[str, ...]:
        return tuple(line.get(name, "") for name in columns if name != DESCRIPTION)

    def likeness(a: int, b: int) -> int:
        return sum(ours[a].get(name) == theirs[b].get(name) for name in columns)

    equal: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for a in reversed(range(len(ours))):
        equal[cells(ours[a])].append(a)
    twins = {b: equal[cells(line)].pop() for b, line in enumerate(theirs) if equal[cells(line)]}
    spare = {a for some in equal.values() for a in some}
    left = [b for b in range(len(theirs)) if b not in twins][:MOST_LINES]
    candidates = [(a, b) for a in sorted(spare)[:MOST_LINES] for b in left]
    for a, b in sorted(candidates, key=lambda pair: -likeness(*pair)):
        if a in spare and b not in twins:
            twins[b] = a
            spare.remove(a)
    return [
        *((ours[twins[b]] if b in twins else None, line) for b, line in enumerate(theirs)),
        *((ours[a], None) for a in sorted(spare)),
    ]
