"""Which agent works, and within what limits."""

from pathlib import Path
from typing import Annotated

from pydantic import PositiveFloat, PositiveInt

from erp_harness.core.settings.base import Options, Overrides


class AgentOptions(Options):
    agent: Annotated[
        str | None, Overrides(("agent_command", "agent_files", "agent_strategy", "trajectories"))
    ] = None
    """reference (the default), idle, replay, or module:factory for an agent in Python."""

    trajectories: Path | None = None
    """What --agent replay plays: a run folder or a τ-bench result file."""

    timeout: PositiveFloat = 600
    """Seconds that an agent has for one trial."""

    max_calls: PositiveInt = 2000
    """Calls and messages that an agent may send in one trial."""
