"""Turns a failed model call into one of the harness's errors, with any key masked."""

import os
import re

from erp_harness.core.agent import Stop
from erp_harness.core.errors import BadInput, ProviderError
from erp_harness.core.retry_after import retry_after
from erp_harness.core.secret_fields import is_secret_variable
from erp_harness.core.usage import Usage
from erp_harness.models import wordings
from erp_harness.models.error_bodies import error_body, reason_in

_LONGEST_WAIT = 300.0
_LONGEST_READ = 20_000
_LITELLMS_OWN = re.compile(
    r"Traceback \(most recent call last\)|received_args=|To drop [^.]*params"
)
_PAGE = re.compile(r"<(!doctype )?html", re.IGNORECASE)


class RetryableError(ProviderError):
    """A model call failed for a reason that may pass, such as a rate limit."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RequestRejected(ProviderError):
    """The request gave no usable reply. `stop` is set if the model brought that about."""

    def __init__(self, message: str, stop: Stop | None = None) -> None:
        super().__init__(message)
        self.stop = stop
        self.usage = Usage()
        """What the provider counted for it all the same."""


class UnusableReply(RequestRejected):
    """The model's reply was malformed or blocked. Its next one may be better."""

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message, Stop(reason="nonsense", detail=message))
        self.kind = kind


class FailedReply(Exception):
    """A failure that the provider reported with status 200."""

    def __init__(self, message: str, status_code: int = 500) -> None:
        super().__init__(message)
        self.status_code = status_code


def classify_failure(
    error: Exception, model: str, key_variable: str | None = None
) -> BadInput | RetryableError | RequestRejected:
    """Decide what a failure means. Its words count first, as providers disagree on statuses."""
    text = f"{model}: {_short_message(_without_secrets(_message(error))) or type(error).__name__}"
    words = _words(error)
    status = _status(error, words)
    is_limited = status == 429 or wordings.RATE_LIMIT.search(words)
    if wordings.MALFORMED.search(words):
        return UnusableReply(text, "malformed")
    if status == 402 or _is_spent(words):
        return BadInput(
            f"{text} (The account's credit or quota is spent. Renew it, then use --resume.)"
        )
    if status == 429 or (is_limited and status not in (400, 401, 403, 404, 422)):
        return RetryableError(text, _retry_after(error, words))
    if status not in (401, 404) and wordings.BLOCKED.search(words):
        return UnusableReply(text, "blocked")
    if status in (401, 403):
        if key_variable:
            return BadInput(
                f"{text} (A base URL is sent only the key in {key_variable}. Check it.)"
            )
        return BadInput(f"{text} (Check the provider's key in the environment.)")
    if status == 404:
        return BadInput(f"{text} (Check the model's name, its provider and its base URL.)")
    if status == 413 or wordings.FULL_CONTEXT.search(words):
        return RequestRejected(text, Stop(reason="context", detail=text))
    if status in (400, 422):
        return RequestRejected(text)
    return RetryableError(text, _retry_after(error, words))


def is_about(error: Exception, subject: re.Pattern[str]) -> bool:
    """Whether a request was refused as invalid, in words that name the subject."""
    failure = classify_failure(error, "")
    is_invalid = isinstance(failure, RequestRejected) and failure.stop is None
    return is_invalid and bool(subject.search(_message(error).replace("request_id", "")))


def _message(error: Exception) -> str:
    """Return an error's message, or the provider's body if the message leaves out its reason."""
    body = error_body(error)
    return str(error) if (reason_in(body) or body) in str(error) else body


def _words(error: Exception) -> str:
    """Return all that the provider said, without what it quoted and what litellm made of it."""
    # litellm guesses a class from the text, and may keep the error's code only in its cause.
    body = getattr(error, "body", None) or getattr(error.__context__, "body", None) or ""
    parts = [
        re.sub(r"\b(litellm\.\w+|[A-Z]\w+Error):", "", str(error)),
        str(body),
        error_body(error),
    ]
    parts = [_LITELLMS_OWN.split(part[:_LONGEST_READ])[0] for part in parts]
    # A web page comes from a proxy on the way, and says nothing of the model.
    return " ".join(_PAGE.split(wordings.ECHO.sub("", part))[0] for part in parts)


def _status(error: Exception, words: str) -> int | None:
    """Return a failure's status. One that came inside a 200 may name its own, or a code for it."""
    status = getattr(error, "status_code", None)
    if getattr(error.__context__, "status_code", None) == 413:
        return 413  # litellm makes a 400 of Anthropic's
    if status != 500:
        return status
    if given := re.search(r'"code": ?"?(4\d\d)\b', words):
        return int(given[1])
    return next((code for code, named in wordings.STATUSES.items() if named.search(words)), 500)


def _is_spent(words: str) -> bool:
    """Whether the account has run out of something that minutes of waiting will not bring back."""
    if wordings.DAILY_QUOTA.search(words):
        return not wordings.ROLLING_QUOTA.search(words)
    if wordings.NO_CREDIT.search(words):
        return True
    return bool(wordings.SPENT_QUOTA.search(words) and not wordings.RATE_LIMIT.search(words))


def _short_message(message: str) -> str:
    first = _LITELLMS_OWN.split(message)[0]
    return " ".join(re.sub(r"litellm\.\w+: ", "", first).split())[:400]


def _without_secrets(text: str) -> str:
    for name, value in os.environ.items():
        if is_secret_variable(name) and len(secret := value.strip()) >= 8:
            text = text.replace(secret, f"[{name}]")
    return text


def _retry_after(error: Exception, words: str) -> float | None:
    """Return the wait that the provider asks for, in a header or in its message."""
    for headers in (
        getattr(error, "litellm_response_headers", None),
        getattr(getattr(error, "response", None), "headers", None),
    ):
        if (seconds := retry_after((headers or {}).get("retry-after"))) is not None:
            return min(seconds, _LONGEST_WAIT)
    delays = [
        60 * int(minutes or 0) + float(number) / (1000 if unit == "ms" else 1)
        for minutes, number, unit in wordings.DELAY.findall(words)
    ]
    return min(max(delays), _LONGEST_WAIT) if delays else None
