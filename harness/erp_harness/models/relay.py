"""Sends an agent's own requests to a model: as they are, where the provider speaks their API.

litellm would rebuild such a request and its reply from the fields that it knows, and lose the rest.
"""

import os
from collections.abc import Mapping
from typing import Any

import httpx

from erp_harness.core.calls import Json
from erp_harness.core.tls import certificates
from erp_harness.core.usage import Usage
from erp_harness.models.model import Model
from erp_harness.models.replies import Answer

CHAT, RESPONSES, EMBEDDINGS = "/chat/completions", "/responses", "/embeddings"
MESSAGES, COUNT_MESSAGES = "/messages", "/messages/count_tokens"
COUNT_RESPONSES, COMPACT = "/responses/input_tokens", "/responses/compact"

# Providers that need nothing but an address and a key. litellm knows the addresses left out here.
_ADDRESSES = {
    "anthropic": "https://api.anthropic.com",
    "openai": "https://api.openai.com/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    **dict.fromkeys(("hosted_vllm", "litellm_proxy", "llamafile", "lm_studio")),
    **dict.fromkeys(("cerebras", "deepinfra", "deepseek", "groq", "together_ai", "xai")),
}
# The field that every reply of a path has.
_ANTHROPIC_PATHS = {MESSAGES: "content", COUNT_MESSAGES: "input_tokens"}
_OPENAI_PATHS = {
    CHAT: "choices",
    EMBEDDINGS: "data",
    RESPONSES: "output",
    COMPACT: "output",
    COUNT_RESPONSES: "input_tokens",
}
# Only some of the servers that copy OpenAI's or Anthropic's API have these.
_OPTIONAL_PATHS = (RESPONSES, COMPACT, COUNT_RESPONSES, COUNT_MESSAGES)


class FailedReply(Exception):
    """A provider's failure, with the attributes that `classify_failure` reads."""

    def __init__(self, status_code: int, response: httpx.Response) -> None:
        super().__init__(response.text)
        self.status_code = status_code
        self.response = response


class Relay:
    """Where a model is served, and which APIs are spoken there."""

    def __init__(self, litellm: Any, model: Model) -> None:
        self.litellm, self.model = litellm, model
        address = model.address(litellm)
        name, provider, key, url = litellm.get_llm_provider(**address)
        self.name: str = name
        self.provider: str = provider
        prefix = provider.upper()
        own_url = (
            model.base_url or os.getenv(f"{prefix}_BASE_URL") or os.getenv(f"{prefix}_API_BASE")
        )
        self.is_openai = provider == "openai" and not own_url
        self.key: str = (
            address.get("api_key") or key or os.getenv(f"{prefix}_API_KEY", "")
        ).strip()
        self._url = (own_url or url or _ADDRESSES.get(provider) or "").rstrip("/")
        self._paths = _ANTHROPIC_PATHS if provider == "anthropic" else _OPENAI_PATHS
        self._spoken: dict[str, bool] = {}
        if provider == "anthropic":
            self._url = self._url.removesuffix(MESSAGES).removesuffix("/v1") + "/v1"
        if provider not in _ADDRESSES or not self.key or name.startswith("responses/"):
            self._paths = {}
        elif self.is_openai and litellm.model_cost.get(name, {}).get("mode") == "responses":
            self._spoken[CHAT] = False

    def speaks(self, path: str) -> bool:
        """Whether the provider serves a path itself, as far as is known by now."""
        return path in self._paths and self._spoken.get(path, True)

    async def post(
        self, path: str, body: Mapping[str, Json], headers: Mapping[str, str]
    ) -> Answer | None:
        """Make one attempt at a request. Returns `None` if the provider lacks the path."""
        if not self.speaks(path):
            return None
        async with httpx.AsyncClient(verify=certificates(), timeout=None) as client:
            response = await client.post(
                self._url + path, json={**body, "model": self.name}, headers=self._headers(headers)
            )
        reply, field = _json_object(response), self._paths[path]
        failed = not response.is_success or reply.get("error")
        if not failed and reply.get(field) is not None:
            self._spoken[path] = True
            return Answer(reply, self._usage(path, reply))
        missing = response.status_code in (404, 405, 501) or (not failed and "choices" in reply)
        if missing and path in _OPTIONAL_PATHS and path not in self._spoken:
            self._spoken[path] = False
            return None
        raise FailedReply(_status(response, reply), response)

    def _headers(self, given: Mapping[str, str]) -> dict[str, str]:
        if self.provider == "anthropic":
            return {"anthropic-version": "2023-06-01", **given, "x-api-key": self.key}
        organization = os.getenv("OPENAI_ORGANIZATION") if self.is_openai else None
        named = {"openai-organization": organization} if organization else {}
        return {**given, **named, "authorization": f"Bearer {self.key}"}

    def _usage(self, path: str, reply: Mapping[str, Json]) -> Usage:
        if path in (COUNT_MESSAGES, COUNT_RESPONSES):
            return Usage()
        given = reply.get("usage") or {}
        if path == MESSAGES:
            config = self.litellm.AnthropicConfig()
            counted = config.calculate_usage(given, None, speed=given.get("speed"))
        else:
            counted = self.litellm.Usage(
                prompt_tokens=given.get("prompt_tokens") or given.get("input_tokens") or 0,
                completion_tokens=given.get("completion_tokens") or given.get("output_tokens") or 0,
                prompt_tokens_details=given.get("prompt_tokens_details")
                or given.get("input_tokens_details"),
            )
        # Some servers leave reasoning out of the output, and count it only in the total.
        unlisted = (given.get("total_tokens") or 0) - counted.prompt_tokens
        counted.completion_tokens = max(counted.completion_tokens, unlisted)
        billed = given.get("cost") if self.provider == "openrouter" else None
        return Usage(
            model_calls=1,
            input_tokens=counted.prompt_tokens,
            output_tokens=counted.completion_tokens,
            cost=billed or self._price(counted, reply.get("service_tier")),
        )

    def _price(self, counted: Any, service_tier: str | None) -> float | None:
        try:
            prices = self.litellm.cost_per_token(
                self.name,
                counted.prompt_tokens,
                counted.completion_tokens,
                custom_llm_provider=self.provider,
                usage_object=counted,
                service_tier=service_tier,
            )
        except Exception:  # litellm raises a bare one for a model whose price it does not know.
            return None
        return float(sum(prices)) or None


def _json_object(response: httpx.Response) -> dict[str, Json]:
    try:
        value = response.json()
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _status(response: httpx.Response, reply: Mapping[str, Json]) -> int:
    """Return a failure's status. One that came inside a 200 may name its own."""
    if response.is_error:
        return response.status_code
    code = str(error.get("code")) if isinstance(error := reply.get("error"), dict) else ""
    return int(code) if code.isdecimal() and 400 <= int(code) < 600 else 500
