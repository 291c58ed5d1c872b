"""`mcp_url`: a trial's tools over MCP's streamable HTTP, served by the official SDK."""

import asyncio
import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from erp_harness.core.agent import AgentView, Tool
from erp_harness.core.calls import Json
from erp_harness.gateway.extension import Extension
from erp_harness.gateway.tools.schema import offered_over_mcp

if TYPE_CHECKING:
    from mcp import types
    from mcp.server import Server

    from erp_harness.gateway.tools.toolbox import Toolbox


class McpExtension(Extension):
    """Serves a trial's tools to MCP clients."""

    name = "mcp"

    def __init__(self) -> None:
        self._serving: tuple[AgentView, Server[Any]] | None = None
        self._origins: set[str] = set()

    def config(self, view: AgentView, url: str) -> Mapping[str, Json]:
        address = urlsplit(url)
        self._origins.add(f"{address.scheme}://{address.netloc}")
        return super().config(view, url)

    async def respond(self, view: AgentView, request: Request) -> ASGIApp:
        # The Host header is no guide: a page whose name resolves to the gateway sends its own.
        if not self._origins.issuperset(request.headers.getlist("origin")):
            raise HTTPException(403, "The Origin header is not the gateway's. Leave it out.")
        if self._serving is None:
            with view.door.meter.paused():
                await asyncio.to_thread(importlib.import_module, "mcp.server")
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from erp_harness.gateway.tools.toolbox import Toolbox

        if self._serving is None or self._serving[0] is not view:
            self._serving = view, _server(Toolbox(view))
        # Without sessions, nothing of the SDK's outlives a request, let alone a trial.
        sessions = StreamableHTTPSessionManager(
            self._serving[1], stateless=True, json_response=True
        )

        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            async with sessions.run():
                await sessions.handle_request(scope, receive, send)

        return serve


def _listed(tool: Tool) -> "types.Tool":
    """Describe a tool to MCP clients, with the hints by which they ask for approval or retry."""
    from mcp import types

    title = tool.name.replace("_", " ").capitalize()
    return types.Tool(
        name=tool.name,
        title=title,
        description=tool.description,
        input_schema=offered_over_mcp(tool.parameters),
        annotations=types.ToolAnnotations(
            title=title,
            read_only_hint=tool.read_only,
            destructive_hint=tool.destructive and not tool.read_only,
            idempotent_hint=tool.idempotent or tool.read_only,
        ),
    )


def _server(toolbox: "Toolbox") -> "Server[Any]":
    """Build an MCP server that lists and calls the toolbox's tools."""
    from mcp import MCPError, types
    from mcp.server import Server

    async def list_tools(context: Any, request: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_listed, toolbox.tools.values())))

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text = (await toolbox.call(request.name, request.arguments)).text
        except Exception as error:
            # The SDK would report it to the client alone, and the agent would get the blame.
            toolbox.view.door.halt(error)
            text = "Error: the harness has failed, and the trial is over."
        if request.name not in toolbox.tools:
            raise MCPError(types.INVALID_PARAMS, text)
        return types.CallToolResult(
            content=[types.TextContent(text=text)], is_error=text.startswith("Error:")
        )

    return Server(
        "erp-harness",
        instructions=toolbox.view.policy,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
