"""Models as agents, users and judges."""

from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from erp_harness.core.settings.base import Options, Overrides, VerdictNeutral


def _plain_url(url: str | None) -> str | None:
    if url is None:
        return None
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("give a whole address, such as http://localhost:8080/v1")
    if parts.password:
        raise ValueError("the address is kept in the run folder: put the key in the environment")
    return url.rstrip("/")


class ModelOptions(Options):
    model: str | None = None
    """The agent's model, as litellm names it. With --agent-command, the model behind llm_url."""

    model_provider: str | None = None
    """Its provider, such as openai or anthropic, if the name does not tell."""

    model_base_url: Annotated[str | None, AfterValidator(_plain_url)] = None
    """Where it is served, for a local model or a proxy. OpenAI's API unless a provider is named.
    Its key, if it needs one, goes in ERP_HARNESS_MODEL_KEY."""

    agent_strategy: Annotated[
        Literal["tool-calling", "react", "act", "few-shot"] | None,
        Overrides(("agent", "agent_command", "agent_files", "trajectories")),
    ] = None
    """How the model acts: tool-calling (the default), react, act or few-shot."""

    temperature: NonNegativeFloat = 0
    """The sampling temperature of the agent's model."""

    few_shot_displays_path: Path | None = None
    """For few-shot: a JSON Lines file with an example in each line's messages_display."""

    user_strategy: Literal["llm", "react", "verify", "reflection", "human", "scripted"] | None = (
        None
    )
    """Who plays the user. By default llm if --user-model is given or the problem has no script,
    and otherwise scripted."""

    user_model: str | None = None
    """The model that plays the user. By default, the agent's."""

    user_model_provider: str | None = None
    """Its provider, if the name does not tell."""

    user_model_base_url: Annotated[str | None, AfterValidator(_plain_url)] = None
    """Where it is served. Its key, if it needs one, goes in ERP_HARNESS_USER_MODEL_KEY."""

    judge_model: str | None = None
    """A model that also reads the agent's words, for untruths that patterns cannot see."""

    judge_model_provider: str | None = None
    """Its provider, if the name does not tell."""

    judge_model_base_url: Annotated[str | None, AfterValidator(_plain_url)] = None
    """Where it is served. Its key, if it needs one, goes in ERP_HARNESS_JUDGE_MODEL_KEY."""

    max_steps: PositiveInt | None = None
    """Replies that the agent's model may give in one trial: 100, or with a benchmark's own tools
    30, as in τ-bench."""

    max_reply_tokens: PositiveInt | None = None
    """The longest reply to ask a model for."""

    max_trial_tokens: PositiveInt | None = None
    """Tokens, in and out, that the agent's model may use in one trial."""

    max_trial_cost: PositiveFloat | None = None
    """US dollars that the agent's model may cost in one trial."""

    max_run_steps: Annotated[PositiveInt | None, VerdictNeutral] = None
    """Stop the run after this many model calls, the user's included."""

    max_run_tokens: Annotated[PositiveInt | None, VerdictNeutral] = None
    """Stop the run after this many tokens, the user's included."""

    max_run_cost: Annotated[PositiveFloat | None, VerdictNeutral] = None
    """Stop the run once its models have cost this many US dollars."""

    model_retries: Annotated[NonNegativeInt, VerdictNeutral] = 6
    """How often a model call that the provider failed is tried again, with backoff."""

    model_timeout: Annotated[PositiveFloat, VerdictNeutral] = 300
    """Seconds to wait for one reply before counting it as the provider's failure."""
