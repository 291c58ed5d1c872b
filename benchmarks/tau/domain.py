"""What the two domains share, and how their methods become an agent's tools."""

import inspect
import json
from collections.abc import Callable, Mapping, MutableMapping
from functools import partial
from typing import Any, ClassVar, TypeVar

from erp_harness import AgentView, Call, Finish, MockERPClient, Tool

from .arithmetic import evaluate

Row = dict[str, Any]
Schema = dict[str, Any]
Method = TypeVar("Method", bound=Callable[..., Any])

TRANSFER = "transfer_to_human_agents"


class Refused(Exception):
    """Its text is τ-bench's, since models and recorded trajectories react to the words."""


def require(condition: object, refusal: str) -> None:
    if not condition:
        raise Refused(refusal)


def field(json_type: str, description: str) -> Schema:
    return {"type": json_type, "description": description}


def text(description: str, *choices: str) -> Schema:
    return field("string", description) | ({"enum": list(choices)} if choices else {})


def record(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def list_of(description: str, item: Schema) -> Schema:
    return field("array", description) | {"items": item}


def tool(method: Method) -> Method:
    """Offers a method to the agent. Its docstring is what the model reads."""
    vars(method)["is_tool"] = True
    return method


def reading_tool(method: Method) -> Method:
    """Offers a method that changes nothing."""
    vars(method)["read_only"] = True
    return tool(method)


class Domain(MockERPClient):
    files: ClassVar[Mapping[str, str]]
    """The data file of each type of entity."""
    parameters: ClassVar[Mapping[str, Schema]] = {
        "expression": text("Numbers with + - * / and parentheses, such as (120 - 35.5) * 2."),
        "thought": text("What you want to think through."),
        "summary": text("What the user needs, for the person who takes over."),
    }
    """Every tool's parameters, by name."""

    def __init_subclass__(cls) -> None:
        cls.operations = frozenset(n for n in dir(cls) if hasattr(getattr(cls, n), "is_tool"))

    def __init__(self, entities: MutableMapping[str, Row]) -> None:
        self.entities = entities

    @classmethod
    def tools(cls) -> list[Tool]:
        tools = []
        for name in sorted(cls.operations):
            method = getattr(cls, name)
            _, *names = inspect.signature(method).parameters
            schema = record(**{parameter: cls.parameters[parameter] for parameter in names})
            purpose, reads = " ".join(method.__doc__.split()), hasattr(method, "read_only")
            tools.append(Tool(name, purpose, schema, partial(_use, name), read_only=reads))
        return tools

    def fetch(self, entity_type: str, entity_id: str, refusal: str | None = None) -> Row:
        key = f"{entity_type}:{entity_id}"
        found = isinstance(entity_id, str) and key in self.entities
        require(found, refusal or f"{entity_type} not found")
        return self.entities[key]

    @reading_tool
    def get_user_details(self, user_id: str) -> Row:
        """Read a user's profile, with their payment methods and the ids of their purchases."""
        return self.fetch("user", user_id)

    @reading_tool
    def calculate(self, expression: str) -> str:
        """Work out an arithmetic expression, to two decimal places."""
        return str(round(evaluate(expression), 2))

    @reading_tool
    def think(self, thought: str) -> str:
        """Reason about a hard step. The thought is only logged: nothing is looked up or changed."""
        return ""

    @tool
    def transfer_to_human_agents(self, summary: str) -> str:
        """Hand the user over to a person, which ends the conversation. Do so only if the user
        asks for one, or if your tools cannot deal with the request."""
        return "Transfer successful"


async def _use(name: str, view: AgentView, arguments: Row) -> str:
    reply = (await view.step(Call(method=name, kwargs=arguments))).reply
    if name == TRANSFER:
        await view.step(Finish())
    if reply.error:
        return f"Error: {reply.error.message}"
    return reply.value if isinstance(reply.value, str) else json.dumps(reply.value)
