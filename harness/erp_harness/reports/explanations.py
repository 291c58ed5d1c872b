"""Lists a run's failed trials with their diagnoses, and has a model label them."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

import structlog
from pydantic import ValidationError

from erp_harness.core.errors import BadInput, ProviderError
from erp_harness.core.settings.model import ModelOptions
from erp_harness.models.preflight import check_models
from erp_harness.models.run_models import RunModels
from erp_harness.reports.diagnosis.by_model import label_trial
from erp_harness.reports.diagnosis.formats import Diagnosis, ModelLabel, ModelLabels
from erp_harness.reports.files import write_reports_to
from erp_harness.reports.stored_run import StoredRun, report_dir
from erp_harness.reports.trial_report import TrialReport, load_trial

log = structlog.get_logger()


class Explanation(Diagnosis):
    """A failed trial's diagnosis by the rules, with its label by a model if it has one."""

    problem_id: str
    trial: int
    model_label: ModelLabel | None


def explanations(
    run: StoredRun, patterns: Sequence[str], labels: ModelLabels
) -> Iterator[Explanation]:
    """Yield an explanation for each failed trial of the problems that match the patterns."""
    return (
        Explanation(
            **dict(trial.diagnosis),
            problem_id=trial.result.problem_id,
            trial=trial.result.trial,
            model_label=trial.label,
        )
        for trial in _failures(run, patterns, labels)
        if trial.diagnosis
    )


async def label_with_model(
    run: StoredRun, patterns: Sequence[str], options: Mapping[str, str | None], concurrency: int
) -> int:
    """Have a model label the failures that it has not labelled yet, and rewrite the reports.

    Returns the number of trials that got no label.
    """
    try:
        models = RunModels(ModelOptions.model_validate(options))
    except ValidationError as error:
        raise BadInput(f"--model-base-url: {error.errors()[0]['msg']}") from None
    model, folder = models.agent, report_dir(run)
    labels = ModelLabels.load(folder)
    failures = _failures(run, patterns, labels)
    waiting = (trial for trial in failures if not trial.label or trial.label.model != model.name)
    await check_models(models)

    async def work() -> int:
        unlabelled = 0
        for trial in waiting:
            problem_id, number = trial.result.problem_id, trial.result.trial
            try:
                label = await label_trial(model, trial)
            except ProviderError as error:
                log.warning("No label", problem=problem_id, trial=number, why=str(error))
                unlabelled += 1
                continue
            labels.trials.setdefault(problem_id, {})[number] = label
            # Each label was paid for, so none waits for the end to be saved.
            labels.save(folder)
            log.info("Labelled", problem=problem_id, trial=number, kind=label.kind)
        return unlabelled

    unlabelled = sum(await asyncio.gather(*(work() for _ in range(concurrency))))
    write_reports_to(run, folder)
    return unlabelled


def _failures(
    run: StoredRun, patterns: Sequence[str], labels: ModelLabels
) -> Iterator[TrialReport]:
    """Load the failed trials of the problems that match a pattern, or of all if there is none."""
    ids = [problem.problem_id for problem in run.info().problems]
    chosen = set() if patterns else set(ids)
    for pattern in patterns:
        if not (matching := {id_ for id_ in ids if id_ == pattern or fnmatchcase(id_, pattern)}):
            raise BadInput(
                f"--task-ids: {run.path} has no problem {pattern}. See its summary.json."
            )
        chosen |= matching
    failed = (r for r in run.results() if r.outcome == "fail" and r.problem_id in chosen)
    return (load_trial(run, result, labels) for result in failed)
