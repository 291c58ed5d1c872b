"""Finds a missing key, an unknown model or a refused setting before a run starts."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

import structlog

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.suggestions import did_you_mean
from erp_harness.models.budget import Budget, unknown_price
from erp_harness.models.failures import RequestRejected, UnusableReply
from erp_harness.models.litellm_import import load_litellm
from erp_harness.models.model import Model
from erp_harness.models.replies import Answer
from erp_harness.models.run_models import RunModels
from erp_harness.problems.persona import persona_of
from erp_harness.problems.problem import Problem

log = structlog.get_logger()

_CLOUDS = ("vertex_ai", "sagemaker")
_NOTICE = timedelta(days=90)
_NOT_IN_BODY = ("extra_", "aws_", "vertex_", "allowed_", "api_version")
_SENT_AS = {
    "reasoning_effort": "reasoning|think|effort",
    "max_tokens": r"max\w*tokens|numpredict",
    "max_completion_tokens": r"max\w*tokens|numpredict",
    "response_format": "format|schema|mimetype",
    "parallel_tool_calls": "paralleltool",
    "tool_choice": "toolchoice|toolconfig",
}
_TOOL = {
    "type": "function",
    "function": {
        "name": "ok",
        "description": "Say OK.",
        "parameters": {"type": "object", "properties": {"word": {"type": "string"}}},
    },
}


async def check_models(
    models: RunModels, problems: Iterable[Problem] = (), *, built_in: bool = True
) -> None:
    """Ask each model that the run will use for one word. `built_in` says which agent plays."""
    options = models.options
    given = options.agent_parameters
    if given and not built_in:
        log.warning(f"Not sent: {', '.join(given)}. Only the built-in agent takes these settings.")
        given = {}
    if given and options.agent_strategy not in ("react", "act"):
        # Some settings are valid only with tools, and some only without.
        given["tools"] = [_TOOL]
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
        litellm = await load_litellm()
        if notice := retirement_notice(litellm.model_cost, model, datetime.now(UTC).date()):
            log.warning(notice)
        _check_address(litellm, model, flag)
        parameters = given if flag == "--model" else {}
        await _check_reply(model, parameters, priced=priced or bool(options.max_run_cost))


def retirement_notice(catalogue: dict[str, Json], model: Model, today: date) -> str | None:
    """Say if litellm's catalogue has the model retired, or retiring soon, and what follows it."""

    def retires(name: str) -> str | None:
        day = catalogue.get(name, {}).get("deprecation_date")
        return str(day) if day and str(day) <= str(today + _NOTICE) else None

    spellings = (f"{model.provider}/{model.name}", model.name, model.name.partition("/")[2])
    name = next((each for each in spellings if each in catalogue), "")
    if not (day := retires(name)):
        return None
    seen = set()
    while retires(name) and name not in seen:
        seen.add(name)
        name = catalogue[name].get("successor_model")
    advice = f"Its successor is {name}." if name and name not in seen else "Choose a newer one."
    return f"{model.name} {'was' if day <= str(today) else 'will be'} retired on {day}. {advice}"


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


async def _check_reply(model: Model, parameters: dict[str, Json], *, priced: bool) -> None:
    options = model.options.model_copy(
        update={"model_retries": min(model.options.model_retries, 2)}
    )
    probe = replace(model, options=options, budget=Budget(options))
    # Small local models ramble. Hosted ones that reason may refuse a short limit.
    reasons = any(re.search("reasoning|thinking|tokens", name) for name in parameters)
    brief = {"max_tokens": 256} if model.base_url and not reasons else {}
    chat = probe.chat([{"role": "user", "content": "Reply with OK."}], parameters, brief)

    async def send(litellm: Any, address: dict[str, Json]) -> Answer:
        answer = await chat(litellm, address)
        _check_sent(litellm, model, parameters, address["logger_fn"].request)
        return answer

    try:
        answer = await probe.request(send)
    except UnusableReply:
        return
    except RequestRejected as rejection:
        raise BadInput(str(rejection)) from None
    if priced and answer.usage.cost is None:
        raise unknown_price(model.name)


def _check_sent(litellm: Any, model: Model, parameters: dict[str, Json], request: Json) -> None:
    """Warn of each given setting that litellm has left out of the request without a word."""
    sent = str(request).replace("_", "").lower()
    for name, value in parameters.items():
        traces = _SENT_AS.get(name, re.escape(name.replace("_", "").lower()))
        is_litellms = name in litellm.all_litellm_params or name.startswith(_NOT_IN_BODY)
        if request and value is not None and not is_litellms and not re.search(traces, sent):
            log.warning(f"Not sent: {name}. litellm does not pass it on to {model.name}.")
