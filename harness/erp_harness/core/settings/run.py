"""All the settings of a run, put together from the smaller groups."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from erp_harness.core.settings.base import Options, Overrides, VerdictNeutral
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.core.settings.faults import FaultOptions
from erp_harness.core.settings.fixture import ConsentOptions, FixtureOptions
from erp_harness.core.settings.listening import ListenOptions
from erp_harness.core.settings.model import ModelOptions
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.core.settings.selection import SelectionOptions, TauOptions


class AgentOptions(Options, title="Agent"):
    """Settings that choose a built-in or Python agent, and limit any agent's trial."""

    agent: Annotated[
        str | None,
        Overrides(
            ("agent_command", "agent_files", "agent_strategy", "agent_webhook", "trajectories")
        ),
    ] = None
    """`reference` (the default), `idle`, `replay`, or a Python agent as `module:factory`."""

    trajectories: Path | None = None
    """The run folder or τ-bench file that the `replay` agent plays."""

    group: Path | None = None
    """Give the agent only the rights in this addon."""

    runs_code: Literal["yes", "no"] | None = None
    """Whether your agent runs code."""

    timeout: PositiveFloat = 600
    """The agent's seconds per trial."""

    max_calls: PositiveInt = 2000
    """The agent's calls and messages per trial."""

    give_evidence: bool = False
    """Show each problem's `evidence`."""


class ContextOptions(SandboxOptions, FixtureOptions, TauOptions, RuntimeOptions, SelectionOptions):
    """Settings that choose the problems and the ERP, but no agent."""

    def for_run(self) -> "RunOptions":
        """Return these settings as `RunOptions`, with defaults for the rest."""
        shared = self.model_fields_set & RunOptions.model_fields.keys()
        return RunOptions(**{name: getattr(self, name) for name in shared})


class TrialOptions(Options, title="Trials"):
    num_trials: PositiveInt = 1
    """Trials per problem."""

    max_concurrency: Annotated[PositiveInt, VerdictNeutral] = 1
    """Trials at once."""

    instances: Annotated[PositiveInt | None, VerdictNeutral] = None
    """Servers that the trials share. Default: one for each core, as memory allows."""

    ray: Annotated[str | None, VerdictNeutral] = None
    """Run on the Ray cluster at this address."""

    retries: Annotated[NonNegativeInt, VerdictNeutral] = 2
    """Further attempts after a trial ends in an error."""

    verify_reset: Annotated[bool, VerdictNeutral] = False
    """Compare the database with the template after every trial, not just the last."""

    out: Annotated[Path | None, VerdictNeutral] = None
    """The run folder. Default: a new one in --log-dir."""

    log_dir: Annotated[Path, VerdictNeutral] = Path("runs")
    """Where new run folders go."""

    resume: Annotated[bool, VerdictNeutral] = False
    """Run only the trials in --out that are missing or ended in an error."""

    fail_under: Annotated[float | None, VerdictNeutral] = Field(default=None, ge=0, le=1)
    """Exit with status 1 below this pass rate (0 to 1). Name an agent, even `reference`."""


class RunOptions(
    ListenOptions,
    FaultOptions,
    ConsentOptions,
    ModelOptions,
    ContainerOptions,
    AgentOptions,
    ContextOptions,
    TrialOptions,
):
    """All the settings of `run`."""
