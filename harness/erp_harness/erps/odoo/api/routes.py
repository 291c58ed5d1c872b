"""The routes of Odoo's HTTP interface that the gateway serves."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from erp_harness.core.calls import Call, Reply
from erp_harness.erps.odoo.api import pages, rest, rpc, sessions
from erp_harness.erps.odoo.api.responses import (
    invalid_key_response,
    json2_response,
    jsonrpc_response,
    legacy_xmlrpc_response,
    xmlrpc_response,
)
from erp_harness.erps.odoo.api.tools import ODOO_TOOLS
from erp_harness.erps.odoo.client import xml_rpc
from erp_harness.gateway.access import active_trials, authenticate
from erp_harness.gateway.api import ANY_METHOD, Api
from erp_harness.gateway.bodies import json_object, json_response, parsed


async def _xmlrpc(request: Request) -> Response:
    args, name = await parsed(xml_rpc.load, await request.body())
    service = request.path_params["service"]
    reply = await rpc.dispatch(active_trials(request), "xmlrpc", service, name, args)
    is_legacy = not request.scope["path"].startswith("/xmlrpc/2/")
    return legacy_xmlrpc_response(reply) if is_legacy else xmlrpc_response(reply)


async def _jsonrpc(request: Request) -> Response:
    envelope = await json_object(await request.body())
    match envelope.get("params"):
        case {"service": service, "method": method, "args": args}:
            reply = await rpc.dispatch(active_trials(request), "jsonrpc", service, method, args)
            return jsonrpc_response(reply, envelope.get("id"))
    raise HTTPException(400, '"params" must be an object with "service", "method" and "args".')


async def _json2(request: Request) -> Response:
    try:
        access = authenticate(request)
    except HTTPException as error:
        return invalid_key_response(error.detail)
    database = access.config["db"]
    if request.headers.get("x-odoo-database", "") not in ("", database):
        raise HTTPException(404, f"The only database here is {database!r}.")
    call = Call(
        **request.path_params, kwargs=await json_object(await request.body()), protocol="json2"
    )
    return json2_response(await access.send(call))


async def _version_info(request: Request) -> Response:
    request_id = (await json_object(await request.body())).get("id")
    return jsonrpc_response(Reply(rpc.version(active_trials(request))), request_id)


async def _databases(request: Request) -> Response:
    request_id = (await json_object(await request.body())).get("id")
    return jsonrpc_response(Reply(rpc.databases(active_trials(request))), request_id)


async def _version(request: Request) -> Response:
    version = rpc.version(active_trials(request))
    return json_response({key: version[f"server_{key}"] for key in ("version", "version_info")})


_DECODED = (
    Route("/xmlrpc/2/{service}", _xmlrpc, methods=["POST"]),
    Route("/xmlrpc/{service}", _xmlrpc, methods=["POST"]),
    Route("/jsonrpc", _jsonrpc, methods=["POST"]),
    Route("/json/2/{model}/{method}", _json2, methods=["POST"]),
    # An ERP in memory may have methods that belong to no model.
    Route("/json/2//{method}", _json2, methods=["POST"]),
    Route("/web/webclient/version_info", _version_info, methods=["POST"]),
    Route("/web/version", _version),
    Route("/json/version", _version),
    Route("/web/database/list", _databases, methods=["POST"]),
    *sessions.ROUTES,
)

ODOO_API = Api(
    routes=(
        *_DECODED,
        Route("/api/{model}", rest.respond, methods=ANY_METHOD),
        Route("/api/{model}/{reference:path}", rest.respond, methods=ANY_METHOD),
        # Odoo takes each of its routes with a slash at the end too.
        *(Route(f"{each.path}/", each.endpoint, methods=each.methods) for each in _DECODED),
        Route("/{path:path}", pages.respond, methods=ANY_METHOD),
    ),
    usage=pages.USAGE,
    config=sessions.config,
    tools=ODOO_TOOLS,
)
