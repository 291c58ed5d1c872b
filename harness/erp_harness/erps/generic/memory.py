"""An ERP held in memory, for unit tests and for domains that need no Odoo."""

from collections.abc import Iterator, Mapping, MutableMapping
from datetime import date
from typing import ClassVar

from erp_harness.core.calls import Json
from erp_harness.core.reader import natural_id
from erp_harness.core.used_records import note_used

Entity = dict[str, Json]


class MockERPClient:
    """Entities by `"type:id"`, with the interface of `ERPClient`.

    A subclass may name plain methods of its own in `operations`. An agent calls them with
    `Call(method=name, kwargs=...)`, and then has no other way in.
    """

    operations: ClassVar[frozenset[str]] = frozenset()
    today: date = date(2026, 1, 20)

    def __init__(self) -> None:
        self.entities: MutableMapping[str, Entity] = {}

    def scan(self, entity_type: str) -> Iterator[tuple[str, Mapping[str, Json]]]:
        """Yield a type's ids and entities quickly. To change one, take it from `entities`."""
        prefix = f"{entity_type}:"
        for key, entity in getattr(self.entities, "data", self.entities).items():
            if key.startswith(prefix):
                yield key[len(prefix) :], entity

    async def get_entity(self, entity_type: str, entity_id: str | int) -> Entity | None:
        note_used(entity_type, entity_id)
        return self.entities.get(f"{entity_type}:{entity_id}")

    async def list_entities(
        self, entity_type: str, filters: Mapping[str, Json] | None = None
    ) -> list[Entity]:
        found = ({"id": natural_id(key), **entity} for key, entity in self.scan(entity_type))
        kept = [e for e in found if all(e.get(n) == v for n, v in (filters or {}).items())]
        if filters and len(kept) == 1:
            note_used(entity_type, kept[0]["id"])
        return kept

    async def create_entity(self, entity_type: str, values: Mapping[str, Json]) -> Entity:
        """The entity takes `values["id"]` as its id, or else the next free number."""
        numbers = (int(key) for key, _ in self.scan(entity_type) if key.isdecimal())
        entity_id = values.get("id") or max(numbers, default=0) + 1
        if f"{entity_type}:{entity_id}" in self.entities:
            raise ValueError(f"{entity_type} {entity_id} exists already")
        note_used(entity_type, entity_id)
        entity = self.entities[f"{entity_type}:{entity_id}"] = {**values, "id": entity_id}
        return entity

    async def update_entity(
        self, entity_type: str, entity_id: str | int, values: Mapping[str, Json]
    ) -> None:
        note_used(entity_type, entity_id)
        self.entities.setdefault(f"{entity_type}:{entity_id}", {}).update(values)

    async def delete_entity(self, entity_type: str, entity_id: str | int) -> None:
        self.entities.pop(f"{entity_type}:{entity_id}", None)
