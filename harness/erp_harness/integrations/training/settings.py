"""Which of `run`'s settings an environment takes."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, get_args
from warnings import warn

from pydantic import PositiveInt

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.container import PROGRAM_SETTINGS
from erp_harness.core.settings.listening import ListenOptions
from erp_harness.core.settings.loader import read_settings
from erp_harness.core.settings.run import RunOptions

Reward: TypeAlias = Literal["pass", "score", "decisions"]

_OF_AGENTS = ("agent", "agent_strategy", "few_shot_displays_path", "trajectories")
_UNUSED = {
    **dict.fromkeys([*PROGRAM_SETTINGS, *_OF_AGENTS], "your program is the agent"),
    **dict.fromkeys(ListenOptions.model_fields, "it opens no port"),
    "timeout": "an episode waits for its next step as long as it takes",
    "num_trials": "your program starts each episode",
    "fail_under": "your program gets each reward",
    "ray": "make one environment in each Ray actor",
}
_KEYWORD_ONLY = ("out", "log_dir", "resume", "max_concurrency")
"""Variables with these names are meant for `run`."""


class EnvOptions(RunOptions):
    max_concurrency: PositiveInt = 256
    """Episodes open at once. One that waits costs only its rows."""


def read_env_settings(benchmark: str, keywords: Mapping[str, Any]) -> RunOptions:
    """Read the keywords and the variables. Warns of a keyword that has no effect."""
    given = {name for name, value in keywords.items() if value is not None}
    options = read_settings(RunOptions, {**keywords, "benchmark": benchmark})
    for name in sorted(given & _UNUSED.keys()):
        warn(f"`{name}` has no effect on an environment: {_UNUSED[name]}.", stacklevel=3)
    wanted = options.model_fields_set - _UNUSED.keys() - (set(_KEYWORD_ONLY) - given)
    return EnvOptions(**{name: getattr(options, name) for name in wanted})


def require_reward(reward: Reward) -> Reward:
    if reward not in get_args(Reward):
        raise BadInput(f'`reward` is "pass", "score" or "decisions", not {reward!r}.')
    return reward
