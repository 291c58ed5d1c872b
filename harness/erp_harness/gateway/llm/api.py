"""What the APIs behind `llm_url` have in common."""

import json
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from starlette.responses import Response

from erp_harness.core.calls import Json
from erp_harness.models.replies import Message

Body: TypeAlias = dict[str, Json]

SIGNED = "kept-by-llm_url"
"""Stands in for a signature, without which clients do not send reasoning back as reasoning."""


class ApiError(Exception):
    """A failure that the agent is told of, in the shape of the API that it called."""

    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.status_code, self.code, self.param = status, code, param


class Refused(ApiError):
    """A part of a request is not passed on, so none of it is."""

    def __init__(self, param: str, why: str) -> None:
        super().__init__(400, "unsupported_parameter", f"llm_url refuses {param}: {why}.", param)


@dataclass(frozen=True)
class ModelApi:
    """An API for talking to a model. It is translated by way of Chat Completions."""

    path: str
    limit: str
    """The parameter that limits a reply's tokens."""
    to_chat: Callable[[Body], Body]
    """Converts a request. What has no counterpart stays as it is, to be passed on or refused."""
    from_chat: Callable[[Body, Body], Body]
    """Converts a chat completion, given the request that it answers."""
    said: Callable[[Body], list[Message]]
    """Returns a reply as chat messages, as `to_chat` would once the agent sends it back."""
    events: Callable[[Body, Body], Iterable[Body | str]]
    """Returns the events that stream a whole reply, given the request that it answers."""


def event_stream(events: Iterable[Body | str]) -> Response:
    """Return server-sent events, each named by its `type` if it has one."""

    def lines() -> Iterator[str]:
        for event in events:
            if isinstance(event, dict) and "type" in event:
                yield f"event: {event['type']}\n"
            yield f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n"

    return Response("".join(lines()), media_type="text/event-stream")


def without(fields: Body, *names: str) -> Body:
    """Copy an object without the named fields, and without those that are null."""
    return {name: item for name, item in fields.items() if name not in names and item is not None}


def as_parts(content: Json) -> list[Body]:
    """Return a message's content as a list of parts."""
    return (
        [{"type": "text", "text": content}]
        if content and isinstance(content, str)
        else content or []
    )


def as_content(parts: list[Body]) -> Json:
    """Return parts as a message's content: one plain text as a string, which every server takes."""
    if len(parts) == 1 and parts[0].keys() == {"type", "text"} and parts[0]["type"] == "text":
        return parts[0]["text"]
    return parts or ""


def reasoning_of(message: Message) -> str:
    """Return a chat message's reasoning, wherever its server has put it."""
    blocks = (as_parts(part.get("thinking")) for part in as_parts(message.get("content")))
    inline = "".join(part.get("text", "") for block in blocks for part in block)
    return str(message.get("reasoning_content") or message.get("reasoning") or inline)


def text_of(message: Message) -> str:
    parts = as_parts(message.get("content"))
    return "".join(part["text"] for part in parts if part["type"] in ("text", "output_text"))


def calls_of(message: Message) -> Iterator[tuple[str, str, str]]:
    """Yield the id, name and arguments of each tool call, in the form that the other APIs need."""
    for call in message.get("tool_calls") or ():
        given = call["function"].get("arguments") or "{}"
        arguments = given if isinstance(given, str) else json.dumps(given)
        yield call.get("id") or f"call_{uuid.uuid4().hex}", call["function"]["name"], arguments


def tool_call(call_id: str, name: str, arguments: str) -> Body:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
