"""`mcp_url`: a trial's tools over MCP's streamable HTTP, served by the official SDK."""

import asyncio
import importlib
from typing import TYPE_CHECKING, Any

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from erp_harness.core.agent import AgentView
from erp_harness.gateway.extension import Extension

if TYPE_CHECKING:
    from mcp.server import Server

    from erp_harness.gateway.tools.toolbox import Toolbox


class McpExtension(Extension):
    """Serves a trial's tools to MCP clients."""

    name = "mcp"

    def __init__(self) -> None:
        self._serving: tuple[AgentView, Server[Any]] | None = None

    async def respond(self, view: AgentView, request: Request) -> ASGIApp:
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


def _server(toolbox: "Toolbox") -> "Server[Any]":
    """Build an MCP server that lists and calls the toolbox's tools."""
    from mcp import types
    from mcp.server import Server

    async def list_tools(context: Any, request: Any) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(name=t.name, description=t.description, input_schema=dict(t.parameters))
                for t in toolbox.tools.values()
            ]
        )

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text = (await toolbox.call(request.name, request.arguments)).text
        except Exception as error:
            # The SDK would report it to the client alone, and the agent would get the blame.
            toolbox.view.door.halt(error)
            text = "Error: the harness has failed, and the trial is over."
        return types.CallToolResult(
            content=[types.TextContent(text=text)], is_error=text.startswith("Error:")
        )

    return Server(
        "erp-harness",
        instructions=toolbox.view.policy,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
