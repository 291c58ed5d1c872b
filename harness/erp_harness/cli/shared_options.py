"""The settings that `accept`, `open` and `regrade` share."""

from typing import Annotated

from erp_harness.core.settings.base import NotShared
from erp_harness.core.settings.fixture import FixtureOptions
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.runs.formats import RunInfo
from erp_harness.runs.regrade import options_of


class ReplayOptions(FixtureOptions, RuntimeOptions, title="Replay"):
    benchmark: Annotated[str | None, NotShared] = None
    """Where the benchmark is now, if it has moved since the run."""

    def run_options(self, info: RunInfo) -> RunOptions:
        """Return the settings that chose the run's problems, overridden by those given here."""
        names = RunOptions.model_fields.keys() - {"out"}
        return options_of(info, self.model_dump(exclude_unset=True, include=names))
