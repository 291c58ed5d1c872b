"""`/api/{type}/{id}`: records as plain REST resources."""

from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from erp_harness.core.calls import Json, Reply
from erp_harness.core.errors import ERPError
from erp_harness.erps.odoo.api.responses import json2_response
from erp_harness.erps.odoo.client.entities import OdooEntities
from erp_harness.gateway.access import TrialAccess, authenticate
from erp_harness.gateway.bodies import json_object, json_response, parse_json_body

PAGE = 200
_NOT_FILTERS = ("domain", "fields", "limit", "offset", "order")


async def respond(request: Request) -> Response:
    """Answer a REST request. A record's reference may hold slashes, as an invoice's name does."""
    access, body, model = authenticate(request), await request.body(), request.path_params["model"]
    reference = request.path_params.get("reference", "").removesuffix("/")
    entities = OdooEntities(access.send, _record_ids_by_reference(access))
    try:
        if reference:
            return json_response(
                await _respond_for_record(entities, request, model, reference, body)
            )
        if request.method == "GET":
            return json_response(await _search(entities, model, request.query_params))
        if request.method == "POST":
            created = await entities.call(model, "create", await json_object(body))
            return json_response({"id": created}, 201)
    except ERPError as error:
        return json2_response(Reply(error=error.error))
    raise HTTPException(405, f"{request.method} needs a record: /api/{model}/<id>.")


def _record_ids_by_reference(access: TrialAccess) -> dict[tuple[str, str], int]:
    """Map the problem's entity to its record id, so its reference works even after a rename."""
    config = access.config
    if config.get("record_id") is None:
        return {}
    return {(config.get("entity_type", ""), str(config.get("entity_id"))): config["record_id"]}


async def _respond_for_record(
    entities: OdooEntities, request: Request, model: str, reference: str, body: bytes
) -> Json:
    match request.method:
        case "GET":
            return await entities.get(model, reference, _requested_fields(request.query_params))
        case "PATCH" | "PUT":
            values = await json_object(body)
            record_id = await entities.resolve(model, reference)
            await entities.call(model, "write", [record_id], values)
            return {"id": record_id}
        case "DELETE":
            record_id = await entities.resolve(model, reference)
            await entities.call(model, "unlink", [record_id])
            return {"id": record_id}
        case "POST" if "/" in reference:
            reference, _, method = reference.rpartition("/")
            named = await json_object(body)
            record_id = await entities.resolve(model, reference)
            return {"result": await entities.call(model, method, [record_id], **named)}
    raise HTTPException(
        405, "Use GET, PATCH, PUT or DELETE here, or POST /api/<type>/<id>/<method>."
    )


async def _search(entities: OdooEntities, model: str, query: QueryParams) -> Json:
    """Return the records that match a URL query's domain and field filters."""
    domain = await parse_json_body(query.get("domain", "[]").encode())
    if not isinstance(domain, list):
        raise HTTPException(400, 'domain must be a JSON list, such as [["state", "=", "draft"]].')
    if filters := {name: text for name, text in query.items() if name not in _NOT_FILTERS}:
        names = list(filters)
        described = await entities.call(model, "fields_get", allfields=names, attributes=["type"])
        for name, text in filters.items():
            domain.append(
                [name, "=", await _typed_value(text, described.get(name, {}).get("type"))]
            )
    try:
        limit, offset = int(query.get("limit", PAGE)), int(query.get("offset", 0))
    except ValueError as error:
        raise HTTPException(400, "limit and offset must be whole numbers.") from error
    order = query.get("order", "id")
    return await entities.search(
        model, domain, _requested_fields(query), limit=limit, offset=offset, order=order
    )


async def _typed_value(text: str, kind: str | None) -> Json:
    """Convert a query's text to a field's type. Odoo would read "false" as true, "7" as a name."""
    if kind in ("boolean", "integer", "float", "monetary"):
        return await parse_json_body(text.lower().encode())
    if kind in ("many2one", "one2many", "many2many") and text.isascii() and text.isdigit():
        return await parse_json_body(text.encode())
    return text


def _requested_fields(query: QueryParams) -> list[str]:
    return [name.strip() for name in query.get("fields", "").split(",") if name.strip()]
