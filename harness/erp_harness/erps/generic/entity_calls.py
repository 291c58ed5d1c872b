"""Serves the calls that steps, checks and tools make, on an ERP that only has entities."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from erp_harness.core.calls import Call, CallError, Json, Reply
from erp_harness.core.errors import BadInput

Entity = dict[str, Json]
Id = int | str
Values = Mapping[str, Json]
_Domain = Sequence[Json] | None
_Names = Sequence[str] | None

READS = frozenset({"read", "search", "search_read", "search_count", "fields_get"})
WRITES = frozenset({"create", "write", "unlink"})


class EntityStore(Protocol):
    async def get_entity(self, entity_type: str, entity_id: Id) -> Entity | None: ...

    async def list_entities(self, entity_type: str) -> list[Entity]: ...

    async def create_entity(self, entity_type: str, values: Values) -> Entity: ...

    async def update_entity(self, entity_type: str, entity_id: Id, values: Values) -> object: ...

    async def delete_entity(self, entity_type: str, entity_id: Id) -> object: ...


class _EntityNotFound(Exception):
    pass


async def serve(store: EntityStore, call: Call) -> Reply:
    """Answer a call of the record API, such as `search_read` or `write`, from a store."""
    if call.method not in READS | WRITES:
        known = ", ".join(sorted(READS | WRITES))
        message = f'This ERP has no method "{call.name}". Its models have: {known}.'
        return Reply(error=CallError(kind="missing", message=message))
    kwargs = {key: value for key, value in call.kwargs.items() if key not in ("context", "load")}
    try:
        return Reply(await getattr(_Model(store, call.model), call.method)(*call.args, **kwargs))
    except _EntityNotFound as error:
        return Reply(error=CallError(kind="missing", message=str(error)))
    except (TypeError, ValueError, AttributeError) as error:
        return Reply(error=CallError(kind="user", message=f"{call.name}: {error}"))


def reading_call(model: str, method: str, args: Sequence[Json], kwargs: dict[str, Json]) -> Call:
    """Build the call for a check's read. Raises `BadInput` if the method may write."""
    if method not in READS:
        raise BadInput(f"A check can only read, and {method} is none of {sorted(READS)}.")
    return Call(model=model, method=method, args=list(args), kwargs=kwargs)


@dataclass
class _Model:
    """The record API for one entity type. Its parameters have Odoo's names, as callers do."""

    store: EntityStore
    name: str

    async def read(self, ids: Id | list[Id], fields: _Names = None) -> list[Entity]:
        return [_pick_fields(entity, fields) for entity in await self._get_or_raise(ids)]

    async def search_read(
        self,
        domain: _Domain = None,
        fields: _Names = None,
        offset: int = 0,
        limit: int | None = None,
        order: str | None = None,
    ) -> list[Entity]:
        found = [e for e in await self.store.list_entities(self.name) if _matches_domain(e, domain)]
        for term in reversed((order or "").split(",")):
            if words := term.split():
                descending = words[-1].lower() == "desc"
                found.sort(key=lambda e, n=words[0]: _sort_key(e.get(n)), reverse=descending)  # type: ignore[misc]
        return [_pick_fields(entity, fields) for entity in found[offset:][: limit or None]]

    async def search(
        self,
        domain: _Domain = None,
        offset: int = 0,
        limit: int | None = None,
        order: str | None = None,
    ) -> list[Id]:
        return [e["id"] for e in await self.search_read(domain, ["id"], offset, limit, order)]

    async def search_count(self, domain: _Domain = None) -> int:
        return len(await self.search(domain))

    async def fields_get(
        self, allfields: _Names = None, attributes: Json = None
    ) -> dict[str, Entity]:
        """Describe the fields. Entities have no schema, so types are guessed from the values."""
        kinds = dict.fromkeys(allfields or (), "char")
        for entity in await self.store.list_entities(self.name):
            for name, value in entity.items():
                if value is not None and (not allfields or name in allfields):
                    kinds[name] = _KINDS.get(type(value), "json")
        return {name: {"type": kind, "string": name} for name, kind in kinds.items()}

    async def create(self, vals_list: Entity | list[Entity]) -> Json:
        if isinstance(vals_list, list):
            return [await self.create(values) for values in vals_list]
        return (await self.store.create_entity(self.name, vals_list))["id"]

    async def write(self, ids: Id | list[Id], vals: Entity) -> bool:
        for entity in await self._get_or_raise(ids):
            await self.store.update_entity(self.name, entity["id"], vals)
        return True

    async def unlink(self, ids: Id | list[Id]) -> bool:
        for entity in await self._get_or_raise(ids):
            await self.store.delete_entity(self.name, entity["id"])
        return True

    async def _get_or_raise(self, ids: Id | list[Id]) -> list[Entity]:
        found = []
        for entity_id in ids if isinstance(ids, list) else [ids]:
            entity = await self.store.get_entity(self.name, entity_id)
            if entity is None:
                raise _EntityNotFound(f"There is no {self.name} {entity_id}.")
            found.append({**entity, "id": entity_id})
        return found


_KINDS = {bool: "boolean", int: "float", float: "float", str: "char"}

_OPERATORS: dict[str, Callable[[Json, Json], bool]] = {
    "=": lambda found, wanted: found == wanted or (found is None and wanted is False),
    "!=": lambda found, wanted: not _OPERATORS["="](found, wanted),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda found, wanted: found in wanted,
    "not in": lambda found, wanted: found not in wanted,
    "like": lambda found, wanted: str(wanted) in str(found or ""),
    "ilike": lambda found, wanted: str(wanted).casefold() in str(found or "").casefold(),
}


def _matches_domain(entity: Entity, domain: _Domain) -> bool:
    terms = iter(domain or ())
    return all([_matches_term(entity, term, terms) for term in terms])  # noqa: C419


def _matches_term(entity: Entity, term: Json, rest: Iterator[Json]) -> bool:
    """Test an entity against a domain's term. An operator takes its operands from `rest`."""
    if term == "!":
        return not _matches_term(entity, next(rest, None), rest)
    if term in ("&", "|"):
        both = [_matches_term(entity, next(rest, None), rest) for _ in range(2)]
        return all(both) if term == "&" else any(both)
    name, comparison, wanted = term
    if comparison not in _OPERATORS:
        raise ValueError(f'no operator "{comparison}". There are: {", ".join(_OPERATORS)}')
    if name == "id" and comparison in ("=", "!=") and "id" in entity:
        return _OPERATORS[comparison](str(entity["id"]), str(wanted))
    if entity.get(name) is None and comparison in ("<", "<=", ">", ">="):
        return False
    return _OPERATORS[comparison](entity.get(name), wanted)


def _sort_key(value: Json) -> tuple[int, Json]:
    """Order numbers first, then text, then empty values. One field may hold all three."""
    if value is None:
        return 2, 0
    return (0, value) if isinstance(value, int | float) else (1, str(value))


def _pick_fields(entity: Entity, fields: _Names) -> Entity:
    return {name: entity.get(name) for name in ("id", *fields)} if fields else entity
