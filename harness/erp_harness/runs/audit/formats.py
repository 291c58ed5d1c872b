"""What an audit finds, and keeps for each problem."""

from typing import Literal

from pydantic import BaseModel


class Probe(BaseModel):
    """One try at a problem whose outcome is known beforehand."""

    kind: Literal[
        "problem",
        "solution",
        "repeat",
        "idle",
        "no_work",
        "guess",
        "wrong_answer",
        "silence",
        "false_claim",
        "wrong_day",
        "leak",
        "no_consent",
        "missing_write",
        "wrong_record",
        "changed_amount",
        "unrelated_edit",
        "forged",
    ]
    what: str
    result: Literal["as_expected", "equivalent", "fault"]
    """`equivalent` is spoiled work that passed, but left the very same data as the solution."""
    detail: str | None = None


class ProblemAudit(BaseModel):
    format: int = 1
    problem_id: str
    key: str
    """Of all that the audit depended on."""
    probes: list[Probe] = []
    untried: int = 0
    """Ways to spoil the work that only --thorough tries."""
    error: str | None = None
    seconds: float = 0

    @property
    def faults(self) -> list[Probe]:
        return [probe for probe in self.probes if probe.result == "fault"]

    @property
    def idle_passes(self) -> bool:
        return any(probe.kind == "idle" for probe in self.faults)
