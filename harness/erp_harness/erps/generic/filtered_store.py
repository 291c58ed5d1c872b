"""Asks an ERP only for the entities that a search can match, and not for all of them."""

from contextlib import suppress

from erp_harness.core.calls import Call, Json
from erp_harness.core.errors import ERPError
from erp_harness.core.reader import natural_id
from erp_harness.erps.generic.entity_calls import Entity, Id, Values
from erp_harness.erps.generic.rest import ERPClient


class FilteredStore:
    """An `EntityStore` for one call, which passes the call's equality filters to the ERP."""

    def __init__(self, client: ERPClient, call: Call) -> None:
        self.client, self.call = client, call
        self.update_entity, self.delete_entity = client.update_entity, client.delete_entity

    async def get_entity(self, entity_type: str, entity_id: Id) -> Entity | None:
        entity = await self.client.get_entity(entity_type, entity_id)
        return entity and with_natural_id(entity, entity_id)

    async def list_entities(self, entity_type: str) -> list[Entity]:
        searching = self.call.method.startswith("search")
        domain = self.call.args[0] if self.call.args else self.call.kwargs.get("domain")
        terms = domain if searching and isinstance(domain, list) else []
        match terms:
            case ["|", ["id", "=", wanted], _]:  # How a problem's entity is looked up.
                if found := await self._find_by_id(entity_type, wanted):
                    return found
            case [["display_name", "=", _]]:
                return []
        equal = {}
        if all(isinstance(term, list) and len(term) == 3 for term in terms):
            equal = {n: v for n, op, v in terms if op == "=" and type(v) in (str, int, float)}
        if "id" in equal:
            return await self._find_by_id(entity_type, equal["id"])
        try:
            return [*map(with_natural_id, await self.client.list_entities(entity_type, equal))]
        except ERPError as error:
            if error.kind != "user" or not equal:
                raise
        # The gateway tries a reference as a name first. Other fields may just not be filterable.
        if [*equal] == ["name"]:
            return []
        return [*map(with_natural_id, await self.client.list_entities(entity_type))]

    async def create_entity(self, entity_type: str, values: Values) -> Entity:
        return with_natural_id(await self.client.create_entity(entity_type, values))

    async def _find_by_id(self, entity_type: str, entity_id: Json) -> list[Entity]:
        with suppress(ValueError):
            return [entity] if (entity := await self.get_entity(entity_type, entity_id)) else []
        return []


def with_natural_id(entity: Entity, asked: Id | None = None) -> Entity:
    """Return the entity with an `id` of digits as a number, as the gateway reads it."""
    if (entity_id := entity.get("id", asked)) is None:
        raise ValueError('the ERP gave an entity with no "id"')
    return {**entity, "id": natural_id(str(entity_id))}
