"""OpenAI's embeddings API."""

import base64
import struct
from dataclasses import replace
from typing import Any

from erp_harness.gateway.llm.api import Body, Refused, without
from erp_harness.models.model import Model
from erp_harness.models.relay import EMBEDDINGS, Relay
from erp_harness.models.replies import Answer, to_answer


def embedding_model(litellm: Any, agent: Relay) -> Model:
    """Return --embedding-model, at the agent's base URL unless its name has another provider."""
    model = agent.model
    name = model.options.embedding_model
    if name is None and (model.base_url is None or agent.provider == "anthropic"):
        raise Refused("embeddings", "the run names no --embedding-model")
    prefix = (name or "").rpartition("/")[0].partition("/")[0]
    if model.base_url and (prefix == agent.provider or prefix not in litellm.provider_list):
        return replace(model, name=name or model.name, provider=agent.provider)
    return replace(model, name=name or model.name, provider=None, base_url=None)


def check_embedding(relay: Relay, request: Body) -> None:
    """Refuse a request without input, or with what litellm would not pass on."""
    if not (given := request.get("input")) or not isinstance(given, str | list):
        raise Refused("input", "it must be a text, or a list that is not empty")
    if relay.speaks(EMBEDDINGS):
        return
    for name in without(request, "model", "input", "encoding_format", "dimensions"):
        raise Refused(name, f"it cannot be passed on to {relay.provider}")
    for text in given if isinstance(given, list) else [given]:
        # litellm takes these for files, and fetches them or has the provider do so.
        if isinstance(text, str) and text.startswith(("gs://", "s3://", "files/")):
            raise Refused("input", "nothing is fetched for an agent")
        if not isinstance(text, str) and relay.provider != "azure":
            raise Refused("input", f"{relay.provider} takes only texts")


async def embed(relay: Relay, request: Body, address: Body) -> Answer:
    """Make one attempt at a request. It is no step, so counts only as tokens and money."""
    if (answer := await relay.post(EMBEDDINGS, request, {})) is None:
        arguments = without(request, "model", "encoding_format")
        answer = to_answer(
            await relay.litellm.aembedding(**arguments, **address, drop_params=False)
        )
    for item in answer.body["data"] if request.get("encoding_format") == "base64" else ():
        if isinstance(vector := item["embedding"], list):
            item["embedding"] = base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()
    return replace(answer, usage=answer.usage.model_copy(update={"model_calls": 0}))
