"""The records of the template that a bundle refers to, and the names by which to know them."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from erp_harness.instances.postgres.segments import Segment
from erp_harness.instances.undo import images
from erp_harness.instances.undo.images import Layout, quoted
from erp_harness.instances.undo.log import UndoLog

Row = tuple[str, int]
"""A relation, and an id in it."""
ForeignKeys = Mapping[str, Mapping[str, str]]
"""By relation and column, the relation that is referred to."""
Label = Callable[[Layout, str], str]
"""What tells a row from another that has its id in another template. It may be empty."""

_FOREIGN_KEYS = Path(__file__).with_name("foreign_keys.sql").read_text("utf-8")


@dataclass
class TouchedRows:
    """The rows that some writes touch, and those that they refer to."""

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
        wanted = only_referred(parts)
        unknown: dict[str, list[int]] = defaultdict(list)
        for relation, id_ in wanted - self._labels.keys():
            unknown[relation].append(id_)
        for relation, ids in unknown.items():
            layout = log.layouts[relation]
            for image in await images_where(log, relation, "id", ids):
                self._labels[relation, int(layout.identity(image)[0])] = self._label(layout, image)
        return {row: self._labels[row] for row in wanted if row in self._labels}


def only_referred(parts: Collection[TouchedRows]) -> set[Row]:
    """The rows that some part refers to and no part writes."""
    referred = set[Row]().union(*(part.referred for part in parts))
    return referred.difference(*(part.written for part in parts))


async def images_where(log: UndoLog, relation: str, column: str, ids: Iterable[int]) -> list[str]:
    """The images of a relation's rows whose `column` holds one of these ids."""
    query = f"SELECT (t.*)::text FROM ONLY {relation} t WHERE {quoted(column)} = ANY($1::bigint[])"
    return [image for (image,) in await log.connection.fetch(query, list(ids))]


def _rows(segment: Segment, layouts: Mapping[str, Layout], keys: ForeignKeys) -> TouchedRows:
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
