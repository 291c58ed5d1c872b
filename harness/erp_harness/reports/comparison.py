"""Compares two runs problem by problem, and decides whether the new one is worse."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.settings.selection import SelectionOptions
from erp_harness.reports import tau_file
from erp_harness.reports.formatting import clip, plural
from erp_harness.reports.statistics import TAIL, Interval, Pair, detectable_drop, shift
from erp_harness.reports.summary import ProblemTally, Summary, decision_sums
from erp_harness.reports.summary_text import cautions
from erp_harness.runs.configuration import option_differences
from erp_harness.runs.formats import RunInfo

DamageGate = Literal["any", "beyond-noise", "ignore"]
MOST_UNKNOWN = 0.1
"""The share of a run's trials, or of its problems, that a verdict can do without."""

_Paired = tuple[ProblemTally, ProblemTally]


@dataclass
class ChangedProblem:
    """A problem whose pass rate differs between the two runs."""

    problem_id: str
    base_passed: int
    base_graded: int
    new_passed: int
    new_graded: int


class RunFigures(BaseModel):
    agent: str
    pass_rate: float
    """Over the paired problems only."""
    errors: int
    damaged: int | None
    """Null if the run was not checked for damage."""
    doubted: int
    """Trials with a doubt."""
    runs_code: bool | None = None
    decisions: dict[str, int] = {}
    """Over the paired problems only."""


class Comparison(BaseModel):
    """The result of comparing two runs, as `compare --json` prints it."""

    format: int = 1
    base: RunFigures
    new: RunFigures
    paired: int
    difference: float
    interval: Interval
    p_value: float
    """The chance that an agent equal to the base would do this badly."""
    detectable: float | None
    """The smallest drop that such runs show four times in five. Null if they can show none."""
    regression: bool
    improvement: bool
    worse: list[ChangedProblem]
    better: list[ChangedProblem]
    new_damage: list[str]
    """Problems with damage in the new run, and none in the base."""
    damage_fails: bool
    new_doubts: list[str]
    """Problems with a doubt in the new run, and none in the base."""
    ungraded: list[str]
    """Problems that the base graded, and that the new run planned but has no grade for."""
    lacking: list[str]
    """Why these runs cannot show that the new one is no worse."""
    notes: list[str]

    @property
    def exit_status(self) -> int:
        if self.regression or self.damage_fails:
            return 1
        return 3 if self.lacking else 0


def compare(
    base: tuple[RunInfo, Summary],
    new: tuple[RunInfo, Summary],
    damage: DamageGate = "any",
    *,
    shared_only: bool = False,
) -> Comparison:
    """Pair the runs' problems, and test for a lower pass rate and for new damage."""
    (base_info, base_summary), (new_info, new_summary) = base, new
    shared, changed = _shared(base_info, new_info)
    before = {problem.problem_id: problem for problem in base_summary.problems}
    shared &= before.keys()
    both = [(before[p.problem_id], p) for p in new_summary.problems if p.problem_id in shared]
    pairs = [(old, now) for old, now in both if old.graded and now.graded]
    if not pairs:
        raise HarnessError(
            "No verdict: no problem has a graded trial in both runs. Finish them with run --resume."
        )
    counts = {o.problem_id: Pair(o.passed, o.graded, n.passed, n.graded) for o, n in pairs}
    passes = shift(list(counts.values()))
    changes = {name: ChangedProblem(name, *astuple(pair)) for name, pair in counts.items()}
    ranked = sorted(counts, key=lambda name: counts[name].difference)
    # Damage counts on every problem of the new run, whether or not it can be paired.
    known = {problem.problem_id for problem in base_summary.problems if problem.damaged}
    new_damage = [
        p.problem_id for p in new_summary.problems if p.damaged and p.problem_id not in known
    ]
    damage_pairs = [Pair(old.damaged, old.graded, now.damaged, now.graded) for old, now in pairs]
    more_damage = shift(damage_pairs).p_higher < TAIL or (damage == "any" and bool(new_damage))
    detectable = detectable_drop(list(counts.values()))
    ungraded = [now.problem_id for old, now in both if old.graded and not now.graded]
    lacking = list(_unknown_trials(both, base_info.num_trials, new_info.num_trials))
    if ungraded:
        lacking.append(f"Ungraded, until run --resume is used: {', '.join(ungraded)}")
    if not shared_only:
        lacking += _unshared(len(both), base_summary, new_summary)
    # A benchmark that has no guard against damage in either run is compared without one.
    unchecked = any(old.guarded and not now.guarded for old, now in pairs)
    unchecked |= any(problem.unseen for problem in new_summary.problems)
    if unchecked and damage != "ignore" and not _only_one_is_tau_file(base_info, new_info):
        lacking.append(
            "The new run was not checked for damage throughout. Run it where its changes can be"
            " seen, or judge the pass rate alone with --damage ignore."
        )
    if detectable is None and passes.difference < 0:
        lacking.append(
            "The pass rate fell, and the runs are too small to tell any drop from noise. Raise"
            " --num-trials."
        )
    return Comparison(
        base=_run_figures(base_summary, [old for old, _ in pairs]),
        new=_run_figures(new_summary, [now for _, now in pairs]),
        paired=len(pairs),
        difference=passes.difference,
        interval=passes.interval,
        p_value=passes.p_lower,
        detectable=detectable,
        regression=passes.is_drop,
        improvement=passes.p_higher < TAIL and passes.difference > 0,
        worse=[changes[p] for p in ranked if counts[p].difference < 0],
        better=[changes[p] for p in ranked[::-1] if counts[p].difference > 0],
        new_damage=new_damage,
        damage_fails=more_damage and damage != "ignore",
        new_doubts=[now.problem_id for old, now in pairs if now.doubted and not old.doubted],
        ungraded=ungraded,
        lacking=lacking,
        notes=[
            *_coverage_notes(base_summary, new_summary, len(pairs), changed),
            *_setting_notes(base_info, new_info),
        ],
    )


def _unknown_trials(both: Sequence[_Paired], base_trials: int, new_trials: int) -> Iterator[str]:
    """Yield a message if trials without a verdict are too many, or could hide a regression."""
    worst = [
        Pair(old.passed + was - old.graded, was, now.passed, planned)
        for old, now in both
        for was, planned in [(max(base_trials, old.graded), max(new_trials, now.graded))]
    ]
    finish = "Finish it with run --resume."
    sides = (
        ("base", sum(pair.base_trials for pair in worst), sum(old.graded for old, _ in both)),
        ("new", sum(pair.new_trials for pair in worst), sum(now.graded for _, now in both)),
    )
    many = [side for side in sides if side[1] - side[2] > MOST_UNKNOWN * side[1]]
    for name, planned, graded in many:
        yield f"Only {graded:,} of the {name} run's {planned:,} trials have a verdict. {finish}"
    if not many and any(planned > graded for _, planned, graded in sides) and shift(worst).is_drop:
        yield "The trials without a verdict could hide a regression. Use run --resume."


def _unshared(shared: int, base: Summary, new: Summary) -> Iterator[str]:
    """Yield a message if too many of either run's problems are missing from the other."""
    for name, summary in (("base", base), ("new", new)):
        if summary.num_problems - shared > MOST_UNKNOWN * summary.num_problems:
            yield (
                f"The other run lacks {summary.num_problems - shared:,} of the {name} run's"
                f" {summary.num_problems:,} problems, or has them edited. Run both on the same"
                " problems, or judge by the rest with --shared-only."
            )
            return


def _run_figures(summary: Summary, problems: Sequence[ProblemTally]) -> RunFigures:
    return RunFigures(
        agent=summary.agent,
        pass_rate=fmean(problem.passed / problem.graded for problem in problems),
        errors=summary.counts["error"],
        damaged=None if summary.damage_rate is None else summary.damaged,
        doubted=summary.doubted,
        runs_code=summary.runs_code,
        decisions=decision_sums([problem.decisions for problem in problems]),
    )


def _only_one_is_tau_file(base: RunInfo, new: RunInfo) -> bool:
    return (base.benchmark == tau_file.BENCHMARK) != (new.benchmark == tau_file.BENCHMARK)


def _shared(base: RunInfo, new: RunInfo) -> tuple[set[str], list[str]]:
    """Return the ids of the problems that are the same in both runs, and of those that changed."""
    mixed = _only_one_is_tau_file(base, new)
    names = " and ".join(f"{r.benchmark} (version {r.benchmark_version})" for r in (base, new))
    if not mixed and base.benchmark_version != new.benchmark_version:
        raise BadInput(f"The runs are not comparable: they are of {names}. Run the base again.")
    before = {problem.problem_id: problem.digest for problem in base.problems}
    named = [problem for problem in new.problems if problem.problem_id in before]
    changed = [
        problem.problem_id
        for problem in named
        if not mixed and len({problem.digest, before[problem.problem_id]} - {""}) > 1
    ]
    if len(changed) == len(named):
        cause = "every problem that they share by id differs" if named else "they share no problem"
        raise BadInput(
            f"The runs are not comparable: {cause}. They are of {names}. Run both on the same"
            " benchmark, --task-split and --problem-seed."
        )
    return {problem.problem_id for problem in named} - set(changed), changed


def _coverage_notes(
    base: Summary, new: Summary, paired: int, changed: Sequence[str]
) -> Iterator[str]:
    """Yield notes on the problems and trials that the comparison leaves out."""
    if changed:
        yield (
            f"Not comparable, because the problem itself changed, and so left out"
            f" ({len(changed)}): {clip(', '.join(changed), 300)}"
        )
    for name, summary in (("base", base), ("new", new)):
        if left := summary.num_problems - paired:
            yield f"{plural(left, 'problem')} of the {name} run could not be paired."
        yield from (f"In the {name} run, {caution}" for caution in cautions(summary))
    if (base.damage_rate is None) != (new.damage_rate is None):
        yield "Only one of the runs was checked for damage."


def _setting_notes(base: RunInfo, new: RunInfo) -> Iterator[str]:
    """Yield notes on the versions and settings that differ between the runs."""
    if _only_one_is_tau_file(base, new):
        yield "A τ-bench file does not name its domain: problems are paired by their ids alone."
        return
    if {base.runs_code, new.runs_code} == {True, False}:
        which = "base" if base.runs_code else "new"
        yield f"Only the {which} run's agent can run code, which alone may explain a difference."
    elif base.runs_code != new.runs_code:
        which = "base" if base.runs_code is None else "new"
        yield f"The {which} run does not say whether its agent can run code: see --runs-code."
    for name in base.versions | new.versions:
        if (was := base.versions.get(name)) != (now := new.versions.get(name)):
            yield f"{name} was {was} and is {now}"
    # Which problems were taken, and how often, is settled by the pairing.
    paired = {*SelectionOptions.model_fields, "num_trials"}
    before = {name: value for name, value in base.options.items() if name not in paired}
    after = {name: value for name, value in new.options.items() if name not in paired}
    yield from option_differences(before, after)
