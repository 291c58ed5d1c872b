"""Opens what reports are made from: a run folder, or a τ-bench result file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from erp_harness.core.errors import BadInput
from erp_harness.core.trace import Event
from erp_harness.reports.tau_file import TauFile
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result, RunInfo


class StoredRun(Protocol):
    """The results and traces of a run, read from a run folder or a τ-bench result file."""

    @property
    def path(self) -> Path: ...

    def info(self) -> RunInfo: ...

    def results(self) -> Iterator[Result]: ...

    def trace(self, problem_id: str, trial: int) -> list[Event]: ...


def open_run(path: Path) -> StoredRun:
    """Open a run folder or a τ-bench result file, or raise `BadInput`."""
    if path.name in ("run.json", "summary.json") and path.with_name("run.json").is_file():
        path = path.parent
    if not path.exists():
        raise BadInput(f"{path} does not exist. Give a run folder or a τ-bench result file.")
    run = RunFolder(path) if path.is_dir() else TauFile(path)
    run.info()
    return run


def report_dir(run: StoredRun) -> Path:
    """Return the default folder for a run's reports: the run folder, or `FILE-report`.

    A result file may lie where we cannot write, so its reports go under the current folder.
    """
    return run.path if isinstance(run, RunFolder) else Path(f"{run.path.stem}-report")
