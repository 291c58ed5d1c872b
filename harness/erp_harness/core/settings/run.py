"""All that a run can be told."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveInt

from erp_harness.core.settings.agent import AgentOptions
from erp_harness.core.settings.base import VerdictNeutral
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.core.settings.faults import FaultOptions
from erp_harness.core.settings.fixture import ConsentOptions, FixtureOptions
from erp_harness.core.settings.model import ModelOptions
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.core.settings.selection import SelectionOptions
from erp_harness.core.settings.tau import TauOptions


class ContextOptions(SandboxOptions, FixtureOptions, TauOptions, RuntimeOptions, SelectionOptions):
    """Which problems, on which ERP."""

    def for_run(self) -> "RunOptions":
        """These settings, and a run's defaults for the rest."""
        shared = self.model_fields_set & RunOptions.model_fields.keys()
        return RunOptions(**{name: getattr(self, name) for name in shared})


class RunOptions(
    FaultOptions, ConsentOptions, ModelOptions, ContainerOptions, AgentOptions, ContextOptions
):
    num_trials: PositiveInt = 1
    """Trials of each problem."""

    max_concurrency: Annotated[PositiveInt, VerdictNeutral] = 1
    """Trials at a time, each on an instance of its own, as far as memory allows."""

    ray: Annotated[str | None, VerdictNeutral] = None
    """Run on the Ray cluster at this address, with --max-concurrency actors."""

    retries: Annotated[NonNegativeInt, VerdictNeutral] = 2
    """How often a trial that ends in an error is tried again."""

    verify_reset: Annotated[bool, VerdictNeutral] = False
    """Compare the whole database with the template after every trial, not only at the end."""

    out: Annotated[Path | None, VerdictNeutral] = None
    """The run folder. By default a new one under --log-dir."""

    log_dir: Annotated[Path, VerdictNeutral] = Path("runs")
    """Where new run folders are made."""

    resume: Annotated[bool, VerdictNeutral] = False
    """Run only what the folder in --out lacks, or what ended in an error."""

    fail_under: Annotated[float | None, VerdictNeutral] = Field(default=None, ge=0, le=1)
    """Exit with status 1 if the pass rate is below this share, from 0 to 1. It needs an agent."""
