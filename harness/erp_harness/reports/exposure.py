"""A run's exposure: its trials' counts added up, and what there is to remark on them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from pydantic import BaseModel

from erp_harness.core.errors import BadInput
from erp_harness.core.exposure import Exposure, How, RefusedCall, SensitiveUse, Use
from erp_harness.core.trace import Event
from erp_harness.erps.registry import IN_MEMORY, find_erp
from erp_harness.grading.exposure.counting import count_exposure
from erp_harness.reports.formatting import first_few, plural
from erp_harness.runs.formats import RunInfo

_Row = TypeVar("_Row", bound=BaseModel)
_COUNTS = ("calls", "records", "trials")
VERBS: dict[How, str] = {
    "written": "wrote",
    "tried": "tried to write",
    "read": "read",
    "searched": "searched by",
}
REFUSALS = {
    "access": "no access",
    "user": "against a rule",
    "missing": "not found",
    "server": "invalid call",
}


class RunExposure(Exposure):
    remarked: int = 0
    """Trials that used a sensitive field, or were refused access."""


class ExposureTotals:
    def __init__(self) -> None:
        self._read: dict[str, Use] = {}
        self._written: dict[str, Use] = {}
        self._sensitive: dict[str, SensitiveUse] = {}
        self._refused: dict[str, RefusedCall] = {}
        self._counts = Counter[str]()

    def add(self, trial: Exposure) -> None:
        _add_rows(self._read, trial.read)
        _add_rows(self._written, trial.written)
        _add_rows(self._sensitive, trial.sensitive)
        _add_rows(self._refused, trial.refused)
        remarked = bool(trial.sensitive or _denied(trial))
        self._counts.update(
            unattributed=trial.unattributed, estimated=trial.estimated, remarked=int(remarked)
        )

    def total(self) -> RunExposure:
        """Return the sums, with the gravest and the most frequent rows first."""
        read, written = (
            sorted(rows.values(), key=lambda row: (-row.trials, -row.calls, row.model))
            for rows in (self._read, self._written)
        )
        sensitive, hows = self._sensitive.values(), list(VERBS)
        refused = self._refused.values()
        return RunExposure(
            read=read,
            written=written,
            sensitive=sorted(sensitive, key=lambda r: (hows.index(r.how), -r.records, r.model)),
            refused=sorted(refused, key=lambda r: (r.kind != "access", -r.trials, r.model)),
            **self._counts,
        )


def _add_rows(totals: dict[str, _Row], rows: Sequence[_Row]) -> None:
    for row in rows:
        key = row.model_dump_json(exclude={*_COUNTS, "fields"})
        before = dict(totals.get(key, {}))
        sums = {name: before[name] + getattr(row, name) for name in _COUNTS if name in before}
        if "fields" in before:
            sums["fields"] = sorted({*before["fields"], *dict(row)["fields"]})
        totals[key] = row.model_copy(update=sums)


def estimate_exposure(info: RunInfo, trace: Sequence[Event]) -> Exposure:
    """Count the exposure of a trial whose result has none, from what its trace has kept."""
    erp = IN_MEMORY
    with suppress(BadInput):
        erp = find_erp(info.versions.get("erp", erp.name))
    exposure = count_exposure(trace, erp.rules)
    exposure.estimated = int(bool(exposure.read or exposure.written))
    return exposure


def remark(exposure: RunExposure) -> str:
    """Say in one line what a reader should know. It is empty if there is nothing to remark."""
    parts = []
    for how, verb in VERBS.items():
        rows = [row for row in exposure.sensitive if row.how == how]
        kinds = [
            f"{kind} ({', '.join(first_few([r.model for r in rows if r.kind == kind], 2))})"
            for kind in dict.fromkeys(row.kind for row in rows)
        ]
        parts += [f"{verb} {', '.join(kinds)}"] if kinds else []
    if denied := _denied(exposure):
        names = first_few([f"{row.model}.{row.method}" for row in denied], 3)
        calls = plural(sum(row.calls for row in denied), "call")
        parts.append(f"was refused access in {calls} ({', '.join(names)})")
    return (
        f"In {plural(exposure.remarked, 'trial')}, the agent {'; '.join(parts)}." if parts else ""
    )


def _denied(exposure: Exposure) -> list[RefusedCall]:
    return [row for row in exposure.refused if row.kind == "access"]
