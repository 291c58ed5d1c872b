"""Short JSON Schemas. Every token of them is paid for at every step."""

from collections.abc import Mapping
from typing import TypeAlias

from erp_harness.core.calls import Json

Schema: TypeAlias = Mapping[str, Json]

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "integer"}
OBJECT: Schema = {"type": "object"}
# OpenAI refuses an array without `items`.
LIST: Schema = {"type": "array", "items": {}}
TEXTS: Schema = {"type": "array", "items": TEXT}
NUMBERS: Schema = {"type": "array", "items": NUMBER}


def parameters(required: Mapping[str, Schema], **optional: Schema) -> Schema:
    """Return the JSON Schema of a tool's arguments, which allows no others."""
    return {
        "type": "object",
        "properties": {**required, **optional},
        "required": list(required),
        # A misspelt `domain` must not silently match every record.
        "additionalProperties": False,
    }
