"""Builds HTTP responses in the caller's protocol. Odoo's own response is used if there is one."""

import json
import math
import re
import xmlrpc.client

from starlette.responses import Response

from erp_harness.core.calls import CallError, Json, Reply
from erp_harness.erps.odoo.client import codec, xml_rpc
from erp_harness.gateway.bodies import json_response

# A lost reply is a 504 and not a closed connection, on which Python's own XML-RPC client would
# send the call again behind the agent's back.
_PROXY_STATUS = {"rate_limit": 429, "unavailable": 503, "lost": 504}
_STATUS = {"user": 422, "access": 403, "missing": 404, "server": 500, **_PROXY_STATUS}
_FAULT_CODES = {"user": 2, "missing": 2, "access": 4}
_EXCEPTIONS = {"user": "UserError", "access": "AccessError", "missing": "MissingError"}
_NO_ID = b'{"jsonrpc": "2.0", "id": null'
_BASE_URL = b"http://localhost:8069"  # The template's `web.base.url`.

DENIED = Reply(error=CallError(kind="access", message="Access Denied"))
"""To a wrong database, account or key."""


def xmlrpc_response(reply: Reply) -> Response:
    if reply.http:
        return Response(reply.http.body, reply.http.status, reply.http.headers)
    # An ERP in memory may hold dates and decimals, which Odoo would send as text.
    value = json.loads(json.dumps(reply.value, default=str))
    if error := reply.error:
        code = 3 if reply is DENIED else _FAULT_CODES.get(error.kind, 1)
        value = xmlrpc.client.Fault(code, error.message)
    body = xml_rpc.dump_response(value)
    return Response(body, _rpc_status(reply), _headers(reply), "text/xml")


def legacy_xmlrpc_response(reply: Reply) -> Response:
    """Answer on `/xmlrpc/<service>`, where a fault's code is text and holds the message."""
    response = xmlrpc_response(reply)
    if b"<fault>" not in bytes(response.body[:100]):
        return response
    try:
        xml_rpc.load(bytes(response.body))
    except xmlrpc.client.Fault as fault:
        text, kind = fault.faultString, codec.from_fault(fault)
        if fault.faultCode == 3:
            code = "AccessDenied"
        elif kind and kind.kind in _EXCEPTIONS:
            code, text = f"warning -- {_EXCEPTIONS[kind.kind]}\n\n{text}", ""
        else:
            code = re.sub(r"^[\w.]+: ", "", codec.last_exception(text)).strip()
        body = xml_rpc.dump_response(xmlrpc.client.Fault(code, text))  # type: ignore[arg-type]
        return Response(body, response.status_code, _headers(reply), "text/xml")
    return response


def jsonrpc_response(reply: Reply, request_id: Json) -> Response:
    if reply.http:
        body = reply.http.body
        if body.startswith(_NO_ID):
            body = _NO_ID.replace(b"null", json.dumps(request_id).encode()) + body[len(_NO_ID) :]
        return Response(body, reply.http.status, reply.http.headers)
    outcome = {"result": reply.value}
    if reply.error:
        data = _exception(reply.error, denied=reply is DENIED)
        outcome = {"error": {"code": 0, "message": "Odoo Server Error", "data": data}}
    envelope = {"jsonrpc": "2.0", "id": request_id, **outcome}
    return json_response(envelope, _rpc_status(reply), _headers(reply))


def json2_response(reply: Reply) -> Response:
    if reply.http:
        return Response(reply.http.body, reply.http.status, reply.http.headers)
    if reply.error:
        return json_response(_exception(reply.error), _STATUS[reply.error.kind], _headers(reply))
    return json_response(reply.value)


def invalid_key_response(advice: str) -> Response:
    """Refuse a JSON-2 request's key in Odoo's words and form, with advice after them."""
    body = _exception(CallError(kind="access", message=f"Invalid apikey. {advice}"))
    body["name"] = "werkzeug.exceptions.Unauthorized"
    return json_response(body, 401, {"WWW-Authenticate": "Bearer"})


def page_response(reply: Reply, gateway_url: str) -> Response:
    """Answer a web route. In a page, Odoo's own address becomes that of the gateway."""
    if reply.http is None:
        return json2_response(reply)
    body, headers = reply.http.body, reply.http.headers
    is_page = headers.get("content-type", "").startswith("text/html")
    if is_page and "content-disposition" not in headers:
        body = body.replace(_BASE_URL, gateway_url.encode())
    return Response(body, reply.http.status, headers)


def _rpc_status(reply: Reply) -> int:
    """Return an RPC reply's HTTP status, which is 200 for all but the errors of a proxy."""
    return _PROXY_STATUS.get(reply.error.kind, 200) if reply.error else 200


def _headers(reply: Reply) -> dict[str, str]:
    wait = reply.error.retry_after if reply.error else None
    return {} if wait is None else {"Retry-After": str(math.ceil(wait))}


def _exception(error: CallError, *, denied: bool = False) -> Json:
    """Describe an error in the JSON form that Odoo gives its exceptions."""
    known = "AccessDenied" if denied else _EXCEPTIONS.get(error.kind)
    return {
        "name": f"odoo.exceptions.{known}" if known else "builtins.Exception",
        "message": error.message,
        "arguments": [error.message],
        "context": {},
        "debug": "",
    }
