"""Say who caused each failed trial, how, and at which call.

Fixed rules do this without a model. With --model, a model reads each trial as well. Its labels are
kept beside the reports, and marked as model-labelled.
"""

import asyncio
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import structlog
from pydantic import PositiveInt, ValidationError

from erp_harness.core.errors import BadInput, HarnessError, ProviderError
from erp_harness.core.settings.base import NotShared, OutputOptions, Positional
from erp_harness.core.settings.fixture import ConsentOptions
from erp_harness.core.settings.model import ModelOptions
from erp_harness.models.preflight import check_models
from erp_harness.models.run_models import RunModels
from erp_harness.reports import terminal
from erp_harness.reports.decision.tolerances import Tolerances
from erp_harness.reports.diagnosis.by_model import label_trial
from erp_harness.reports.diagnosis.formats import Diagnosis, ModelLabel, ModelLabels
from erp_harness.reports.files import write_reports_to
from erp_harness.reports.formatting import one_line, plural
from erp_harness.reports.stored_run import StoredRun, TrialReport, load_trial, open_run, report_dir
from erp_harness.reports.trial_text import diagnosis_line
from erp_harness.runs.own_data import require_consent

log = structlog.get_logger()


class Explanation(Diagnosis):
    """A failed trial's diagnosis by the rules, with its label by a model if it has one."""

    problem_id: str
    trial: int
    model_label: ModelLabel | None


class Settings(ConsentOptions, OutputOptions):
    run: Annotated[Path, Positional]
    """A run folder or τ-bench file."""

    task_ids: Annotated[tuple[str, ...], NotShared] = ()
    """Only these problems, by id or `*` pattern."""

    model: Annotated[str | None, NotShared] = None
    """A model that also labels each failure."""

    model_provider: str | None = None
    """That model's provider."""

    model_base_url: str | None = None
    """That model's address."""

    max_concurrency: PositiveInt = 4
    """Trials labelled at once."""


async def main(settings: Settings, tolerances: Tolerances) -> int:
    """Print why each failed trial of a run failed. With --model, that labels them first."""
    run = open_run(settings.run)
    if run.info().own_data:
        require_consent(settings, settings.model)
    labels = ModelLabels.load(report_dir(run))
    unlabelled = 0
    if settings.model:
        unlabelled = await _label_with_model(run, labels, settings)
        write_reports_to(run, report_dir(run), tolerances)
    found = [
        Explanation(
            **dict(trial.diagnosis),
            problem_id=trial.result.problem_id,
            trial=trial.result.trial,
            model_label=trial.label,
        )
        for trial in _failures(run, settings.task_ids, labels)
        if trial.diagnosis
    ]
    if settings.json:
        trials = [trial.model_dump(exclude={"model_label": {"evidence"}}) for trial in found]
        kinds, faults = Counter(t.kind for t in found), Counter(t.fault for t in found)
        report = {"format": 1, "kinds": kinds, "faults": faults, "trials": trials}
        print(json.dumps(report, indent=2))
    else:
        _print_explanations(found)
    if unlabelled:
        trials_left = plural(unlabelled, "trial")
        raise HarnessError(f"{trials_left} got no label from the model. Run this again.")
    return 0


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


async def _label_with_model(run: StoredRun, labels: ModelLabels, settings: Settings) -> int:
    """Add the model's missing labels and rewrite the reports. Returns how many it could not add."""
    options = settings.model_dump(include={"model", "model_provider", "model_base_url"})
    try:
        models = RunModels(ModelOptions.model_validate(options))
    except ValidationError as error:
        raise BadInput(f"--model-base-url: {error.errors()[0]['msg']}") from None
    model, folder = models.agent, report_dir(run)
    failures = _failures(run, settings.task_ids, labels)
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

    return sum(await asyncio.gather(*(work() for _ in range(settings.max_concurrency))))


def _print_explanations(found: list[Explanation]) -> None:
    out = terminal.console()
    if not found:
        out.print("No trial failed.")
        return
    for trial in found:
        out.print(f"{one_line(trial.problem_id)} #{trial.trial}", style="bold")
        out.print(f"    {diagnosis_line(trial)}", soft_wrap=True)
        if trial.model_label:
            out.print(f"    model-labelled: {diagnosis_line(trial.model_label)}", soft_wrap=True)
    by_rule = Counter(trial.kind for trial in found)
    by_model = Counter(trial.model_label.kind for trial in found if trial.model_label)
    headers = ["kind", "by rule", "model-labelled"][: 3 if by_model else 2]
    rows = (
        [kind.replace("_", " "), by_rule[kind], by_model[kind]][: len(headers)]
        for kind, _ in (by_rule + by_model).most_common()
    )
    out.print()
    out.print(terminal.table(headers, rows))
