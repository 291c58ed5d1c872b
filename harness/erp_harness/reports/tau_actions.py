"""Tool calls as τ-bench's tasks list them, and which of them only read."""

import re
from collections.abc import Iterable

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult

_READS = re.compile(
    r"(web_|name_|formatted_)?(get|find|list|search|read|fetch|lookup|describe|check|query)(_.*)?"
    r"|.*_get|has_.*|onchange|exists|calculate|think|respond|transfer_to_human_agents",
    re.IGNORECASE,
)


class Action(BaseModel):
    """A tool call that a τ-bench task expects."""

    name: str
    arguments: dict[str, Json] = Field(
        validation_alias=AliasChoices("kwargs"), serialization_alias="kwargs"
    )


_ACTIONS = TypeAdapter(list[Action])


def is_read(method: str) -> bool:
    """Guess from its name whether a method only reads, for traces that show no changes."""
    return bool(_READS.fullmatch(method))


def actions_in(value: Json) -> list[Action] | None:
    """Parse the value as a list of actions, or return `None` if it is not one."""
    try:
        return _ACTIONS.validate_python(value)
    except ValidationError:
        return None


def expected_actions(checks: Iterable[CheckResult]) -> list[Action] | None:
    """Return the first list of actions that a check on records expects, if there is one."""
    lists = (actions_in(check.expected) for check in checks if check.about == "record")
    return next((actions for actions in lists if actions is not None), None)
