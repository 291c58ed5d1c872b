"""Short JSON Schemas that every provider takes. Every token of them is paid for at every step.

OpenAI's strict mode and Gemini have no type for "any value" or "any keys". So a parameter may be
offered as one type, such as JSON text, and name under `ACCEPTS` the one that it is checked against.
"""

from collections.abc import Mapping
from typing import TypeAlias

from erp_harness.core.calls import Json

Schema: TypeAlias = Mapping[str, Json]

ACCEPTS = "x-accepts"
TEXT: Schema = {"type": "string"}
INTEGER: Schema = {"type": "integer"}
JSON_OBJECT: Schema = {**TEXT, ACCEPTS: {"type": "object"}}
JSON_LIST: Schema = {**TEXT, ACCEPTS: {"type": "array"}}


def list_of(*kinds: Schema) -> Schema:
    """Return the schema of a list whose items are of any of these kinds."""
    return {"type": "array", "items": {"anyOf": list(kinds)} if kinds[1:] else kinds[0]}


def described(description: str, kind: Schema = TEXT) -> Schema:
    """Return a parameter's schema with its description, which smolagents and Inspect require."""
    return {**kind, "description": description}


def parameters(required: Mapping[str, Schema], **optional: Schema) -> Schema:
    """Return the JSON Schema of a tool's arguments, which allows no others."""
    return {
        "type": "object",
        "properties": {**required, **optional},
        "required": list(required),
        # A misspelt `domain` must not silently match every record.
        "additionalProperties": False,
    }


def offered(schema: Schema) -> dict[str, Json]:
    """Return a tool's schema as a model is shown it."""
    properties = {
        name: {key: value for key, value in _as_mapping(kind).items() if key != ACCEPTS}
        for name, kind in schema.get("properties", {}).items()
    }
    return {"type": "object", **schema, "properties": properties}


def offered_over_mcp(schema: Schema) -> dict[str, Json]:
    """Return a tool's schema as MCP clients are shown it, which convert it for their models."""
    shown = offered(schema)
    for name, kind in shown["properties"].items():
        if "type" in kind and name not in shown.get("required", ()):
            kind["nullable"] = True  # smolagents reads this, and not `required`.
    # google-genai crashes on it. A conversion to strict mode puts it back.
    if shown.get("additionalProperties") is False:
        del shown["additionalProperties"]
    return shown


def accepted(schema: Schema) -> dict[str, Json]:
    """Return the schema that a tool's arguments are checked against."""
    kinds = {name: _as_mapping(kind) for name, kind in schema.get("properties", {}).items()}
    return {**schema, "properties": {name: kind.get(ACCEPTS, kind) for name, kind in kinds.items()}}


def _as_mapping(kind: Schema | bool) -> Schema:
    """JSON Schema lets `true` stand for any value, and `false` for none."""
    return ({} if kind else {"not": {}}) if isinstance(kind, bool) else kind
