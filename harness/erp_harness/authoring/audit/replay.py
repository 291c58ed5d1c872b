"""A solution as the calls and messages that it came down to, which can be spoiled and replayed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from erp_harness.core.agent import AgentView, Say, Stop
from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Change, Changes
from erp_harness.core.check import Evidence
from erp_harness.core.trace import CallEvent, MessageEvent
from erp_harness.grading.changes.findings import column_label, record_title
from erp_harness.grading.changes.work_changes import (
    changed_columns,
    changes_business_data,
    is_noise,
    moved_within_day,
    ref_of,
    row_of,
)
from erp_harness.grading.rules import GradingRules, TableLayout

_TIME_OF_DAY = re.compile(r"(?<=^\d{4}-\d\d-\d\d) \d\d:\d\d:\d\d(\.\d+)?$")


@dataclass(frozen=True)
class ReplayStep:
    action: Call | Say
    number: int = 0
    """A call's number in the solution's trace."""
    changes: Sequence[Change] = ()
    matters: bool = False
    """It changed business data, and not only a dialog."""

    def __str__(self) -> str:
        name = self.action.name if isinstance(self.action, Call) else "a message"
        return f"call {self.number} ({name})"


@dataclass(frozen=True)
class Replay:
    """It is an `Agent` that carries on whatever the ERP replies."""

    lines: Sequence[ReplayStep] = ()
    answer: str | None = None

    @classmethod
    def of(cls, evidence: Evidence, profile: GradingRules, catalog: TableLayout) -> "Replay":
        """Calls that wrote nothing are left out."""
        lines = []
        for event in evidence.trace:
            if isinstance(event, MessageEvent) and event.speaker == "agent":
                lines.append(ReplayStep(Say(event.text)))
            elif isinstance(event, CallEvent) and event.number in evidence.changes.by_call:
                changes = evidence.changes.by_call[event.number]
                lines.append(
                    ReplayStep(
                        event.call,
                        event.number,
                        changes,
                        changes_business_data(changes, profile, catalog),
                    )
                )
        return cls(lines, evidence.answer)

    async def run(self, view: AgentView) -> Stop:
        for line in self.lines:
            await view.step(line.action)
        return Stop(answer=self.answer)

    @property
    def calls(self) -> list[tuple[ReplayStep, Call]]:
        return [(line, line.action) for line in self.lines if isinstance(line.action, Call)]

    @property
    def made(self) -> set[tuple[str | None, Json]]:
        """The model and the id of each record that it creates."""
        changes = (change for line in self.lines for change in line.changes)
        return {(change.model, change.key.get("id")) for change in changes if change.op == "insert"}

    def replacing(self, calls: Mapping[int, Sequence[Call]]) -> "Replay":
        """With the calls of these numbers replaced by any number of others."""
        lines = [
            new
            for line in self.lines
            for new in (map(ReplayStep, calls[line.number]) if line.number in calls else [line])
        ]
        return replace(self, lines=lines)


class BusinessData:
    """The business data that a trial left, without the time of day."""

    def __init__(self, changes: Changes, profile: GradingRules, catalog: TableLayout) -> None:
        self._rows: dict[str, Change] = {}
        self.cells: dict[tuple[str, str], Json] = {}
        for change in changes.net:
            if is_noise(change, profile, catalog) or not changes_business_data(
                [change], profile, catalog
            ):
                continue
            columns = changed_columns(change, profile) - profile.side_effects
            columns = {column for column in columns if not moved_within_day(change, column)}
            self._rows[ref_of(change)] = change
            if change.op != "update":
                self.cells[ref_of(change), ""] = change.op
            for column in columns:
                value = None if change.op == "delete" else row_of(change).get(column)
                value = _TIME_OF_DAY.sub("", value) if isinstance(value, str) else value
                self.cells[ref_of(change), column] = value

    def differences(self, other: "BusinessData") -> list[tuple[str, str]]:
        cells = sorted({*self.cells, *other.cells})
        return [cell for cell in cells if self.cells.get(cell) != other.cells.get(cell)]

    def told(self, other: "BusinessData", cells: Sequence[tuple[str, str]]) -> Iterator[str]:
        """How the other one differs in these cells."""
        whole = {row for row, column in cells if not column}
        for row, column in cells:
            name = record_title(self._rows.get(row) or other._rows[row])
            if not column:
                yield f"{name} is {'also' if row in other._rows else 'not'} written"
            elif row not in whole:
                ours, theirs = (
                    each.cells.get((row, column), "as before") for each in (self, other)
                )
                yield f"{name}: {column_label(column)} is {theirs!s:.40} instead of {ours!s:.40}"
