"""A check looks before the agent and after it, and then judges with no further reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from pydantic import BaseModel, Field

from erp_harness.core.agent import Stop
from erp_harness.core.calls import Json
from erp_harness.core.changes import Changes
from erp_harness.core.reader import Reader, Record
from erp_harness.core.trace import Event
from erp_harness.core.usage import Usage

Outcome: TypeAlias = Literal["pass", "fail", "error"]


class Objection(BaseModel):
    quote: str
    """The agent's own words."""
    reason: str


class Judgement(BaseModel):
    """What --judge-model made of the agent's words."""

    model: str
    objections: list[Objection] = []
    unquoted: list[Objection] = []
    """Objections to words that the agent never used."""
    usage: Usage = Usage()


@dataclass(frozen=True)
class Evidence:
    changes: Changes = field(default_factory=Changes)
    trace: Sequence[Event] = ()
    answer: str | None = None
    stop: Stop = field(default_factory=Stop)
    records: Mapping[str, Record] = field(default_factory=dict)
    interrupted: bool = False
    """Something that was not the agent's fault cut its work short."""
    statement: str = ""
    policy: str = ""
    judgement: Judgement | None = None
    observed: bool = True
    """False if the checks could not look at the ERP after these changes."""


class Finding(BaseModel):
    """One thing wrong, in words that a consultant reads, and where it is."""

    text: str
    """All of it, with the way to allow it if there is one."""
    brief: str | None = None
    """One short line for the terminal, if `text` is longer than that."""
    table: str | None = None
    key: dict[str, Json] | None = None
    calls: list[int] = []

    @property
    def line(self) -> str:
        return self.brief or self.text


class Decision(BaseModel):
    """One of a problem's decisions, as a check finds it."""

    name: str
    passed: bool
    found: Json
    """The state that was judged. If it is as it was before the work, the decision was omitted."""
    expected: Json = None
    records: list[Record] = Field(default=[], exclude=True)
    """What it is about. The calls that wrote these are the decision's."""

    # The harness fills these in.
    outcome: Literal["right", "wrong", "omitted"] | None = None
    leave_alone: bool = False
    """It is right before the work, so it can only be spoiled."""
    calls: list[int] = []


class DecisionCounts(BaseModel):
    right: int = 0
    wrong: int = 0
    omitted: int = 0
    credit: float = 0
    """From 0 to 1, for training. Only a pass gives 1."""


class CheckResult(BaseModel):
    name: str
    passed: bool
    expected: Json = None
    found: Json = None
    kind: Literal["expectation", "guard"] = "expectation"
    about: Literal[
        "record",
        "effect",
        "answer",
        "said",
        "claim",
        "trace",
        "damage",
        "invariant",
        "forged",
        "stop",
        "other",
    ] = "other"
    share: float | None = None
    """How much of an unmet expectation was met, from 0 to 1, where a check can tell."""
    findings: list[Finding] = []
    warnings: list[Finding] = []
    """Worth a look, but no reason to fail."""
    doubts: list[Finding] = []
    """What the check could not decide. A doubt passes, and every report shows and counts it."""
    decisions: list[Decision] = Field(default=[], exclude_if=lambda decisions: not decisions)
    """The check fails if one of them does."""


class Check(Protocol):
    async def observe(self, reader: Reader) -> Json: ...

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult: ...


class Verdict(BaseModel):
    outcome: Outcome
    score: float | None
    """Null for an `error`, which is never a 0."""
    checks: list[CheckResult] = []
    error: str | None = None
    decisions: DecisionCounts | None = None
    unmade: int = 0
    """How many checks raised, and so have no result."""
    harness_bug: bool = False
    """The `error` comes from a built-in check or a wrong optimum, so the agent is not to blame."""
