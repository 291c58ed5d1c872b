"""A provider on loopback that sends replies exactly as given, and keeps requests as received."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.modelled import CONFIRM, FINISH

MODELS = {
    "openai": ("openai", "stand-in", "/v1"),
    "responses": ("openai", "responses/gpt-6.2-sol", "/v1"),
    "openrouter": ("openrouter", "anthropic/claude-sonnet-5.5", "/v1"),
    "anthropic": ("anthropic", "claude-sonnet-5-5", ""),
    "gemini": ("gemini", "gemini-3.8-flash", "/v1beta"),
    "bedrock": ("bedrock", "us.anthropic.claude-sonnet-5-5", ""),
}


class Wire:
    """A reply is a body, a pair of a status and a body, or a function of the request.

    The last reply repeats. A body that is text is sent as it is.
    """

    def __init__(self, *replies):
        self.replies, self.requests, self.paths = list(replies), [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.wire = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def options(self, api="openai", prefix=""):
        provider, model, path = MODELS[api]
        url = f"http://127.0.0.1:{self._server.server_port}{path}"
        options = {"model": model, "model_provider": provider, "model_base_url": url}
        return {prefix + name: value for name, value in options.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        wire = self.server.wire
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        wire.requests.append(request)
        wire.paths.append(self.path)
        reply = wire.replies.pop(0) if len(wire.replies) > 1 else wire.replies[0]
        reply = reply(request) if callable(reply) else reply
        status, body = reply if isinstance(reply, tuple) else (200, reply)
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        kind = "text/event-stream" if content.startswith(b"data:") else "text/html"
        self.send_response(status)
        self.send_header("Content-Type", kind if isinstance(body, str) else "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def chat(content=None, calls=(), *, ids="abcdef", message=(), **choice):
    tool_calls = [
        {"id": id_, "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}
        for id_, (name, given) in zip(ids, calls, strict=False)
    ]
    said = {"role": "assistant", "content": content, "tool_calls": tool_calls or None}
    choice = {"index": 0, "finish_reason": "tool_calls" if calls else "stop", **choice}
    return {
        "id": "r",
        "object": "chat.completion",
        "created": 0,
        "model": "stand-in",
        "choices": [{**choice, "message": said | dict(message)}],
        "usage": {
            "prompt_tokens": 1000,
            "completion_tokens": 50,
            "total_tokens": 1050,
            "prompt_tokens_details": {"cached_tokens": 900},
            "completion_tokens_details": {"reasoning_tokens": 40},
        },
    }


def responses(calls=(), **rest):
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "SIGNED"}
    output = [
        {"type": "function_call", "call_id": name, "name": name, "arguments": json.dumps(given)}
        for name, given in calls
    ]
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 0,
        "model": "gpt-6.2-sol",
        "status": "completed",
        "output": [thought, *output] if calls else [],
        "usage": {
            "input_tokens": 1000,
            "output_tokens": 50,
            "total_tokens": 1050,
            "input_tokens_details": {"cached_tokens": 900},
            "output_tokens_details": {"reasoning_tokens": 40},
        },
        **rest,
    }


def anthropic(calls=(), stop_reason="tool_use"):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "SIGNED"}
    uses = [{"type": "tool_use", "id": name, "name": name, "input": given} for name, given in calls]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-5-5",
        "content": [thought, *uses],
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 50},
    }


def gemini(calls=(), reason="STOP"):
    parts = [
        {"functionCall": {"name": name, "args": given}, "thoughtSignature": "SIGNED"}
        for name, given in calls
    ]
    content = {"content": {"role": "model", "parts": parts}} if parts else {}
    return {
        "candidates": [{"index": 0, "finishReason": reason, **content}],
        "usageMetadata": {
            "promptTokenCount": 1000,
            "cachedContentTokenCount": 900,
            "candidatesTokenCount": 10,
            "thoughtsTokenCount": 40,
            "totalTokenCount": 1050,
        },
    }


def bedrock(calls=(), reason="tool_use"):
    thought = {"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": "SIGNED"}}}
    uses = [{"toolUse": {"toolUseId": name, "name": name, "input": given}} for name, given in calls]
    return {
        "output": {"message": {"role": "assistant", "content": [thought, *uses]}},
        "stopReason": reason,
        "usage": {
            "inputTokens": 100,
            "cacheReadInputTokens": 900,
            "outputTokens": 50,
            "totalTokens": 1050,
        },
    }


def calling(api, *calls):
    """A signed reply that makes these calls, or by default all that confirm the order."""
    calls = calls or (CONFIRM, FINISH)
    if api in ("openai", "openrouter"):
        signature = [{"type": "reasoning.encrypted", "data": "SIGNED"}]
        return chat(calls=calls, message={"reasoning_details": signature})
    return globals()[api](calls)
