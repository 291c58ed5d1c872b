"""A model provider on loopback that follows a script, in OpenAI's and Anthropic's wire formats.

with Provider(agent=[calls(("finish", {"answer": "3"}))]) as provider:
    Models(ModelOptions(**provider.options("anthropic")))
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WIRES = ["openai", "anthropic"]
TOKENS_IN, TOKENS_OUT = 100, 10


@dataclass
class Says:
    text: str | None = None
    calls: tuple = ()
    """Pairs of a name and its arguments; arguments given as text are sent as they are."""
    thinking: str | None = None
    cut_off: bool = False


@dataclass
class Fails:
    status: int
    message: str = "It went wrong."
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


class Hangs:
    """Gives no reply while the provider lives."""


def calls(*pairs, **rest):
    return Says(calls=pairs, **rest)


class Provider:
    """Each keyword is a model's name and its replies: text, the classes above, or a function of
    the request. The last reply repeats. The harness's first check of a model uses none up."""

    def __init__(self, **scripts):
        self.scripts = {name: list(replies) for name, replies in scripts.items()}
        self.requests = {name: [] for name in scripts}
        self.keys = set()
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.provider = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def options(self, wire="openai", model="agent"):
        url = f"http://127.0.0.1:{self._server.server_port}" + ("/v1" if wire == "openai" else "")
        options = {"model": model, "model_provider": wire, "model_base_url": url}
        if "user" in self.scripts:
            options |= {f"user_{name}": value for name, value in options.items()}
            options["user_model"] = "user"
        return options

    def flags(self, wire="openai"):
        pairs = self.options(wire).items()
        return [word for name, value in pairs for word in (f"--{name.replace('_', '-')}", value)]

    def reply_to(self, request):
        name = request["model"]
        if name not in self.scripts:
            return Fails(404, f"The model {name} does not exist.")
        if "Reply with OK." in json.dumps(request["messages"]):
            return Says("OK")
        self.requests[name].append(request)
        if fault := _protocol_fault(request):
            return Fails(400, fault)
        script = self.scripts[name]
        reply = script.pop(0) if len(script) > 1 else script[0]
        if reply is Hangs:
            self._closing.wait()
            return None
        reply = reply(request) if callable(reply) else reply
        return Says(reply) if isinstance(reply, str) else reply


def last_result(request):
    """The text of the request's last message, in either format."""
    content = request["messages"][-1]["content"]
    while not isinstance(content, str):
        content = content[-1].get("text") or content[-1]["content"]
    return content


def _protocol_fault(request):
    """What real providers refuse: unanswered or malformed calls, and empty messages."""
    asked, answered = set(), set()
    for message in request["messages"]:
        blocks = message["content"] if isinstance(message.get("content"), list) else []
        if not message.get("content") and not message.get("tool_calls"):
            return "A message is empty."
        for call in message.get("tool_calls") or ():
            asked.add(call["id"])
            try:
                json.loads(call["function"]["arguments"])
            except ValueError:
                return "A tool call's arguments are not JSON."
        asked |= {block["id"] for block in blocks if block["type"] == "tool_use"}
        answered |= {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"}
        answered |= {message["tool_call_id"]} if message["role"] == "tool" else set()
    return None if asked == answered else "Every tool call needs exactly one result."


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        provider = self.server.provider
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        bearer = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if not self.path.endswith(("/chat/completions", "/messages")):
            self._send(404, {"error": {"message": "There is no such route."}}, {})
            return
        provider.keys.add(self.headers.get("x-api-key") or bearer)
        reply = provider.reply_to(request)
        if isinstance(reply, Fails):
            error = {"type": "error", "error": {"type": "api_error", "message": reply.message}}
            self._send(reply.status, error, reply.headers)
        elif reply is not None:
            shape = _anthropic if self.path.endswith("/messages") else _openai
            self._send(200, shape(request, reply, f"call_{len(request['messages'])}_"), {})

    def _send(self, status, body, headers):
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _openai(request, reply, prefix):
    message = {"role": "assistant", "content": reply.text}
    if reply.thinking:
        message["reasoning_content"] = reply.thinking
    if reply.calls:
        message["tool_calls"] = [
            {
                "id": f"{prefix}{number}",
                "type": "function",
                "function": {
                    "name": name,
                    "arguments": given if isinstance(given, str) else json.dumps(given),
                },
            }
            for number, (name, given) in enumerate(reply.calls)
        ]
    reason = "length" if reply.cut_off else "tool_calls" if reply.calls else "stop"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": TOKENS_IN,
            "completion_tokens": TOKENS_OUT,
            "total_tokens": TOKENS_IN + TOKENS_OUT,
        },
    }


def _anthropic(request, reply, prefix):
    content = []
    if reply.thinking:
        content.append({"type": "thinking", "thinking": reply.thinking, "signature": "signed"})
    if reply.text:
        content.append({"type": "text", "text": reply.text})
    content += [
        {"type": "tool_use", "id": f"{prefix}{number}", "name": name, "input": given}
        for number, (name, given) in enumerate(reply.calls)
    ]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": content,
        "stop_reason": "max_tokens" if reply.cut_off else "tool_use" if reply.calls else "end_turn",
        "usage": {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT},
    }
