"""The fields that a call sets by itself, as against those that the ERP's logic goes on to set."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from erp_harness.core.calls import Call, Json

# Methods that take the names of fields as text, apart from any value.
_BY_NAME = ("load", "web_resequence", "execute_import", "update_field_translations")


class Write(NamedTuple):
    model: str | None
    """`None` where it cannot be told."""
    field: str
    value: Json = ...
    """`...` where it cannot be told."""
    default: bool = False
    """It is a default for records that the call creates."""


def writes(call: Call, lines: Mapping[str, str]) -> list[Write]:
    """Any mapping among the arguments is taken for values, so no method has to be known."""
    found: list[Write] = []
    arguments = [*call.args, *(value for key, value in call.kwargs.items() if key != "context")]
    found += _values(arguments, call.model or None, lines)
    context = call.kwargs.get("context")
    for key, value in context.items() if isinstance(context, Mapping) else ():
        if key.startswith("default_"):
            found.append(Write(None, key.removeprefix("default_"), value, default=True))
            found += _values(value, None, lines)
    if call.method in _BY_NAME:
        found += _named(call, lines)
    return found


def _values(value: Json, model: str | None, lines: Mapping[str, str]) -> Iterator[Write]:
    pending = [(value, model)]
    while pending:
        value, model = pending.pop()
        if isinstance(value, list | tuple):
            pending += [(item, model) for item in value]
        elif isinstance(value, Mapping):
            for name, item in value.items():
                # A mapping in a field's place is what to read back, or part of a JSON value.
                if not isinstance(item, Mapping):
                    yield Write(model, name, item)
                    if isinstance(item, list | tuple):
                        pending.append((item, lines.get(f"{model}:{name}")))


def _named(call: Call, lines: Mapping[str, str]) -> Iterator[Write]:
    given = [call.kwargs.get("fields"), call.kwargs.get("field_name")]
    given += call.args[:1] if call.method == "load" else call.args[1:2]
    if call.method == "web_resequence":
        given += call.args[2:3]
    for names in given:
        for path in names if isinstance(names, list) else [names]:
            model = None if call.method == "execute_import" else call.model
            for name in path.split("/") if isinstance(path, str) else ():
                yield Write(model, name)
                model = lines.get(f"{model}:{name}")
