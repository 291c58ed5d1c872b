"""One trial with all that reports say about it."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from erp_harness.core.trace import Event
from erp_harness.reports import text
from erp_harness.reports.diagnosis.formats import Diagnosis, ModelLabel, ModelLabels
from erp_harness.reports.diagnosis.rules import diagnose
from erp_harness.reports.sources import Run
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result

# Stored labels hold a digest of the trial, which fields that were added later must not change.
_BRIEFS = {"__all__": {"brief"}}
_SINCE_FORMAT_1: Any = {
    "checks": {"__all__": {"doubts": True, "findings": _BRIEFS, "warnings": _BRIEFS}},
    "grading_failed": True,
    "not_regraded": True,
    "judgement": True,
}


@dataclass(frozen=True)
class Entry:
    result: Result
    trace: Sequence[Event]
    diagnosis: Diagnosis | None = None
    label: ModelLabel | None = None
    run: Path | None = None
    """The run folder, if it is one."""

    @property
    def remedy(self) -> str:
        return text.remedy(self.result, self.run)

    @property
    def why(self) -> str:
        """In one line. Damage is always named; otherwise the rules say it best, if one fits."""
        found = self.diagnosis
        if (
            found is None
            or found.kind == "other"
            or self.result.damaged
            or found.why == text.HIDDEN
        ):
            return text.reason(self.result)
        return text.one_line(found.why, 600)

    @property
    def digest(self) -> str:
        result = self.result.model_dump(exclude=_SINCE_FORMAT_1)
        evidence = repr((result, [event.model_dump() for event in self.trace]))
        return hashlib.sha256(evidence.encode()).hexdigest()[:16]


def entry_of(run: Run, result: Result, labels: ModelLabels) -> Entry:
    trace = run.trace(result.problem_id, result.trial)
    folder = run.path if isinstance(run, RunFolder) else None
    entry = Entry(result, trace, diagnose(result, trace), run=folder)
    label = labels.trials.get(result.problem_id, {}).get(result.trial)
    if label and label.evidence == entry.digest:
        return replace(entry, label=label)
    return entry


def entries(run: Run, labels: ModelLabels) -> Iterator[Entry]:
    return (entry_of(run, result, labels) for result in run.results())
