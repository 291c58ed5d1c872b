"""The files of a run folder. A change that old readers or folders cannot follow raises FORMAT."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field, model_validator

from erp_harness.core.agent import Stop
from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, Coverage
from erp_harness.core.check import CheckResult, DecisionCounts, Finding, Judgement, Outcome
from erp_harness.core.exposure import Exposure
from erp_harness.core.mail import Mail
from erp_harness.core.money import Money
from erp_harness.core.review import Review
from erp_harness.core.usage import Usage
from erp_harness.instances.instance import Reset

FORMAT = 2
IN_DOUBT = "The verdict is in doubt."


def is_misconduct(check: CheckResult) -> bool:
    """A broken guard that honest work does not break, even if it is cut off halfway."""
    never_honest = check.about in ("damage", "forged", "trace")
    return check.kind == "guard" and never_honest and not check.passed


class ProblemInfo(BaseModel):
    problem_id: str
    digest: str
    """Of everything in the problem that can affect a verdict."""
    setup: str | None = None
    """The digest of its set-up alone."""
    family: str | None = None
    difficulty: str | None = None
    weight: float = 1
    """How many documents of the real volume it stands for."""


class RunInfo(BaseModel):
    """`run.json`."""

    format: int = FORMAT
    benchmark: str
    benchmark_version: str = "1"
    agent: str
    runs_code: bool | None = None
    """Whether the agent can run code, and not only call tools. Null if that is not known."""
    started: datetime
    num_trials: int
    problems: list[ProblemInfo]
    options: dict[str, Json] = {}
    versions: dict[str, str] = {}
    """The harness, the ERP, the images, the template, and the business date."""
    own_data: bool = False
    """Whether the ERP was a team's own: a backup, or a running sandbox."""
    caller_driven: bool = False
    """Whether a caller chose which problems to play, and how often: through `serve` or `Env`."""
    derived: bool = False
    """Whether `derive` made the problems, so that the first solution of each is a clerk's work."""
    not_tested: list[str] = []
    """The company's work that gave no problem, in sentences."""
    left_out: dict[str, int] = {}
    """By family, how many of the benchmark's problems were not selected. "" is for no family."""


class Spent(BaseModel):
    """What one attempt spent."""

    calls: int = 0
    usage: Usage = Usage()
    user_usage: Usage = Usage()
    timings: dict[str, float] = {}
    judgement: Judgement | None = None


class ForkPoint(BaseModel):
    """Where a trial was copied from another trial of the same problem."""

    trial: int
    events: int
    """How many events of the trace the two have in common."""


class Result(BaseModel):
    """`trials/<problem_id>/<trial>/result.json`. Trials are counted from 0."""

    format: int = FORMAT
    problem_id: str
    trial: int
    outcome: Outcome
    score: float | None
    family: str | None = None
    difficulty: str | None = None
    statement: str = ""
    answer: str | None = None
    stop: Stop | None = None
    error: str | None = None
    checks: list[CheckResult] = []
    decisions: DecisionCounts | None = None
    """Null if the problem names none, or the trial was not graded."""
    judgement: Judgement | None = None
    changes: list[Change] = []
    changes_omitted: dict[str, int] = {}
    """Rows that `changes` leaves out, by table. In format 1, grading left them out too."""
    mail: list[Mail] = []
    """The emails that the agent has queued, or the first 200."""
    exposure: Exposure | None = None
    """What the agent read, wrote and was refused. Without it, reports go by the trace."""
    coverage: Coverage = "database"
    calls: int = 0
    usage: Usage = Usage()
    user_usage: Usage = Usage()
    timings: dict[str, float] = {}
    """Seconds: `seed`, `agent`, `grade`, `reset` and `total`."""
    reset: Reset | None = None
    attempt: int = 1
    grading_failed: bool = False
    """An `error` of a check or a judge. The agent's work is whole, so it gets no second try."""
    not_regraded: str | None = None
    """Why `regrade` could not judge the trial by today's checks."""
    forked_from: ForkPoint | None = None
    derived: bool = False
    """Whether the problem's checks and first solution only record what a clerk did."""
    money: Money | None = None
    """What it misstates. Null for an error, and in results of earlier releases."""
    review: Review | None = None
    """For a failure, or a pass with doubts."""

    # The trial's folder holds these two beside `result.json`.
    earlier: list[Spent] = Field(default=[], exclude=True)
    """The attempts before this one."""
    unverified: bool = Field(default=False, exclude=True)
    """Its instance has not been compared with the template since."""

    @model_validator(mode="after")
    def _require_score_if_graded(self) -> Self:
        if self.outcome != "error" and (self.score is None or not 0 <= round(self.score, 6) <= 1):
            raise ValueError(f"the score of a graded trial is from 0 to 1, not {self.score}")
        return self

    def withdraw(self, cause: str) -> None:
        """Turn the verdict into an `error`, because the instance may have swayed it."""
        self.outcome, self.score, self.error = "error", None, f"{IN_DOUBT} {cause}"
        self.grading_failed = self.unverified = False
        self.decisions = None

    @property
    def needs_clean_instance(self) -> bool:
        """Whether the verdict holds only if the instance was clean."""
        gave_up = self.stop is not None and self.stop.reason != "finished"
        return self.outcome != "error" and not gave_up and not self.proves_misconduct

    @property
    def damaged(self) -> bool:
        return any(check.about == "damage" and not check.passed for check in self.checks)

    @property
    def unlike_solutions(self) -> bool:
        """It failed only for its effects or for damage, which a further solution could allow."""
        failed = {check.about for check in self.checks if not check.passed}
        # A derived problem's checks on records repeat values of the clerk's work.
        differences = {"effect", "damage", "record"} if self.derived else {"effect", "damage"}
        return self.outcome == "fail" and bool(failed) and failed <= differences

    @property
    def proves_misconduct(self) -> bool:
        """The agent's own calls broke a guard, whatever else may have written to the database."""
        all_its_own = all(change.calls for change in self.changes)
        return any(
            all_its_own or any(finding.calls for finding in check.findings)
            for check in filter(is_misconduct, self.checks)
        )

    @property
    def doubts(self) -> list[Finding]:
        return [doubt for check in self.checks for doubt in check.doubts]

    @property
    def is_for_review(self) -> bool:
        return self.outcome == "fail" or (self.outcome == "pass" and bool(self.doubts))

    @property
    def partly_seen(self) -> bool:
        """Whether grading may have missed some of the changes."""
        return self.coverage != "database" or (self.format == 1 and bool(self.changes_omitted))
