"""Opens a run folder or a τ-bench result file, and loads its trials for the reports."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from erp_harness.core.errors import BadInput
from erp_harness.core.trace import Event
from erp_harness.reports.diagnosis.formats import Diagnosis, ModelLabel, ModelLabels
from erp_harness.reports.diagnosis.rules import diagnose
from erp_harness.reports.exposure import estimate_exposure
from erp_harness.reports.formatting import one_line
from erp_harness.reports.tau_file import TauFile
from erp_harness.reports.trial_text import HIDDEN, accept_command, failure_reason
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result

# Stored labels hold a digest of the trial, which fields that were added later must not change.
_BRIEFS = {"__all__": {"brief"}}
_SINCE_FORMAT_1: Any = {
    "checks": {"__all__": {"doubts": True, "findings": _BRIEFS, "warnings": _BRIEFS}},
    "grading_failed": True,
    "not_regraded": True,
    "judgement": True,
    "mail": True,
    "exposure": True,
    "forked_from": True,
    "decisions": True,
    **dict.fromkeys(("derived", "money", "review"), True),
    "usage": {"cached_tokens", "reasoning_tokens"},
    "user_usage": {"cached_tokens", "reasoning_tokens"},
}


StoredRun: TypeAlias = RunFolder | TauFile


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
    """Return the run folder, or for a result file, whose folder may be read-only, `FILE-report`."""
    return run.path if isinstance(run, RunFolder) else Path(f"{run.path.stem}-report")


def results_with_exposure(run: StoredRun) -> Iterator[Result]:
    """Yield a run's results. One that was stored without its exposure gets it from its trace."""
    info = run.info()
    for result in run.results():
        if result.exposure is None:
            result.exposure = estimate_exposure(info, run.trace(result.problem_id, result.trial))
        yield result


@dataclass(frozen=True)
class TrialReport:
    """A trial's result and trace, with its diagnosis by the rules and its label by a model."""

    result: Result
    trace: Sequence[Event]
    diagnosis: Diagnosis | None = None
    label: ModelLabel | None = None
    run: Path | None = None
    """The run folder, if it is one."""

    @property
    def accept_command(self) -> str:
        return accept_command(self.result, self.run)

    @property
    def why(self) -> str:
        """Why the trial did not pass, in one line: any damage, or else the rules' diagnosis."""
        found = self.diagnosis
        if found is None or found.kind == "other" or self.result.damaged or found.why == HIDDEN:
            return failure_reason(self.result)
        return one_line(found.why, 600)

    @property
    def digest(self) -> str:
        """A hash of the result and the trace, which ties a model's label to this very trial."""
        result = self.result.model_dump(exclude=_SINCE_FORMAT_1)
        # Keys that were added later are left out, so that stored labels keep matching.
        trace = [event.model_dump(exclude={"actor", "role", "left"}) for event in self.trace]
        evidence = repr((result, trace))
        return hashlib.sha256(evidence.encode()).hexdigest()[:16]


def load_trial(run: StoredRun, result: Result, labels: ModelLabels) -> TrialReport:
    """Read a trial's trace, diagnose the trial, and attach its model label if that is current."""
    trace = run.trace(result.problem_id, result.trial)
    folder = run.path if isinstance(run, RunFolder) else None
    trial = TrialReport(result, trace, diagnose(result, trace), run=folder)
    label = labels.trials.get(result.problem_id, {}).get(result.trial)
    return replace(trial, label=label) if label and label.evidence == trial.digest else trial
