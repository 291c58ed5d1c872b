"""Reads a provider's reply: whether it failed under status 200, what it says, and what it used."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from erp_harness.core.agent import Stop
from erp_harness.core.calls import Json
from erp_harness.core.usage import Usage
from erp_harness.models import wordings
from erp_harness.models.error_bodies import error_body, reason_in
from erp_harness.models.failures import FailedReply, RequestRejected, UnusableReply
from erp_harness.models.thoughts import without_thoughts

Message: TypeAlias = dict[str, Json]
"""In OpenAI's chat format, with whatever else the provider needs to be given back."""

_REASON_KEYS = (
    "finish_reason",
    "native_finish_reason",
    "finishReason",
    "stop_reason",
    "stopReason",
)
# Any reply may have these, so they say nothing of why it failed.
_USUAL_FIELDS = ("id", "object", "created", "model", "usage", "prompt_filter_results")
_TEXT_BLOCKS = ("text", "output_text")
_BROKEN_OFF = {"error", "network_error", "abort", "insufficient_system_resource", "failed"}


@dataclass(frozen=True)
class Answer:
    """A provider's reply in the JSON of its API, with the tokens and money that it used."""

    body: dict[str, Json]
    usage: Usage


@dataclass(frozen=True)
class Completion:
    """A model's reply to one request, with the tokens and money that it used."""

    message: Message
    finish_reason: str
    usage: Usage

    @property
    def text(self) -> str:
        """What the model said, without its private reasoning."""
        content = self.message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type") in _TEXT_BLOCKS)
        return without_thoughts(str(content))


class RawExchange:
    """Keeps the request and the reply as on the wire, as litellm's translation loses some of both.

    It is given to litellm as `logger_fn`.
    """

    request: Json = None
    reply: Json = None

    def __call__(self, details: dict[str, Any]) -> None:
        if details.get("log_event_type") == "pre_api_call":
            self.request, self.reply = details["additional_args"].get("complete_input_dict"), None
        elif details.get("log_event_type") == "post_api_call":
            self.reply = details.get("original_response")
            with suppress(TypeError, ValueError):
                self.reply = json.loads(self.reply)

    def failure(self, raised: Exception) -> Exception:
        """Return the failure behind what litellm raised. It calls an unreadable 200 a 422."""
        if isinstance(self.reply, dict) and reason_in(self.reply) and not error_body(raised):
            return failure_in(self.reply) or _without_content(self.reply)
        is_unreadable = self.reply is not None and getattr(raised, "status_code", None) == 422
        return failure_in(self.reply) or (FailedReply(str(raised)) if is_unreadable else raised)


def failure_in(body: Json) -> FailedReply | None:
    """Return the failure that a reply of any API reports, although its status was 200."""
    if not isinstance(body, dict):
        return None
    reasons = _reasons(body)
    for part in (body, *_choices(body)):
        error = part if part.get("object") == "error" else part.get("error")
        if any(error.values()) if isinstance(error, dict) else error:
            code = str(error.get("code")) if isinstance(error, dict) else ""
            status = int(code) if code.isdecimal() and 400 <= int(code) < 600 else 500
            return FailedReply(" ".join([json.dumps(error, ensure_ascii=False), *reasons]), status)
    if _BROKEN_OFF & {reason.lower() for reason in reasons}:
        return FailedReply(f"The reply was broken off ({', '.join(reasons)}).")
    if "choices" in body and not _choices(body):
        return _without_content(body)
    return None


def _without_content(body: dict[str, Json]) -> FailedReply:
    """Return the failure of a reply that holds no message. Its other fields may say why."""
    rest = {name: value for name, value in body.items() if value and name not in _USUAL_FIELDS}
    why = json.dumps(rest, ensure_ascii=False) if rest else ""
    return FailedReply(f"The reply has no choices. {why}".strip())


def to_answer(response: Any) -> Answer:
    """Convert the reply of litellm's `acompletion` or `aembedding`."""
    body = response.model_dump(exclude_none=True, warnings=False)
    # litellm gives 0 as well as None for a model whose price it does not know.
    return Answer(body, usage_in(body, response._hidden_params.get("response_cost") or None))


def usage_in(body: Json, cost: float | None = None) -> Usage:
    """Count the tokens of a chat completion, or of a reply of Gemini's."""
    counts = body.get("usage") or body.get("usageMetadata") or {}
    read = counts.get("prompt_tokens") or counts.get("promptTokenCount") or 0
    total = counts.get("total_tokens") or counts.get("totalTokenCount") or 0
    return Usage(
        model_calls=1,
        input_tokens=read,
        # xAI and Gemini count reasoning only in the total.
        output_tokens=max(counts.get("completion_tokens") or 0, total - read),
        cached_tokens=(counts.get("prompt_tokens_details") or {}).get("cached_tokens") or 0,
        reasoning_tokens=(counts.get("completion_tokens_details") or {}).get("reasoning_tokens")
        or 0,
        cost=cost,
    )


def restore_message(answer: Answer, raw: Json) -> Answer:
    """Give a chat reply the message as its server wrote it, which is how it must be sent back.

    litellm moves a signature that it does not know, renames reasoning, and merges stop reasons.
    """
    if not isinstance(raw, dict) or not _choices(answer.body):
        return answer
    choice = answer.body["choices"][0]
    choice["native_finish_reason"] = " ".join(_reasons(raw)) or None
    if _choices(raw) and isinstance(written := _choices(raw)[0].get("message"), dict):
        read = {key: choice["message"].get(key) for key in ("role", "tool_calls")}
        choice["message"] = {k: v for k, v in (written | read).items() if v not in (None, [])}
    return answer


def to_completion(answer: Answer) -> Completion:
    """Read a chat reply. Raises `RequestRejected` if it is blocked, malformed or out of context."""
    choice = answer.body["choices"][0]
    given = {"content": None, **choice["message"]}
    # Half of a surrogate pair could be neither stored nor sent back.
    message = json.loads(json.dumps(given, ensure_ascii=False).encode(errors="replace"))
    extras = message.get("provider_specific_fields") or {}
    if not any(extras.values()):
        message.pop("provider_specific_fields", None)
    reasons = ", ".join(_reasons(answer.body))
    refusal = message.get("refusal") or extras.get("refusal")
    rejection: RequestRejected
    if wordings.FULL_CONTEXT.search(reasons):
        text = f"The model's context is full ({reasons})."
        rejection = RequestRejected(text, Stop(reason="context", detail=text))
    elif wordings.MALFORMED.search(reasons):
        rejection = UnusableReply(f"The model's reply was malformed ({reasons}).", "malformed")
    elif refusal or wordings.BLOCKED.search(reasons):
        why = str(refusal or reasons)[:400]
        rejection = UnusableReply(f"The model's reply was blocked ({why}).", "blocked")
    else:
        return Completion(message, choice.get("finish_reason") or "stop", answer.usage)
    rejection.usage = answer.usage
    raise rejection


def has_blocks(raw: Json) -> bool:
    """Whether a chat reply's content is a list of text and thinking, which litellm cannot read."""
    choices = _choices(raw) if isinstance(raw, dict) else []
    return bool(choices) and isinstance((choices[0].get("message") or {}).get("content"), list)


def _choices(body: dict[str, Json]) -> list[dict[str, Json]]:
    choices = body.get("choices") or body.get("candidates")
    return [each for each in choices if isinstance(each, dict)] if isinstance(choices, list) else []


def _reasons(body: dict[str, Json]) -> list[str]:
    """List why a reply ended, in the provider's words and in litellm's."""
    choices = _choices(body)
    parts = [body, *choices, *(each.get("provider_specific_fields") or {} for each in choices)]
    given = [body.get("status"), *(part.get(key) for part in parts for key in _REASON_KEYS)]
    return list(dict.fromkeys(reason for reason in given if isinstance(reason, str)))
