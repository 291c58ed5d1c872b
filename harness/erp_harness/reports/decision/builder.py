"""Adds up a run's results by process, one at a time, into its `Decision`."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from erp_harness.core.money import Money
from erp_harness.core.usage import Usage
from erp_harness.reports.decision import estimates
from erp_harness.reports.decision.digests import digests
from erp_harness.reports.decision.estimates import Case, weighted_mean
from erp_harness.reports.decision.formats import Account, Decision, Failure, Process
from erp_harness.reports.decision.tolerances import Tolerances
from erp_harness.reports.decision.verdicts import decided
from erp_harness.reports.formatting import first_few, one_line, plural
from erp_harness.reports.trial_text import HIDDEN, failure_reason
from erp_harness.runs.formats import Result, RunInfo

_MOST_FAILURES = 100
_NOT_STORED = "This result holds no amount. For a run on Odoo, `regrade` works it out."
_WORST_FIRST = ("no_go", "more_cases", "go_with_review", "go", None)
_CAVEATS = {
    "error": "{} ended in an error, which counts against the agent in the lower bound.",
    "missing": "{} did not run, which counts against the agent in the lower bound.",
    "doubted": "{} passed with a difference that grading could not judge.",
    "unchecked": "Damage was not checked, or not all changes were seen, in {}.",
    "unverified": "{} ran on a database that was not shown to be clean afterwards.",
    "not_regraded": "{} could not be regraded, and failed by the earlier checks.",
}


def money_in(result: Result) -> Money | None:
    """Return what a trial misstates, even if its result does not say. An error has none."""
    if result.outcome != "fail":
        return Money() if result.outcome == "pass" else None
    return result.money or Money(unknown=_NOT_STORED)


@dataclass
class _Problem:
    family: str | None
    weight: float = 1
    counts: Counter[str] = field(default_factory=Counter)
    money: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    usage: Usage = field(default_factory=Usage)
    seconds: list[float] = field(default_factory=list)

    @property
    def graded(self) -> int:
        return self.counts["pass"] + self.counts["fail"]


class DecisionBuilder:
    def __init__(self, info: RunInfo, tolerances: Tolerances) -> None:
        self._info, self._tolerances = info, tolerances
        self._problems = {p.problem_id: _Problem(p.family or None, p.weight) for p in info.problems}
        self._failures: list[Failure] = []
        self._accounts: dict[tuple[str, str], Account] = {}

    def add(self, result: Result, *, guarded: bool) -> None:
        """Count a trial. `guarded` says whether it was checked for damage."""
        problem = self._problems.setdefault(result.problem_id, _Problem(result.family or None))
        problem.counts[result.outcome] += 1
        if (money := money_in(result)) is None:
            return
        problem.counts.update(
            damaged=result.damaged,
            unchecked=not guarded or result.partly_seen,
            unvalued=money.unknown is not None,
            doubted=result.outcome == "pass" and bool(result.doubts),
            unverified=result.unverified,
            not_regraded=result.not_regraded is not None,
        )
        problem.usage += result.usage
        problem.seconds += [result.timings["agent"]] if "agent" in result.timings else []
        for each in money.amounts:
            problem.money[each.currency] += each.amount
        if result.outcome == "fail":
            self._add_failure(result, problem.family, money)

    def _add_failure(self, result: Result, process: str | None, money: Money) -> None:
        # A difference from the solution names records and amounts, and no fields.
        differences = result.review.differences if result.review and not result.damaged else []
        reason = one_line(next(iter(differences), failure_reason(result)), 240)
        trial = {"problem_id": result.problem_id, "trial": result.trial}
        failure = Failure(**trial, process=process, money=money, reason=reason)
        insort(self._failures, failure, key=_largest_first)
        del self._failures[_MOST_FAILURES:]
        for currency, each in ((m.currency, a) for m in money.amounts for a in m.accounts):
            empty = Account(account=each.account, currency=currency, amount=0, failures=0)
            total = self._accounts.setdefault((each.account, currency), empty)
            total.amount, total.failures = round(total.amount + each.amount, 3), total.failures + 1

    def decision(self, *, redacted: bool = False) -> Decision:
        """With `redacted`, it holds the same verdicts, but no amount or account."""
        info, families = self._info, defaultdict[str | None, list[_Problem]](list)
        for problem in self._problems.values():
            played = problem.graded + problem.counts["error"]
            problem.counts["missing"] = max(0, max(1, info.num_trials) - played)
            families[problem.family].append(problem)
        processes = [self._process(name, problems) for name, problems in families.items()]
        processes.sort(
            key=lambda p: (_WORST_FIRST.index(p.verdict), p.pass_rate or 0, p.name or "")
        )
        failures = self._failures
        accounts = sorted(self._accounts.values(), key=lambda each: (-each.amount, each.account))
        if redacted:
            processes = [each.model_copy(update={"money_per_1000": None}) for each in processes]
            failures = [f.model_copy(update={"money": None, "reason": HIDDEN}) for f in failures]
        is_built_in = info.agent in ("reference", "idle") and info.versions
        return Decision(
            built_in_agent=info.agent if is_built_in else None,
            processes=processes,
            failures=failures,
            failures_omitted=sum(each.failures for each in processes) - len(failures),
            accounts=[] if redacted else accounts,
            not_tested=list(self._not_tested(redacted)),
            digests=digests(info, {p.name: p.tolerance for p in processes if p.tolerance}),
        )

    def _process(self, name: str | None, problems: Sequence[_Problem]) -> Process:
        counts, graded = _total(problems), [each for each in problems if each.graded]
        cases = [
            Case(p.weight, c["pass"], c["fail"], c["error"] + c["missing"])
            for p, c in ((problem, problem.counts) for problem in problems)
        ]
        money = {
            currency: weighted_mean(
                [(p.weight, p.money.get(currency, 0) / p.graded) for p in graded]
            )
            for currency in sorted({currency for each in graded for currency in each.money})
        }
        usage = sum((each.usage for each in graded), Usage())
        costs = [(p.weight, (p.usage.cost or 0) / p.graded) for p in graded]
        times = [(p.weight, sum(p.seconds) / len(p.seconds)) for p in graded if p.seconds]
        process = Process(
            name=name,
            cases=len(problems),
            effective_cases=estimates.effective_size(cases),
            documents=sum(each.weight for each in problems),
            failures=counts["fail"],
            damaged=counts["damaged"],
            unchecked=counts["unchecked"],
            unresolved=counts["error"] + counts["missing"],
            pass_rate=estimates.pass_rate(cases),
            interval=estimates.interval(cases),
            money_per_1000={c: round(1000 * (m or 0), 2) for c, m in money.items()}
            if graded
            else None,
            unvalued=counts["unvalued"],
            # An agent that reached no model through the harness has paid what nobody measured.
            cost=weighted_mean(costs) if usage.cost else None,
            seconds=weighted_mean(times),
        )
        tolerance = self._tolerances.of(name)
        return decided(process, tolerance) if tolerance else process

    def _not_tested(self, redacted: bool) -> Iterator[str]:
        info, counts = self._info, _total(list(self._problems.values()))
        yield from (t.format(plural(counts[k], "trial")) for k, t in _CAVEATS.items() if counts[k])
        run = {each.family or "" for each in self._problems.values()}
        if left_out := sum(info.left_out.values()):
            every = left_out + len(info.problems)
            yield f"The selection left out {left_out:,} of {every:,} problems."
        if absent := sorted({*info.left_out, *self._tolerances.by_process} - run - {""}):
            yield f"No case was run of: {', '.join(first_few(absent, 10))}."
        if redacted and info.not_tested:
            yield f"Redacted: {plural(len(info.not_tested), 'note')} on work that gave no problem."
        else:
            yield from info.not_tested


def _total(problems: Sequence[_Problem]) -> Counter[str]:
    total = Counter[str]()
    for problem in problems:
        total.update(problem.counts)
    return total


def _largest_first(failure: Failure) -> tuple[float, bool]:
    money = failure.money or Money()
    return -max((each.amount for each in money.amounts), default=0), money.unknown is None
