"""Finds a missing key or an unknown model before anything expensive has started."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import structlog

from erp_harness.core.errors import BadInput
from erp_harness.core.suggestions import did_you_mean
from erp_harness.models.budget import Budget
from erp_harness.models.failures import RequestRejected
from erp_harness.models.litellm_import import load_litellm
from erp_harness.models.model import Model
from erp_harness.models.run_models import RunModels
from erp_harness.problems.persona import persona_of
from erp_harness.problems.problem import Problem

log = structlog.get_logger()

_CLOUDS = ("vertex_ai", "sagemaker")


async def check_models(models: RunModels, problems: Iterable[Problem] = ()) -> None:
    """Ask each model that the run will use for one word."""
    options = models.options
    needs_user = _needs_user_model(models, problems)
    wanted: list[tuple[Model, str, bool]] = []
    if options.model or options.agent_strategy:
        wanted.append((models.agent, "--model", bool(options.max_trial_cost)))
    if needs_user and all(model != models.user for model, _, _ in wanted):
        wanted.append((models.user, "--user-model", False))
    if models.judge:
        wanted.append((models.judge, "--judge-model", False))
    for model, flag, priced in wanted:
        log.info("Checking the model", model=model.name)
        _check_address(await load_litellm(), model, flag)
        await _check_reply(model, priced=priced or bool(options.max_run_cost))


def _needs_user_model(models: RunModels, problems: Iterable[Problem]) -> bool:
    strategies = {
        models.user_strategy(problem.problem_id, persona)
        for problem in problems
        if (persona := persona_of(problem)) is not None
    }
    return bool(strategies - {"scripted", "human"})


def _check_address(litellm: Any, model: Model, flag: str) -> None:
    if model.provider is not None and model.provider not in litellm.provider_list:
        known = [getattr(provider, "value", provider) for provider in litellm.provider_list]
        raise BadInput(
            f'{flag}-provider: litellm knows no provider "{model.provider}". '
            + did_you_mean(model.provider, known, "Use a name from litellm's list of providers.")
        )
    if model.base_url is not None:
        # These sign in with the machine's cloud account, whatever key they are given.
        if (provider := model.address(litellm)["custom_llm_provider"]).startswith(_CLOUDS):
            raise BadInput(
                f"{flag}-base-url would be sent your {provider} credentials. Leave it out, and "
                "set that provider's own variable for its address, such as VERTEXAI_API_BASE."
            )
        return
    try:
        name, provider, key, _ = litellm.get_llm_provider(**model.address(litellm))
    except litellm.BadRequestError:
        raise BadInput(
            f'{flag}: litellm knows no model "{model.name}". '
            + did_you_mean(model.name, litellm.model_cost, "Check its spelling.")
            + f" For a new or local model, add {flag}-provider or {flag}-base-url."
        ) from None
    # Only keys are insisted on: clouds also take credentials from files and from the machine.
    missing = litellm.validate_environment(f"{provider}/{name}")["missing_keys"]
    variable = f"{provider.upper()}_API_KEY"
    local = any(os.getenv(f"{provider.upper()}_{end}") for end in ("API_BASE", "BASE_URL"))
    if variable in missing and not key and not local:
        raise BadInput(f"{model.name} needs a key. Set {variable} in the environment.")


async def _check_reply(model: Model, *, priced: bool) -> None:
    options = model.options.model_copy(
        update={"model_retries": min(model.options.model_retries, 2)}
    )
    probe = replace(model, options=options, budget=Budget(options))
    # Small local models ramble. Hosted ones that reason may refuse a short limit.
    brief = {"max_tokens": 256} if model.base_url else {}
    try:
        completion = await probe.complete([{"role": "user", "content": "Reply with OK."}], **brief)
    except RequestRejected as rejection:
        raise BadInput(str(rejection)) from None
    if priced and completion.usage.cost is None:
        raise BadInput(
            f"The price of {model.name} is unknown, so a limit on cost cannot be kept."
            " Use --max-trial-tokens or --max-run-tokens."
        )
