"""`decision` in `summary.json`: all the figures of the decision page."""

from typing import Literal, TypeAlias

from pydantic import BaseModel

from erp_harness.core.money import Money
from erp_harness.reports.decision.tolerances import Tolerance
from erp_harness.reports.statistics import Interval

Verdict: TypeAlias = Literal["no_go", "more_cases", "go_with_review", "go"]


class Process(BaseModel):
    """The problems of one family. Rates, money, cost and time are weighted."""

    name: str | None
    """Null for the problems that have no family."""
    cases: int
    """Problems. The trials of one problem are one case."""
    effective_cases: float
    documents: float
    """How many documents of the real volume the cases stand for."""
    failures: int
    damaged: int
    unchecked: int
    """Graded trials that were not checked for damage."""
    unresolved: int
    """Trials that ended in an error, or are missing."""
    pass_rate: float | None
    interval: Interval
    """Unresolved trials count as failures for the lower bound, and as passes for the upper."""
    money_per_1000: dict[str, float] | None
    """By currency. Null if no trial was graded, or if the report is redacted."""
    unvalued: int
    """Failures that have no amount, or only a part of one, in `money_per_1000`."""
    cost: float | None
    """The agent's, for a document, in US dollars. Null if unknown or not measured."""
    seconds: float | None
    tolerance: Tolerance | None = None
    verdict: Verdict | None = None
    more_cases: int | None = None
    """How many further cases at this rate would settle the verdict, or allow a plain go."""
    reason: str = ""


class Failure(BaseModel):
    problem_id: str
    trial: int
    process: str | None
    money: Money | None
    """Null if the report is redacted."""
    reason: str


class Account(BaseModel):
    account: str
    currency: str
    amount: float
    """The sum over the failed trials, without weights. Errors do not offset each other."""
    failures: int


class Decision(BaseModel):
    built_in_agent: str | None
    """`reference` or `idle`, if the run tested the problems and not an agent."""
    processes: list[Process]
    failures: list[Failure]
    """Those with the largest amounts, the largest first."""
    failures_omitted: int
    accounts: list[Account]
    not_tested: list[str]
    digests: dict[str, str]
