"""`tools_url`: POST a tool's arguments to /<its name>, for a program that has no MCP client."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from erp_harness.core.agent import AgentView
from erp_harness.gateway.bodies import json_response
from erp_harness.gateway.extension import Extension
from erp_harness.gateway.tools.toolbox import Toolbox


class ToolsExtension(Extension):
    name = "tools"

    async def respond(self, view: AgentView, request: Request) -> Response:
        toolbox, name = Toolbox(view, paged=False), request.scope["path"].strip("/")
        if request.method == "GET" and not name:
            return JSONResponse(toolbox.schemas())
        if request.method != "POST":
            usage = "POST a tool's arguments as a JSON object to tools_url/<the tool's name>."
            return JSONResponse({"error": usage}, 405, {"Allow": "POST"})
        result = await toolbox.call(name, (await request.body()).decode(errors="replace"))
        status = 200 if result.understood else 400
        return json_response({"text": result.text, "done": toolbox.done}, status)
