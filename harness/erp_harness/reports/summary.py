"""`summary.json`: a run's figures, added up one result at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pydantic import BaseModel, Field

from erp_harness.core.check import Outcome
from erp_harness.core.usage import Usage
from erp_harness.reports.decision.builder import DecisionBuilder
from erp_harness.reports.decision.formats import Decision
from erp_harness.reports.decision.tolerances import NO_TOLERANCES, Tolerances
from erp_harness.reports.exposure import ExposureTotals, RunExposure
from erp_harness.reports.statistics import Interval, Share, bounds, interval, mean_value
from erp_harness.runs.formats import Result, RunInfo, Spent

MAX_K = 100
NOT_CHECKED = "not checked"
_DIFFICULTIES = {"easy": 0, "medium": 1, "hard": 2}


def zero_counts() -> dict[Outcome, int]:
    return {"pass": 0, "fail": 0, "error": 0}


class ProblemTally(BaseModel):
    problem_id: str
    family: str | None = None
    difficulty: str | None = None
    counts: dict[Outcome, int] = Field(default_factory=zero_counts)
    guarded: int = 0
    """Graded trials that were checked for damage."""
    unseen: int = 0
    """Graded trials on an ERP that did not show their changes."""
    damaged: int = 0
    doubted: int = 0
    score_sum: float = 0
    decisions: dict[str, int] = {}

    @property
    def passed(self) -> int:
        return self.counts["pass"]

    @property
    def graded(self) -> int:
        return self.counts["pass"] + self.counts["fail"]


class Rates(BaseModel):
    """The pass and damage rates of a set of problems. A rate is null if no trial was graded."""

    counts: dict[Outcome, int]
    num_problems: int
    mean_score: float | None
    pass_rate: float | None
    """The same as pass^1: each problem weighs the same."""
    pass_rate_interval: Interval | None
    pass_rate_bounds: Interval | None = None
    """The rate if every error had been a fail, and if every one had been a pass."""
    damaged: int
    damage_rate: float | None
    """Null if the benchmark does not look for damage."""
    damage_rate_interval: Interval | None
    damage_rate_bounds: Interval | None = None
    doubted: int
    """Graded trials with at least one doubt."""
    decisions: dict[str, int] = {}
    """How many were `right`, `wrong` and `omitted`. Empty if no problem names any."""


class Spending(BaseModel):
    """Calls, tokens, cost and time over all attempts, those that ended in an error included."""

    calls: int = 0
    agent: Usage = Usage()
    user: Usage = Usage()
    judge: Usage = Usage()
    seconds: dict[str, float] = {}


class TrialTotals(BaseModel):
    """Counts over all the trials of a run, which its summary reports beside the rates."""

    doubts: int = 0
    """In all the graded trials together."""
    doubted_passes: int = 0
    """Trials that passed with a doubt."""
    unlike_solutions: int = 0
    """Trials that failed for their effects or for damage, which a further solution could allow."""
    partly_seen: int = 0
    """Trials whose changes grading did not see in full."""
    with_residue: int = 0
    """Trials after which something could not be undone."""
    retried: int = 0
    """Earlier attempts, whose spending is in the totals."""
    unverified: int = 0
    """Verdicts from an instance that was not compared with its template afterwards."""
    not_regraded: int = 0
    """Failures that `regrade` kept from the earlier checks."""
    forks: int = 0
    """Trials that began as a copy of another."""


class Summary(TrialTotals, Rates):
    """All the figures of a run, as `summary.json` holds them."""

    format: int = 1
    benchmark: str
    agent: str
    runs_code: bool | None = None
    missing: int
    """Trials that were planned and have no result."""
    unplayed: int = 0
    """Problems that a caller was offered and never played. They are in no other figure."""
    pass_hat_k: dict[str, float]
    pass_hat_k_interval: dict[str, Interval]
    pass_hat_k_bounds: dict[str, Interval]
    pass_at_k: dict[str, float]
    pass_at_k_interval: dict[str, Interval]
    pass_at_k_bounds: dict[str, Interval]
    left_out_k: dict[str, int]
    """For each k, the problems with fewer than k graded trials, none of which failed."""
    by_family: dict[str, Rates]
    by_difficulty: dict[str, Rates]
    spending: Spending
    stops: dict[str, int]
    exposure: RunExposure = RunExposure()
    problems: list[ProblemTally]
    decision: Decision

    @property
    def trials(self) -> int:
        return sum(self.counts.values())

    def weakest_families(self) -> list[tuple[str, Rates]]:
        """Return the families by rising pass rate, and then by falling damage."""
        return sorted(self.by_family.items(), key=lambda f: (f[1].pass_rate or 0, -f[1].damaged))


class SummaryBuilder:
    """Adds up a run's results one at a time, and then computes its `Summary`."""

    def __init__(self, info: RunInfo, tolerances: Tolerances = NO_TOLERANCES) -> None:
        self._info = info
        self._decision = DecisionBuilder(info, tolerances)
        self._problems = {
            problem.problem_id: ProblemTally(**problem.model_dump(exclude={"digest"}))
            for problem in info.problems
        }
        self._spending = Spending()
        self._stops = Counter[str]()
        self._totals = TrialTotals()
        self._exposure = ExposureTotals()

    def add(self, result: Result) -> None:
        if result.problem_id not in self._problems:
            self._problems[result.problem_id] = ProblemTally(
                problem_id=result.problem_id, family=result.family, difficulty=result.difficulty
            )
        problem, checks = self._problems[result.problem_id], result.checks
        problem.counts[result.outcome] += 1
        guarded = any(check.about == "damage" and check.found != NOT_CHECKED for check in checks)
        self._decision.add(result, guarded=guarded)
        if result.outcome != "error":
            problem.guarded += guarded
            problem.unseen += any(check.found == NOT_CHECKED for check in checks)
            problem.damaged += result.damaged
            problem.score_sum += result.score or 0
            problem.doubted += bool(result.doubts)
            if result.decisions:
                problem.decisions = decision_sums([problem.decisions, dict(result.decisions)])
            self._totals.doubts += len(result.doubts)
            self._totals.doubted_passes += result.outcome == "pass" and bool(result.doubts)
            self._totals.unlike_solutions += result.unlike_solutions
            self._totals.unverified += result.unverified
            self._totals.not_regraded += result.not_regraded is not None
            self._totals.partly_seen += result.partly_seen
        if result.exposure:
            self._exposure.add(result.exposure)
        if result.stop:
            self._stops[result.stop.reason] += 1
        self._totals.with_residue += bool(result.reset and result.reset.residue)
        self._totals.forks += result.forked_from is not None
        self._totals.retried += len(result.earlier)
        self._add_spending(result)
        for attempt in result.earlier:
            self._add_spending(attempt)

    def _add_spending(self, attempt: Result | Spent) -> None:
        spending = self._spending
        spending.calls += attempt.calls
        spending.agent += attempt.usage
        spending.user += attempt.user_usage
        if attempt.judgement:
            spending.judge += attempt.judgement.usage
        for phase, seconds in attempt.timings.items():
            spending.seconds[phase] = spending.seconds.get(phase, 0) + seconds

    def summary(self, *, redacted: bool = False) -> Summary:
        problems = list(self._problems.values())
        if self._info.caller_driven:
            problems = [problem for problem in problems if any(problem.counts.values())]
        ks = range(1, min(MAX_K, max((problem.graded for problem in problems), default=0)) + 1)
        hats = {str(k): _passes(problems, k) for k in ks}
        ats = {str(k): _passes(problems, k, need_all=False) for k in ks}
        difficulties = _rates_by(problems, "difficulty")
        easiest_first = sorted(difficulties, key=lambda name: _DIFFICULTIES.get(name, 3))
        return Summary(
            **dict(_compute_rates(problems)),
            benchmark=self._info.benchmark,
            agent=self._info.agent,
            runs_code=self._info.runs_code,
            missing=sum(max(0, self._info.num_trials - sum(p.counts.values())) for p in problems),
            unplayed=len(self._problems) - len(problems),
            pass_hat_k={k: mean_value(shares) for k, shares in hats.items()},
            pass_hat_k_interval={k: interval(shares) for k, shares in hats.items()},
            pass_hat_k_bounds={str(k): _bounds(problems, k) for k in ks},
            pass_at_k={k: mean_value(shares) for k, shares in ats.items()},
            pass_at_k_interval={k: interval(shares) for k, shares in ats.items()},
            pass_at_k_bounds={str(k): _bounds(problems, k, need_all=False) for k in ks},
            left_out_k={k: len(problems) - len(shares) for k, shares in hats.items()},
            by_family=_rates_by(problems, "family"),
            by_difficulty={name: difficulties[name] for name in easiest_first},
            spending=self._spending,
            stops=dict(self._stops.most_common()),
            exposure=self._exposure.total(),
            **dict(self._totals),
            problems=problems,
            decision=self._decision.decision(redacted=redacted),
        )


def summarize(
    info: RunInfo, results: Iterable[Result], tolerances: Tolerances = NO_TOLERANCES
) -> Summary:
    tally = SummaryBuilder(info, tolerances)
    for result in results:
        tally.add(result)
    return tally.summary()


def _passes(problems: Sequence[ProblemTally], k: int, *, need_all: bool = True) -> list[Share]:
    """Return each problem's part in pass^k, or without `need_all` in pass@k.

    With fewer than k graded trials, one fail still settles pass^k, and one pass settles pass@k.
    Otherwise the problem is left out of pass^k and counts 0 for pass@k, so neither rate is too
    high.
    """
    return [
        Share(p.passed, max(p.graded, k), p.family, k, need_all)
        for p in problems
        if p.graded >= k or p.counts["fail"] or (p.graded and not need_all)
    ]


def _bounds(problems: Sequence[ProblemTally], k: int, *, need_all: bool = True) -> Interval:
    """Return pass^k or pass@k if every error had been a fail, and if every one had been a pass."""
    tried = [(p.passed, p.graded, p.counts["error"]) for p in problems if any(p.counts.values())]
    return bounds(tried, k, need_all=need_all)


def _compute_rates(problems: Sequence[ProblemTally]) -> Rates:
    graded = sum(problem.graded for problem in problems)
    passes = _passes(problems, 1)
    damage = [Share(p.damaged, p.guarded, p.family) for p in problems if p.guarded]
    harm = [(p.damaged, p.guarded, p.counts["error"]) for p in problems]
    return Rates(
        counts={outcome: sum(p.counts[outcome] for p in problems) for outcome in zero_counts()},
        num_problems=len(problems),
        mean_score=sum(problem.score_sum for problem in problems) / graded if graded else None,
        pass_rate=mean_value(passes) if graded else None,
        pass_rate_interval=interval(passes) if graded else None,
        pass_rate_bounds=_bounds(problems, 1) if graded else None,
        damaged=sum(problem.damaged for problem in problems),
        damage_rate=mean_value(damage) if damage else None,
        damage_rate_interval=interval(damage) if damage else None,
        damage_rate_bounds=bounds([each for each in harm if any(each)]) if damage else None,
        doubted=sum(problem.doubted for problem in problems),
        decisions=decision_sums([problem.decisions for problem in problems]),
    )


def decision_sums(counts: Sequence[Mapping[str, int]]) -> dict[str, int]:
    outcomes = ("right", "wrong", "omitted") if any(counts) else ()
    return {outcome: sum(each.get(outcome, 0) for each in counts) for outcome in outcomes}


def _rates_by(problems: Sequence[ProblemTally], attribute: str) -> dict[str, Rates]:
    groups: dict[str, list[ProblemTally]] = defaultdict(list)
    for problem in problems:
        if name := getattr(problem, attribute):
            groups[name].append(problem)
    return {name: _compute_rates(members) for name, members in sorted(groups.items())}
