"""One model at one provider."""

import asyncio
import copy
import os
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import structlog
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception_type,
    stop_after_attempt,
    wait_random_exponential,
)

from erp_harness.core.calls import Json
from erp_harness.core.errors import ProviderError
from erp_harness.core.settings.model import ModelOptions
from erp_harness.core.usage import Usage
from erp_harness.models.budget import Budget
from erp_harness.models.failures import RequestRejected, RetryableError, classify_failure, is_about
from erp_harness.models.litellm_import import load_litellm
from erp_harness.models.replies import (
    Answer,
    Completion,
    Message,
    RawExchange,
    failure_in,
    has_blocks,
    restore_message,
    to_answer,
    to_completion,
    usage_in,
)
from erp_harness.models.tool_ids import send_with_valid_ids, with_new_ids

log = structlog.get_logger()

KEY = "ERP_HARNESS_MODEL_KEY"
USER_KEY = "ERP_HARNESS_USER_MODEL_KEY"
JUDGE_KEY = "ERP_HARNESS_JUDGE_MODEL_KEY"

_BACKOFF = wait_random_exponential(multiplier=2, min=1, max=60)
_TEMPERATURE = re.compile("temperature", re.IGNORECASE)
_SERVERS_OWN = {"reasoning_effort", "thinking", "verbosity"}
_CACHE_POINTS = [{"location": "message", "role": "system"}, {"location": "message", "index": -1}]

Send: TypeAlias = Callable[[Any, dict[str, Json]], Awaitable[Answer]]
"""Makes one attempt, given litellm and the keyword arguments that say where to, and how long."""


@dataclass(frozen=True)
class Model:
    """A language model at a provider, called with retries and within the run's budget."""

    name: str
    provider: str | None
    base_url: str | None
    options: ModelOptions
    budget: Budget
    key_variable: str = KEY
    """The environment variable with the key for `base_url`, which never gets a provider's key."""

    async def complete(self, messages: Sequence[Message], **preferred: Json) -> Completion:
        """Ask the model for its next message. Raises what `request` and `to_completion` do."""
        return to_completion(await self.request(self.chat(messages, {}, preferred)))

    def chat(
        self, messages: Sequence[Message], required: dict[str, Json], preferred: dict[str, Json]
    ) -> Send:
        """Return what sends one of the harness's own chat requests.

        No `required` parameter is dropped. A `preferred` temperature is, if the model refuses it.
        """
        history = with_new_ids(list(messages), keep_unique=True)

        async def send(litellm: Any, address: dict[str, Json]) -> Answer:
            post = partial(self._post, litellm, address)
            try:
                return await send_with_valid_ids(partial(post, preferred | required), history)
            except Exception as error:
                is_ours = "temperature" in preferred and "temperature" not in required
                if not (is_ours and is_about(error, _TEMPERATURE)):
                    raise
            rest = {name: value for name, value in preferred.items() if name != "temperature"}
            return await send_with_valid_ids(partial(post, rest | required), history)

        return send

    async def _post(
        self, litellm: Any, address: dict[str, Json], parameters: dict[str, Json], messages: Json
    ) -> Answer:
        # Some of litellm's translations edit what they are given.
        request = copy.deepcopy({**parameters, "messages": messages})
        if longest := self.options.max_reply_tokens:
            request["max_tokens"] = min(request.get("max_tokens") or longest, longest)
        if self.base_url and address["custom_llm_provider"] == "openai":
            # Only the server knows what it takes.
            request.setdefault("allowed_openai_params", [*parameters.keys() & _SERVERS_OWN])
        raw = address["logger_fn"]
        try:
            response = await litellm.acompletion(**request, **address)
        except Exception:
            if not has_blocks(raw.reply):
                raise
            return Answer(raw.reply, self._unread_usage(litellm, raw.reply))
        return restore_message(to_answer(response), raw.reply)

    @property
    def caching(self) -> dict[str, Json]:
        """The parameters that ask Claude to cache a conversation. Other models do it unasked."""
        is_claude = re.search("claude|anthropic", f"{self.provider} {self.name}", re.IGNORECASE)
        return {"cache_control_injection_points": _CACHE_POINTS} if is_claude else {}

    async def request(self, send: Send) -> Answer:
        """Run a request of any API with retries, within the run's budget, and classify a failure.

        Raises `RequestRejected`, `BadInput`, `RunLimitReached`, or after all retries
        `ProviderError`.
        """
        self.budget.check()
        attempts = self.options.model_retries + 1
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(RetryableError),
            stop=stop_after_attempt(attempts),
            wait=_seconds_to_wait,
            before_sleep=_log_retry,
            reraise=True,
        )
        try:
            answer: Answer = await retrying(self._attempt, send)
        except RetryableError as failure:
            raise ProviderError(f"{failure} (Attempts: {attempts}.)") from None
        return answer

    def address(self, litellm: Any) -> dict[str, Json]:
        provider = self.provider
        prefix, slash, _ = self.name.partition("/")
        if provider is None and slash and prefix in litellm.provider_list:
            provider = prefix
        if self.base_url is None:
            return {"model": self.name, "custom_llm_provider": provider}
        return {
            "model": self.name,
            "custom_llm_provider": provider or "openai",
            "api_base": self.base_url,
            # Given no key, litellm would send the provider's from the environment.
            "api_key": os.getenv(self.key_variable, "").strip() or "none",
        }

    async def _attempt(self, send: Send) -> Answer:
        """Send once, count what that used, and raise the harness's error for any failure."""
        litellm, raw = await load_litellm(), RawExchange()
        seconds = self.options.model_timeout
        address = self.address(litellm) | {"timeout": seconds, "max_retries": 0, "logger_fn": raw}
        error: Exception | None
        try:
            async with asyncio.timeout(seconds):
                answer = await send(litellm, address)
        except (TimeoutError, litellm.Timeout):
            raise RetryableError(
                f"{self._label}: no reply in {seconds:g} s (--model-timeout)."
            ) from None
        except Exception as raised:
            error, usage = raw.failure(raised), self._unread_usage(litellm, raw.reply)
        else:
            error, usage = failure_in(raw.reply) or failure_in(answer.body), answer.usage
        self.budget.spend(usage)
        if error is None:
            return answer
        failure = classify_failure(error, self._label, self.base_url and self.key_variable)
        if isinstance(failure, RequestRejected):
            failure.usage = usage
        raise failure

    def _unread_usage(self, litellm: Any, reply: Json) -> Usage:
        """Return what the provider counted for a reply that litellm would not read."""
        if not isinstance(reply, dict) or not (usage := usage_in(reply)).tokens:
            return Usage()
        with suppress(Exception):  # litellm raises a plain one for a model that it does not know
            prices = litellm.cost_per_token(
                self.name,
                usage.input_tokens,
                usage.output_tokens,
                custom_llm_provider=self.address(litellm)["custom_llm_provider"],
            )
            usage.cost = sum(prices) or None
        return usage

    @property
    def _label(self) -> str:
        return self.name if self.base_url is None else f"{self.name} at {self.base_url}"


def _seconds_to_wait(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
    return _BACKOFF(state) if asked is None else float(asked)


def _log_retry(state: RetryCallState) -> None:
    failure = state.outcome and state.outcome.exception()
    log.info("Waiting for the provider", seconds=round(state.upcoming_sleep), why=str(failure))
