"""Grades a stored trial from its bundle, with no agent and no model."""

from pathlib import Path

from erp_harness.core.errors import HarnessError, InstanceLost
from erp_harness.instances.instance import Instance, require_replayable
from erp_harness.problems.problem import Problem
from erp_harness.runs.episode import Episode, EpisodeConfig
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result
from erp_harness.runs.judge import Judge
from erp_harness.runs.trial import Trial, store_and_reset

_OF_THE_AGENT = ("statement", "calls", "usage", "user_usage", "timings", "attempt", "earlier")


def load_trial(run: RunFolder, result: Result, staged: Path) -> Trial:
    """Its files are copied to `staged`, where a scorer may read and change them."""
    key = (result.problem_id, result.trial)
    run.copy_trial(*key, staged)
    return Trial(result, run.trace(*key), run.bundle(*key))


async def grade_stored(
    rules: EpisodeConfig,
    instance: Instance,
    problem: Problem,
    stored: Trial,
    staged: Path,
    judge: Judge | None = None,
) -> tuple[Trial, Episode]:
    """Raises `BundleMisfit` if the bundle cannot be replayed on this instance."""
    old, bundle = stored.result, stored.bundle
    assert bundle is not None
    # A hook must find no answer before the trial, so it may not see the stored one yet.
    answer = staged / "workdir" / "answer.txt"
    written = answer.rename(staged / ".answer") if answer.is_file() else None
    try:
        episode = await Episode.begin(
            rules,
            instance,
            problem,
            trial=old.trial,
            log_dir=staged,
            make_user=lambda meter: None,
            bundle=bundle,
        )
    finally:
        if written:
            written.replace(answer)
    episode.checkpoint = await require_replayable(instance).replay(bundle, trial=True)
    episode.recorder.trace = list(stored.trace)
    episode.recorder.answer = old.answer
    episode.judge, episode.judgement = judge, old.judgement
    if old.stop is None:
        episode.failure = HarnessError(old.error or "The trial was cut short.")
    trial = await store_and_reset(episode, await episode.finish(old.stop))
    if isinstance(trial.failure, InstanceLost):
        raise trial.failure
    trial.result = trial.result.model_copy(update={n: getattr(old, n) for n in _OF_THE_AGENT})
    return trial, episode
