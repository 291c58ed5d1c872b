"""Make a trial's work a further solution of its problem, so that such work passes."""

from pathlib import Path
from shlex import quote
from typing import Annotated

from erp_harness.authoring.recording.accepting import accept
from erp_harness.core.settings.base import FlagOnly, Positional
from erp_harness.core.settings.fixture import FixtureOptions
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.reports.text import one_line
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.regrade import options_of

_MOST_SHOWN = 10


class Settings(FixtureOptions, RuntimeOptions):
    trial: Annotated[Path, Positional]
    """A trial's folder, such as RUN/trials/discount_001/0."""

    benchmark: Annotated[str | None, FlagOnly] = None
    """Where the benchmark is now. By default, where the run found it."""


async def main(settings: Settings) -> int:
    run, result = RunFolder.of_trial(settings.trial)
    given = settings.model_dump(exclude_unset=True, exclude={"trial"})
    accepted = await accept(run, result, options_of(run.info(), given))
    if accepted is None:
        print("The trial passes the problem as it is now, with no doubt. Nothing was changed.")
    else:
        print(f"Added solution {accepted.number} of {result.problem_id} to {accepted.file}.")
        print("From now on, work passes that differs from the other solutions in this way:")
        print(*(f"  {one_line(each)}" for each in accepted.settled[:_MOST_SHOWN]), sep="\n")
        if accepted.settled[_MOST_SHOWN:]:
            print(f"  and {len(accepted.settled) - _MOST_SHOWN} more")
    moved = f" --benchmark {quote(settings.benchmark)}" if settings.benchmark else ""
    print(f"To grade the run again:\n  erp-harness regrade {quote(str(run.path))}{moved}")
    return 0
