"""The model writes each action as JSON in its text, so it needs no support for tool calls."""

import json
import re

from erp_harness.agents.strategies.conversation import Conversation
from erp_harness.core.calls import Json
from erp_harness.gateway.tools.schema import described, parameters
from erp_harness.gateway.tools.standard import TALK
from erp_harness.gateway.tools.toolbox import parse_arguments
from erp_harness.models.prompts import prompt

_RESPOND = "respond"
_LABEL = re.compile(r"\bAction\W{0,3}:[^{]{0,20}(?=\{)", re.IGNORECASE)
_FORM = 'Error: no action found. End with: Action: {"name": "<tool>", "arguments": {...}}'


class Act(Conversation):
    thought = ""
    """What the model is to write before the action."""

    def instructions(self) -> str:
        tools = [
            {key: schema["function"][key] for key in ("name", "description", "parameters")}
            for schema in self.toolbox.schemas()
        ]
        if "finish" not in self.toolbox.tools or self.view.opening is not None:
            tools = [tool for tool in tools if tool["name"] != TALK.name]
            tools.append(
                {
                    "name": _RESPOND,
                    "description": TALK.description,
                    "parameters": parameters({"content": described("Your words")}),
                }
            )
        listed = "\n".join(json.dumps(tool, ensure_ascii=False) for tool in tools)
        return prompt(__file__, "text_tools", tools=listed, thought=self.thought)

    async def turn(self) -> bool:
        action = parse_action((await self.ask()).text)
        if action is None:
            self.tell(_FORM)
            return False
        name, arguments = action
        if name == _RESPOND and name not in self.toolbox.tools:
            return await self._respond(arguments)
        result = await self.toolbox.call(name, arguments)
        self.tell(f"Result of {name}:\n{result.text}")
        return result.understood

    async def _respond(self, arguments: Json) -> bool:
        try:
            content = parse_arguments(arguments).get("content")
        except ValueError:
            content = None
        if not isinstance(content, str) or not content.strip():
            self.tell(f"Error: {_RESPOND} takes your words as the text in its argument content.")
            return False
        await self.speak(content)
        return True


class React(Act):
    """Like `Act`, but the model writes a thought before each action. The user never sees it."""

    thought = "Thought:\n<one line on what you know and what to do next>\n"


def parse_action(text: str) -> tuple[str, Json] | None:
    """Return the first action's name and arguments. Later ones rest on made-up results."""
    label = _LABEL.search(text)
    start = label.end() if label else text.find("{")
    try:
        action, _ = json.JSONDecoder(strict=False).raw_decode(text, max(start, 0))
    except (ValueError, RecursionError):
        return None
    name = action.get("name") if isinstance(action, dict) else None
    if not isinstance(name, str) or not name.isprintable():
        return None
    return name, action.get("arguments")
