"""`user_url`: POST {"message": ...} to get {"reply": ..., "done": ...}."""

from collections.abc import Mapping

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from erp_harness.core.agent import AgentView, Say
from erp_harness.core.calls import Json
from erp_harness.gateway.extension import Extension


class _MessageBody(BaseModel):
    message: str


class UserExtension(Extension):
    name = "user"

    def config(self, view: AgentView, url: str) -> Mapping[str, Json]:
        return {"user_url": None if view.opening is None else url}

    async def respond(self, view: AgentView, request: Request) -> Response:
        if view.opening is None:
            return JSONResponse({"error": "This problem has no user to talk to."}, 404)
        if request.method == "GET":
            return JSONResponse({"opening": view.opening})
        try:
            said = _MessageBody.model_validate_json(await request.body())
        except ValidationError:
            return JSONResponse({"error": 'POST a JSON object like {"message": "Hello"}.'}, 400)
        heard = await view.step(Say(said.message))
        return JSONResponse({"reply": heard.text, "done": heard.done})
