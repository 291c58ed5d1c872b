"""OpenAI's Responses API."""

import time
import uuid
from collections.abc import Iterator

from erp_harness.core.calls import Json
from erp_harness.gateway.llm.api import (
    SIGNED,
    Body,
    ModelApi,
    as_content,
    as_parts,
    calls_of,
    reasoning_of,
    text_of,
    tool_call,
    without,
)
from erp_harness.models.relay import RESPONSES
from erp_harness.models.replies import Message

_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}
# The text fields that stream: by the type of a part or item, its field and its events' name.
_STREAMED = {
    "output_text": ("text", "output_text"),
    "refusal": ("refusal", "refusal"),
    "reasoning_text": ("text", "reasoning_text"),
    "summary_text": ("text", "reasoning_summary_text"),
    "function_call": ("arguments", "function_call_arguments"),
    "custom_tool_call": ("input", "custom_tool_call_input"),
}
_PART_EVENTS = {"summary": "reasoning_summary_part", "content": "content_part"}


def input_items(request: Body) -> list[Body]:
    given = request.get("input") or []
    return [{"role": "user", "content": given}] if isinstance(given, str) else list(given)


def _to_chat(request: Body) -> Body:
    chat = without(request, "input", "store", "metadata", "include", "max_output_tokens")
    system = [{"role": "system", "content": t}] if (t := chat.pop("instructions", None)) else []
    chat["messages"] = _messages(system + input_items(request))
    chat["max_tokens"] = request.get("max_output_tokens")
    if "top_logprobs" in chat or "message.output_text.logprobs" in (request.get("include") or ()):
        chat["logprobs"] = True
    if tools := chat.pop("tools", None):
        chat["tools"] = [_nested(tool, "function") for tool in tools]
    if isinstance(choice := chat.get("tool_choice"), dict):
        chat["tool_choice"] = _nested(choice, "function")
    if chat.get("truncation") == "disabled":
        del chat["truncation"]
    text, reasoning = chat.get("text", {}), chat.get("reasoning", {})
    if (form := text.get("format")) and form["type"] != "text":
        chat["response_format"] = _nested(form, "json_schema")
    chat["verbosity"] = text.get("verbosity")
    chat["text"] = without(text, "format", "verbosity") or None
    chat["reasoning_effort"] = reasoning.get("effort")
    if reasoning.get("context") in ("auto", "all_turns"):  # Earlier reasoning is sent back anyway.
        reasoning = without(reasoning, "context")
    # Whatever reasoning the model shows is returned as its summary.
    chat["reasoning"] = without(reasoning, "effort", "summary", "generate_summary") or None
    return without(chat)


def _nested(flat: Body, kind: str) -> Body:
    """Move an object's fields under the name of its type, if that is `kind`."""
    return {"type": kind, kind: without(flat, "type")} if flat["type"] == kind else flat


def _messages(items: list[Body]) -> list[Message]:
    """Convert items, joining those of one reply into one message."""
    messages: list[Message] = []
    for item in items:
        kind = item.get("type") or "message"
        if kind == "function_call_output":
            content = _content(item["output"])
            messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": content})
        elif kind == "message" and item["role"] != "assistant":
            role = "system" if item["role"] == "developer" else item["role"]
            messages.append({"role": role, "content": _content(item["content"])})
        elif kind in ("message", "reasoning", "function_call"):
            last = messages[-1] if messages else {"role": None}
            complete = last.get("content") and not last.get("tool_calls")
            if last["role"] != "assistant" or (complete and kind != "function_call"):
                messages.append({"role": "assistant", "content": ""})
            _add_to_reply(messages[-1], kind, item)
        else:
            messages.append(
                {"role": "tool" if "output" in kind else "assistant", "content": [item]}
            )
    return messages


def _add_to_reply(reply: Message, kind: str, item: Body) -> None:
    if kind == "function_call":
        call = tool_call(item["call_id"], item["name"], item["arguments"])
        reply.setdefault("tool_calls", []).append(call)
    elif kind == "message":
        parts = as_parts(reply["content"]) + as_parts(_content(item["content"]))
        reply["content"] = as_content(parts)
    else:
        texts = [part["text"] for part in item.get("content") or item.get("summary") or ()]
        reply["reasoning_content"] = reasoning_of(reply) + "\n\n".join(texts)
        if item.get("encrypted_content") not in (None, "", SIGNED):
            reply["encrypted_content"] = item["encrypted_content"]


def _content(content: Json) -> Json:
    return as_content(list(map(_part, as_parts(content))))


def _part(part: Body) -> Body:
    cached = without({"cache_control": part.get("cache_control")})
    match part["type"]:
        case "input_text" | "output_text":
            return {"type": "text", "text": part["text"], **cached}
        case "refusal":
            return {"type": "text", "text": part["refusal"]}
        case "input_image":
            image = without({"url": part["image_url"], "detail": part.get("detail")})
            return {"type": "image_url", "image_url": image, **cached}
        case "input_file":
            return {"type": "file", "file": without(part, "type", "cache_control"), **cached}
    return part


def _from_chat(completion: Body, request: Body) -> Body:
    choice = completion["choices"][0]
    reason = _INCOMPLETE.get(choice.get("finish_reason"))
    status = "incomplete" if reason else "completed"
    return {
        "tools": [],
        "tool_choice": "auto",
        "parallel_tool_calls": True,
        **without(request, "input", "include", "stream", "stream_options"),
        **without(completion, "choices", "created"),
        **without(choice, "index", "message", "finish_reason", "logprobs"),
        "id": f"resp_{uuid.uuid4().hex}",
        "object": "response",
        "created_at": completion.get("created") or int(time.time()),
        "status": status,
        "error": None,
        "incomplete_details": reason and {"reason": reason},
        "output": [
            {"id": f"{prefix}_{uuid.uuid4().hex}", "status": status, **item}
            for prefix, item in _output(choice)
        ],
        "usage": _usage(completion.get("usage") or {}),
    }


def _output(choice: Body) -> Iterator[tuple[str, Body]]:
    """Yield a choice's items, each with the prefix of its id."""
    message = choice["message"]
    signed = message.get("thinking_blocks") or message.get("reasoning_details")
    if (thought := reasoning_of(message)) or signed:
        summary = [{"type": "summary_text", "text": thought}] if thought else []
        item = {"type": "reasoning", "summary": summary}
        yield "rs", {**item, "encrypted_content": SIGNED} if signed else item
    logprobs = (choice.get("logprobs") or {}).get("content") or []
    parts = [
        {"type": "output_text", "text": part["text"], "annotations": [], "logprobs": logprobs}
        for part in as_parts(text_of(message))
    ]
    if refusal := message.get("refusal"):
        parts.append({"type": "refusal", "refusal": refusal})
    if parts:
        yield "msg", {"type": "message", "role": "assistant", "content": parts}
    for call_id, name, arguments in calls_of(message):
        yield (
            "fc",
            {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments},
        )


def _usage(usage: Body) -> Body:
    read, written = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
    cached = {"cached_tokens": 0, "cache_write_tokens": usage.get("cache_creation_input_tokens", 0)}
    return {
        "input_tokens": read,
        "input_tokens_details": cached | without(usage.get("prompt_tokens_details") or {}),
        "output_tokens": written,
        "output_tokens_details": {"reasoning_tokens": 0}
        | without(usage.get("completion_tokens_details") or {}),
        "total_tokens": usage.get("total_tokens") or read + written,
    }


def _events(response: Body, request: Body) -> Iterator[Body]:
    empty: Body = {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None}
    events: list[tuple[str, Body]] = [
        (name, {"response": response | empty}) for name in ("created", "in_progress")
    ]
    for index, item in enumerate(response["output"]):
        events += [(name, {"output_index": index, **rest}) for name, rest in _item_events(item)]
    events.append((response.get("status") or "completed", {"response": response}))
    for number, (name, fields) in enumerate(events):
        yield {"type": f"response.{name}", "sequence_number": number, **fields}


def _item_events(item: Body) -> Iterator[tuple[str, Body]]:
    lists = [name for name in _PART_EVENTS if isinstance(item.get(name), list)]
    begun: Body = _emptied(item) | {name: [] for name in lists}
    yield (
        "output_item.added",
        {"item": begun | ({"status": "in_progress"} if "status" in item else {})},
    )
    place = {"item_id": item.get("id")}
    for name in lists:
        for index, part in enumerate(item[name]):
            inner = {**place, f"{name}_index": index}
            yield f"{_PART_EVENTS[name]}.added", {**inner, "part": _emptied(part)}
            yield from _text_events(part, inner)
            yield f"{_PART_EVENTS[name]}.done", {**inner, "part": part}
    yield from _text_events(item, place)
    yield "output_item.done", {"item": item}


def _emptied(piece: Body) -> Body:
    return {**piece, _STREAMED[piece["type"]][0]: ""} if piece["type"] in _STREAMED else piece


def _text_events(piece: Body, place: Body) -> Iterator[tuple[str, Body]]:
    if piece["type"] in _STREAMED:
        field, name = _STREAMED[piece["type"]]
        if name == "output_text":
            place = {**place, "logprobs": piece.get("logprobs") or []}
        yield f"{name}.delta", {**place, "delta": piece[field]}
        yield f"{name}.done", without({**place, field: piece[field], "name": piece.get("name")})


RESPONSES_API = ModelApi(
    RESPONSES,
    "max_output_tokens",
    _to_chat,
    _from_chat,
    said=lambda response: _messages(response["output"]),
    events=_events,
)
