"""Finds the values and record ids in a solution's calls, and replaces them."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from operator import getitem

from erp_harness.authoring.audit.replay import Replay, ReplayStep
from erp_harness.core.calls import Call, Json
from erp_harness.core.reader import Reader, Schema
from erp_harness.erps.erp import AuditRules
from erp_harness.grading.changes.text_formats import DAY

Path = tuple[str | int, ...]
OMITTED = ...
"""As a new value in `with_values`, it takes the field out of the call."""
_ATTRIBUTES = ["type", "string", "relation", "selection", "required", "readonly", "store"]
_TYPES = {bool: "boolean", int: "float", float: "float", str: "char"}


@dataclasses.dataclass(frozen=True)
class CallValue:
    """One value or record id in a call's arguments."""

    step: ReplayStep
    path: Path
    """From `args` or `kwargs` down to the value."""
    field: str
    value: Json
    model: str | None = None
    """Set if the value is the id of a record."""
    owner: str = ""
    """The model that has the field."""
    field_info: Mapping[str, Json] = dataclasses.field(default_factory=dict)
    """What `fields_get` says of the field. Nothing for a method's own argument."""

    @property
    def type(self) -> str:
        return str(self.field_info.get("type", ""))

    @property
    def is_number_or_day(self) -> bool:
        is_day = isinstance(self.value, str) and DAY.match(self.value) is not None
        return not self.model and (is_day or type(self.value) in (int, float))


@dataclasses.dataclass(frozen=True)
class RecordValues:
    """The values that a call gives for one record."""

    step: ReplayStep
    path: Path
    model: str
    values: Mapping[str, Json]
    fields: Mapping[str, Mapping[str, Json]]

    def value(self, name: str) -> CallValue:
        """Return a field's value with its place in the call, even if the call leaves it out."""
        info, value = self.fields.get(name, {}), self.values.get(name)
        related = info.get("relation") if _are_ids(value) else None
        return CallValue(self.step, (*self.path, name), name, value, related, self.model, info)


class CallParser:
    def __init__(self, reader: Reader, rules: AuditRules) -> None:
        self.reader = reader
        self.rules = rules
        self.fields = Schema(reader.read, _ATTRIBUTES).fields

    async def values(self, replay: Replay) -> list[CallValue]:
        """Return every single value and record id in the replay's calls, in order."""
        found: list[CallValue] = []
        for step in replay.calls:
            found += _target_ids(step)
            for record in await self.records(step):
                for given in map(record.value, record.values):
                    is_relation = given.field_info.get("relation")
                    found += _related_ids(given) if is_relation else _scalars_in(given)
        return found

    async def records(self, step: ReplayStep) -> list[RecordValues]:
        """Return the call's values, record by record. A document comes before its lines."""
        call = step.call
        named = {key: value for key, value in call.kwargs.items() if key != "context"}
        found = await self._records_in(step, ("args",), call.args, call.model)
        return found + await self._records_in(step, ("kwargs",), named, call.model)

    async def _records_in(
        self, step: ReplayStep, path: Path, value: Json, model: str
    ) -> list[RecordValues]:
        found = []
        if isinstance(value, list):
            for index, item in enumerate(value):
                found += await self._records_in(step, (*path, index), item, model)
        elif isinstance(value, Mapping) and value:
            if self.rules.has_schema:
                fields = await self.fields(model) if model else {}
            else:
                fields = {n: {"type": _TYPES.get(type(item), "json")} for n, item in value.items()}
                fields |= {n: {"type": "selection"} for n in ("state", "status") if n in value}
            found.append(RecordValues(step, path, model, value, fields))
            for name, item in value.items():
                related = fields.get(name, {}).get("relation") or ""
                found += await self._records_in(step, (*path, name), item, related)
        return found


def with_values(replay: Replay, edits: Iterable[tuple[CallValue, Json]]) -> Replay:
    """Return a copy of the replay in which each of these values is replaced by a new one."""
    calls: dict[int, list[Call]] = {}
    for given, value in edits:
        if given.step.number not in calls:
            calls[given.step.number] = [given.step.call.model_copy(deep=True)]
        (call,) = calls[given.step.number]
        arguments: Json = {"args": call.args, "kwargs": call.kwargs}
        holder = reduce(getitem, given.path[:-1], arguments)
        if value is OMITTED:
            holder.pop(given.path[-1], None)
        else:
            holder[given.path[-1]] = value
    return replay.replacing(calls)


def _are_ids(value: Json) -> bool:
    return all(type(item) in (int, str) for item in (value if isinstance(value, list) else [value]))


def _list_items(given: CallValue) -> Iterator[CallValue]:
    for at, item in enumerate(given.value if isinstance(given.value, list) else ()):
        yield dataclasses.replace(given, path=(*given.path, at), value=item)


def _scalars_in(given: CallValue) -> Iterator[CallValue]:
    if not isinstance(given.value, Mapping | list):
        yield given
    for item in _list_items(given):
        yield from _scalars_in(item)


def _related_ids(given: CallValue) -> Iterator[CallValue]:
    """Yield the ids in a relational field. Command 4 links one record, and 6 a list of them."""
    if given.model:
        yield from _scalars_in(given)
    for command in _list_items(dataclasses.replace(given, model=given.field_info["relation"])):
        parts = list(_list_items(command))
        if parts and parts[0].value in (4, 6):
            yield from _scalars_in(parts[1] if parts[0].value == 4 else parts[-1])


def _target_ids(step: ReplayStep) -> Iterator[CallValue]:
    """Yield the ids of the records that a call acts on: in its context, and its first argument."""
    call = step.call
    context: Json = call.kwargs.get("context")
    for key in ("active_id", "active_ids") if isinstance(context, Mapping) else ():
        if key in context and context.get("active_model"):
            path, model = ("kwargs", "context", key), context["active_model"]
            yield from _scalars_in(CallValue(step, path, "id", context[key], model))
    if call.model and call.args and _are_ids(call.args[0]):
        yield from _scalars_in(CallValue(step, ("args", 0), "id", call.args[0], call.model))
