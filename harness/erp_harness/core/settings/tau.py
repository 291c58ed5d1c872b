"""Where τ-bench's data is."""

from pathlib import Path
from typing import Annotated

from erp_harness.core.settings.base import Options, VerdictNeutral


class TauOptions(Options):
    tau_dir: Annotated[Path | None, VerdictNeutral] = None
    """A clone of τ-bench, whose data, policies and tasks the airline and retail benchmarks use."""
