"""OpenAI's legacy Completions API. It is passed to a provider that has it, and never translated."""

from erp_harness.gateway.llm.api import Body, ModelApi
from erp_harness.models.relay import COMPLETIONS

NOT_SERVED = (
    "the provider does not have it for this model. Use /chat/completions "
    "(in llama-index, give OpenAILike is_chat_model=True)"
)


def _to_chat(request: Body) -> Body:
    """Return the prompt, or each of a list of them, as a user's message for the trace."""
    given = request["prompt"]
    prompts = given if isinstance(given, list) else [given]
    if not all(isinstance(prompt, str) for prompt in prompts):
        raise TypeError("prompt must be a text, or a list of texts")
    return {"messages": [{"role": "user", "content": prompt} for prompt in prompts]}


COMPLETIONS_API = ModelApi(
    COMPLETIONS,
    "max_tokens",
    to_chat=_to_chat,
    from_chat=lambda completion, _: completion,
    said=lambda completion: [{"content": each.get("text")} for each in completion["choices"]],
    events=lambda completion, _: (completion, "[DONE]"),
)
