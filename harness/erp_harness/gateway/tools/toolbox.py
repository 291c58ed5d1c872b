"""One trial's tools. Whatever a model sends is answered in words, never with an exception."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from pydantic_core import from_json

from erp_harness.core.agent import Action, AgentChannel, AgentView, Observation, Stop, Tool
from erp_harness.core.calls import Json
from erp_harness.core.errors import HarnessError
from erp_harness.core.storage import write_file
from erp_harness.core.suggestions import did_you_mean
from erp_harness.core.usage import Meter
from erp_harness.gateway.tools.pages import Pages
from erp_harness.gateway.tools.schema import Schema, accepted, offered
from erp_harness.gateway.tools.standard import standard_tools

TOOLS_FILE = "tools.json"
HARNESS_FAILED = "Error: the harness has failed, and the trial is over."
"""What a model reads in place of a result."""


@dataclass(frozen=True)
class ToolResult:
    """The text that a model reads after it called a tool."""

    text: str
    understood: bool = True
    """False if no tool ran, because the name or the arguments were wrong."""


class Toolbox:
    """Describes one trial's tools, checks a model's arguments, and runs the tools."""

    def __init__(self, view: AgentView, *, paged: bool = True) -> None:
        self._channel = _DoneTracker(view.door)
        self.view = replace(view, door=self._channel)
        self.pages = Pages()
        pages = self.pages if paged else None
        tools = standard_tools(view, pages) if view.tools is None else view.tools
        self.tools = {tool.name: tool for tool in tools}

    @property
    def done(self) -> bool:
        """Whether a step taken through `view` has found the episode over."""
        return self._channel.done

    def schemas(self) -> list[dict[str, Json]]:
        """Describe the tools in OpenAI's format."""
        return [
            {
                "type": "function",
                "function": {
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": offered(tool.parameters),
                    # Unless told so, OpenAI's Responses API makes optional parameters required.
                    "strict": False,
                },
            }
            for tool in self.tools.values()
        ]

    def store_schemas(self) -> None:
        """Keep the tools' descriptions with the trial, for whoever trains on its messages."""
        if self.view.log_dir:
            write_file(self.view.log_dir / TOOLS_FILE, json.dumps(self.schemas()))

    async def call(self, name: str, arguments: Json) -> ToolResult:
        """Run the named tool. `arguments` is an object, or the JSON text of one."""
        if self.done:
            return ToolResult("Error: the work is over, so this was not done.")
        if (tool := self.tools.get(name)) is None:
            hint = did_you_mean(name, self.tools, f"Tools: {', '.join(self.tools)}.")
            return ToolResult(f"Error: there is no tool {name[:100]!r}. {hint}", understood=False)
        try:
            checked = _validated(tool, parse_arguments(arguments))
        except ValueError as error:
            return ToolResult(f"Error: {name}: {str(error)[:300]}", understood=False)
        try:
            return ToolResult(await tool.run(self.view, checked))
        except HarnessError:
            raise
        except Exception as error:
            raise HarnessError(f"The tool {name} failed: {error!r}") from error


def parse_arguments(arguments: Json) -> dict[str, Json]:
    """Parse a tool's arguments. Raises `ValueError` unless they are an object a trace can hold."""
    try:
        text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
        parsed = _parse_json(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the arguments are not valid JSON ({error})") from None
    if not isinstance(parsed, dict):
        raise ValueError("the arguments must be a JSON object")
    return parsed


def _parse_json(text: str) -> Json:
    parsed = from_json(text.encode(), allow_inf_nan=False)
    json.dumps(parsed, allow_nan=False)  # 1e999 is parsed as infinity.
    return parsed


def _validated(tool: Tool, given: dict[str, Json]) -> dict[str, Json]:
    """Return the arguments if they fit the tool's schema, or else raise `ValueError`.

    Null for an optional parameter means "not given". A list or an object may be sent as JSON text.
    """
    schema = accepted(tool.parameters)
    arguments = {}
    for name, sent in given.items():
        value = _from_text(name, sent, schema["properties"].get(name, {}))
        if value is not None or name in schema.get("required", ()):
            arguments[name] = value
    if error := best_match(Draft202012Validator(schema).iter_errors(arguments)):
        place = ".".join(map(str, error.absolute_path))
        raise ValueError(f"{place}: {error.message}" if place else error.message)
    return arguments


def _from_text(name: str, value: Json, kind: Schema) -> Json:
    """Parse text that stands for a list or an object. Empty text is null.

    In strict mode a model must give every parameter, and may have no other way to leave one out.
    """
    types = kind.get("type", "string")
    types = {types} if isinstance(types, str) else set(types)
    if not isinstance(value, str) or "string" in types or not types & {"array", "object"}:
        return value
    try:
        return _parse_json(value.strip() or "null")
    except ValueError as error:
        raise ValueError(f"{name} is not valid JSON ({error})") from None


class _DoneTracker:
    """Wraps an agent's channel, and remembers whether a step found the episode over."""

    def __init__(self, channel: AgentChannel) -> None:
        self._channel = channel
        self.done = False

    @property
    def meter(self) -> Meter:
        return self._channel.meter

    async def step(self, action: Action) -> Observation:
        observation = await self._channel.step(action)
        self.done = self.done or observation.done
        return observation

    def note(self, message: Mapping[str, Json]) -> None:
        self._channel.note(message)

    def halt(self, why: Stop | Exception) -> None:
        self._channel.halt(why)
