"""The places in a call that hold a value or a record."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from erp_harness.core.calls import Call, Json
from erp_harness.core.reader import Reader
from erp_harness.erps.erp import AuditRules

Path = tuple[str | int, ...]
OMITTED = ...
"""In `filled`, it takes a field out of the call."""
_ATTRIBUTES = ["type", "string", "relation", "selection", "required", "readonly"]
_TYPES = {bool: "boolean", int: "float", float: "float", str: "char"}


@dataclass(frozen=True)
class CallValue:
    path: Path
    """From `args` or `kwargs` down to the value."""
    field: str
    value: Json
    model: str | None = None
    """Set if the value is the id of a record."""
    on: str = ""
    """The model that has the field."""
    about: Mapping[str, Json] | None = None
    """What `fields_get` says of the field. Nothing for a method's own argument."""

    @property
    def type(self) -> str:
        return str((self.about or {}).get("type", ""))


@dataclass(frozen=True)
class RecordValues:
    """The values that a call gives for one record."""

    path: Path
    model: str
    values: Mapping[str, Json]
    fields: Mapping[str, Mapping[str, Json]]

    def slot(self, name: str) -> CallValue:
        about, value = self.fields.get(name), self.values.get(name)
        related = about.get("relation") if about and _are_ids(value) else None
        return CallValue((*self.path, name), name, value, related, self.model, about)


class CallParser:
    def __init__(self, reader: Reader, rules: AuditRules) -> None:
        self.rules = rules
        self._reader = reader
        self._fields: dict[str, Mapping[str, Mapping[str, Json]]] = {}

    async def of(self, call: Call) -> list[CallValue]:
        found = list(_context(call.kwargs.get("context")))
        if call.model and call.args and _are_ids(call.args[0]):
            found += _ids(CallValue(("args", 0), "id", call.args[0], call.model))
        for form in await self.forms(call):
            for slot in map(form.slot, form.values):
                is_relation = slot.about and slot.about.get("relation")
                found += _records(slot) if is_relation else _scalars(slot)
        return found

    async def forms(self, call: Call) -> list[RecordValues]:
        """A document comes before its lines."""
        named = {key: value for key, value in call.kwargs.items() if key != "context"}
        found = await self._forms(("args",), call.args, call.model)
        return found + await self._forms(("kwargs",), named, call.model)

    async def fields(self, model: str) -> Mapping[str, Mapping[str, Json]]:
        if model and model not in self._fields:
            read = await self._reader.read(model, "fields_get", attributes=_ATTRIBUTES)
            self._fields[model] = read
        return self._fields.get(model, {})

    async def _forms(self, path: Path, value: Json, model: str) -> list[RecordValues]:
        if isinstance(value, list):
            nested = [await self._forms((*path, n), item, model) for n, item in enumerate(value)]
            return [form for forms in nested for form in forms]
        if not isinstance(value, Mapping) or not value:
            return []
        fields = await self.fields(model)
        if not self.rules.has_schema:
            fields = {name: {"type": _type_of(name, item)} for name, item in value.items()}
        found = [RecordValues(path, model, value, fields)]
        for name, item in value.items():
            related = fields.get(name, {}).get("relation") or ""
            found += await self._forms((*path, name), item, related)
        return found


def filled(call: Call, values: Mapping[Path, Json]) -> Call:
    parts = copy.deepcopy({"args": call.args, "kwargs": call.kwargs})
    for (*route, last), value in values.items():
        holder: Json = parts
        for step in route:
            holder = holder[step]
        if value is OMITTED:
            holder.pop(last, None)
        else:
            holder[last] = value
    return call.model_copy(update=parts)


def _type_of(name: str, value: Json) -> str:
    """For an ERP without a schema."""
    return "selection" if name in ("state", "status") else _TYPES.get(type(value), "json")


def _are_ids(value: Json) -> bool:
    items: Sequence[Json] = value if isinstance(value, list) else [value]
    return all(type(item) in (int, str) for item in items)


def _items(slot: CallValue) -> Iterator[CallValue]:
    return (replace(slot, path=(*slot.path, at), value=item) for at, item in enumerate(slot.value))


def _ids(slot: CallValue) -> Iterator[CallValue]:
    return _items(slot) if isinstance(slot.value, list) else iter([slot])


def _scalars(slot: CallValue) -> Iterator[CallValue]:
    if isinstance(slot.value, list):
        yield from (each for item in _items(slot) for each in _scalars(item))
    elif not isinstance(slot.value, Mapping):
        yield slot


def _records(slot: CallValue) -> Iterator[CallValue]:
    """Of Odoo's commands, 4 links one record and 6 a list of them."""
    if slot.model:
        yield from _ids(slot)
    elif isinstance(slot.value, list) and slot.about:
        for command in _items(replace(slot, model=slot.about["relation"])):
            parts = list(_items(command)) if isinstance(command.value, list) else []
            if parts and parts[0].value in (4, 6):
                yield from _ids(parts[1] if parts[0].value == 4 else parts[-1])


def _context(context: Json) -> Iterator[CallValue]:
    for key in ("active_id", "active_ids") if isinstance(context, Mapping) else ():
        if key in context and context.get("active_model"):
            path = ("kwargs", "context", key)
            yield from _ids(CallValue(path, "id", context[key], context["active_model"]))
