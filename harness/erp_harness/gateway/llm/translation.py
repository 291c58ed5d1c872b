"""Sends a chat request to a provider that does not speak the agent's API, losing nothing.

litellm reads addresses, keys and callbacks from its keyword arguments, and silently leaves out
much that it does not know. So it is given only what it is known to pass on.
"""

import copy
import re
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from erp_harness.core.calls import Json
from erp_harness.gateway.llm.api import ApiError, Body, Refused, as_content, as_parts, without
from erp_harness.models.prompts import prompt
from erp_harness.models.relay import CHAT, Relay
from erp_harness.models.replies import Answer, Message, has_blocks, restore_message, to_answer
from erp_harness.models.tool_ids import send_with_valid_ids

# Parameters of the other APIs, which a chat server would ignore.
_UNTRANSLATED = ("truncation", "text", "reasoning", "max_tool_calls", "context_management")
# What litellm passes on beyond OpenAI's parameters, by the start of a provider's name.
_OWN_PARAMETERS = {
    "anthropic": ("top_k", "output_config", "inference_geo"),
    "bedrock": ("top_k",),
    "gemini": ("top_k", "safety_settings", "top_logprobs"),
    "vertex_ai": ("top_k", "safety_settings"),
    "ollama": ("top_k", "min_p", "typical_p", "num_ctx", "repeat_penalty", "repeat_last_n"),
}
# Values that ask for what a provider does anyway.
_DEFAULTS = {
    "n": (1,),
    "logprobs": (False,),
    "store": (False,),
    "frequency_penalty": (0,),
    "presence_penalty": (0,),
    "parallel_tool_calls": (True,),
    "tool_choice": ("auto",),
    "service_tier": ("auto", "default"),
    "reasoning_effort": ("none",),
    "modalities": (["text"],),
    "response_format": ({"type": "text"},),
    "thinking": ({"type": "disabled"},),
}
_MESSAGE_FIELDS = (
    *("role", "content", "name", "tool_calls", "tool_call_id", "function_call", "cache_control"),
    *("reasoning_content", "thinking_blocks", "provider_specific_fields", "annotations", "parsed"),
)
_CONVERTERS = re.compile(r"transform_request|convert_messages|messages_pt")
_BAD_REQUEST = (Exception, AttributeError, IndexError, KeyError, TypeError, ValueError)


@dataclass(frozen=True)
class ChatRequest:
    """A chat request that the provider takes whole: as it is, or else through litellm."""

    relay: Relay
    body: Body
    direct: bool

    async def send(self, address: Body, headers: Mapping[str, str]) -> Answer:
        if self.direct and (answer := await self.relay.post(CHAT, self.body, headers)):
            return answer
        beta = {name: headers[name] for name in headers.keys() & {"anthropic-beta"}}
        takes_beta = beta and (self.relay.provider == "anthropic" or "claude" in self.relay.name)
        arguments = address | ({"extra_headers": beta} if takes_beta else {})
        return await send_with_valid_ids(partial(self._complete, arguments), self.body["messages"])

    async def _complete(self, arguments: Body, messages: list[Message]) -> Answer:
        raw = arguments["logger_fn"]
        # Some of litellm's translations edit what they are given.
        request = copy.deepcopy(self.body | {"messages": messages}) | arguments
        try:
            response = await self.relay.litellm.acompletion(**request, drop_params=False)
        except Exception as error:
            if has_blocks(raw.reply):
                return Answer(raw.reply, self.relay.usage(CHAT, raw.reply))
            # litellm reports a request that it cannot translate as the provider's failure.
            if raw.request is None and (cause := _untranslatable(error)):
                raise ApiError(400, "invalid_request", str(cause)) from None
            raise
        return restore_message(to_answer(response), raw.reply)


def _untranslatable(error: BaseException | None) -> BaseException | None:
    """Return the cause of litellm's error, if it arose in converting the request."""
    if error is None:
        return None
    frames = traceback.walk_tb(error.__traceback__)
    converting = any(_CONVERTERS.search(frame.f_code.co_name) for frame, _ in frames)
    own = converting and type(error) in _BAD_REQUEST and error.__context__ is None
    return error if own else _untranslatable(error.__context__)


def translate(relay: Relay, chat: Body, *, converted: bool) -> ChatRequest:
    """Prepare a chat request, `converted` from another API or not. Raises `Refused`."""
    # For OpenAI itself, litellm knows which of its models need other names, or the other API.
    direct = relay.speaks(CHAT) and not relay.is_openai
    supported = relay.litellm.get_supported_openai_params(relay.name, relay.provider) or ()
    lost = f"it cannot be passed on to {relay.provider}'s {relay.name}"
    parameters = without(chat, "model", "messages")
    messages = _with_media_after_results(chat["messages"])
    _check_messages(relay, messages, lost, direct=direct)
    for tool in parameters.get("tools") or ():
        if "function" not in tool or without(tool, "type", "function", "cache_control"):
            raise Refused(f"tools ({tool.get('type')})", lost)
    if converted:
        for name in parameters.keys() & _UNTRANSLATED:
            if direct or name not in supported or name == "text":
                raise Refused(name, lost)
        if direct or "thinking" not in supported:
            parameters = _with_effort_for_thinking(parameters)
    if not direct:
        # Frameworks send it unasked. A model without the parameter is told in words.
        level = parameters.pop("verbosity", None) if "verbosity" not in supported else None
        if level not in (None, "medium"):
            wish = prompt(__file__, "verbosity", level=level)
            messages.insert(0, {"role": "system", "content": wish})
        parameters = _litellm_arguments(relay, parameters, supported, lost)
    return ChatRequest(relay, {**parameters, "messages": messages}, direct)


def _with_media_after_results(messages: list[Message]) -> list[Message]:
    """Move the images and files of tool results, which may hold only text, to a user's message."""
    moved: list[Message] = []
    media: list[Body] = []
    for message, following in zip(messages, [*messages[1:], {"role": None}], strict=True):
        if message["role"] == "tool" and isinstance(parts := message.get("content"), list):
            media += [part for part in parts if part["type"] != "text"]
            texts = [part for part in parts if part["type"] == "text"]
            message = {**message, "content": as_content(texts) or "(see the next message)"}
        moved.append(message)
        if media and following["role"] != "tool":
            moved.append({"role": "user", "content": media})
            media = []
    return moved


def _check_messages(relay: Relay, messages: list[Message], lost: str, *, direct: bool) -> None:
    whole = direct or _speaks_like_openai(relay)
    media = {"image_url"} if relay.provider.startswith("ollama") else {"image_url", "file"}
    if whole or "gemini" in relay.name:
        media |= {"input_audio", "video_url"}
    for message in messages:
        for field, value in without(message, *_MESSAGE_FIELDS).items():
            if value and (field == "encrypted_content" or not whole):
                raise Refused(f"{field} in a message", lost)
        allowed = {"user": media, "assistant": {"thinking", "redacted_thinking"}}
        for part in as_parts(message.get("content")):
            if part["type"] not in {"text", *allowed.get(message["role"], ())}:
                raise Refused(f"{part['type']} in a message", lost)


def _with_effort_for_thinking(parameters: Body) -> Body:
    """Replace Anthropic's budget for thinking by the nearest of OpenAI's efforts."""
    thinking = parameters.get("thinking") or {}
    effort = "none" if thinking.get("type") == "disabled" else None
    if budget := thinking.get("budget_tokens"):
        effort = "low" if budget < 4096 else "medium" if budget < 16384 else "high"
    return without({"reasoning_effort": effort, **parameters}, "thinking")


def _litellm_arguments(relay: Relay, parameters: Body, supported: Json, lost: str) -> Body:
    """Return parameters as litellm's keyword arguments, and refuse any that it would lose."""
    own = next((n for start, n in _OWN_PARAMETERS.items() if relay.provider.startswith(start)), ())
    arguments = {name: item for name, item in parameters.items() if name in (*supported, *own)}
    if relay.provider == "gemini" and "top_logprobs" in arguments:
        arguments["allowed_openai_params"] = ["top_logprobs"]
    translated = _translated(relay, arguments)
    for name, value in parameters.items():
        if value in (*_DEFAULTS.get(name, ()), [], {}):
            continue
        if name not in arguments and _speaks_like_openai(relay):
            arguments.setdefault("extra_body", {})[name] = value
        elif name == "prompt_cache_options" and not value.get("prewarm"):
            continue  # It changes no reply, and pydantic-ai sends it unasked.
        elif name not in arguments or _is_ignored(relay, arguments, name, translated):
            raise Refused(name, lost)
    return arguments


def _is_ignored(relay: Relay, arguments: Body, name: str, translated: Body) -> bool:
    """Whether litellm translates a request the same way without one of its parameters."""
    if name in ("tools", "max_tokens", "max_completion_tokens", "temperature"):
        return False  # Always passed on, though perhaps equal to a value that litellm fills in.
    try:
        return _translated(relay, without(arguments, name, "extra_body")) == translated
    except Refused:
        return False


def _translated(relay: Relay, arguments: Body) -> Body:
    place = {"model": relay.name, "custom_llm_provider": relay.provider, "drop_params": False}
    try:
        translated = relay.litellm.get_optional_params(**place, **copy.deepcopy(arguments))
    except (relay.litellm.BadRequestError, ValueError) as error:
        cause = str(error).split("To drop")[0].partition(": ")[2] or str(error)
        name = next((name for name in arguments if re.search(rf"\b{name}\b", cause)), "a parameter")
        raise Refused(name, cause.strip(". \n")) from None
    # These stay within litellm.
    unsent = ["json_mode", *(["parallel_tool_calls"] if "gemini" in relay.name else [])]
    return without(translated, *unsent)


def _speaks_like_openai(relay: Relay) -> bool:
    """Whether litellm sends messages as they are, and merges `extra_body` into the request."""
    like = ("openai", "azure", "mistral", *relay.litellm.openai_compatible_providers)
    return relay.provider in like and "claude" not in relay.name
