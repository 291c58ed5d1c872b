"""One try at one problem: runs it, or grades it again from its bundle."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import structlog

from erp_harness.core.agent import Agent, Stop
from erp_harness.core.calls import Call
from erp_harness.core.check import CheckResult, Finding, Verdict
from erp_harness.core.errors import HarnessError, InstanceLost
from erp_harness.core.exposure import Exposure
from erp_harness.core.trace import CallEvent, Event
from erp_harness.grading.exposure.counting import count_exposure
from erp_harness.instances.instance import Instance, Reset, holding
from erp_harness.problems.problem import Problem
from erp_harness.runs.diagnosis import broke_the_checks
from erp_harness.runs.episode import Episode, SavedEpisode, describe_error
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result
from erp_harness.runs.judge import Judge
from erp_harness.runs.reviewing import money_and_review
from erp_harness.runs.secret_values import without_secret_values
from erp_harness.runs.seeding import EpisodeConfig
from erp_harness.runs.stopwatch import Stopwatch
from erp_harness.runs.stored_mail import store_mail
from erp_harness.runs.trimming import trim_changes

log = structlog.get_logger()


@dataclass
class Trial:
    result: Result
    trace: Sequence[Event] = ()
    bundle: bytes | None = None
    failure: Exception | None = None
    """If it is an `InstanceLost`, the instance must not be used again, whatever the outcome."""
    fatal_call: Call | None = None


async def run_trial(
    config: EpisodeConfig,
    instance: Instance,
    problem: Problem,
    agent: Agent,
    *,
    trial: int = 0,
    **arguments: Any,
) -> Trial:
    """Run one trial on a leased instance: seed, run the agent, collect evidence, grade, reset.

    `arguments` are those of `Episode.begin`. A failure that is not the agent's gives an `error`.
    """
    watch = Stopwatch(instance)
    try:
        async with holding(instance):
            episode = await Episode.begin(config, instance, problem, trial=trial, **arguments)
    except Exception as error:
        return failed_trial(problem, trial, error)
    watch.end("seed")
    return await conclude(episode, await episode.run(agent), watch)


async def conclude(episode: Episode, stop: Stop, watch: Stopwatch) -> Trial:
    """Grade the work of an agent that has stopped, gather what is stored of it, and reset."""
    async with holding(episode.instance):
        watch.end("agent")
        verdict = await episode.finish(stop)
        watch.end("grade")
        done = await store_and_reset(episode, verdict)
    watch.end("reset")
    done.result.timings = watch.timings()
    return done


async def store_and_reset(episode: Episode, verdict: Verdict) -> Trial:
    """Gather what is stored of the trial, and reset. The verdict stands even if that fails."""
    changes, findings = episode.evidence.changes, _findings_and_doubts(verdict)
    by_call = {**changes.by_call, **changes.by_others}
    trace = [
        event.model_copy(update={"changes": trim_changes(by_call[event.number], findings)[0]})
        if isinstance(event, CallEvent) and event.number in by_call
        else event
        for event in episode.recorder.trace
    ]
    done = Trial(_episode_result(episode, verdict), trace, failure=episode.failure)
    done.fatal_call = episode.recorder.fatal_call
    raised = verdict.unmade and verdict.error and not verdict.harness_bug
    if not isinstance(done.failure, InstanceLost):
        try:
            if saved := await episode.save():
                done.bundle = saved.bundle
            if raised and not done.failure and await broke_the_checks(episode):
                text = f"{verdict.error} It can judge the problem's own solution or answer."
                cause = [Finding(text=text)]
                check = CheckResult(name="the work can be scored", passed=False, findings=cause)
                failed = Verdict(outcome="fail", score=0, checks=[*verdict.checks, check])
                done.result = _episode_result(episode, failed)
            done.result.reset = await episode.reset()
            done.result.exposure = await _exposure(episode)
        except Exception as error:
            done.failure = InstanceLost(f"The reset failed: {describe_error(error)}")
    if isinstance(done.failure, InstanceLost):
        done.result.reset = Reset(method="replace", reason=str(done.failure))
    done.result, done.trace = await without_secret_values(episode, done.result, done.trace)
    return done


async def _exposure(episode: Episode) -> Exposure:
    rules, recorder = episode.erp.rules, episode.recorder
    fields = await rules.exposure.fields(episode.instance.reader)
    changes = episode.evidence.changes.by_call
    return count_exposure(
        recorder.trace, rules, fields=fields, uncut=recorder.uncut, changes=changes
    )


def failed_trial(problem: Problem, trial: int, error: Exception) -> Trial:
    """Make the `error` result of a trial that never got as far as the agent."""
    if not isinstance(error, HarnessError):
        log.error("a trial could not begin", problem=problem.problem_id, exc_info=error)
    verdict = Verdict(outcome="error", score=None, error=describe_error(error))
    return Trial(_new_result(problem, trial, verdict), failure=error)


def _new_result(problem: Problem, trial: int, verdict: Verdict, **more: Any) -> Result:
    about = {name: getattr(problem, name) for name in ("problem_id", "family", "difficulty")}
    return Result(trial=trial, **about, **dict(verdict)).model_copy(update=more)


def _episode_result(episode: Episode, verdict: Verdict) -> Result:
    evidence, recorder = episode.evidence, episode.recorder
    lost = isinstance(episode.failure, InstanceLost if episode.observed else HarnessError)
    broke = bool(verdict.unmade or episode.failure) and not lost
    changes, omitted = trim_changes(evidence.changes.net, _findings_and_doubts(verdict))
    money, review = money_and_review(episode, verdict)
    return _new_result(
        episode.problem,
        episode.view.trial,
        verdict,
        statement=episode.view.statement,
        answer=evidence.answer,
        stop=None if evidence.interrupted else evidence.stop,
        grading_failed=verdict.outcome == "error" and broke and not evidence.interrupted,
        changes=changes,
        changes_omitted=omitted,
        mail=store_mail(evidence.changes.mail or (), episode.workdir.parent),
        coverage=evidence.changes.coverage,
        judgement=evidence.judgement,
        calls=recorder.calls,
        usage=recorder.meter.agent,
        user_usage=recorder.meter.user,
        derived=episode.config.benchmark.derived is not None,
        money=money,
        review=review,
    )


def _findings_and_doubts(verdict: Verdict) -> list[Finding]:
    return [each for check in verdict.checks for each in (*check.findings, *check.doubts)]


_OF_THE_AGENT = ("statement", "calls", "timings", "attempt", "earlier", "forked_from", "exposure")


def load_trial(run: RunFolder, result: Result, staged: Path) -> Trial:
    """Load a stored trial, and copy its files to `staged`, where a scorer may change them."""
    key = (result.problem_id, result.trial)
    run.copy_trial(*key, staged)
    return Trial(result, run.trace(*key), run.bundle(*key))


async def grade_stored(
    config: EpisodeConfig,
    instance: Instance,
    problem: Problem,
    stored: Trial,
    staged: Path,
    judge: Judge | None = None,
) -> tuple[Trial, Episode]:
    """Restore a stored trial and grade it. Raises `BundleMisfit` if it cannot be replayed."""
    old = stored.result
    assert stored.bundle is not None
    cut_short = HarnessError(old.error or "The trial was cut short.")
    ending = old.stop.model_copy(update={"answer": old.answer}) if old.stop else cut_short
    saved = SavedEpisode(
        stored.bundle, stored.trace, old.usage, old.user_usage, ending, old.judgement
    )
    # A hook must find no answer before the trial, so it may not see the stored one yet.
    answer = staged / "workdir" / "answer.txt"
    written = answer.rename(staged / ".answer") if answer.is_file() else None
    try:
        async with holding(instance):
            episode = await Episode.restore(
                config, instance, problem, saved, trial=old.trial, log_dir=staged, judge=judge
            )
    finally:
        if written:
            written.replace(answer)
    trial = await conclude(episode, Stop(), Stopwatch(instance))
    if isinstance(trial.failure, InstanceLost):
        raise trial.failure
    trial.result = trial.result.model_copy(update={n: getattr(old, n) for n in _OF_THE_AGENT})
    return trial, episode
