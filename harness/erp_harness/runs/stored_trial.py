"""Grades a stored trial from its bundle, with no agent and no model."""

from pathlib import Path

from erp_harness.core.errors import HarnessError, InstanceLost
from erp_harness.instances.instance import Instance
from erp_harness.problems.problem import Problem
from erp_harness.runs.episode import Episode, EpisodeConfig, SavedEpisode
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result
from erp_harness.runs.judge import Judge
from erp_harness.runs.trial import Trial, store_and_reset

_OF_THE_AGENT = ("statement", "calls", "timings", "attempt", "earlier")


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
        episode = await Episode.restore(
            config, instance, problem, saved, trial=old.trial, log_dir=staged, judge=judge
        )
    finally:
        if written:
            written.replace(answer)
    trial = await store_and_reset(episode, await episode.finish())
    if isinstance(trial.failure, InstanceLost):
        raise trial.failure
    trial.result = trial.result.model_copy(update={n: getattr(old, n) for n in _OF_THE_AGENT})
    return trial, episode
