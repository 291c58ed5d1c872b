"""What an agent outside the harness is given at the start of a trial, and hands back."""

import base64
from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from erp_harness.core.agent import AgentView
from erp_harness.core.calls import Json
from erp_harness.gateway.tools.toolbox import Toolbox

TextOrNumber = Annotated[
    str, Field(coerce_numbers_to_str=True, json_schema_extra={"type": ["string", "number"]})
]


class Handover(BaseModel):
    """A problem, and the means to work on it."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    id: str
    problem_id: str
    trial: int
    statement: str
    """The work and the date. In a conversation it ends with the user's first message."""
    erp_config: dict[str, Json]
    """What a program finds in `erp_config.json`. Its keys open this trial alone."""
    policy: str | None
    """The benchmark's rules, if it has any."""
    opening: str | None
    """The user's first message, if there is a user to talk to."""
    tools: list[dict[str, Json]]
    """In the format of OpenAI's chat API."""
    documents: dict[str, str]
    """The problem's files by name, in Base64."""
    timeout: float
    """The seconds that the agent has left."""


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    answer: Annotated[TextOrNumber, Field(max_length=1_000_000)] | None = None
    """Null keeps one that was given to the `finish` tool."""


def hand_over(identifier: str, view: AgentView, config: Mapping[str, Json]) -> Handover:
    return Handover(
        id=identifier,
        problem_id=view.problem_id,
        trial=view.trial,
        statement=view.statement,
        erp_config=dict(config),
        policy=view.policy,
        opening=view.opening,
        tools=Toolbox(view).schemas(),
        documents={name: base64.b64encode(data).decode() for name, data in view.documents.items()},
        timeout=round(max(0, view.timeout - view.door.meter.inherited), 3),
    )
