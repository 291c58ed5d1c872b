"""Write a run in one of τ-bench's formats."""

import json
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import NotShared, Options, Positional
from erp_harness.core.storage import replacing
from erp_harness.reports.stored_run import open_run
from erp_harness.reports.tau_export import few_shot_rows, tau_rows


class Settings(Options):
    """The settings of `erp-harness export`."""

    run: Annotated[Path, Positional]
    """A run folder or τ-bench file."""

    format: Literal["tau", "few-shot"] = "tau"
    """A result file, or passed trials for --few-shot-displays-path."""

    out: Annotated[Path | None, NotShared] = None
    """The file to write. Default: standard output."""


async def main(settings: Settings) -> int:
    """Write the run's trials to --out, or to standard output."""
    run = open_run(settings.run)
    if settings.out and settings.out.is_dir():
        raise BadInput(f"--out: {settings.out} is a folder. Name a file.")
    if settings.out and _is_part_of(settings.out.resolve(), run.path.resolve()):
        raise BadInput(f"--out: {settings.out} is what is being exported. Name another file.")
    tau = settings.format == "tau"
    rows = tau_rows(run) if tau else few_shot_rows(run)
    if (first := next(rows, None)) is None:
        wanted = "finished" if tau else "passed"
        raise BadInput(f"{settings.run} has no {wanted} trial to export. Choose another run.")
    pieces = (
        _json_list(first, rows) if tau else (json.dumps(r) + "\n" for r in chain([first], rows))
    )
    if settings.out is None:
        sys.stdout.writelines(pieces)
    else:
        with replacing(settings.out, private=run.info().own_data) as file:
            file.writelines(piece.encode() for piece in pieces)
    return 0


def _is_part_of(file: Path, run: Path) -> bool:
    """Whether writing to the file would overwrite the run's own data."""
    return file in (run, run / "run.json") or file.is_relative_to(run / "trials")


def _json_list(first: Json, rest: Iterator[Json]) -> Iterator[str]:
    """Yield the text of a JSON list piece by piece, one row on each line."""
    yield f"[\n{json.dumps(first)}"
    yield from (f",\n{json.dumps(row)}" for row in rest)
    yield "\n]\n"
