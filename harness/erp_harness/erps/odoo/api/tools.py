"""Odoo's ORM as tools. Each call goes through the episode like any other agent's."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from defusedxml import ElementTree

from erp_harness.core.agent import AgentView, Tool
from erp_harness.core.calls import Call, Json
from erp_harness.erps.odoo.api import documents
from erp_harness.erps.odoo.api.grouping import groups
from erp_harness.erps.odoo.api.printing import is_pdf_report, print_report
from erp_harness.erps.odoo.versions import stated_version
from erp_harness.gateway.tools.schema import (
    ACCEPTS,
    INTEGER,
    JSON_LIST,
    JSON_OBJECT,
    TEXT,
    Schema,
    described,
    list_of,
    parameters,
)

_Handler = Callable[["_ModelClient", dict[str, Json]], Awaitable[str]]

_DEFAULT_ROWS = 40
_MOST_ROWS = 1000
_LONGEST_WAIT = 30
_CHATTER = ("message_", "activity_", "my_activity_", "website_message_", "has_message", "rating_")
# Odoo lists wizards to administrators only, and forms name these by an action's number.
_WIZARDS = {
    "sale.advance.payment.inv": "Create an invoice or a down payment from a sales order",
    "sale.order.discount": "Discount a sales order",
    "account.payment.register": "Register a payment for an invoice or a bill",
    "account.move.reversal": "Credit note: reverse or refund an invoice or a bill",
    "account.move.send.wizard": "Send an invoice by email, as a PDF",
    "stock.return.picking": "Return a stock transfer: a delivery or a receipt",
    "base.partner.merge.automatic.wizard": "Merge contacts",
}
_BUTTON = re.compile(r"(^|_)(action|button)(_|$)")

_SCALARS = (TEXT, {"type": "number"}, {"type": "boolean"})
# Operators and conditions. Gemini's schemas cannot be recursive, so a domain in a condition is
# accepted but not offered.
_DOMAIN = {**list_of(TEXT, list_of(*_SCALARS, list_of(*_SCALARS))), ACCEPTS: {"type": "array"}}
_ONE_OR_MANY = {**TEXT, ACCEPTS: {"type": ["object", "array"], "items": {"type": "object"}}}


class _CallFailed(Exception):
    """Odoo answered a tool's call with an error, whose text the model is shown."""


class _ModelClient:
    """Calls the methods of one Odoo model through the agent's view."""

    def __init__(self, view: AgentView, name: str, context: Json) -> None:
        self.view = view
        self._name = name
        self._context = context
        self.version = stated_version(view.config.get("erp_version"))

    async def call(self, method: str, args: list[Json], kwargs: Json = None) -> Json:
        kwargs = {**(kwargs or {}), **({"context": self._context} if self._context else {})}
        call = Call(model=self._name, method=method, args=args, kwargs=kwargs)
        reply = (await self.view.step(call)).reply
        if reply.error is None:
            return reply.value
        if reply.error.retry_after:
            # A model has no way to wait. Whether to send the call again is still up to it.
            await asyncio.sleep(wait := min(reply.error.retry_after, _LONGEST_WAIT))
            raise _CallFailed(f"{reply.error.message} (Waited {wait:g} s since.)")
        raise _CallFailed(reply.error.message)


def _tool(name: str, work: _Handler, description: str, schema: Schema, **hints: bool) -> Tool:
    """Make a `Tool` of a handler, which returns Odoo's errors as text."""

    async def run(view: AgentView, given: dict[str, Json]) -> str:
        try:
            return await work(
                _ModelClient(view, given.get("model", "ir.model"), given.get("context")), given
            )
        except _CallFailed as error:
            return f"Error: {error}"

    return Tool(name, description, schema, run, **hints)


def _to_json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _json_lines(rows: list[Json]) -> str:
    return "\n".join(map(_to_json, rows)) or "No records."


def _matching_lines(lines: list[str], query: str) -> list[str]:
    """Return the lines that hold any word of the query, those with most of them first."""
    words = [word.removesuffix("s") for word in re.findall(r"\w+", query.lower())]
    hits = {line: sum(word in line.lower() for word in words) for line in lines}
    return sorted((line for line in lines if hits[line] or not words), key=lambda x: -hits[x])


async def _find_models(
    wizards: Mapping[str, str], models: _ModelClient, given: dict[str, Json]
) -> str:
    found = await models.call("get_available_models", [])
    lines = [f"{model['model']}: {model['display_name']}" for model in found]
    lines += [f"{name}: {purpose} (wizard)" for name, purpose in wizards.items()]
    return "\n".join(_matching_lines(sorted(lines), given["query"])) or "No model matches."


async def _describe_model(model: _ModelClient, given: dict[str, Json]) -> str:
    attributes = ["string", "type", "relation", "selection", "required", "readonly"]
    fields = await model.call("fields_get", [], {"attributes": attributes})
    query = given.get("query", "")
    lines = [
        _describe_field(name, field)
        for name, field in sorted(fields.items())
        if query or not name.startswith(_CHATTER)
    ]
    return (
        "\n".join(_matching_lines([*await _describe_buttons(model), *lines], query))
        or "Nothing matches."
    )


def _describe_field(name: str, field: dict[str, Json]) -> str:
    choices = [str(key) for key, _ in field.get("selection") or ()]
    shown = "|".join(choices[:20]) + ("|…" if len(choices) > 20 else "")
    flags = [flag for flag in ("required", "readonly") if field.get(flag)]
    words = [field.get("type"), field.get("relation"), shown, *flags]
    return f'{name} "{field.get("string", name)}" {" ".join(filter(None, words))}'


async def _describe_buttons(model: _ModelClient) -> list[str]:
    """Return one line for each button on the model's form that calls a method."""
    try:
        views = await model.call("get_views", [[[False, "form"]]])
    except _CallFailed:
        return []
    form = ElementTree.fromstring(views["views"]["form"]["arch"])
    labels: dict[str, str] = {}
    for button in form.iterfind(".//button[@type='object'][@string]"):
        labels.setdefault(button.get("name", ""), button.get("string", ""))
    return [f'{name}() "{label}" button' for name, label in labels.items()]


async def _search_records(model: _ModelClient, given: dict[str, Json]) -> str:
    limit = int(given.get("limit", _DEFAULT_ROWS))
    limit = limit if 0 < limit < _MOST_ROWS else _MOST_ROWS
    offset = int(given.get("offset", 0))
    kwargs = {
        "fields": given.get("fields") or ["display_name"],
        "limit": limit + 1,
        "offset": offset,
        "order": given.get("order"),
    }
    rows = await model.call("search_read", [given.get("domain", [])], kwargs)
    onward = f"\n[More records match: search with offset={offset + limit}.]"
    return _json_lines(rows[:limit]) + (onward if len(rows) > limit else "")


async def _read_records(model: _ModelClient, given: dict[str, Json]) -> str:
    # Asked for no fields, Odoo reads them all, which most roles may not.
    return _json_lines(
        await model.call("read", [given["ids"], given["fields"] or ["display_name"]])
    )


async def _group_records(model: _ModelClient, given: dict[str, Json]) -> str:
    asked = (given.get(name, []) for name in ("domain", "groupby", "aggregates"))
    return _json_lines(await groups(model.call, model.version, *asked))


async def _create_records(model: _ModelClient, given: dict[str, Json]) -> str:
    key = "ids" if isinstance(given["values"], list) else "id"
    return _to_json({key: await model.call("create", [given["values"]])})


async def _write_records(model: _ModelClient, given: dict[str, Json]) -> str:
    await model.call("write", [given["ids"], given["values"]])
    return "Written."


async def _delete_records(model: _ModelClient, given: dict[str, Json]) -> str:
    await model.call("unlink", [given["ids"]])
    return "Deleted."


async def _call(model: _ModelClient, given: dict[str, Json]) -> str:
    """Run the `call` tool: call any method, and describe its result or the window it opens."""
    records = [given["ids"]] if given.get("ids") else []
    args = [*records, *given.get("args", ())]
    try:
        value = await model.call(given["method"], args, given.get("kwargs"))
    except _CallFailed as error:
        # Which is all that Odoo says when a method of records is given none.
        if not args and "index out of range" in str(error):
            raise _CallFailed(f"{given['method']} works on records: give their ids.") from None
        raise
    if is_pdf_report(value):
        return await print_report(model.view, value)
    if isinstance(value, dict) and value.get("res_model") and _opens_window(value):
        return _describe_window(value, given)
    # A button's False, as from `action_post`, means that it has no window to open. That of another
    # method, such as `has_access`, is its answer.
    if value is None or (value is False and _BUTTON.search(given["method"])):
        return "OK. The method ran, and returned nothing."
    return f"OK, returned {_to_json(value)}"


def _opens_window(action: dict[str, Json]) -> bool:
    return action.get("target") == "new" or action.get("type") == "ir.actions.act_window"


def _describe_window(action: dict[str, Json], given: dict[str, Json]) -> str:
    """Tell the model which records or wizard a window action opens, and how to go on."""
    shown = {key: action[key] for key in ("name", "res_model", "res_id") if action.get(key)}
    context = {"context": action.get("context") or {}}
    if action.get("target") != "new":
        which = {} if "res_id" in shown else {"domain": action.get("domain") or [], **context}
        return f"OK, which opens {_to_json(shown | which)}"
    if shown["res_model"] == given["model"] and shown.get("res_id") in (given.get("ids") or ()):
        return "OK. The wizard did its work and shows itself again. Read it to see if more is due."
    begin = "" if "res_id" in shown else "create its record and "
    return (
        f"{_to_json(shown | context)}\n"
        f"A wizard opened. To go on, {begin}call one of its buttons, always with this context."
    )


def record_tools(ids: Schema, wizards: Mapping[str, str]) -> tuple[Tool, ...]:
    """Return the tools that find, read and change records.

    `ids` is the schema of a list of ids. `find_models` offers the `wizards` too.
    """
    model = {"model": described("Model name")}
    records = {**model, "ids": described("Record ids", ids)}
    fields = described("Field names", list_of(TEXT))
    context = described("JSON object", JSON_OBJECT)
    return (
        _tool(
            "find_models",
            partial(_find_models, wizards),
            "Find models by words in their names.",
            parameters({"query": described("Words")}),
            read_only=True,
        ),
        _tool(
            "describe",
            _describe_model,
            "List a model's fields and buttons.",
            parameters(model, query=described("Only those with these words")),
            read_only=True,
        ),
        _tool(
            "search",
            _search_records,
            "Find records.",
            parameters(
                model,
                domain=described('Like [["name","ilike","x"],["state","=","draft"]]', _DOMAIN),
                fields=fields,
                order=described("Like: name desc"),
                limit=described(f"Default {_DEFAULT_ROWS}", INTEGER),
                offset=described("Rows to skip", INTEGER),
                context=context,
            ),
            read_only=True,
        ),
        _tool(
            "read",
            _read_records,
            "Read records.",
            parameters({**records, "fields": fields}, context=context),
            read_only=True,
        ),
        _tool(
            "group",
            _group_records,
            "Count and total records.",
            parameters(
                model,
                domain=described("As in search", _DOMAIN),
                groupby=fields,
                aggregates=described('Like ["amount_total:sum"]', list_of(TEXT)),
                context=context,
            ),
            read_only=True,
        ),
        _tool(
            "create",
            _create_records,
            "Create records. Give new lines as [[0,0,{...}]].",
            parameters(
                {
                    **model,
                    "values": described("JSON object of fields, or a list of them", _ONE_OR_MANY),
                },
                context=context,
            ),
            destructive=False,
        ),
        # It is not idempotent, since [0,0,{...}] adds a line each time.
        _tool(
            "write",
            _write_records,
            "Change records.",
            parameters(
                {**records, "values": described("JSON object of fields", JSON_OBJECT)},
                context=context,
            ),
        ),
        _tool(
            "delete",
            _delete_records,
            "Delete records.",
            parameters(records, context=context),
            idempotent=True,
        ),
        _tool(
            "call",
            _call,
            "Call a method, such as a button, on records. A wizard that works on records takes the"
            " context keys active_model and active_ids.",
            parameters(
                {**model, "method": described("Method name")},
                ids=records["ids"],
                args=described("JSON list, without the ids", JSON_LIST),
                kwargs=described("JSON object", JSON_OBJECT),
                context=context,
            ),
        ),
    )


def _document_tool(
    work: Callable[[documents.CallModel, dict[str, Json]], Awaitable[str]],
    description: str,
    schema: Schema,
) -> Tool:
    async def run(client: _ModelClient, given: dict[str, Json]) -> str:
        def call(model: str, method: str, args: list[Json], kwargs: Json) -> Awaitable[Json]:
            return _ModelClient(client.view, model, None).call(method, args, kwargs)

        return await work(call, given)

    return _tool(work.__name__, run, description, schema, read_only=True)


_FILTERS = parameters(
    {},
    query=described("Words that must all occur"),
    model=described("Only on this model"),
    id=described("Only on this record", INTEGER),
    offset=described("Rows to skip", INTEGER),
)
ODOO_TOOLS = (
    *record_tools(list_of(INTEGER), _WIZARDS),
    _document_tool(documents.search_attachments, "Find files by name and content.", _FILTERS),
    _document_tool(
        documents.read_attachment,
        "Read a PDF, spreadsheet or text file.",
        parameters({"id": described("The attachment's id", INTEGER)}),
    ),
    _document_tool(documents.read_messages, "Read or search messages and notes.", _FILTERS),
)
