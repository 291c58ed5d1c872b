"""One trial's tools. Whatever a model sends is answered in words, never with an exception."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from pydantic_core import from_json

from erp_harness.core.agent import Action, AgentChannel, AgentView, Observation, Stop, Tool
from erp_harness.core.calls import Json
from erp_harness.core.errors import HarnessError
from erp_harness.core.suggestions import did_you_mean
from erp_harness.core.usage import Meter
from erp_harness.gateway.tools.standard import standard_tools


@dataclass(frozen=True)
class ToolResult:
    """The text that a model reads after it called a tool."""

    text: str
    understood: bool = True
    """False if no tool ran, because the name or the arguments were wrong."""


class Toolbox:
    """Describes one trial's tools, checks a model's arguments, and runs the tools."""

    def __init__(self, view: AgentView) -> None:
        self._channel = _DoneTracker(view.door)
        self.view = replace(view, door=self._channel)
        tools = standard_tools(view) if view.tools is None else view.tools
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
                    "parameters": dict(tool.parameters),
                },
            }
            for tool in self.tools.values()
        ]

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
        parsed = from_json(text.encode().strip() or b"{}", allow_inf_nan=False)
        json.dumps(parsed, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the arguments are not valid JSON ({error})") from None
    if not isinstance(parsed, dict):
        raise ValueError("the arguments must be a JSON object")
    return parsed


def _validated(tool: Tool, given: dict[str, Json]) -> dict[str, Json]:
    """Return the arguments if they fit the tool's schema, or else raise `ValueError`.

    Two habits of models are accepted: null for "not given", and a list or object sent as text.
    """
    properties = tool.parameters.get("properties", {})
    required = tool.parameters.get("required", ())
    arguments = {name: v for name, v in given.items() if v is not None or name in required}
    for name, value in arguments.items():
        if isinstance(value, str) and properties.get(name, {}).get("type") in ("array", "object"):
            with suppress(ValueError):
                arguments[name] = parse_arguments(f'{{"value": {value}}}')["value"]
    if error := best_match(Draft202012Validator(dict(tool.parameters)).iter_errors(arguments)):
        place = ".".join(map(str, error.absolute_path))
        raise ValueError(f"{place}: {error.message}" if place else error.message)
    return arguments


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
