"""A benchmark as a `gymnasium.Env`."""

import string
from typing import Any

import gymnasium
from gymnasium.spaces import Text

from erp_harness.integrations.training.actions import read_action
from erp_harness.integrations.training.env import Env
from erp_harness.integrations.training.rollout import Info, Step

_SAMPLED = string.ascii_letters + string.digits + " "
_MAPPINGS = ("decisions", "exposure", "money", "review")
_NOT_REPEATABLE = ("trial", "timings", "reset")
"""What differs between two results of the same seed and actions, which Gymnasium forbids."""


class AnyText(Text):
    """Text of any length and script. Only samples are short, and in ASCII."""

    def __init__(self) -> None:
        super().__init__(80, charset=_SAMPLED)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class AnyAction(AnyText):
    """All that `Env.step` takes. A sample is plain text."""

    def contains(self, x: Any) -> bool:
        try:
            read_action(x)
        except TypeError:
            return False
        return True


class GymnasiumEnv(gymnasium.Env[str, Any]):
    """`Env`, with spaces. It takes the same arguments."""

    def __init__(self, benchmark: str, **settings: Any) -> None:
        self.observation_space, self.action_space = AnyText(), AnyAction()
        self.env = Env(benchmark, **settings)
        """The `Env` inside, with its `messages` and `tools`."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, Info]:
        super().reset(seed=seed)
        return self.env.reset(seed=seed, options=options)

    def step(self, action: Any) -> Step:
        text, reward, terminated, truncated, info = self.env.step(action)
        kept = {name: value for name, value in info.items() if name not in _NOT_REPEATABLE}
        # Gymnasium's vectors cannot stack a mapping from one environment on `None` from another.
        kept = {name: value for name, value in kept.items() if value or name not in _MAPPINGS}
        return text, reward, terminated, truncated, kept

    def close(self) -> None:
        self.env.close()


gymnasium.register("ErpHarness-v0", entry_point=f"{__name__}:GymnasiumEnv")
