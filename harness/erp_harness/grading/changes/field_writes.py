"""The fields that a call sets by itself, as against those that the ERP's logic goes on to set."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from erp_harness.core.calls import Call, Json


class FieldWrite(NamedTuple):
    model: str | None
    """`None` where it cannot be told."""
    field: str
    value: Json = ...
    """`...` where it cannot be told."""
    default: bool = False
    """It is a default for records that the call creates."""


def argument_writes(call: Call, lines: Mapping[str, str]) -> list[FieldWrite]:
    """Return the fields in every mapping among a call's arguments, whatever the method."""
    arguments = [*call.args, *(value for key, value in call.kwargs.items() if key != "context")]
    return list(writes_in(arguments, call.model or None, lines))


def writes_in(value: Json, model: str | None, lines: Mapping[str, str]) -> Iterator[FieldWrite]:
    """Yield the fields in a nested value. `lines` gives the model of each to-many field."""
    pending = [(value, model)]
    while pending:
        value, model = pending.pop()
        if isinstance(value, list | tuple):
            pending += [(item, model) for item in value]
        elif isinstance(value, Mapping):
            for name, item in value.items():
                # A mapping in a field's place is what to read back, or part of a JSON value.
                if not isinstance(item, Mapping):
                    yield FieldWrite(model, name, item)
                    if isinstance(item, list | tuple):
                        pending.append((item, lines.get(f"{model}:{name}")))
