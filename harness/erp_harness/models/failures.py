"""Turns a failed model call into one of the harness's errors, with any key masked."""

import os
import re

from erp_harness.core.agent import Stop
from erp_harness.core.errors import BadInput, ProviderError
from erp_harness.core.retry_after import retry_after
from erp_harness.core.secret_fields import is_secret_variable

_OVERFLOW = re.compile(
    r"context[_ ](length|window|size)|prompt is too long|request_too_large", re.IGNORECASE
)
# Servers that parse tool calls themselves report the model's bad syntax as a failed request.
_UNPARSED = re.compile(
    r"tool_use_failed|error parsing tool call|failed to parse (input|tool call)"
    r"|does not match the expected .* format",
    re.IGNORECASE,
)
_LONGEST_WAIT = 300.0


class RetryableError(ProviderError):
    """A model call failed for a reason that may pass, such as a rate limit."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RequestRejected(ProviderError):
    """The provider will not take this request. `stop` is set if the model brought that about."""

    def __init__(self, message: str, stop: Stop | None = None) -> None:
        super().__init__(message)
        self.stop = stop


def classify_failure(
    error: Exception, model: str, key_variable: str | None = None
) -> BadInput | RetryableError | RequestRejected:
    status = getattr(error, "status_code", None)
    message = _without_secrets(str(error))
    text = f"{model}: {_short_message(message) or type(error).__name__}"
    if status in (401, 403):
        if key_variable:
            return BadInput(
                f"{text} (A base URL is sent only the key in {key_variable}. Check it.)"
            )
        return BadInput(f"{text} (Check the provider's key in the environment.)")
    if status == 404:
        return BadInput(f"{text} (Check the model's name, its provider and its base URL.)")
    if status == 413 or (status != 429 and _OVERFLOW.search(message)) or _is_overflow(error):
        return RequestRejected(text, Stop(reason="context", detail=text))
    if _UNPARSED.search(message):
        return RequestRejected(text, Stop(reason="nonsense", detail=text))
    if status in (400, 402, 422):
        return RequestRejected(text)
    return RetryableError(text, _retry_after(error))


def _is_overflow(error: Exception) -> bool:
    return type(error).__name__ == "ContextWindowExceededError"


def _short_message(message: str) -> str:
    first = message.split("Traceback (most recent call last)")[0]
    return " ".join(re.sub(r"litellm\.\w+: ", "", first).split())[:400]


def _without_secrets(text: str) -> str:
    for name, value in os.environ.items():
        if is_secret_variable(name) and len(secret := value.strip()) >= 8:
            text = text.replace(secret, f"[{name}]")
    return text


def _retry_after(error: Exception) -> float | None:
    for headers in (
        getattr(error, "litellm_response_headers", None),
        getattr(getattr(error, "response", None), "headers", None),
    ):
        if (seconds := retry_after((headers or {}).get("retry-after"))) is not None:
            return min(seconds, _LONGEST_WAIT)
    return None
