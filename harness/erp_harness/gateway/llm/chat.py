"""OpenAI's Chat Completions API, and the shape of OpenAI's errors."""

from collections.abc import Iterator

from erp_harness.gateway.llm.api import ApiError, Body, ModelApi, without
from erp_harness.models.relay import CHAT


def openai_error(error: ApiError) -> Body:
    # Clients recognise a full context by these words as well as by the code.
    full = error.code == "context_length_exceeded"
    message = (
        f"Your input exceeds the context window of this model. {error}" if full else str(error)
    )
    kind = "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": error.param, "code": error.code}}


def _from_chat(completion: Body, request: Body) -> Body:
    choices = [
        {"logprobs": None, **choice, "message": {"content": None, **choice["message"]}}
        for choice in completion["choices"]
    ]
    return {**completion, "choices": choices}


def _events(completion: Body, request: Body) -> Iterator[Body | str]:
    names = ("id", "created", "model", "system_fingerprint", "service_tier")
    head = {name: completion[name] for name in names if name in completion}
    chunks: list[Body] = []
    for index, choice in enumerate(completion["choices"]):
        delta = without(choice["message"], "role")
        if calls := delta.get("tool_calls"):
            delta["tool_calls"] = [{**call, "index": number} for number, call in enumerate(calls)]
        # The SDK keeps a server's own fields from the first chunk, and would double its logprobs.
        own = without(choice, "message", "logprobs", "finish_reason")
        pieces: tuple[Body, ...] = (
            {**own, "delta": {"role": "assistant"}},
            {"delta": delta, "logprobs": choice.get("logprobs")},
            {"delta": {}, "finish_reason": choice.get("finish_reason") or "stop"},
        )
        chunks += [{"choices": [{"index": index, "finish_reason": None, **p}]} for p in pieces]
    if (request.get("stream_options") or {}).get("include_usage") or not chunks:
        chunks.append({"choices": []})
    chunks[0] |= without(completion, "choices", "usage")
    chunks[-1]["usage"] = completion.get("usage")
    yield from ({**head, **chunk, "object": "chat.completion.chunk"} for chunk in chunks)
    yield "[DONE]"


CHAT_API = ModelApi(
    CHAT,
    "max_tokens",
    to_chat=dict,
    from_chat=_from_chat,
    said=lambda completion: [choice["message"] for choice in completion["choices"]],
    events=_events,
)
