"""Turns Odoo's faults and tracebacks into the one line that helps."""

import re
import xmlrpc.client
from typing import Literal

from erp_harness.core.calls import CallError, Json

_Kind = Literal["user", "access", "missing", "server"]

_LONGEST = 1000
_KINDS: dict[str, _Kind] = {
    "AccessDenied": "access",
    "AccessError": "access",
    "Forbidden": "access",
    "Unauthorized": "access",
    "MissingError": "missing",
    "NotFound": "missing",
    "BadRequest": "user",
    "LockError": "user",
    "RedirectWarning": "user",
    "UnprocessableEntity": "user",
    "UserError": "user",
    "ValidationError": "user",
}
_FAULT_KINDS: dict[int, _Kind] = {2: "user", 3: "access", 4: "access"}
_LAST_FRAME = re.compile(r'.*^  File "[^\n]*\n(?:  [^\n]*\n)*', re.DOTALL | re.MULTILINE)


def from_exception(data: Json) -> CallError:
    """Build the error from the serialised exception of JSON-RPC and JSON-2."""
    name = str(data.get("name", "")).rpartition(".")[2]
    message = str(data.get("message", ""))
    if name in _KINDS:
        return _error(_KINDS[name], message)
    return _error("server", f"{name}: {message}" if name else message)


def from_fault(fault: xmlrpc.client.Fault) -> CallError | None:
    """Build the error from an XML-RPC fault, or return `None` if the call succeeded.

    Odoo commits before it finds that it cannot send the result.
    """
    text = str(fault.faultString)
    if fault.faultCode in _FAULT_KINDS:
        gone = text.startswith("Record does not exist")
        return _error("missing" if gone else _FAULT_KINDS[fault.faultCode], text)
    raised = last_exception(text)
    if raised.startswith("TypeError: cannot marshal") or "\n    return dumps((result,))\n" in text:
        return None
    return _error("server", re.sub(r"^(?:\w+\.)+(?=\w+:)", "", raised))


def last_exception(traceback: str) -> str:
    """Return what follows a traceback's last frame: the exception's class and message."""
    frames = _LAST_FRAME.match(traceback)
    return traceback[frames.end() :] if frames else traceback


def from_status(status: int) -> CallError:
    """From the HTTP status of a web page."""
    kinds: dict[int, _Kind] = {401: "access", 403: "access", 404: "missing"}
    kind = kinds.get(status, "user" if status < 500 else "server")
    return _error(kind, f"Odoo answered with HTTP {status}.")


def _error(kind: _Kind, message: str) -> CallError:
    return CallError(kind=kind, message=" ".join(message.split())[:_LONGEST])
