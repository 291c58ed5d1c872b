"""The tools' schemas, by the rules of providers and clients, and as litellm and MCP send them."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from jsonschema import Draft202012Validator
from mcp import Client, MCPError

from erp_harness.core.agent import AgentView, Tool
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.registry import IN_MEMORY
from erp_harness.gateway.mcp import McpExtension
from erp_harness.gateway.server import Gateway
from erp_harness.gateway.tools.toolbox import Toolbox
from erp_harness.models.litellm_import import load_litellm
from erp_harness.problems.loading import find_benchmark
from support.doors import RecordingDoor, served


def tau_tools(domain):
    return find_benchmark(domain).domain.tools()


STANDARD = {"documents": {"a.txt": b""}, "opening": "Hello."}
VIEWS = {
    "odoo": {"erp_tools": ODOO.api.tools, **STANDARD},
    "generic": {"erp_tools": IN_MEMORY.api.tools, **STANDARD},
    "airline": {"tools": tau_tools("airline")},
    "retail": {"tools": tau_tools("retail")},
}
TYPES = ("string", "integer", "number", "boolean", "array", "object")
KEYWORDS = {"type", "description", "enum", "items", "anyOf", "nullable"}
KEYWORDS |= {"properties", "required", "additionalProperties"}


def view_of(**fields):
    return AgentView("test", 0, "", RecordingDoor(), **fields)


def faults(schema):
    """Yield what smolagents, Inspect, Gemini or a conversion to strict mode refuses or distorts."""
    for name, kind in schema["properties"].items():
        yield from (f"{name} has no {key}" for key in ("type", "description") if key not in kind)
        yield from (f"{name} {fault}" for fault in type_faults(kind))


def type_faults(kind):
    yield from (f"has the keyword {key}" for key in kind.keys() - KEYWORDS)
    if "anyOf" not in kind and kind.get("type") not in TYPES:
        yield "has a value of no single type"
    if kind.get("type") == "object" and not kind.get("properties"):
        yield "has an object with any keys"
    items = [kind.get("items", {})] if kind.get("type") == "array" else []
    for inner in [*items, *kind.get("anyOf", ()), *kind.get("properties", {}).values()]:
        yield from type_faults(inner)


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        ({"type": "string"}, "a has no description"),
        ({"anyOf": [{"type": "string"}, {"type": "number"}]}, "a has no type"),
        ({"type": "array", "items": {}}, "a has a value of no single type"),
        ({"type": "array", "items": {"type": "array"}}, "a has a value of no single type"),
        ({"type": "object"}, "a has an object with any keys"),
        ({"type": "string", "oneOf": []}, "a has the keyword oneOf"),
    ],
)
def test_the_rules_find_each_kind_of_fault(kind, fault):
    assert fault in faults({"properties": {"a": kind}})


async def listed(**fields):
    async with Gateway(ODOO.api, [McpExtension()]) as gateway:
        with gateway.grant_access(view_of(**fields), await gateway.url()) as config:
            async with Client(config["mcp_url"]) as client:
                return {tool.name: tool for tool in (await client.list_tools()).tools}


@pytest.mark.parametrize("name", VIEWS)
async def test_every_tool_keeps_the_rules_for_models_and_over_mcp(name):
    for_models = [t["function"]["parameters"] for t in Toolbox(view_of(**VIEWS[name])).schemas()]
    over_mcp = [tool.input_schema for tool in (await listed(**VIEWS[name])).values()]
    assert len(for_models) == len(over_mcp) > 10
    assert [fault for schema in for_models + over_mcp for fault in faults(schema)] == []
    for schema in over_mcp:
        Draft202012Validator.check_schema(schema)
        assert "additionalProperties" not in json.dumps(schema)  # google-genai crashes on it.
        needed = {name for name, kind in schema["properties"].items() if not kind.get("nullable")}
        assert needed == set(schema["required"])


def test_a_client_that_checks_arguments_itself_lets_ordinary_domains_through():
    tools = {
        t["function"]["name"]: t["function"] for t in Toolbox(view_of(**VIEWS["odoo"])).schemas()
    }
    domain = ["|", ["a", "in", [1, "b", False]], ["c", ">", 1.5], ["d", "=", False]]
    validator = Draft202012Validator(tools["search"]["parameters"])
    assert validator.is_valid({"model": "m", "domain": domain})
    assert not validator.is_valid({"model": "m", "domain": [{"field": "a"}]})


def test_the_schemas_are_no_longer_than_the_manual_says():
    schemas = Toolbox(view_of(erp_tools=ODOO.api.tools)).schemas()
    assert len(json.dumps(schemas, separators=(",", ":"))) < 6600


class Refusing(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_error(400)

    def log_message(self, *_):
        pass


async def sent_tools(model, tools, **credentials):
    """Return the tools of the request that litellm sends to this model's provider."""
    litellm = await load_litellm()
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(litellm.BadRequestError):
            litellm.completion(
                model,
                [{"role": "user", "content": "Hello."}],
                tools=tools,
                api_base=f"http://127.0.0.1:{server.server_port}",
                max_retries=0,
                **(credentials or {"api_key": "test"}),
            )
    return server.sent.get("toolConfig", server.sent)["tools"]


def outline(kind):
    """Return a schema's types alone, which no provider's dialect may change."""
    if "anyOf" in kind:
        return [outline(one) for one in kind["anyOf"]]
    inner = {name: outline(one) for name, one in kind.get("properties", {}).items()}
    items = outline(kind["items"]) if "items" in kind else None
    return kind["type"].lower(), items, inner, kind.get("required") or []


AWS = {"aws_access_key_id": "a", "aws_secret_access_key": "b", "aws_region_name": "us-east-1"}
WIRES = {
    "openai/gpt-4.1": lambda tools: [(t["function"]["parameters"], t["function"]) for t in tools],
    "openai/responses/gpt-5": lambda tools: [(t["parameters"], t) for t in tools],
    "anthropic/claude-sonnet-4-6": lambda tools: [(t["input_schema"], t) for t in tools],
    "gemini/gemini-2.5-pro": lambda tools: [
        (t["parameters"], t) for t in tools[0]["function_declarations"]
    ],
    "bedrock/converse/us.anthropic.claude-sonnet-4-6": lambda tools: [
        (t["toolSpec"]["inputSchema"]["json"], t["toolSpec"]) for t in tools
    ],
}


@pytest.mark.parametrize("name", VIEWS)
@pytest.mark.parametrize("model", WIRES)
async def test_litellm_sends_each_provider_the_same_types_and_no_strict_mode(model, name):
    toolbox = Toolbox(view_of(**VIEWS[name]))
    credentials = AWS if model.startswith("bedrock") else {}
    sent = WIRES[model](await sent_tools(model, toolbox.schemas(), **credentials))
    ours = [outline(tool["function"]["parameters"]) for tool in toolbox.schemas()]
    assert [outline(schema) for schema, _ in sent] == ours
    assert {tool.get("strict") for _, tool in sent} == {False if "openai" in model else None}


async def test_mcp_says_which_tools_read_add_or_destroy():
    tools = await listed(**VIEWS["odoo"])
    hints = {name: tool.annotations for name, tool in tools.items()}
    reading = {"find_models", "describe", "search", "read", "group", "read_document", "more"}
    reading |= {"search_attachments", "read_attachment", "read_messages"}
    assert {name for name in hints if hints[name].read_only_hint} == reading
    assert {name for name in hints if hints[name].destructive_hint} == {"write", "delete", "call"}
    assert {name for name in hints if hints[name].idempotent_hint} == reading | {"delete", "finish"}
    assert tools["find_models"].title == "Find models"


async def test_a_benchmarks_tool_is_taken_to_write_unless_it_says_that_it_only_reads():
    own = [Tool("look", "Look.", {}, print, read_only=True), Tool("act", "Act.", {}, print)]
    tools = await listed(tools=[*own, *tau_tools("retail")])
    hints = {name: tool.annotations.read_only_hint for name, tool in tools.items()}
    assert hints["look"] and hints["get_order_details"]
    assert not hints["act"] and not hints["cancel_pending_order"]
    assert tools["look"].input_schema == {"type": "object", "properties": {}}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_unknown_tool_is_an_error_of_the_protocol_that_names_a_known_one(mode):
    async with (
        served(RecordingDoor(), [McpExtension()]) as config,
        Client(config["mcp_url"], mode=mode) as client,
    ):
        with pytest.raises(MCPError, match="finish") as raised:
            await client.call_tool("finnish")
    assert raised.value.code == -32602


async def test_mcp_refuses_an_origin_that_is_not_the_gateways():
    door = RecordingDoor()
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "finish"}}
    async with served(door, [McpExtension()]) as config, httpx.AsyncClient(trust_env=False) as http:

        async def status(**headers):
            return (await http.post(config["mcp_url"], json=body, headers=headers)).status_code

        for origin in ("http://other.test", "null", "http://127.0.0.1:1", f"{config['erp_url']}0"):
            assert await status(origin=origin) == 403
        assert await status(origin="http://other.test", host="other.test") == 403
        assert not door.calls
        assert await status(origin=config["erp_url"]) == 200
    assert len(door.calls) == 1
