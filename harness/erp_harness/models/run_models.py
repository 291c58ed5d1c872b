"""The models of one run."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from erp_harness.core.agent import AgentView
from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.model import ModelOptions
from erp_harness.core.usage import Usage
from erp_harness.models.budget import Budget, check_spending, check_steps
from erp_harness.models.failures import RequestRejected
from erp_harness.models.model import JUDGE_KEY, KEY, USER_KEY, Model, Send
from erp_harness.models.replies import Answer, Completion, Message, to_completion
from erp_harness.problems.persona import Persona


class RunModels:
    """The agent's, the user's and the judge's models of one run, which share one budget."""

    def __init__(self, options: ModelOptions, *, seed: int = 0) -> None:
        self.options = options
        self.seed = seed
        self.benchmark_temperature: float | None = None
        """The built-in agent's temperature if none is given, for the models that take one."""
        self._budget = Budget(options)

    @property
    def agent(self) -> Model:
        options = self.options
        if options.model is None:
            raise BadInput("No model is named. Give --model, such as --model gpt-6.2-sol.")
        return Model(
            options.model, options.model_provider, options.model_base_url, options, self._budget
        )

    @property
    def user(self) -> Model:
        options = self.options
        provider, base_url = options.user_model_provider, options.user_model_base_url
        shared = base_url in (None, options.model_base_url) and not os.getenv(USER_KEY)
        key = KEY if shared else USER_KEY
        if options.user_model is not None:
            return Model(options.user_model, provider, base_url, options, self._budget, key)
        if options.model is None:
            raise BadInput(
                "The simulated user needs a model. Give --user-model, or --user-strategy human."
            )
        agent = self.agent
        return replace(
            agent,
            provider=provider or agent.provider,
            base_url=base_url or agent.base_url,
            key_variable=key,
        )

    @property
    def judge(self) -> Model | None:
        options = self.options
        provider, base_url = options.judge_model_provider, options.judge_model_base_url
        if options.judge_model is None:
            if provider or base_url:
                raise BadInput("The judge's provider or address needs --judge-model too.")
            return None
        shared = base_url == options.model_base_url and not os.getenv(JUDGE_KEY)
        key = KEY if shared else JUDGE_KEY
        return Model(options.judge_model, provider, base_url, options, self._budget, key)

    def user_strategy(self, problem_id: str, persona: Persona) -> str:
        """Return how a problem's user is played: as the options say, by script or by a model."""
        if self.options.user_strategy == "scripted" and persona.opening is None:
            raise BadInput(f"{problem_id} has no script for its user. Use --user-strategy llm.")
        if self.options.user_strategy is not None:
            return self.options.user_strategy
        return "llm" if self.options.user_model or persona.opening is None else "scripted"

    async def step(
        self, view: AgentView, messages: Sequence[Message], **parameters: Json
    ) -> Completion:
        """Ask the agent's model for its next message. Raises what `Model.complete` does."""
        preferred = self.agent.caching
        if self.benchmark_temperature is not None:
            preferred["temperature"] = self.benchmark_temperature
        send = self.agent.chat(messages, self.options.agent_parameters | parameters, preferred)
        return to_completion(await self.request(view, self.agent, send))

    async def request(
        self, view: AgentView, model: Model, send: Send, *, is_step: bool = True
    ) -> Answer:
        """Run `Model.request`, counted against the trial. May also raise `TrialLimitReached`."""
        meter, began = view.door.meter, 0.0

        async def timed(litellm: Any, address: dict[str, Json]) -> Answer:
            nonlocal began
            began = asyncio.get_running_loop().time()
            return await send(litellm, address)

        def count(usage: Usage) -> None:
            meter.charge(began)
            meter.agent += usage.model_copy(update={"model_calls": 0})
            check_spending(self.options, meter.agent)

        if is_step:
            check_steps(self.options, view)
            # Counted first, so that neither parallel nor rejected calls get past the limit.
            meter.agent += Usage(model_calls=1)
        with meter.paused():
            try:
                answer = await model.request(timed)
            except RequestRejected as rejection:
                count(rejection.usage)
                raise
            count(answer.usage)
        return answer
