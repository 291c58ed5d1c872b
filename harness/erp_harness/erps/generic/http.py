"""What the HTTP clients share: their settings, and the meaning of a failure."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import httpx
from tenacity import RetryCallState, retry_if_exception, stop_after_attempt, wait_random_exponential

from erp_harness.core.calls import CallError, Json
from erp_harness.core.errors import BadInput, ERPError
from erp_harness.core.retry_after import retry_after
from erp_harness.core.tls import certificates, is_loopback

ATTEMPTS = 6
LONGEST_WAIT = 300

_exponential = wait_random_exponential(multiplier=0.25, max=10)
_Kind = Literal["user", "access", "missing", "server", "rate_limit", "unavailable", "lost"]
STATUS_KINDS: dict[int, _Kind] = {
    401: "access",
    403: "access",
    404: "missing",
    408: "unavailable",
    429: "rate_limit",
    502: "lost",
    503: "unavailable",
    504: "lost",
}
MAX_REPLY_BYTES = 64 * 2**20


def erp_error(kind: _Kind, message: str) -> ERPError:
    return ERPError(CallError(kind=kind, message=message))


def checked_url(url: str) -> str:
    if not url.lower().startswith(("http://", "https://")):
        raise BadInput("An ERP's address must begin with http:// or https://.")
    return url.rstrip("/")


def settings(url: str, timeout: float, tls: ssl.SSLContext | None = None) -> dict[str, Any]:
    """Return arguments for httpx. A proxy in the environment is not used for loopback."""
    return {"timeout": timeout, "verify": tls or certificates(), "trust_env": not is_loopback(url)}


def too_large(what: str) -> CallError:
    """Return the error for a reply that is over the size limit."""
    message = (
        f"{what} was carried out, but its reply is over {MAX_REPLY_BYTES >> 20} MiB. "
        "Ask for fewer records or fields."
    )
    return CallError(kind="server", message=message)


async def fetch(
    client: httpx.AsyncClient, what: str, method: str, url: str | httpx.URL, **options: Any
) -> httpx.Response:
    """Send a request. Raises `ERPError` if no reply comes, or one that is too large."""
    body = bytearray()
    try:
        async with client.stream(method, url, **options) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise ERPError(too_large(what))
    except httpx.RequestError as error:
        raise unanswered(what, error) from error
    headers = response.headers.copy()
    headers.pop("content-encoding", None)
    return httpx.Response(
        response.status_code, headers=headers, content=bytes(body), request=response.request
    )


def unanswered(what: str, error: httpx.RequestError) -> ERPError:
    """Build the error for a request with no reply: `unavailable` if unsent, or else `lost`."""
    cause = str(error) or type(error).__name__
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout):
        message = f"{what}: the ERP cannot be reached ({cause}). Check its address."
        return erp_error("unavailable", message)
    return erp_error("lost", f"{what}: no reply came ({cause}).")


def status_error(what: str, response: httpx.Response) -> ERPError:
    try:
        reason = _reason(response.json())
    except (ValueError, LookupError, TypeError):
        reason = response.text or response.reason_phrase
    status = response.status_code
    return ERPError(
        CallError(
            kind=STATUS_KINDS.get(status) or ("user" if response.is_client_error else "server"),
            message=f"{what}: HTTP {status}: {' '.join(reason.split())[:500]}",
            retry_after=retry_after(response.headers.get("retry-after")),
        ),
        status,
        response.headers,
    )


def _reason(body: Json) -> str:
    """Find the message in an error body of plain REST, OData v2 or v4, OAuth or Oracle."""
    if isinstance(body, str):
        return body
    keys = ("error_description", "error", "ISGServiceFault", "message", "Message", "value")
    return _reason(body[next((key for key in keys if key in body), "detail")])


def parse_json(what: str, response: httpx.Response) -> Json:
    try:
        return response.json() if response.content else None
    except ValueError as error:
        message = f"{what}: the reply is not JSON. Is this the address of the ERP's API?"
        raise erp_error("server", message) from error


@contextmanager
def known_shape(what: str) -> Iterator[None]:
    """Raise `ERPError` if the block fails to parse a reply, so that it never passes for empty."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        message = (
            f"{what}: the reply is not in this kind of ERP's form ({error!r:.200}). "
            "Check --erp and the address."
        )
        raise erp_error("server", message) from error


@contextmanager
def bad_values(what: str) -> Iterator[None]:
    """Turn a `ValueError` from building a request into an `ERPError` of the kind `user`."""
    try:
        yield
    except ValueError as error:
        raise erp_error("user", f"{what}: {error}") from None


def retry_policy(*, reads: bool, throttled: bool = False) -> dict[str, Any]:
    """Arguments for tenacity. A write is sent once, since a failed one may still have happened.

    With `throttled`, the ERP is known to run nothing that it answers with 429.
    """

    def may_retry(error: BaseException) -> bool:
        if not (isinstance(error, ERPError) and error.transient):
            return False
        allowed = reads or error.kind == "rate_limit"
        return allowed and (error.error.retry_after or 0) <= LONGEST_WAIT

    return {
        "retry": retry_if_exception(may_retry),
        "stop": stop_after_attempt(ATTEMPTS if reads or throttled else 1),
        "wait": _seconds_to_wait,
        "reraise": True,
    }


def _seconds_to_wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.error.retry_after if isinstance(error, ERPError) else None
    return _exponential(state) if asked is None else asked
