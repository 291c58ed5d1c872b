"""When a client tries again, and how long it waits first."""

from typing import Any

from tenacity import RetryCallState, retry_if_exception, stop_after_attempt, wait_random_exponential

from erp_harness.core.errors import ERPError

ATTEMPTS = 6
LONGEST_WAIT = 300

_growing = wait_random_exponential(multiplier=0.25, max=10)


def policy(*, reads: bool, throttled: bool = False) -> dict[str, Any]:
    """Arguments for tenacity. A write is sent once, since a failed one may still have happened.

    With `throttled`, the ERP is known to run nothing that it answers with 429.
    """
    return {
        "retry": retry_if_exception(_worth_retrying if reads else _was_throttled),
        "stop": stop_after_attempt(ATTEMPTS if reads or throttled else 1),
        "wait": _wait,
        "reraise": True,
    }


def _worth_retrying(error: BaseException) -> bool:
    if not isinstance(error, ERPError):
        return False
    return error.transient and (error.error.retry_after or 0) <= LONGEST_WAIT


def _was_throttled(error: BaseException) -> bool:
    return _worth_retrying(error) and getattr(error, "kind", None) == "rate_limit"


def _wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.error.retry_after if isinstance(error, ERPError) else None
    return _growing(state) if asked is None else asked
