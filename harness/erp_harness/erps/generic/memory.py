"""An ERP held in memory, for unit tests and for domains that need no Odoo, with its history."""

import pickle
from collections import UserDict
from collections.abc import Iterator, MutableMapping
from datetime import date
from typing import ClassVar

from erp_harness.core.reader import natural_id
from erp_harness.core.used_records import note_used
from erp_harness.erps.generic.entity_calls import Entity, Id, Values


class MockERPClient:
    """Entities by `"type:id"`, with the interface of `ERPClient`.

    A subclass may name plain methods of its own in `operations`. An agent calls them with
    `Call(method=name, kwargs=...)`, and then has no other way in.
    """

    operations: ClassVar[frozenset[str]] = frozenset()
    today: date = date(2026, 1, 20)

    def __init__(self) -> None:
        self.entities: MutableMapping[str, Entity] = {}

    def scan(self, entity_type: str) -> Iterator[tuple[str, Values]]:
        """Yield a type's ids and entities quickly. To change one, take it from `entities`."""
        prefix = f"{entity_type}:"
        for key, entity in getattr(self.entities, "data", self.entities).items():
            if key.startswith(prefix):
                yield key[len(prefix) :], entity

    async def get_entity(self, entity_type: str, entity_id: Id) -> Entity | None:
        note_used(entity_type, entity_id)
        return self.entities.get(f"{entity_type}:{entity_id}")

    async def list_entities(self, entity_type: str, filters: Values | None = None) -> list[Entity]:
        found = ({"id": natural_id(key), **entity} for key, entity in self.scan(entity_type))
        kept = [e for e in found if all(e.get(n) == v for n, v in (filters or {}).items())]
        if filters and len(kept) == 1:
            note_used(entity_type, kept[0]["id"])
        return kept

    async def create_entity(self, entity_type: str, values: Values) -> Entity:
        """The entity takes `values["id"]` as its id, or else the next free number."""
        numbers = (int(key) for key, _ in self.scan(entity_type) if key.isdecimal())
        entity_id = values.get("id") or max(numbers, default=0) + 1
        if f"{entity_type}:{entity_id}" in self.entities:
            raise ValueError(f"{entity_type} {entity_id} exists already")
        note_used(entity_type, entity_id)
        entity = self.entities[f"{entity_type}:{entity_id}"] = {**values, "id": entity_id}
        return entity

    async def update_entity(self, entity_type: str, entity_id: Id, values: Values) -> None:
        note_used(entity_type, entity_id)
        self.entities.setdefault(f"{entity_type}:{entity_id}", {}).update(values)

    async def delete_entity(self, entity_type: str, entity_id: Id) -> None:
        self.entities.pop(f"{entity_type}:{entity_id}", None)


class TrackedEntities(UserDict[str, Entity]):
    """Entities that can be rewound to a mark. Each is copied only when it is first handed out."""

    def __init__(self, entities: MutableMapping[str, Entity]) -> None:
        self.data = dict(entities)
        self.layers: list[dict[str, bytes]] = [{}]
        self._order = list(self.data)

    def __getitem__(self, key: str) -> Entity:
        self._save_old_value(key)
        return self.data[key]

    def __setitem__(self, key: str, entity: Entity) -> None:
        self._save_old_value(key)
        self.data[key] = entity

    def __delitem__(self, key: str) -> None:
        self._save_old_value(key)
        del self.data[key]

    def mark(self) -> int:
        self.layers.append({})
        return len(self.layers) - 1

    def differences(self, mark: int) -> Iterator[tuple[str, Entity | None, Entity | None]]:
        """Yield the key, and copies from the mark and from now, of each entity that differs."""
        for key, image in self._images(mark).items():
            before, after = pickle.loads(image), self.data.get(key)
            if not _same(before, after):
                yield key, before, pickle.loads(pickle.dumps(after))

    def rewind(self, mark: int) -> None:
        restored_deleted = False
        for key, image in self._images(mark).items():
            if (entity := pickle.loads(image)) is None:
                self.data.pop(key, None)
            else:
                restored_deleted |= key not in self.data
                self.data[key] = entity
        self.layers[mark:] = [{}]
        if restored_deleted:
            # Searches list entities in order, and one that was put back would come last.
            known = {key: self.data[key] for key in self._order if key in self.data}
            self.data = known | self.data

    def _images(self, mark: int) -> dict[str, bytes]:
        """Return each entity that was touched after the mark, pickled as it was then."""
        return {key: image for layer in self.layers[mark:][::-1] for key, image in layer.items()}

    def _save_old_value(self, key: str) -> None:
        if key not in self.layers[-1]:
            self.layers[-1][key] = pickle.dumps(self.data.get(key))


def _same(one: object, other: object) -> bool:
    """Compare values and their types, since `==` misses a change from 1 to 1.0 or to True."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return type(one) is type(other) and one == other
