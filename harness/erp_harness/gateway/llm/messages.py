"""Anthropic's Messages API."""

import json
import uuid
from collections.abc import Iterator

from erp_harness.core.calls import Json
from erp_harness.gateway.llm.api import (
    SIGNED,
    ApiError,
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
from erp_harness.models.relay import MESSAGES
from erp_harness.models.replies import Message

_ERROR_TYPES = {403: "permission_error", 404: "not_found_error"}
_STOP_REASONS = {"length": "max_tokens", "content_filter": "refusal"}
_THINKING = ("thinking", "redacted_thinking")


def anthropic_error(error: ApiError) -> Body:
    # Clients recognise a full context by these words alone.
    full = error.code == "context_length_exceeded"
    message = f"prompt is too long: {error}" if full else str(error)
    kind = _ERROR_TYPES.get(error.status_code, "invalid_request_error")
    failure: Body = {"type": kind, "message": message}
    if error.param == "thread":
        # The SDK's tool runner asks for a thread by default. Given this code, it does without.
        failure["details"] = {"error_code": "thread_unsupported_request"}
    return {"type": "error", "error": failure}


def _to_chat(request: Body) -> Body:
    chat = without(request)
    system = [{"role": "system", "content": text}] if (text := chat.pop("system", None)) else []
    chat["messages"] = [each for turn in system + chat["messages"] for each in _messages(turn)]
    if stop := chat.pop("stop_sequences", None):
        chat["stop"] = stop
    if user := chat.pop("metadata", {}).get("user_id"):
        chat["user"] = user
    if tools := chat.pop("tools", None):
        chat["tools"] = list(map(_tool, tools))
    if choice := chat.pop("tool_choice", None):
        named = {"type": "function", "function": {"name": choice.get("name")}}
        chat["tool_choice"] = {"any": "required", "tool": named}.get(choice["type"], choice["type"])
        if choice.get("disable_parallel_tool_use"):
            chat["parallel_tool_calls"] = False
    output = chat.pop("output_config", {})
    if form := output.get("format") or chat.pop("output_format", None):
        schema = {"name": "output", "schema": form["schema"]}
        chat["response_format"] = {"type": "json_schema", "json_schema": schema}
    others = without(output, "format", "effort") or None
    return without({**chat, "reasoning_effort": output.get("effort"), "output_config": others})


def _tool(tool: Body) -> Body:
    if tool.get("type") not in (None, "custom"):
        return tool
    function = without(tool, "type", "input_schema", "cache_control", "eager_input_streaming")
    function["parameters"] = tool["input_schema"]
    return {"type": "function", "function": function, **_cache_control(tool)}


def _messages(turn: Body) -> list[Message]:
    """Convert one turn: first a message for each tool result, then one with all the rest."""
    results, parts = [], []
    message: Message = {"role": turn["role"]}
    for block in as_parts(turn["content"]):
        if block["type"] == "tool_result":
            given = [part for each in as_parts(block.get("content")) for part in _parts(each)]
            content = as_content(
                [{"type": "text", "text": "Error:"}] * bool(block.get("is_error")) + given
            )
            result = {"role": "tool", "tool_call_id": block["tool_use_id"], "content": content}
            results.append(result | _cache_control(block))
        elif block["type"] == "tool_use":
            arguments = json.dumps(block["input"], ensure_ascii=False)
            call = tool_call(block["id"], block["name"], arguments) | _cache_control(block)
            message.setdefault("tool_calls", []).append(call)
        elif block["type"] in _THINKING:
            if block.get("signature") not in (None, "", SIGNED) or block.get("data"):
                message.setdefault("thinking_blocks", []).append(block)
            message["reasoning_content"] = reasoning_of(message) + block.get("thinking", "")
        else:
            parts += _parts(block)
    if results and not parts:
        return results
    return [*results, {**message, "content": as_content(parts)}]


def _parts(block: Body) -> list[Body]:
    kind, source = block["type"], block.get("source")
    if kind == "text":
        return [{"type": "text", "text": block["text"], **_cache_control(block)}]
    if kind not in ("image", "document") or (block.get("citations") or {}).get("enabled"):
        return [block]
    assert isinstance(source, dict), f"{kind}.source must be an object"
    if source["type"] == "base64":
        url = f"data:{source['media_type']};base64,{source['data']}"
        file = {"type": "file", "file": {"filename": "document.pdf", "file_data": url}}
        parts = [file if kind == "document" else {"type": "image_url", "image_url": {"url": url}}]
    else:
        inner = as_parts(source.get("data") or source["content"])
        parts = [part for each in inner for part in _parts(each)]
    labels = [part for name in ("title", "context") for part in as_parts(block.get(name))]
    return [*labels, *parts[:-1], parts[-1] | _cache_control(block)]


def _cache_control(block: Body) -> Body:
    return without({"cache_control": block.get("cache_control")})


def _from_chat(completion: Body, request: Body) -> Body:
    choice = completion["choices"][0]
    message = choice["message"]
    content = [
        {**b, "signature": b.get("signature") or SIGNED} if b["type"] == "thinking" else b
        for b in message.get("thinking_blocks") or ()
    ]
    if not content and (thought := reasoning_of(message)):
        content.append({"type": "thinking", "thinking": thought, "signature": SIGNED})
    content += as_parts(text_of(message) or message.get("refusal"))
    calls = [
        {"type": "tool_use", "id": call_id, "name": name, "input": _input(arguments)}
        for call_id, name, arguments in calls_of(message)
    ]
    # vLLM names the stop sequence that it met.
    stop = choice.get("stop_reason")
    stop = stop if stop in (request.get("stop_sequences") or ()) else None
    usual = "tool_use" if calls else "stop_sequence" if stop else "end_turn"
    finish = "content_filter" if message.get("refusal") else choice.get("finish_reason")
    return {
        **without(completion, "object", "created", "choices"),
        **without(choice, "index", "message", "finish_reason"),
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "content": content + calls,
        "stop_reason": _STOP_REASONS.get(finish, usual),
        "stop_sequence": stop,
        "usage": _usage(completion.get("usage") or {}),
    }


def _input(arguments: str) -> Json:
    """Return a call's arguments as the object that this API needs, even if they are malformed."""
    try:
        value = json.loads(arguments)
    except ValueError:
        value = None
    return value if isinstance(value, dict) else {"INVALID_JSON": arguments}


def _usage(usage: Body) -> Body:
    read = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    written = usage.get("cache_creation_input_tokens") or 0
    thinking = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
    return {
        "input_tokens": (usage.get("prompt_tokens") or 0) - read - written,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": written,
        "output_tokens": usage.get("completion_tokens") or 0,
        "output_tokens_details": {"thinking_tokens": thinking},
    }


def _events(message: Body, request: Body) -> Iterator[Body]:
    usage = message.get("usage") or {}
    ending = {name: message.get(name) for name in ("stop_reason", "stop_sequence", "stop_details")}
    empty: Body = {**dict.fromkeys(ending), "content": [], "usage": {**usage, "output_tokens": 0}}
    yield {"type": "message_start", "message": {**message, **empty}}
    for index, block in enumerate(message["content"]):
        start, deltas = _split(block)
        yield {"type": "content_block_start", "index": index, "content_block": block | start}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    edits = without({"context_management": message.get("context_management")})
    yield {"type": "message_delta", "delta": ending, "usage": usage, **edits}
    yield {"type": "message_stop"}


def _split(block: Body) -> tuple[Body, list[Body]]:
    """Return the fields that are empty when a block starts, and the deltas that fill them."""
    match block["type"]:
        case "text":
            cited = [
                {"type": "citations_delta", "citation": c} for c in block.get("citations") or ()
            ]
            start = {"text": "", "citations": []} if cited else {"text": ""}
            return start, [*cited, {"type": "text_delta", "text": block["text"]}]
        case "thinking":
            return {"thinking": "", "signature": ""}, [
                {"type": "thinking_delta", "thinking": block["thinking"]},
                {"type": "signature_delta", "signature": block.get("signature", "")},
            ]
        case "tool_use" | "server_tool_use":
            arguments = json.dumps(block["input"])
            return {"input": {}}, [{"type": "input_json_delta", "partial_json": arguments}]
    return {}, []


MESSAGES_API = ModelApi(MESSAGES, "max_tokens", _to_chat, _from_chat, _messages, _events)
