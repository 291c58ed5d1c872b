"""Write a run in one of τ-bench's formats."""

import json
import sys
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import NotShared, Options, Positional
from erp_harness.core.storage import replacing
from erp_harness.reports.stored_run import open_run
from erp_harness.reports.tau_export import few_shot_rows, tau_rows


class Settings(Options):
    run: Annotated[Path, Positional]
    """A run folder or τ-bench file."""

    format: Literal["tau", "few-shot"] = "tau"
    """A result file, or passed trials for --few-shot-displays-path."""

    out: Annotated[Path | None, NotShared] = None
    """The file to write. Default: standard output."""


async def main(settings: Settings) -> int:
    run = open_run(settings.run)
    if settings.out:
        out, source = settings.out.resolve(), run.path.resolve()
        if out.is_dir():
            raise BadInput(f"--out: {settings.out} is a folder. Name a file.")
        if out in (source, source / "run.json") or out.is_relative_to(source / "trials"):
            raise BadInput(f"--out: {settings.out} is what is being exported. Name another file.")
    tau = settings.format == "tau"
    rows = map(json.dumps, tau_rows(run) if tau else few_shot_rows(run))
    if (first := next(rows, None)) is None:
        wanted = "finished" if tau else "passed"
        raise BadInput(f"{settings.run} has no {wanted} trial to export. Choose another run.")
    start, separator, end = ("[\n", ",\n", "\n]\n") if tau else ("", "\n", "\n")
    pieces = chain([start, first], (separator + row for row in rows), [end])
    if settings.out is None:
        sys.stdout.writelines(pieces)
    else:
        with replacing(settings.out, private=run.info().own_data) as file:
            file.writelines(piece.encode() for piece in pieces)
    return 0
