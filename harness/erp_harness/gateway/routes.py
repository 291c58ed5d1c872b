"""Everything that an agent can reach. No request is passed on: each is decoded, and sent anew."""

from collections.abc import Mapping, Sequence

import structlog
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from erp_harness.core.calls import Call, Reply
from erp_harness.erps.odoo.api import rest, rpc
from erp_harness.erps.odoo.api.responses import (
    json2_response,
    json_response,
    jsonrpc_response,
    xmlrpc_response,
)
from erp_harness.gateway.access import TrialAccess
from erp_harness.gateway.bodies import Refusal, json_object, read_body, xml_request
from erp_harness.gateway.extension import Extension

log = structlog.get_logger()

_ROUTES = (
    "There is no such route. Use POST /xmlrpc/2/common, /xmlrpc/2/object, /jsonrpc or "
    "/json/2/<model>/<method>, or /api/<type>/<id>."
)


class Routes:
    """The ASGI application."""

    def __init__(
        self, admitted: Mapping[str, TrialAccess], extensions: Sequence[Extension]
    ) -> None:
        self._admitted = admitted
        self._extensions = {extension.name: extension for extension in extensions}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        # An address joined carelessly has a double slash, which Odoo forgives too.
        parts = scope["path"].lstrip("/").split("/")
        try:
            body = await read_body(request)
            if parts[0] in self._extensions:
                await self._extend(request, parts, body, send)
                return
            response = await self._respond(request, parts, body)
        except ClientDisconnect:
            return
        except Refusal as refusal:
            response = json_response({"message": str(refusal)}, refusal.status)
        except Exception:
            log.exception("the gateway could not answer a request", route=parts[0][:40])
            response = json_response({"message": "The gateway could not answer this."}, 500)
        await response(scope, receive, send)

    async def _respond(self, request: Request, parts: list[str], body: bytes) -> ASGIApp:
        match request.method, parts:
            case "POST", ["xmlrpc", "2", service]:
                args, name = await xml_request(body)
                reply = await rpc.dispatch(self._admitted, "xmlrpc", service, name, args)
                return xmlrpc_response(reply)
            case "POST", ["jsonrpc"]:
                return await self._jsonrpc(body)
            case "POST", ["json", "2", model, method]:
                admission = self._bearer(request)
                database = admission.config["db"]
                if request.headers.get("x-odoo-database", database) != database:
                    raise Refusal(404, f"The only database here is {database!r}.")
                named = await json_object(body)
                call = Call(model=model, method=method, kwargs=named, protocol="json2")
                return json2_response(await admission.send(call))
            case _, ["api", model, *_] if model:
                return await rest.respond(self._bearer(request), request, "/".join(parts[1:]), body)
            case "POST", ["web", "webclient", "version_info"]:
                request_id = (await json_object(body)).get("id")
                return jsonrpc_response(Reply(rpc.version(self._admitted)), request_id)
            case "GET", ["web" | "json", "version"]:
                version = rpc.version(self._admitted)
                keys = ("version", "version_info")
                return json_response({key: version[f"server_{key}"] for key in keys})
        raise Refusal(404, _ROUTES)

    async def _jsonrpc(self, body: bytes) -> ASGIApp:
        envelope = await json_object(body)
        match envelope.get("params"):
            case {"service": service, "method": method, "args": args}:
                reply = await rpc.dispatch(self._admitted, "jsonrpc", service, method, args)
                return jsonrpc_response(reply, envelope.get("id"))
        raise Refusal(400, '"params" must be an object with "service", "method" and "args".')

    async def _extend(self, request: Request, parts: list[str], body: bytes, send: Send) -> None:
        name, *rest_of_path = parts
        if rest_of_path and rest_of_path[0] in self._admitted:
            admission = self._admitted[rest_of_path.pop(0)]
        else:
            admission = self._bearer(request)
        path = "/" + "/".join(rest_of_path)
        scope = {**request.scope, "path": path, "raw_path": path.encode()}
        try:
            inner = Request(scope, _replaying(body, request.receive))
            app = await self._extensions[name].respond(admission.view, inner)
            await app(scope, _replaying(body, request.receive), send)
        except (Refusal, ClientDisconnect):
            raise
        except Exception as error:
            admission.fail(error)  # The server answers 500, unless a response has begun.

    def _bearer(self, request: Request) -> TrialAccess:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            token = request.headers.get("x-api-key", "")
        if admission := self._admitted.get(token.strip()):
            return admission
        raise Refusal(401, "Send the api_key of erp_config.json as 'Authorization: Bearer <key>'.")


def _replaying(body: bytes, receive: Receive) -> Receive:
    pending: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return pending.pop() if pending else await receive()

    return replay
