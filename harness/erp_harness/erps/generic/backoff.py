"""When a client tries again, and how long it waits first."""

from typing import Any

from tenacity import RetryCallState, retry_if_exception, stop_after_attempt, wait_random_exponential

from erp_harness.core.errors import ERPError

ATTEMPTS = 6
LONGEST_WAIT = 300

_exponential = wait_random_exponential(multiplier=0.25, max=10)


def policy(*, reads: bool, throttled: bool = False) -> dict[str, Any]:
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
        "wait": _wait,
        "reraise": True,
    }


def _wait(state: RetryCallState) -> float:
    """Return the seconds to wait: what the ERP asked for, or else an exponential back-off."""
    error = state.outcome.exception() if state.outcome else None
    asked = error.error.retry_after if isinstance(error, ERPError) else None
    return _exponential(state) if asked is None else asked
