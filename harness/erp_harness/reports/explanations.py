"""The failed trials of a run, each with what the rules and a model make of it."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

import structlog
from pydantic import ValidationError

from erp_harness.core.errors import BadInput, ProviderError
from erp_harness.core.settings.model import ModelOptions
from erp_harness.models.preflight import check_models
from erp_harness.models.run_models import RunModels
from erp_harness.reports.diagnosis.by_model import read_trial
from erp_harness.reports.diagnosis.formats import Diagnosis, ModelLabel, ModelLabels
from erp_harness.reports.entry import Entry, entry_of
from erp_harness.reports.files import report
from erp_harness.reports.sources import Run, report_dir

log = structlog.get_logger()


class Explanation(Diagnosis):
    problem_id: str
    trial: int
    model_label: ModelLabel | None


def explanations(run: Run, patterns: Sequence[str], labels: ModelLabels) -> Iterator[Explanation]:
    return (
        Explanation(
            **dict(entry.diagnosis),
            problem_id=entry.result.problem_id,
            trial=entry.result.trial,
            model_label=entry.label,
        )
        for entry in _failures(run, patterns, labels)
        if entry.diagnosis
    )


async def label_with_model(
    run: Run, patterns: Sequence[str], options: Mapping[str, str | None], concurrency: int
) -> int:
    """Label what this model has not yet, and renew the reports. Returns how many it could not."""
    try:
        models = RunModels(ModelOptions.model_validate(options))
    except ValidationError as error:
        raise BadInput(f"--model-base-url: {error.errors()[0]['msg']}") from None
    model, folder = models.agent, report_dir(run)
    labels = ModelLabels.load(folder)
    failures = _failures(run, patterns, labels)
    waiting = (entry for entry in failures if not entry.label or entry.label.model != model.name)
    await check_models(models)

    async def work() -> int:
        unread = 0
        for entry in waiting:
            problem_id, trial = entry.result.problem_id, entry.result.trial
            try:
                label = await read_trial(model, entry)
            except ProviderError as error:
                log.warning("No label", problem=problem_id, trial=trial, why=str(error))
                unread += 1
                continue
            labels.trials.setdefault(problem_id, {})[trial] = label
            # Each label was paid for, so none waits for the end to be saved.
            labels.save(folder)
            log.info("Labelled", problem=problem_id, trial=trial, kind=label.kind)
        return unread

    unread = sum(await asyncio.gather(*(work() for _ in range(concurrency))))
    report(run, folder)
    return unread


def _failures(run: Run, patterns: Sequence[str], labels: ModelLabels) -> Iterator[Entry]:
    ids = [problem.problem_id for problem in run.info().problems]
    chosen = set() if patterns else set(ids)
    for pattern in patterns:
        if not (matching := {id_ for id_ in ids if id_ == pattern or fnmatchcase(id_, pattern)}):
            raise BadInput(
                f"--task-ids: {run.path} has no problem {pattern}. See its summary.json."
            )
        chosen |= matching
    failed = (r for r in run.results() if r.outcome == "fail" and r.problem_id in chosen)
    return (entry_of(run, result, labels) for result in failed)
