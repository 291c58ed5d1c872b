"""The messages between one trial's agent and its model, in the chat format."""

import json
import re
from collections import Counter, defaultdict
from typing import TypeAlias

from erp_harness.core.agent import AgentChannel
from erp_harness.core.calls import Json
from erp_harness.gateway.llm.api import as_parts, without
from erp_harness.models.replies import Message

_INLINE_FILE = re.compile(r'(?<=;base64,)[\w+/=-]{200,}|(?<="data": ")[\w+/=-]{2000,}')

_Calls: TypeAlias = tuple[tuple[Json, str], ...]


class Transcript:
    """Adds each message to the trace once, though every request repeats the earlier ones."""

    def __init__(self, door: AgentChannel) -> None:
        self._door = door
        self._noted: Counter[int] = Counter()
        self._originals: dict[int, Message] = {}
        self._by_calls: defaultdict[_Calls, list[Message]] = defaultdict(list)

    def note_request(self, messages: list[Message]) -> None:
        seen: Counter[int] = Counter()
        for message in messages:
            seen[identity := _identity(message)] += 1
            if seen[identity] > self._noted[identity]:
                self.note(message)

    def note(self, message: Message) -> None:
        self._noted[_identity(message)] += 1
        self._door.note(json.loads(storable(without(message))))

    def keep_original(self, converted: Message, original: Message) -> None:
        """Keep a provider's message, whose signatures the agent may not send back."""
        self._originals[_identity(converted)] = original
        if calls := _calls(converted):
            self._by_calls[calls].append(original)

    def with_signatures(self, messages: list[Message]) -> list[Message]:
        """Return the messages that the agent sent back with all that the provider had put in them.

        Some frameworks rename the ids of tool calls. Such a reply is known by its calls, and equal
        ones by their order from the end, since the start of a history may have been cut.
        """
        later: Counter[_Calls] = Counter()
        restored = []
        for message in reversed(messages):
            later[calls := _calls(message)] += 1
            original = self._originals.get(_identity(message))
            if original is None and (alike := self._by_calls.get(calls)):
                original = alike[max(len(alike) - later[calls], 0)]
            restored.append(message if original is None else _restored(message, original))
        return restored[::-1]


def _restored(message: Message, original: Message) -> Message:
    restored = without(original, "refusal") | without(message, "reasoning_content")
    if calls := message.get("tool_calls"):
        pairs = zip(original["tool_calls"], calls, strict=True)
        restored["tool_calls"] = [without(theirs, "index") | ours for theirs, ours in pairs]
    return restored


def storable(value: Json) -> str:
    """Return JSON without the bytes of inline files, and without halves of surrogate pairs."""
    text = json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
    return _INLINE_FILE.sub(lambda data: f"[{len(data[0]) * 3 // 4} bytes]", text)


def _identity(message: Message) -> int:
    """Return a hash that is equal for a message and for the copy that a client sends back."""
    parts = [
        part.get("text") or without(part, "cache_control")
        for part in as_parts(message.get("content"))
    ]
    content = "".join(str(part) for part in parts).strip()
    ids = [call.get("id") for call in message.get("tool_calls") or ()]
    return hash((message["role"], content, message.get("tool_call_id"), *ids, _calls(message)))


def _calls(message: Message) -> _Calls:
    """Return the name and arguments of each of a message's tool calls."""
    return tuple(
        (function.get("name"), _arguments(function.get("arguments")))
        for call in message.get("tool_calls") or ()
        for function in [call.get("function") or {}]
    )


def _arguments(given: Json) -> str:
    try:
        return json.dumps(
            json.loads(given) if given and isinstance(given, str) else given or {}, sort_keys=True
        )
    except ValueError:
        return str(given)
