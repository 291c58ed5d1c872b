"""Repairs the ids of tool calls, for servers that refuse a history with ids they made up."""

import copy
import re
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from erp_harness.core.calls import Json
from erp_harness.models.failures import is_about

_Reply = TypeVar("_Reply")

_IDS = re.compile(r"\bids?\b|_ids?\b|toolUseId|duplicate", re.IGNORECASE)
_KEYS = {
    "tool_use": ("id", True),
    "tool_result": ("tool_use_id", False),
    "function_call": ("call_id", True),
    "function_call_output": ("call_id", False),
}


async def send_with_valid_ids(send: Callable[[Json], Awaitable[_Reply]], messages: Json) -> _Reply:
    """Send messages, and send them again with all ids replaced if the provider refuses those.

    They are not replaced at once, because some models read their own ids or keep a signature there.
    """
    try:
        return await send(messages)
    except Exception as error:
        if not is_about(error, _IDS) or (repaired := with_new_ids(messages)) == messages:
            raise
    return await send(repaired)


def with_new_ids(messages: Json, *, keep_unique: bool = False) -> Json:
    """Return a copy in which each call, and its result, has an id that every provider takes."""
    messages = copy.deepcopy(messages)
    used: set[str] = set()
    unanswered: defaultdict[str, deque[str]] = defaultdict(deque)
    for holder, key, is_call in _places(messages):
        old = str(holder.get(key) or "")
        if is_call:
            keep = keep_unique and old.strip() and old not in used
            # Mistral is the strictest: nine letters or digits.
            holder[key] = new = old if keep else f"Call{len(used):05}"
            used.add(new)
            unanswered[old].append(new)
        elif unanswered[old]:
            holder[key] = unanswered[old].popleft()
    return messages


def _places(messages: Json) -> Iterator[tuple[dict[str, Json], str, bool]]:
    """Yield what holds each id, its key, and whether it is a call's. Reads all three APIs."""
    for message in _objects(messages):
        yield from ((call, "id", True) for call in _objects(message.get("tool_calls")))
        if message.get("role") == "tool":
            yield message, "tool_call_id", False
        for item in (message, *_objects(message.get("content"))):
            if place := _KEYS.get(str(item.get("type"))):
                yield item, *place


def _objects(items: Json) -> list[dict[str, Json]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
