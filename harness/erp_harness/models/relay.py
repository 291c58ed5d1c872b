"""Sends an agent's own requests to a model: as they are, where the provider speaks their API.

litellm would rebuild such a request and its reply from the fields that it knows, and lose the rest.
"""

import os
from collections.abc import Mapping
from functools import partial
from typing import Any

import httpx

from erp_harness.core.calls import Json
from erp_harness.core.tls import certificates
from erp_harness.core.usage import Usage
from erp_harness.models.failures import FailedReply
from erp_harness.models.model import Model
from erp_harness.models.replies import Answer, failure_in, usage_in
from erp_harness.models.tool_ids import send_with_valid_ids

CHAT, RESPONSES, EMBEDDINGS = "/chat/completions", "/responses", "/embeddings"
COMPLETIONS = "/completions"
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
    COMPLETIONS: "choices",
    EMBEDDINGS: "data",
    RESPONSES: "output",
    COMPACT: "output",
    COUNT_RESPONSES: "input_tokens",
}
# Only some of the servers that copy OpenAI's or Anthropic's API have these.
_OPTIONAL_PATHS = (COMPLETIONS, RESPONSES, COMPACT, COUNT_RESPONSES, COUNT_MESSAGES)


class _FailedRequest(FailedReply):
    """A provider's failure, with the response whose headers say when to try again."""

    def __init__(self, response: httpx.Response) -> None:
        super().__init__(response.text, response.status_code if response.is_error else 500)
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
        field = "messages" if "messages" in body else "input"
        post = partial(self._post, path, body, headers, field)
        return await send_with_valid_ids(post, body.get(field))

    async def _post(
        self,
        path: str,
        body: Mapping[str, Json],
        headers: Mapping[str, str],
        field: str,
        sent: Json,
    ) -> Answer | None:
        request = {**body, **({field: sent} if sent else {}), "model": self.name}
        async with httpx.AsyncClient(verify=certificates(), timeout=None) as client:
            response = await client.post(
                self._url + path, json=request, headers=self._headers(headers)
            )
        reply = _json_object(response) if response.is_success else {}
        if reply.get(self._paths[path]) is not None:
            self._spoken[path] = True
        # `Model.request` counts and classifies a failure inside a 200.
        if reply.get(self._paths[path]) is not None or failure_in(reply):
            return Answer(reply, self.usage(path, reply))
        missing = response.status_code in (404, 405, 501) or "choices" in reply
        if missing and path in _OPTIONAL_PATHS and not self._spoken.setdefault(path, False):
            return None
        raise failure_in(response.text) or _FailedRequest(response)

    def _headers(self, given: Mapping[str, str]) -> dict[str, str]:
        if self.provider == "anthropic":
            return {"anthropic-version": "2023-06-01", **given, "x-api-key": self.key}
        organization = os.getenv("OPENAI_ORGANIZATION") if self.is_openai else None
        named = {"openai-organization": organization} if organization else {}
        return {**given, **named, "authorization": f"Bearer {self.key}"}

    def usage(self, path: str, reply: Mapping[str, Json]) -> Usage:
        """Count and price the tokens of a reply in the provider's own API."""
        given = reply.get("usage") or {}
        if path in (COUNT_MESSAGES, COUNT_RESPONSES) or (not given and failure_in(reply)):
            return Usage()
        if path == MESSAGES:
            config = self.litellm.AnthropicConfig()
            counted = config.calculate_usage(given, None, speed=given.get("speed"))
        else:
            renamed = {
                name.replace("input_", "prompt_").replace("output_", "completion_"): count
                for name, count in given.items()
                if count is not None
            }
            counted = self.litellm.Usage(**renamed)
        usage = usage_in({"usage": counted.model_dump(warnings=False)})
        counted.completion_tokens = usage.output_tokens
        billed = given.get("cost") if self.provider == "openrouter" else None
        usage.cost = billed or self._price(counted, reply.get("service_tier"))
        return usage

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
