"""Finds what a provider said of a failure, whatever shape it gave that."""

import json
from contextlib import suppress
from typing import Any

from erp_harness.core.calls import Json

_REASON_FIELDS = ("error", "errors", "message", "msg", "detail", "base_resp", "status_msg")


def error_body(error: BaseException) -> str:
    """Return the body of the failed response behind an error. litellm's message may lack it."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    # The first cause has the provider's own response. litellm makes up those of the later ones.
    for link in reversed(chain):
        response: Any = getattr(link, "response", None)
        status = getattr(response, "status_code", None)  # litellm may put an error's code here
        with suppress(RuntimeError):  # a response that was never read has no text
            if isinstance(status, int) and status >= 400 and getattr(response, "text", None):
                body = _parsed(response.text)
                return body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
    return ""


def reason_in(body: Json) -> str:
    """Return the sentence in which a body, parsed or not, gives the reason for a failure."""
    body = _parsed(body) if isinstance(body, str) else body
    if isinstance(body, dict):
        body = [body.get(field) for field in _REASON_FIELDS]
    if isinstance(body, list):
        return next(filter(None, map(reason_in, body)), "")
    return body if isinstance(body, str) else ""


def _parsed(text: str) -> Json:
    try:
        return json.loads(text)
    except ValueError:
        return text
