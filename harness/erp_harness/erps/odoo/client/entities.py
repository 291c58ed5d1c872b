"""Odoo's records as entities: a type, and an id, an external id or a name."""

import re
from collections.abc import Mapping, Sequence

from erp_harness.core.calls import Call, CallError, Json, Send
from erp_harness.core.errors import ERPError
from erp_harness.erps.generic.entity_calls import Entity, Id

_ID = re.compile(r"0|[1-9][0-9]{0,9}")  # With leading zeros, it is a name or another ERP's id.
_EXTERNAL_ID = re.compile(r"(\w+)\.([\w.-]+)", re.ASCII)


class OdooEntities:
    """Reads Odoo's records by id, external id or name. Raises `ERPError` when Odoo refuses."""

    def __init__(self, send: Send, known: Mapping[tuple[str, str], int] | None = None) -> None:
        """`known` gives ids that need no looking up, by model and reference."""
        self._send = send
        self._known = known or {}

    async def call(self, model: str, method: str, /, *args: Json, **kwargs: Json) -> Json:
        reply = await self._send(Call(model=model, method=method, args=list(args), kwargs=kwargs))
        if reply.error:
            raise ERPError(reply.error)
        return reply.value

    async def resolve(self, model: str, reference: Id) -> int:
        """Return the id of the one record that an id, an external id or a name refers to."""
        text = str(reference)
        if (model, text) in self._known:
            return self._known[model, text]
        if _ID.fullmatch(text):
            return int(text)
        found = await self._ids_by_external_id(model, text) or await self._ids_by_name(model, text)
        if len(found) == 1:
            return found[0]
        if found:
            message = f"Several {model} records are named {text!r} (ids {found}). Use an id."
            raise ERPError(CallError(kind="user", message=message))
        raise _not_found_error(model, text)

    async def get(self, model: str, reference: Id, fields: Sequence[str] = ()) -> Entity:
        if rows := await self._read(model, "read", [await self.resolve(model, reference)], fields):
            return rows[0]
        raise _not_found_error(model, reference)

    async def search(
        self, model: str, domain: Sequence[Json], fields: Sequence[str] = (), **paging: Json
    ) -> list[Entity]:
        return await self._read(model, "search_read", list(domain), fields, **paging)

    async def _read(
        self, model: str, method: str, which: Json, fields: Sequence[str], **paging: Json
    ) -> list[Entity]:
        """Read these fields. Without any, read all that the role is allowed to."""
        if fields:
            return list(await self.call(model, method, which, fields=list(fields), **paging))
        paging["context"] = {"bin_size": True}
        try:
            return list(await self.call(model, method, which, **paging))
        except ERPError as error:
            if error.kind != "access":
                raise
        # Some computed fields, such as a contact's, read models that are closed to most roles.
        described = await self.call(model, "fields_get", attributes=["type", "store"])
        plain = [
            name
            for name, field in described.items()
            if field.get("store") and field["type"] not in ("one2many", "many2many")
        ]
        return list(await self.call(model, method, which, fields=plain, **paging))

    async def _ids_by_external_id(self, model: str, text: str) -> list[int]:
        if not (parts := _EXTERNAL_ID.fullmatch(text)):
            return []
        try:
            found = await self.call("ir.model.data", "check_object_reference", *parts.groups())
        except ERPError as error:
            if error.transient:
                raise
            return []
        return [found[1]] if found[0] == model and found[1] else []

    async def _ids_by_name(self, model: str, name: str) -> list[int]:
        # `display_name` also finds references such as a product's code, and `id` the entities of
        # an ERP in memory, whose ids may be text.
        for field, archived in (("name", False), ("display_name", True), ("id", True)):
            options = {"limit": 10, "context": {"active_test": not archived}}
            try:
                if found := await self.call(model, "search", [[field, "=", name]], **options):
                    return list(found)
            except ERPError as error:
                if error.kind != "server":  # That is how Odoo says it cannot search so.
                    raise
        return []


def _not_found_error(model: str, reference: Id) -> ERPError:
    message = f"No {model} has the id, external id or name {reference!r}."
    return ERPError(CallError(kind="missing", message=message))
