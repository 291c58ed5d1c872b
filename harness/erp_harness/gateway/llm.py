"""`llm_url`: OpenAI's chat API in front of the run's model. The provider's key stays outside."""

import json
import time
import uuid
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from erp_harness.core.agent import AgentView
from erp_harness.core.calls import Json
from erp_harness.core.errors import HarnessError
from erp_harness.gateway.extension import Extension
from erp_harness.models.budget import TrialLimitReached
from erp_harness.models.failures import RequestRejected
from erp_harness.models.model import Completion, Message
from erp_harness.models.run_models import RunModels


class _TextPart(BaseModel):
    type: Literal["text"]
    text: str
    cache_control: dict[str, str] | None = None


class _FunctionCall(BaseModel):
    name: str
    arguments: str = "{}"


class _ToolCall(BaseModel):
    id: str
    type: Literal["function"] = "function"
    function: _FunctionCall
    provider_specific_fields: dict[str, Json] | None = None


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[_TextPart] | None = None
    name: str | None = None
    tool_calls: list[_ToolCall] | None = None
    tool_call_id: str | None = None
    reasoning_content: str | None = None
    thinking_blocks: list[dict[str, Json]] | None = None
    provider_specific_fields: dict[str, Json] | None = None

    def identity(self) -> int:
        """Return a hash that is equal for a reply and for the copy that a client sends back."""
        calls = [call.id for call in self.tool_calls or ()]
        return hash((self.role, str(self.content or ""), self.tool_call_id, *calls))


class _FunctionSchema(BaseModel):
    name: str
    description: str | None = None
    parameters: dict[str, Json] | None = None
    strict: bool | None = None


class _Tool(BaseModel):
    type: Literal["function"]
    function: _FunctionSchema


class _ChatRequest(BaseModel):
    """The fields of a chat request that are passed on to litellm. All others are dropped.

    litellm takes addresses and keys as parameters, fetches images by their address and calls MCP
    servers named among the tools. Each would let an agent reach beyond its container.
    """

    model_config = ConfigDict(allow_inf_nan=False)

    messages: list[_Message] = Field(min_length=1)
    tools: list[_Tool] | None = None
    tool_choice: str | _Tool | None = None
    parallel_tool_calls: bool | None = None
    response_format: dict[str, Json] | None = None
    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    stop: str | list[str] | None = None
    reasoning_effort: str | None = None
    max_tokens: PositiveInt | None = None
    max_completion_tokens: PositiveInt | None = None
    stream: bool | None = None

    def parameters(self) -> dict[str, Json]:
        given = self.model_dump(exclude_none=True, exclude={"stream", "max_completion_tokens"})
        if self.max_completion_tokens:
            given["max_tokens"] = self.max_completion_tokens
        return given


class LlmExtension(Extension):
    """Serves the run's model to the agent, and counts its use against the trial's limits."""

    name = "llm"

    def __init__(self, models: RunModels) -> None:
        self._models = models
        self._view: AgentView | None = None
        self._recorded: set[tuple[int, int]] = set()

    def config(self, view: AgentView, url: str) -> Mapping[str, Json]:
        return {"llm_url": url, "llm_model": self._models.agent.name}

    async def respond(self, view: AgentView, request: Request) -> Response:
        route = (request.method, request.scope["path"].removeprefix("/v1").rstrip("/"))
        if route == ("GET", "/models"):
            model = {"id": self._models.agent.name, "object": "model", "created": 0, "owned_by": ""}
            return JSONResponse({"object": "list", "data": [model]})
        if route != ("POST", "/chat/completions"):
            return _error(404, "not_found", "Only POST /chat/completions and GET /models exist.")
        try:
            chat = _ChatRequest.model_validate_json(await request.body())
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            return _error(400, "invalid_request", f"{place}: {first['msg']}")
        return await self._complete(view, chat)

    async def _complete(self, view: AgentView, chat: _ChatRequest) -> Response:
        for position, message in enumerate(chat.messages):
            self._record_once(view, position, message)
        try:
            completion = await self._models.step(view, **chat.parameters())
        except RequestRejected as rejection:
            # The request was the agent's own, and an agent may recover: by shortening it, say.
            overflow = rejection.stop is not None and rejection.stop.reason == "context"
            code = "context_length_exceeded" if overflow else "invalid_request"
            return _error(400, code, str(rejection))
        except (TrialLimitReached, HarnessError) as error:
            view.door.halt(error.stop if isinstance(error, TrialLimitReached) else error)
            return _error(403, "trial_over", str(error))
        self._record_once(view, len(chat.messages), _Message.model_validate(completion.message))
        return _reply(self._models.agent.name, completion, stream=bool(chat.stream))

    def _record_once(self, view: AgentView, position: int, message: _Message) -> None:
        """Add a message to the trace, unless an earlier request already held it."""
        if view is not self._view:
            self._view, self._recorded = view, set()
        if (key := (position, message.identity())) not in self._recorded:
            self._recorded.add(key)
            view.door.note(message.model_dump(exclude_none=True))


def _error(status: int, code: str, message: str) -> Response:
    error = {"message": message, "type": "invalid_request_error", "code": code}
    return JSONResponse({"error": error}, status)


def _reply(model: str, completion: Completion, *, stream: bool) -> Response:
    """Build OpenAI's response for a completion. A stream has the whole reply in one chunk."""
    usage = completion.usage
    choice: Message = {"index": 0, "finish_reason": completion.finish_reason}
    body = {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion.chunk" if stream else "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [choice],
        "usage": {
            "prompt_tokens": usage.input_tokens,
            "completion_tokens": usage.output_tokens,
            "total_tokens": usage.tokens,
        },
    }
    if not stream:
        choice["message"] = completion.message
        return JSONResponse(body)
    choice["delta"] = dict(completion.message)
    if calls := completion.message.get("tool_calls"):
        choice["delta"]["tool_calls"] = [{**call, "index": n} for n, call in enumerate(calls)]
    return Response(f"data: {json.dumps(body)}\n\ndata: [DONE]\n\n", media_type="text/event-stream")
