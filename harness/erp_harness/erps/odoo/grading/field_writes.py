"""The fields that a call sets on Odoo: by its arguments, by defaults, or by naming them."""

from collections.abc import Iterator, Mapping

from erp_harness.core.calls import Call
from erp_harness.grading.changes.field_writes import FieldWrite, argument_writes, writes_in

# Methods that take the names of fields as text, apart from any value.
_BY_NAME = ("load", "web_resequence", "execute_import", "update_field_translations")


def field_writes(call: Call, lines: Mapping[str, str]) -> list[FieldWrite]:
    """Return the fields that a call sets by its arguments, by defaults or by naming them."""
    found = argument_writes(call, lines)
    context = call.kwargs.get("context")
    for key, value in context.items() if isinstance(context, Mapping) else ():
        if key.startswith("default_"):
            found.append(FieldWrite(None, key.removeprefix("default_"), value, default=True))
            found += writes_in(value, None, lines)
    if call.method in _BY_NAME:
        found += _named(call, lines)
    return found


def _named(call: Call, lines: Mapping[str, str]) -> Iterator[FieldWrite]:
    """Yield the fields that an import, a translation or a reordering names as text."""
    given = [call.kwargs.get("fields"), call.kwargs.get("field_name")]
    given += call.args[:1] if call.method == "load" else call.args[1:2]
    if call.method == "web_resequence":
        given += call.args[2:3]
    for names in given:
        for path in names if isinstance(names, list) else [names]:
            model = None if call.method == "execute_import" else call.model
            for name in path.split("/") if isinstance(path, str) else ():
                yield FieldWrite(model, name)
                model = lines.get(f"{model}:{name}")
