"""Runs the checks, and turns their results into a verdict."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from erp_harness.core.agent import Stop
from erp_harness.core.calls import Json
from erp_harness.core.changes import Changes
from erp_harness.core.check import Check, CheckResult, Evidence, Finding, Verdict
from erp_harness.core.errors import BadInput, CannotJudge, HarnessError, MachineError, WrongOptimum
from erp_harness.core.reader import Capability, Reader, Record
from erp_harness.grading.assessment import AssessedCheck
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.changes.findings import with_clicks
from erp_harness.grading.damage.used_by_code import TrackedCheck
from erp_harness.grading.decisions import (
    count_decisions,
    require_distinct,
    sorted_decisions,
    with_its_decisions,
)
from erp_harness.grading.shared_reads import SharedReads

GUESSES = ("DONE", "OK", "yes", "no", "none", "0", "HOLD", "REFUSED")
"""What an agent can answer without having looked at anything."""


class PassesWithoutWork(BadInput):
    """An agent that does nothing at all would pass the problem."""


@dataclass(frozen=True)
class _Unobserved:
    """Stands in for the observation of a check that raised while it was reading."""

    error: Exception


async def observe(
    checks: Sequence[Check], reader: Reader, since: tuple[Sequence[Json], Changes] | None = None
) -> list[Json]:
    """What each check sees, with the reads made concurrently and each only once.

    `since` is an earlier observation with the changes made after it. A check that those cannot
    have affected does not look again.
    """
    shared, changes = SharedReads(reader), since[1] if since else Changes()
    # Where others write too, the trial's changes do not tell what a check would see.
    whole = Capability.CHANGES in reader.facts.capabilities and reader.facts.repeatable
    if not whole or changes.coverage == "api" or changes.by_others:
        since = None

    async def look(at: int, check: Check) -> Json:
        if since and isinstance(check, BuiltInCheck) and not check.may_differ(since[1]):
            return since[0][at]
        try:
            if isinstance(check, AssessedCheck):
                # What code reads may decide what is allowed to change.
                await asyncio.gather(*in_code)
                return await check.assessor.observe(shared, changes)
            # A check written in Python may change what it is given, so it gets no shared replies.
            return await check.observe(shared if isinstance(check, BuiltInCheck) else reader)
        except Exception as error:
            return _Unobserved(error)

    looks = [asyncio.ensure_future(look(at, check)) for at, check in enumerate(checks)]
    in_code = [looks[at] for at, each in enumerate(checks) if not isinstance(each, BuiltInCheck)]
    seen = await asyncio.gather(*looks)
    for each in seen:
        if isinstance(each, _Unobserved) and isinstance(each.error, MachineError):
            raise each.error
    return seen


def require_work(
    problem_id: str, checks: Sequence[Check], before: Sequence[Json], records: Mapping[str, Record]
) -> None:
    """Raises `BadInput` if a check cannot be used, or if the problem can be passed for free."""
    observed = list(zip(checks, before, strict=True))
    for check, seen in observed:
        try:
            if isinstance(check, BuiltInCheck) or isinstance(seen, _Unobserved):
                _judged(check, seen, seen, Evidence(records=records))
        except BadInput as error:
            raise BadInput(f"{problem_id}: {error}") from None
        except Exception as error:
            raise HarnessError(_describe_error(check, error)) from error
    try:
        require_distinct(list(_idle_results(observed, Evidence(records=records))))
    except BadInput as error:
        raise BadInput(f"{problem_id}: {error}") from None
    for guess in (None, *GUESSES):
        idle = Evidence(answer=guess, records=records)
        if all(_idle_share(check, seen, idle) >= 1 for check, seen in observed):
            how = "does nothing" if guess is None else f'does nothing and answers "{guess}"'
            raise (PassesWithoutWork if guess is None else BadInput)(
                f"{problem_id}: an agent that {how} would pass. Add a check on what must come "
                "about or, if nothing is to change, ask for an answer that cannot be guessed."
            )


def _idle_results(observed: Sequence[tuple[Check, Json]], idle: Evidence) -> Iterator[CheckResult]:
    for check, seen in observed:
        with suppress(Exception):  # A check in Python may need the work to have been done.
            yield _judged(check, seen, seen, idle)


def judge(
    checks: Sequence[Check], before: Sequence[Json], after: Sequence[Json], evidence: Evidence
) -> Verdict:
    """Judge every check from its two observations, and combine the results into a verdict."""
    verdict = _verdict(checks, before, after, evidence)
    if verdict.outcome != "error":
        passed = verdict.outcome == "pass"
        verdict.decisions = count_decisions(verdict.checks, evidence.changes, passed)
    return verdict


def _verdict(
    checks: Sequence[Check], before: Sequence[Json], after: Sequence[Json], evidence: Evidence
) -> Verdict:
    results: list[CheckResult] = []
    credits: list[tuple[float, bool]] = []
    of_effect: list[tuple[float, bool]] = []
    errors: list[str] = []
    harness_bug, beaten = False, ""
    for check, earlier, later in zip(checks, before, after, strict=True):
        try:
            result = _with_outcomes(check, earlier, later, evidence)
        except CannotJudge:
            raise
        except Exception as error:
            is_bug = isinstance(check, BuiltInCheck) and not isinstance(error, HarnessError)
            harness_bug |= is_bug and not errors
            beaten = str(error) if isinstance(error, WrongOptimum) else beaten
            errors.append(_describe_error(check, error))
            continue
        if result.kind == "expectation":
            free = _idle_share(check, earlier, Evidence(records=evidence.records))
            if free >= 1:
                result = result.model_copy(update={"kind": "guard"})
            else:
                earned = max(_share_met(result) - free, 0) / (1 - free)
                guesses = (Evidence(answer=guess, records=evidence.records) for guess in GUESSES)
                guessed = (_idle_share(check, earlier, guess) >= 1 for guess in guesses)
                credit = earned, bool(earned) and any(guessed)
                (of_effect if result.about == "effect" else credits).append(credit)
        results.append(with_clicks(result, evidence.trace))
    if evidence.stop.reason != "finished":
        results.append(unfinished_result(evidence.stop))
    if failed := next((result for result in results if not result.passed), None):
        # No check that could not be made would have undone this failure.
        notes = [*failed.warnings, *(Finding(text=cause) for cause in errors)]
        results[results.index(failed)] = failed.model_copy(update={"warnings": notes})
    verdict = partial(Verdict, checks=results, unmade=len(errors))
    if any(result.kind == "guard" and not result.passed for result in results):
        return verdict(outcome="fail", score=0)
    if beaten or (not failed and (errors or not results)):
        cause, ours = beaten or next(iter(errors), "The problem has no check."), bool(beaten)
        return verdict(outcome="error", score=None, error=cause, harness_bug=harness_bug or ours)
    if not failed:
        return verdict(outcome="pass", score=1)
    # If a check on the work fails, the effect differs for the same reason, and counts no more.
    if all(result.passed for result in results if result.about in ("record", "other")):
        credits += of_effect
    return verdict(outcome="fail", score=_score(credits, len(errors)))


def _score(credits: Sequence[tuple[float, bool]], unmade: int) -> float:
    """Average the credits. Guessable ones, such as saying "DONE", earn nothing alone."""
    worked = any(earned and not guessed for earned, guessed in credits)
    return round(sum(earned for earned, _ in credits) / (len(credits) + unmade), 6) if worked else 0


def _judged(check: Check, before: Json, after: Json, evidence: Evidence) -> CheckResult:
    """Judge one check, or raise the error that kept it from observing."""
    for seen in (before, after):
        if isinstance(seen, _Unobserved):
            raise seen.error
    result = check.judge(before, after, evidence)
    if not isinstance(result, CheckResult):
        raise BadInput(f"judge() returned {result!r:.100}, and must return a CheckResult.")
    return with_its_decisions(result)


def _with_outcomes(check: Check, before: Json, after: Json, evidence: Evidence) -> CheckResult:
    """Judge one check, and tell its omitted decisions from its wrong ones."""
    result = _judged(check, before, after, evidence)
    if not result.decisions:
        return result
    idle = _judged(check, before, before, Evidence(records=evidence.records))
    return sorted_decisions(result, idle, evidence.changes)


def _share_met(result: CheckResult) -> float:
    return 1 if result.passed else min(max(result.share or 0, 0), 0.999999)


def _idle_share(check: Check, before: Json, idle: Evidence) -> float:
    """How much of the check is met if nothing changes."""
    try:
        return _share_met(_judged(check, before, before, idle))
    except Exception:
        return 0


def _describe_error(check: Check, error: Exception) -> str:
    if isinstance(error, HarnessError):
        return f"A check could not be made: {error}"
    whose = "The harness's own check" if isinstance(check, BuiltInCheck) else "The check"
    written = check.inner if isinstance(check, TrackedCheck) else check
    return f"{whose} {type(written).__name__} raised {type(error).__name__}: {error}"


def unfinished_result(stop: Stop) -> CheckResult:
    """Build the failed guard for an agent that stopped early."""
    found = f"{stop.reason}: {stop.detail}" if stop.detail else stop.reason
    return CheckResult(
        name="the agent finished",
        passed=False,
        expected="finished",
        found=found,
        kind="guard",
        about="stop",
        findings=[Finding(text=f"The agent stopped early ({found})")],
    )
