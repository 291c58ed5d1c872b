"""Encodes a call as an HTTP request to Odoo, and decodes the response."""

import json
import re
import xmlrpc.client
from collections.abc import Mapping

from erp_harness.core.calls import Call, CallError, HttpReply, Json, Reply
from erp_harness.core.retry_after import retry_after
from erp_harness.erps.generic.http import STATUS_KINDS
from erp_harness.erps.odoo.client import errors, xml_rpc

_NAME = re.compile(r"\w[\w.]*", re.ASCII)
_FROM_A_PROXY = (429, 502, 503, 504)
_JSON = {"Content-Type": "application/json"}
_XML = {"Content-Type": "text/xml"}


def encode(call: Call, database: str, uid: int, key: str) -> tuple[str, Mapping[str, str], bytes]:
    """Return the path, headers and body to POST. Raises `TypeError` or `ValueError` if it can't."""
    params = [database, uid, key, call.model, call.method, call.args, call.kwargs]
    # Unless told which database is meant, Odoo lists them all at every request.
    named = {"X-Odoo-Database": database}
    match call.protocol:
        case "xmlrpc":
            return "/xmlrpc/2/object", _XML | named, xml_rpc.dump_request("execute_kw", params)
        case "jsonrpc":
            request = {"service": "object", "method": "execute_kw", "args": params}
            envelope = {"jsonrpc": "2.0", "method": "call", "params": request}
            return "/jsonrpc", _JSON | named, json.dumps(envelope).encode()
        case "json2":
            # The names become part of a path, where ".." would lead to another route.
            if not (_NAME.fullmatch(call.model) and _NAME.fullmatch(call.method)):
                raise ValueError("these are not the names of a model and a method")
            if call.args:
                raise ValueError("JSON-2 takes named arguments only")
            account = {"Authorization": f"Bearer {key}", **named}
            body = json.dumps(call.kwargs).encode()
            return f"/json/2/{call.model}/{call.method}", _JSON | account, body
    raise ValueError(f"Odoo does not speak the protocol {call.protocol!r}")


def decode(call: Call, http: HttpReply) -> Reply:
    """Turn Odoo's HTTP response to a call into a reply, with its value or its error."""
    try:
        value, error = _decode(call, http)
    except (ValueError, LookupError, AttributeError, TypeError):
        value, error = None, _http_error(http)
    return Reply(value, error, http)


def _decode(call: Call, http: HttpReply) -> tuple[Json, CallError | None]:
    if http.status in _FROM_A_PROXY or (http.status != 200 and call.protocol != "json2"):
        return None, _http_error(http)
    if call.protocol == "xmlrpc":
        try:
            return xml_rpc.load(http.body)[0][0], None
        except xmlrpc.client.Fault as fault:
            return None, errors.from_fault(fault)
    body = json.loads(http.body)
    if call.protocol == "json2":
        return (body, None) if http.status == 200 else (None, errors.from_exception(body))
    if "error" in body:
        return None, errors.from_exception(body["error"]["data"])
    return body.get("result"), None


def _http_error(http: HttpReply) -> CallError:
    """Build the error for a response that is not in Odoo's protocol: a proxy's, or a web page."""
    message = f"The server answered with HTTP {http.status}, and not as Odoo's API does."
    wait = retry_after(http.headers.get("retry-after")) if http.status in (429, 503) else None
    kind = STATUS_KINDS[http.status] if http.status in _FROM_A_PROXY else "server"
    return CallError(kind=kind, message=message, retry_after=wait)
