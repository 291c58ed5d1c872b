"""Answers one trial's requests to its models, within its limits."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from erp_harness.core.agent import AgentView
from erp_harness.core.usage import Usage
from erp_harness.gateway.llm.api import ApiError, Body, ModelApi, Refused, without
from erp_harness.gateway.llm.completions import NOT_SERVED
from erp_harness.gateway.llm.embeddings import check_embedding, embed
from erp_harness.gateway.llm.guard import check_request
from erp_harness.gateway.llm.stored_responses import StoredResponses
from erp_harness.gateway.llm.transcript import Transcript, storable
from erp_harness.gateway.llm.translation import ChatRequest, translate
from erp_harness.models.budget import check_spending, unknown_price
from erp_harness.models.model import Send
from erp_harness.models.relay import CHAT, COMPACT, COMPLETIONS, RESPONSES, Relay
from erp_harness.models.replies import Answer
from erp_harness.models.run_models import RunModels

_REPLY_LIMITS = re.compile(r"max_(\w+_)?tokens|(n|num)_predict")
# A shorter key is a placeholder for a local server, and may be a word that the model uses.
_SHORTEST_KEY = 12


class TrialModels:
    """One trial's use of `llm_url`. The provider is never asked to stream.

    So a reply is retried, classified and counted in full before the agent sees any of it.
    """

    def __init__(self, view: AgentView, models: RunModels, relay: Relay) -> None:
        self.view = view
        self.stored = StoredResponses()
        self._models, self._relay = models, relay
        self._transcript = Transcript(view.door)

    async def reply(self, api: ModelApi, given: Body, headers: Mapping[str, str]) -> Body:
        """Return the model's whole reply, from the provider's own API if it has the agent's."""
        relay = self._relay

        @cache
        def translated() -> ChatRequest:
            if api.path == COMPLETIONS:
                raise Refused(COMPLETIONS, NOT_SERVED)
            with _malformed_as_400():
                messages = self._transcript.with_signatures(chat["messages"])
                return translate(relay, {**chat, "messages": messages}, converted=api.path != CHAT)

        async def send(litellm: Any, address: Body) -> Answer:
            answer = await relay.post(api.path, request, headers)
            return answer or await translated().send(address, headers)

        with _malformed_as_400():
            request = self._limited(api, self._checked(api, given))
            chat = api.to_chat(request)
            if not chat["messages"]:
                raise ValueError("it holds no message")
            self._transcript.note_request(chat["messages"])
        if not relay.speaks(api.path):
            translated()
        reply = await self._request(relay, send, is_step=True)
        if not relay.speaks(api.path):
            completion, reply = reply, api.from_chat(reply, given)
            for message, choice in zip(api.said(reply), completion["choices"], strict=False):
                self._transcript.keep_original({"role": "assistant", **message}, choice["message"])
        for message in api.said(reply):
            self._transcript.note({"role": "assistant", **message})
        if api.path == RESPONSES:
            reply["previous_response_id"] = given.get("previous_response_id")
            self.stored.keep(request, reply)
        return reply

    async def side_request(
        self, api: ModelApi, path: str, given: Body, headers: Mapping[str, str]
    ) -> Body:
        """Count a request's tokens, by estimate if the provider cannot, or compact its input."""
        with _malformed_as_400():
            request = self._checked(api, given)
            chat = api.to_chat(request)

        async def send(litellm: Any, address: Body) -> Answer:
            if answer := await self._relay.post(path, request, headers):
                return answer
            if path == COMPACT:
                raise Refused(path, "the provider does not have it")
            count = litellm.token_counter(text=storable([chat["messages"], chat.get("tools")]))
            named = {"object": "response.input_tokens"} if api.path == RESPONSES else {}
            return Answer({**named, "input_tokens": count}, Usage())

        return await self._request(self._relay, send, is_step=path == COMPACT)

    async def embeddings(self, relay: Relay, request: Body) -> Body:
        with _malformed_as_400():
            check_request(request, relay.litellm.types.utils.all_litellm_params)
            check_embedding(relay, request)
        return await self._request(
            relay, lambda _, address: embed(relay, request, address), is_step=False
        )

    def _checked(self, api: ModelApi, given: Body) -> Body:
        """Return a request as it may be passed on: whole in itself, and not for a stream."""
        if not isinstance(given.get("stream_options") or {}, dict):
            raise TypeError("stream_options must be an object")
        request = {
            name: item for name, item in given.items() if name not in ("stream", "stream_options")
        }
        if api.path == RESPONSES:
            request = self.stored.expanded(request)
        # Elsewhere, `prompt` names one that the provider stores.
        guarded = without(request, "prompt") if api.path == COMPLETIONS else request
        check_request(guarded, self._relay.litellm.types.utils.all_litellm_params)
        if api.path != CHAT and not self._relay.speaks(api.path) and (request.get("n") or 1) != 1:
            raise Refused("n", "this API has room for only one reply")
        return request

    def _limited(self, api: ModelApi, request: Body) -> Body:
        """Apply --max-reply-tokens to every parameter that limits a reply."""
        if (longest := self._models.options.max_reply_tokens) is None:
            return request
        limits = {name: n for name, n in without(request).items() if _REPLY_LIMITS.fullmatch(name)}
        name = "max_completion_tokens" if api.path == CHAT and self._relay.is_openai else api.limit
        if not limits.keys() & {api.limit, "max_completion_tokens" if api.path == CHAT else name}:
            limits[name] = longest
        return request | {name: n if 0 < n < longest else longest for name, n in limits.items()}

    async def _request(self, relay: Relay, send: Send, *, is_step: bool) -> Body:
        options, meter = self._models.options, self.view.door.meter
        check_spending(options, meter.agent)
        answer = await self._models.request(self.view, relay.model, send, is_step=is_step)
        unpriced = answer.usage.cost is None and answer.usage.tokens
        if unpriced and (options.max_trial_cost or options.max_run_cost):
            raise unknown_price(relay.model.name)
        text = json.dumps(answer.body)
        body: Body = json.loads(
            text.replace(relay.key, "[key]") if len(relay.key) >= _SHORTEST_KEY else text
        )
        return body


@contextmanager
def _malformed_as_400() -> Iterator[None]:
    """Blame the agent, and not the harness, if its request does not have its API's shape."""
    try:
        yield
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise ApiError(400, "invalid_request", f"The request is malformed: {cause:.300}.") from None
