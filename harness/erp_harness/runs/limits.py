"""The limits of one problem's trials: its own budget, unless a flag is given."""

from collections.abc import Sequence

from erp_harness.core.settings.loader import flag
from erp_harness.core.settings.run import RunOptions
from erp_harness.problems.budget import Budget
from erp_harness.problems.problem import Problem
from erp_harness.problems.specs import validated

OVERRIDING = "flags in place of budgets"
"""The key of `overriding_flags` among a run's versions."""
_SETTINGS = {"steps": "max_steps", "calls": "max_calls", "seconds": "timeout"}


def with_budget(options: RunOptions, problem: Problem) -> RunOptions:
    """Return the settings for this problem's trials."""
    budget: Budget = validated(Budget, problem.budget or {}, f"{problem.problem_id}: budget")
    own = {_SETTINGS[key]: value for key, value in budget if value}
    return options.model_copy(update={k: v for k, v in own.items() if not _is_given(options, k)})


def budget_in_force(options: RunOptions, problem: Problem) -> dict[str, float]:
    """Return the limits that the problem has a budget for, as they apply in this run."""
    limited = with_budget(options, problem)
    stated = problem.budget or {}
    return {key: getattr(limited, name) for key, name in _SETTINGS.items() if stated.get(key)}


def overriding_flags(options: RunOptions, problems: Sequence[Problem]) -> list[str]:
    """List the flags that take the place of some problem's budget."""
    return [
        flag(name)
        for key, name in _SETTINGS.items()
        if _is_given(options, name) and any((p.budget or {}).get(key) for p in problems)
    ]


def _is_given(options: RunOptions, name: str) -> bool:
    return name in options.model_fields_set and getattr(options, name) is not None
