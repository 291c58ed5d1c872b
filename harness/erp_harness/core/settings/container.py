"""An agent that is a program."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from erp_harness.core.settings.base import Overrides
from erp_harness.core.settings.runtime import RuntimeOptions


class ContainerOptions(RuntimeOptions):
    agent_command: Annotated[str | None, Overrides(("agent", "agent_strategy", "trajectories"))] = (
        None
    )
    """A shell command to run as the agent, in a container of its own."""

    agent_image: str | None = None
    """The image that it runs in, which needs /bin/sh. The default one has python3."""

    agent_files: list[Path] = Field(default=[])
    """Files and folders to copy into its working directory. Benchmarks, run folders, and a
    folder's secrets and version history are left out."""

    agent_env: list[str] = Field(default=[])
    """Names of environment variables to pass on to it. It gets no others."""

    agent_network: Literal["gateway", "open"] = "gateway"
    """What its container can reach: the gateway alone, or whatever any container can."""

    agent_memory: int = Field(default=2048, ge=32)
    """Megabytes of memory that its container may use, the files that it writes included."""

    agent_disk: PositiveInt = 512
    """Megabytes that its working directory may hold, and /tmp as many again."""

    agent_processes: int = Field(default=512, ge=16)
    """Processes and threads that its container may have at a time."""

    agent_output: PositiveInt = 16
    """Megabytes that it may print, on stdout and stderr together."""
