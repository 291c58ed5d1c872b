"""The calls and messages of a trial, in order: the lines of `trace.jsonl`."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, Field

from erp_harness.core.calls import Call, CallError, Json
from erp_harness.core.changes import Change


class _Event(BaseModel):
    format: int = 1
    at: float = 0
    """Seconds since the episode began."""


class CallEvent(_Event):
    kind: Literal["call"] = "call"
    number: int
    """Counted from 1."""
    call: Call
    value: Json = None
    error: CallError | None = None
    fault: str | None = None
    reached: bool = True
    """False if a gate turned the call away before the ERP saw it."""
    seconds: float = 0
    changes: list[Change] = []
    """Filled in when the trace is stored."""


class Consent(BaseModel, frozen=True):
    """What a user's message means for the agent's leave to act. By default, nothing."""

    proposal: tuple[int, ...] = ()
    """The agent's messages, counted from 1, that it agrees to."""
    withdrawn: bool = False
    """It takes an earlier consent back."""


class MessageEvent(_Event):
    kind: Literal["message"] = "message"
    speaker: Literal["agent", "user"]
    text: str
    consent: Consent | None = None
    """Marked by the scripted user. Without a mark, it is read from the words."""


class ModelEvent(_Event):
    """One message of the agent's model's own conversation, in OpenAI's chat format."""

    kind: Literal["model"] = "model"
    message: dict[str, Json]


class FinishEvent(_Event):
    kind: Literal["finish"] = "finish"
    answer: str | None


Event: TypeAlias = Annotated[
    CallEvent | MessageEvent | ModelEvent | FinishEvent, Field(discriminator="kind")
]
