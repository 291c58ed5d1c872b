"""Add a trial's work to its problem's solutions."""

from pathlib import Path
from shlex import quote
from typing import Annotated

from erp_harness.authoring.recording.accepting import accept
from erp_harness.cli.shared_options import ReplayOptions
from erp_harness.core.settings.base import Positional
from erp_harness.reports.formatting import first_few, one_line
from erp_harness.runs.folder import RunFolder


class Settings(ReplayOptions):
    trial: Annotated[Path, Positional]
    """A trial's folder, such as `RUN/trials/discount_001/0`."""


async def main(settings: Settings) -> int:
    run, result = RunFolder.of_trial(settings.trial)
    accepted = await accept(run, result, settings.run_options(run.info()))
    if accepted is None:
        print("The trial passes the problem as it is now, with no doubt. Nothing was changed.")
    else:
        print(f"Added solution {accepted.number} of {result.problem_id} to {accepted.file}.")
        if accepted.widened:
            print("Its checks now admit the agent's values. The clerk's work still passes too.")
        print("From now on, work passes that differs from the other solutions in this way:")
        for line in first_few(accepted.settled, limit=10):
            print(f"  {one_line(line)}")
    moved = f" --benchmark {quote(settings.benchmark)}" if settings.benchmark else ""
    print(f"To grade the run again:\n  erp-harness regrade {quote(str(run.path))}{moved}")
    return 0
