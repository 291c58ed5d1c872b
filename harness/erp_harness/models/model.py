"""One model at one provider."""

import asyncio
import copy
import json
import os
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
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
from erp_harness.models.failures import RetryableError, classify_failure
from erp_harness.models.litellm_import import load_litellm

log = structlog.get_logger()

Message: TypeAlias = dict[str, Json]
"""In OpenAI's chat format, with whatever else the provider needs to be given back."""

KEY = "ERP_HARNESS_MODEL_KEY"
USER_KEY = "ERP_HARNESS_USER_MODEL_KEY"
JUDGE_KEY = "ERP_HARNESS_JUDGE_MODEL_KEY"

_BACKOFF = wait_random_exponential(multiplier=2, min=1, max=60)
_THOUGHTS = re.compile(r"<(think|thinking)>.*?(</\1>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Answer:
    """A provider's reply in the JSON of its API, with the tokens and money that it used."""

    body: dict[str, Json]
    usage: Usage


Send: TypeAlias = Callable[[Any, dict[str, Json]], Awaitable[Answer]]
"""Makes one attempt, given litellm and the keyword arguments that say where to, and how long."""


@dataclass(frozen=True)
class Completion:
    """A model's reply to one request, with the tokens and money that it used."""

    message: Message
    finish_reason: str
    usage: Usage

    @property
    def text(self) -> str:
        """What the model said, without its private reasoning."""
        return _THOUGHTS.sub("", str(self.message.get("content") or "")).strip()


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

    async def complete(self, messages: Sequence[Message], **parameters: Json) -> Completion:
        """Ask the model for its next message. Raises what `request` does."""
        return to_completion(await self.request(self.chat(messages, parameters)))

    def chat(self, messages: Sequence[Message], parameters: dict[str, Json]) -> Send:
        """Return what sends one of the harness's own chat requests."""

        async def send(litellm: Any, address: dict[str, Json]) -> Answer:
            # Some of litellm's translations edit what they are given.
            request = copy.deepcopy({**parameters, "messages": list(messages)})
            if longest := self.options.max_reply_tokens:
                request["max_tokens"] = min(request.get("max_tokens") or longest, longest)
            return to_answer(await litellm.acompletion(**request, **address, drop_params=True))

        return send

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
        self.budget.spend(answer.usage)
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
        litellm = await load_litellm()
        limits = {"timeout": self.options.model_timeout, "max_retries": 0}
        try:
            async with asyncio.timeout(self.options.model_timeout):
                return await send(litellm, self.address(litellm) | limits)
        except (TimeoutError, litellm.Timeout):
            seconds = self.options.model_timeout
            raise RetryableError(
                f"{self._label}: no reply in {seconds:g} s (--model-timeout)."
            ) from None
        except Exception as error:
            raise classify_failure(
                error, self._label, self.base_url and self.key_variable
            ) from None

    @property
    def _label(self) -> str:
        return self.name if self.base_url is None else f"{self.name} at {self.base_url}"


def to_answer(response: Any) -> Answer:
    """Convert the reply of litellm's `acompletion` or `aembedding`."""
    counted = getattr(response, "usage", None)
    usage = Usage(
        model_calls=1,
        input_tokens=getattr(counted, "prompt_tokens", 0) or 0,
        output_tokens=getattr(counted, "completion_tokens", 0) or 0,
        # litellm gives 0 as well as None for a model whose price it does not know.
        cost=response._hidden_params.get("response_cost") or None,
    )
    return Answer(response.model_dump(exclude_none=True, warnings=False), usage)


def to_completion(answer: Answer) -> Completion:
    choice = answer.body["choices"][0]
    given = {"content": None, **choice["message"]}
    # Half of a surrogate pair could be neither stored nor sent back.
    message = json.loads(json.dumps(given, ensure_ascii=False).encode(errors="replace"))
    if not any((message.get("provider_specific_fields") or {}).values()):
        message.pop("provider_specific_fields", None)
    return Completion(message, choice.get("finish_reason") or "stop", answer.usage)


def _seconds_to_wait(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
    return _BACKOFF(state) if asked is None else float(asked)


def _log_retry(state: RetryCallState) -> None:
    failure = state.outcome and state.outcome.exception()
    log.info("Waiting for the provider", seconds=round(state.upcoming_sleep), why=str(failure))
