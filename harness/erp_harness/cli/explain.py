"""Say who caused each failed trial, how, and at which call.

Fixed rules do this without a model. With --model, a model reads each trial as well. Its labels are
kept beside the reports, and marked as model-labelled.
"""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

from pydantic import PositiveInt

from erp_harness.core.errors import HarnessError
from erp_harness.core.settings.base import NotShared, Positional
from erp_harness.core.settings.fixture import ConsentOptions
from erp_harness.core.settings.output import OutputOptions
from erp_harness.reports import terminal
from erp_harness.reports.diagnosis.formats import ModelLabels
from erp_harness.reports.explanations import Explanation, explanations, label_with_model
from erp_harness.reports.formatting import one_line, plural
from erp_harness.reports.stored_run import open_run, report_dir
from erp_harness.reports.trial_text import diagnosis_line
from erp_harness.runs.own_data import require_consent


class Settings(ConsentOptions, OutputOptions):
    """The settings of `erp-harness explain`."""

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


async def main(settings: Settings) -> int:
    """Print the diagnosis of each failed trial, after any labelling by a model."""
    run = open_run(settings.run)
    unlabelled = 0
    if run.info().own_data:
        require_consent(settings, settings.model)
    if settings.model:
        options = settings.model_dump(include={"model", "model_provider", "model_base_url"})
        unlabelled = await label_with_model(
            run, settings.task_ids, options, settings.max_concurrency
        )
    found = list(explanations(run, settings.task_ids, ModelLabels.load(report_dir(run))))
    kinds = Counter(trial.kind for trial in found)
    if settings.json:
        trials = [trial.model_dump(exclude={"model_label": {"evidence"}}) for trial in found]
        faults = Counter(trial.fault for trial in found)
        print(
            json.dumps({"format": 1, "kinds": kinds, "faults": faults, "trials": trials}, indent=2)
        )
    else:
        _print_explanations(found)
    if unlabelled:
        raise HarnessError(
            f"{plural(unlabelled, 'trial')} got no label from the model. Run this again."
        )
    return 0


def _print_explanations(found: list[Explanation]) -> None:
    """Print each trial's diagnosis, and a table of the kinds of mistake."""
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
