"""Limits on the use of models. A trial's limit fails that trial, and a run's stops the run."""

from erp_harness.core.agent import AgentView, Stop
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.settings.model import ModelOptions
from erp_harness.core.usage import Usage


class RunLimitReached(HarnessError):
    """A limit on the whole run was reached. No further trial should start."""


class TrialLimitReached(Exception):
    """The agent's model ran out of steps, tokens, money or context, which fails its trial."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.detail)
        self.stop = stop


class Budget:
    """What all the models of one run have used. Calls under way when a limit is met still end."""

    def __init__(self, options: ModelOptions) -> None:
        self._options = options
        self._calls = 0
        self._tokens = 0
        self._cost = 0.0

    def spend(self, usage: Usage) -> None:
        self._calls += usage.model_calls
        self._tokens += usage.tokens
        self._cost += usage.cost or 0

    def check(self) -> None:
        """Raise `RunLimitReached` if the run has reached a limit on steps, tokens or cost."""
        for flag, limit, used in (
            ("--max-run-steps", self._options.max_run_steps, self._calls),
            ("--max-run-tokens", self._options.max_run_tokens, self._tokens),
            ("--max-run-cost", self._options.max_run_cost, self._cost),
        ):
            if limit is not None and used >= limit:
                raise RunLimitReached(
                    f"The run has reached {flag} {limit}. Use --resume to run the trials left."
                )


def check_steps(options: ModelOptions, view: AgentView) -> None:
    limit = view.max_steps or options.max_steps or (100 if view.tools is None else 30)
    if view.door.meter.agent.model_calls >= limit:
        raise TrialLimitReached(Stop(reason="steps", detail=f"Not finished in {limit} steps."))


def check_spending(options: ModelOptions, used: Usage) -> None:
    if (limit := options.max_trial_tokens) and used.tokens > limit:
        raise TrialLimitReached(
            Stop(reason="tokens", detail=f"Used {used.tokens} tokens of {limit}.")
        )
    if (dollars := options.max_trial_cost) and (used.cost or 0) > dollars:
        raise TrialLimitReached(Stop(reason="cost", detail=f"Cost ${used.cost:.4f} of ${dollars}."))


def unknown_price(model: str) -> BadInput:
    """Build the error for a limit on cost with a model that has no known price."""
    return BadInput(
        f"The price of {model} is unknown, so a limit on cost cannot be kept."
        " Use --max-trial-tokens or --max-run-tokens."
    )
