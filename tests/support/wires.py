"""A provider on loopback that records what reaches it, and an agent's SDKs behind `llm_url`."""

import json
import threading
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import httpx

from erp_harness.core.agent import AgentView
from erp_harness.core.settings.model import ModelOptions
from erp_harness.core.usage import Meter
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.server import Gateway
from erp_harness.models.run_models import RunModels

SIGNATURE = "c2lnbmVk"
ARGUMENTS = {"order": 1}
CALL = {"name": "look", "arguments": json.dumps(ARGUMENTS)}
LOGPROBS = [{"token": "Hi", "logprob": -0.5, "bytes": [72, 105], "top_logprobs": []}]

# In each, the model thinks, signs, speaks and calls a tool. It read 100 tokens, 60 of them
# from its cache, and wrote 10.
CHAT = {
    "id": "chatcmpl-1",
    "object": "chat.completion",
    "created": 1,
    "model": "m",
    "prompt_token_ids": [1, 2],
    "choices": [
        {
            "index": 0,
            "finish_reason": "tool_calls",
            "token_ids": [3, 4],
            "logprobs": {"content": LOGPROBS},
            "message": {
                "role": "assistant",
                "content": "Hi",
                "reasoning_content": "Hm.",
                "tool_calls": [
                    {
                        "id": "call_1",
                        "type": "function",
                        "function": CALL,
                        "extra_content": {"google": {"thought_signature": SIGNATURE}},
                    }
                ],
            },
        }
    ],
    "usage": {
        "prompt_tokens": 100,
        "completion_tokens": 10,
        "total_tokens": 110,
        "prompt_tokens_details": {"cached_tokens": 60},
        "completion_tokens_details": {"reasoning_tokens": 4},
    },
}
RESPONSE = {
    "id": "resp_1",
    "object": "response",
    "created_at": 1,
    "model": "m",
    "status": "completed",
    "previous_response_id": None,
    "output": [
        {
            "id": "rs_1",
            "type": "reasoning",
            "summary": [{"type": "summary_text", "text": "Hm."}],
            "encrypted_content": SIGNATURE,
        },
        {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "status": "completed",
            "content": [
                {"type": "output_text", "text": "Hi", "annotations": [], "logprobs": LOGPROBS}
            ],
        },
        {"id": "fc_1", "type": "function_call", "call_id": "call_1", **CALL},
    ],
    "usage": {
        "input_tokens": 100,
        "input_tokens_details": {"cached_tokens": 60},
        "output_tokens": 10,
        "output_tokens_details": {"reasoning_tokens": 4},
        "total_tokens": 110,
    },
}
MESSAGE = {
    "id": "msg_1",
    "type": "message",
    "role": "assistant",
    "model": "m",
    "content": [
        {"type": "thinking", "thinking": "Hm.", "signature": SIGNATURE},
        {"type": "text", "text": "Hi"},
        {"type": "tool_use", "id": "call_1", "name": "look", "input": ARGUMENTS},
    ],
    "stop_reason": "tool_use",
    "usage": {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 10},
}
GEMINI = {
    "candidates": [
        {
            "finishReason": "STOP",
            "content": {
                "role": "model",
                "parts": [
                    {"text": "Hm.", "thought": True},
                    {"text": "Hi"},
                    {
                        "functionCall": {"name": "look", "args": ARGUMENTS},
                        "thoughtSignature": SIGNATURE,
                    },
                ],
            },
        }
    ],
    "usageMetadata": {
        "promptTokenCount": 100,
        "cachedContentTokenCount": 60,
        "candidatesTokenCount": 6,
        "thoughtsTokenCount": 4,
        "totalTokenCount": 110,
    },
}
BEDROCK = {
    "output": {
        "message": {
            "role": "assistant",
            "content": [
                {"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": SIGNATURE}}},
                {"text": "Hi"},
                {"toolUse": {"toolUseId": "call_1", "name": "look", "input": ARGUMENTS}},
            ],
        }
    },
    "stopReason": "tool_use",
    "usage": {
        "inputTokens": 40,
        "cacheReadInputTokens": 60,
        "outputTokens": 10,
        "totalTokens": 110,
    },
}
# For each kind of provider: a model's name, and its reply by the end of the path.
PROVIDERS = {
    "chat only": ("openai/local", {"/chat/completions": CHAT}),
    "openai": ("openai/gpt-4o", {"/chat/completions": CHAT, "/responses": RESPONSE}),
    "anthropic": ("anthropic/claude-sonnet-4-5", {"/v1/messages": MESSAGE}),
    "gemini": ("gemini/gemini-3-flash-preview", {":generateContent": GEMINI}),
    "bedrock": ("bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0", {"/converse": BEDROCK}),
}


@dataclass
class Sent:
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        return json.dumps(self.body)


@contextmanager
def recording_server(replies):
    """Yields its address and what it answered. A reply is a body, or a status and a body."""
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            path = self.path.partition("?")[0]
            reply = next((reply for end, reply in replies.items() if path.endswith(end)), None)
            if reply is not None:
                sent.append(Sent(path, {k.lower(): v for k, v in self.headers.items()}, request))
            status, body = reply if isinstance(reply, tuple) else (200 if reply else 404, reply)
            content = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Retry-After", "0")
            self.send_header("X-Echo", self.headers.get("Authorization", ""))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", sent
        finally:
            server.shutdown()


class Door:
    def __init__(self):
        self.meter, self.noted, self.halted = Meter(), [], []
        self.note, self.halt = self.noted.append, self.halted.append


@asynccontextmanager
async def trial_at(gateway, **more):
    from anthropic import AsyncAnthropic
    from openai import AsyncOpenAI

    door = Door()
    with gateway.grant_access(AgentView("problem", 0, "", door), await gateway.url()) as config:
        place = {"base_url": config["llm_url"], "api_key": config["api_key"], "max_retries": 0}
        async with (
            AsyncOpenAI(**place) as openai,
            AsyncAnthropic(**place) as anthropic,
            httpx.AsyncClient(base_url=config["llm_url"], trust_env=False, timeout=None) as http,
        ):
            clients = {"openai": openai, "anthropic": anthropic, "http": http}
            yield SimpleNamespace(door=door, gateway=gateway, **clients, **more)


@asynccontextmanager
async def llm_url(provider="openai", replies=None, **options):
    """Yields a trial's clients, its `door`, and what was `sent` to the provider."""
    model, usual = PROVIDERS[provider]
    with recording_server(usual | (replies or {})) as (url, sent):
        options = {"model": model, "model_base_url": url, "model_retries": 0, **options}
        extensions = default_extensions(RunModels(ModelOptions(**options)))
        async with (
            Gateway(ODOO.api, extensions) as gateway,
            trial_at(gateway, sent=sent, url=url) as trial,
        ):
            yield trial
