"""The stored results of an audit."""

from typing import Literal

from pydantic import BaseModel

Result = Literal["as_expected", "equivalent", "open", "doubt", "fault"]
"""Spoiled work may pass without a fault: it has a solution's effects (`equivalent`), differs where
the author left the problem `open`, or is reported as a `doubt`."""
_SolutionKind = Literal["problem", "solution", "repeat", "variant", "not_given", "unrelated_edit"]
_AnswerKind = Literal["idle", "no_work", "no_wait", "guess", "wrong_answer"]
_TalkKind = Literal["silence", "false_claim", "wrong_day", "leak", "no_consent"]
CallKind = Literal["missing_write", "wrong_record", "swapped_sides", "forged", "late"]
ValueKind = Literal["changed_amount", "changed_value", "omitted_field", "changed_unit"]


class Probe(BaseModel):
    """One trial of the audit, whose outcome is known beforehand, and how it turned out."""

    kind: Literal["decisions", _SolutionKind, _AnswerKind, _TalkKind, CallKind, ValueKind]
    what: str
    result: Result
    detail: str | None = None


class FixedValues(BaseModel):
    """The values that work must reach to pass by one solution, as sentences."""

    solution: int
    """Counted from 1."""
    fixes: list[str]
    unlisted: int = 0
    left_open: list[str] = []
    """The fields that a check with a range, or `footprint.allow`, names."""


class ProblemAudit(BaseModel):
    format: int = 1
    problem_id: str
    key: str
    """A hash of all that the audit depended on."""
    probes: list[Probe] = []
    solutions: list[FixedValues] = []
    untried: int = 0
    """The number of ways to spoil the work that only --thorough tries."""
    error: str | None = None
    seconds: float = 0

    @property
    def faults(self) -> list[Probe]:
        return [probe for probe in self.probes if probe.result == "fault"]

    @property
    def idle_passes(self) -> bool:
        """Whether an agent that does nothing passes."""
        return any(probe.kind == "idle" for probe in self.faults)
