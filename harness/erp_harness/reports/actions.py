"""Actions as τ-bench lists them, and which of them only look."""

import re

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from erp_harness.core.calls import Json

_READS = re.compile(
    r"(web_|name_|formatted_)?(get|find|list|search|read|fetch|lookup|describe|check|query)(_.*)?"
    r"|.*_get|has_.*|onchange|exists|calculate|think|respond|transfer_to_human_agents",
    re.IGNORECASE,
)


class Action(BaseModel):
    name: str
    arguments: dict[str, Json] = Field(
        validation_alias=AliasChoices("kwargs"), serialization_alias="kwargs"
    )


_ACTIONS = TypeAdapter(list[Action])


def is_read(method: str) -> bool:
    """Judged by the name, for traces that do not show what a call changed."""
    return bool(_READS.fullmatch(method))


def actions_in(value: Json) -> list[Action] | None:
    """The value as a list of actions, if that is what it is."""
    try:
        return _ACTIONS.validate_python(value)
    except ValidationError:
        return None
