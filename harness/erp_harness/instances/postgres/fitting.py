"""Finds the records that a bundle refers to, and adapts it to a template that has changed."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from erp_harness.core.errors import BundleMisfit
from erp_harness.instances.postgres.segments import Segment, SegmentContents
from erp_harness.instances.undo import images
from erp_harness.instances.undo.images import Layout, quoted
from erp_harness.instances.undo.log import UndoLog
from erp_harness.instances.undo.states import Redo, RedoWrite

Row = tuple[str, int]
"""A relation, and an id in it."""
ForeignKeys = Mapping[str, Mapping[str, str]]
"""By relation and column, the relation that is referred to."""
Label = Callable[[Layout, str], str]
"""What tells a row from another that has its id in another template. It may be empty."""

_FOREIGN_KEYS = Path(__file__).with_name("foreign_keys.sql").read_text("utf-8")
_Identity = tuple[str, ...]


@dataclass
class TouchedRows:
    written: set[Row] = field(default_factory=set)
    referred: set[Row] = field(default_factory=set)


class References:
    """Finds the rows of one template that segments refer to, and caches their labels."""

    def __init__(self, label: Label) -> None:
        self._label = label
        self._keys: ForeignKeys = {}
        self._labels: dict[Row, str] = {}

    async def foreign_keys(self, log: UndoLog) -> ForeignKeys:
        if not self._keys:
            keys: dict[str, dict[str, str]] = defaultdict(dict)
            for source, name, target in await log.connection.fetch(_FOREIGN_KEYS):
                keys[source][name] = target
            self._keys = dict(keys)
        return self._keys

    async def rows(self, segment: Segment, log: UndoLog) -> TouchedRows:
        return await asyncio.to_thread(_rows, segment, log.layouts, await self.foreign_keys(log))

    async def labels(self, parts: Collection[TouchedRows], log: UndoLog) -> dict[Row, str]:
        """The label of each row that is referred to and not written. Missing rows are left out."""
        wanted = referred_but_unwritten(parts)
        unknown: dict[str, list[int]] = defaultdict(list)
        for relation, id_ in wanted - self._labels.keys():
            unknown[relation].append(id_)
        for relation, ids in unknown.items():
            layout = log.layouts[relation]
            for image in await images_where(log, relation, "id", ids):
                self._labels[relation, int(layout.identity(image)[0])] = self._label(layout, image)
        return {row: self._labels[row] for row in wanted if row in self._labels}


def referred_but_unwritten(parts: Collection[TouchedRows]) -> set[Row]:
    referred = set[Row]().union(*(part.referred for part in parts))
    return referred.difference(*(part.written for part in parts))


async def images_where(log: UndoLog, relation: str, column: str, ids: Iterable[int]) -> list[str]:
    """The images of a relation's rows whose `column` holds one of these ids."""
    query = f"SELECT (t.*)::text FROM ONLY {relation} t WHERE {quoted(column)} = ANY($1::bigint[])"
    return [image for (image,) in await log.connection.fetch(query, list(ids))]


def _rows(segment: Segment, layouts: Mapping[str, Layout], keys: ForeignKeys) -> TouchedRows:
    """Return the rows that a segment writes or refers to."""
    rows = TouchedRows()
    places = {
        relation: [(layouts[relation].columns.index(c), to) for c, to in keys[relation].items()]
        for relation in segment.relations & keys.keys()
    }
    for relation, old, new in segment.writes:
        if (own_id := layouts[relation].id_of(old or new or "")) is not None:
            rows.written.add((relation, own_id))
        if new and relation in places:
            fields = images.raw_fields(new)
            referred = ((target, fields[place]) for place, target in places[relation])
            rows.referred.update((to, int(id_)) for to, id_ in referred if id_ and to in layouts)
    return rows


async def convert_columns(
    segments: Sequence[Segment], theirs: Mapping[str, Sequence[str]], log: UndoLog
) -> list[Segment]:
    """Rewrite rows from the bundle's columns to ours. A column it lacks keeps our value."""
    for relation in set[str]().union(*(segment.relations for segment in segments)):
        if relation not in log.layouts:
            raise BundleMisfit(f"The table {relation.removeprefix('public.')} is gone.")
    unlike = {
        relation: Layout("", columns, ["text"] * len(columns), log.layouts[relation].key)
        for relation, columns in theirs.items()
        if relation in log.layouts and list(columns) != list(log.layouts[relation].columns)
    }
    wanted: dict[str, set[_Identity]] = defaultdict(set)
    for segment in segments:
        for relation, old, _ in segment.writes:
            if old and relation in unlike:
                wanted[relation].add(unlike[relation].identity(old))
    ours = {relation: await log.images(relation, rows) for relation, rows in wanted.items()}

    def convert(relation: str, old: str | None, new: str | None) -> RedoWrite:
        layout, was = log.layouts[relation], unlike.get(relation)
        if was is None:
            # The first format of bundles does not name the columns.
            if len(images.raw_fields(old or new or "")) != len(layout.columns):
                raise BundleMisfit(f"The table {layout.table} has other columns.")
            return relation, old, new
        if old is None:
            ours.get(relation, {}).pop(was.identity(new or ""), None)
        present = old and ours[relation].get(was.identity(old))
        kept, before, after = layout.fields(present), was.fields(old), was.fields(new)
        for column in set(was.columns) - set(layout.columns):
            if new and before.get(column) != after[column]:
                raise BundleMisfit(f"The column {layout.table}.{column}, which it sets, is gone.")
        return (
            relation,
            old and images.join([(kept | before).get(column) for column in layout.columns]),
            new and images.join([(kept | after).get(column) for column in layout.columns]),
        )

    return [s.with_writes([convert(*write) for write in s.writes]) for s in segments]


def with_later_sequences(segment: Segment, log: UndoLog) -> Segment:
    """Change a segment so that it sets no sequence back to numbers the template has used."""
    sequences = dict(segment.contents.redo.sequences)
    for name, theirs in sequences.items():
        if theirs and (ours := log.origin.sequences.get(name)) and ours.value > theirs.value:
            sequences[name] = ours
    redo = segment.contents.redo.model_copy(update={"sequences": sequences})
    return Segment(segment.contents.model_copy(update={"redo": redo}), segment.files)


async def require_same_records(
    segments: Sequence[Segment], theirs: Mapping[Row, str], log: UndoLog, label: Label
) -> None:
    """Raise `BundleMisfit` unless each record referred to exists under the same name."""
    references = References(label)
    parts = [await references.rows(segment, log) for segment in segments]
    ours = await references.labels(parts, log)
    for row in sorted(referred_but_unwritten(parts)):
        name = f"{log.layouts[row[0]].table} {row[1]}"
        if row not in ours:
            raise BundleMisfit(f"It refers to {name}, which is not there.")
        if (was := theirs.get(row, ours[row])) != ours[row]:
            raise BundleMisfit(f'It refers to {name}, which was "{was}" and is "{ours[row]}".')


async def aligning_segment(segments: Sequence[Segment], log: UndoLog, label: Label) -> Segment:
    """Return the writes that make the template's rows equal those that a bundle replaces.

    Even two builds of one template differ in time stamps and tokens.
    """
    history: dict[str, dict[_Identity, list[RedoWrite]]] = defaultdict(lambda: defaultdict(list))
    for segment in segments:
        for write in segment.writes:
            relation, old, new = write
            history[relation][log.layouts[relation].identity(old or new or "")].append(write)
    writes: list[RedoWrite] = []
    for relation, rows in history.items():
        layout = log.layouts[relation]
        found = {identity: own[0][1] for identity, own in rows.items() if own[0][1]}
        ours = await log.images(relation, found.keys())
        for identity, old in found.items():
            name = f"{layout.table} {', '.join(identity)[:100]}"
            if identity not in ours:
                raise BundleMisfit(f"It changes {name}, which is not there.")
            if ours[identity] != old:
                _require_alike(name, layout, ours[identity], rows[identity], label)
                writes.append((relation, ours[identity], old))
    return Segment(SegmentContents(redo=Redo(writes=writes)))


def _require_alike(
    name: str, layout: Layout, ours: str, writes: Sequence[RedoWrite], label: Label
) -> None:
    """Raise `BundleMisfit` if a row differs in its name, a number, or a column that is written."""
    first = writes[0][1] or ""
    if (was := label(layout, first)) != (now := label(layout, ours)):
        raise BundleMisfit(f'It changes {name}, which was "{was}" and is "{now}".')
    before, present = layout.values(first), layout.values(ours)
    later = [layout.values(new) for _, _, new in writes if new]
    for column, kind in zip(layout.columns, layout.types, strict=True):
        old, new = before[column], present[column]
        if old == new or kind.startswith("timestamp"):
            continue
        numeric = any(isinstance(value, int | float) for value in (old, new))
        if numeric or any(values[column] != old for values in later):
            raise BundleMisfit(f"It changes {name}, whose {column} is not what it was.")
