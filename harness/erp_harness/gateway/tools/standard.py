"""The tools that a trial has unless its benchmark brings its own."""

import asyncio

from erp_harness.core.agent import AgentView, Finish, Say, Tool, Wait
from erp_harness.core.calls import Json
from erp_harness.gateway.tools.pages import Pages
from erp_harness.gateway.tools.schema import ACCEPTS, TEXT, described, parameters
from erp_harness.problems.documents import Unreadable, document_text


def standard_tools(view: AgentView, pages: Pages | None) -> list[Tool]:
    """Return the ERP's tools, plus those to read documents, turn pages, talk, wait and finish."""
    tools = list(view.erp_tools)
    if view.documents:
        purpose = f"Read one of these documents as text: {', '.join(view.documents)}"
        schema = parameters({"name": described("File name")})
        tools.append(Tool("read_document", purpose, schema, _read_document, read_only=True))
    talk = [] if view.opening is None else [TALK]
    wait = [WAIT] if view.can_wait else []
    tools = [*map(pages.paged, tools), pages.tool] if pages else tools
    return [*tools, *talk, *wait, FINISH]


async def _read_document(view: AgentView, arguments: dict[str, Json]) -> str:
    if (content := view.documents.get(arguments["name"])) is None:
        return f"Error: there is no such document. Documents: {', '.join(view.documents)}."
    try:
        return await asyncio.to_thread(document_text, arguments["name"], content)
    except Unreadable as error:
        return f"Error: this document {error}"


async def _message_user(view: AgentView, arguments: dict[str, Json]) -> str:
    heard = await view.step(Say(arguments["message"]))
    return f"{heard.text}\n[The user has left.]".strip() if heard.done else heard.text


async def _wait(view: AgentView, arguments: dict[str, Json]) -> str:
    # In strict mode a model gives every parameter, and an empty text for one that it does not mean.
    seen = await view.step(Wait(**{name: value for name, value in arguments.items() if value}))
    return f"Error: {seen.reply.error.message}" if seen.reply.error else seen.text


async def _finish_task(view: AgentView, arguments: dict[str, Json]) -> str:
    answer = arguments.get("answer")
    await view.step(Finish(None if answer is None else str(answer)))
    return "Finished."


TALK = Tool(
    "talk_to_user",
    "Say something to the user, and get their reply.",
    parameters({"message": described("Your words")}),
    _message_user,
    destructive=False,
)
WAIT = Tool(
    "wait",
    "Let time pass, for a while or until a time. With no arguments, until the next morning.",
    parameters(
        {},
        days={"type": "number"},
        hours={"type": "number"},
        minutes={"type": "number"},
        until=described("YYYY-MM-DD, YYYY-MM-DD HH:MM or HH:MM"),
    ),
    _wait,
    destructive=False,
)
FINISH = Tool(
    "finish",
    "End the work, with the answer that was asked for and nothing else. The user does not see it.",
    parameters(
        {}, answer=described("The answer", {**TEXT, ACCEPTS: {"type": ["string", "number"]}})
    ),
    _finish_task,
    destructive=False,
    idempotent=True,
)
