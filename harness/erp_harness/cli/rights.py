"""Export the smallest Odoo group on which a run's passing trials still pass."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from erp_harness.authoring.rights import review
from erp_harness.authoring.rights.finding import FoundGroups, find_groups
from erp_harness.cli.shared_options import ReplayOptions
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import NotShared, Positional
from erp_harness.core.settings.loader import flag
from erp_harness.core.settings.run import ContextOptions, RunOptions
from erp_harness.core.settings.selection import TauOptions
from erp_harness.core.storage import disk_errors, write_file
from erp_harness.core.suggestions import did_you_mean
from erp_harness.core.trace import CallEvent
from erp_harness.reports.formatting import first_few, one_line, plural
from erp_harness.runs.context import load_problems
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import RunInfo

_OF_THE_AGENT = (
    *("agent", "trajectories", "agent_strategy", "agent_files", "agent_image", "agent_env"),
    *("agent_network", "model", "model_provider", "model_base_url", "temperature"),
    *(
        "reasoning_effort",
        "few_shot_displays_path",
        "max_steps",
        "timeout",
        "max_calls",
        "give_evidence",
    ),
    *("user_strategy", "user_model", "user_model_provider", "user_model_base_url"),
)
_NOT_STORED = {"agent_command": "COMMAND", "agent_webhook": "URL"}


class Settings(TauOptions, ReplayOptions):
    run: Annotated[Path, Positional]
    """The run folder, which stays unchanged."""

    out: Annotated[Path, NotShared] = Path("agent_rights")
    """The addon's folder and name."""

    ignore_reads: tuple[str, ...] = ()
    """Models whose reads may be refused."""


MAIN_FLAGS = ("out", "ignore_reads")


async def main(settings: Settings) -> int:
    """Write the addon. Returns 3 if a passing trial had to be left out."""
    run, out, ignored = RunFolder(settings.run), settings.out, settings.ignore_reads
    info, name = run.info(), out.resolve().name
    if not re.fullmatch(r"\w+", name, re.ASCII):
        raise BadInput(f"--out: an addon's name has only letters, digits and _, unlike {name}.")
    RunFolder(out).require_empty()
    _require_models_of_the_run(run, ignored)
    with disk_errors(out):
        out.resolve().parent.mkdir(parents=True, exist_ok=True)
    options = settings.run_options(info)
    found = await find_groups(run, options, name, ignored)
    rerun = shlex.join([*await _rerun_words(info, options, found), "--group", str(out)])
    # The manifest comes last, so that half an addon is none.
    for file, text in reversed(
        [*found.files.items(), ("README.md", review.readme(found, ignored, rerun))]
    ):
        write_file(out / file, text)
    for role, search in sorted(found.searches.items()):
        print(f"{one_line(role)}\n  {review.totals(search)}")
        for caution in review.cautions(search, ignored):
            print(f"  {caution}")
    served, replays = found.passing - len(found.left_out), plural(found.replays, "replay")
    print(f"\nOf {plural(found.passing, 'passing trial')}, {served:,} still pass ({replays}).")
    for line in first_few([f"{trial}: {why}" for trial, why in found.left_out.items()], 10):
        print(f"  Left out: {one_line(line, 300)}")
    print(f"Addon: {out}. Its README.md says why each right is needed.")
    print(f"\nTo run the agent under it:\n  {rerun}")
    return 3 if found.left_out else 0


def _require_models_of_the_run(run: RunFolder, models: tuple[str, ...]) -> None:
    if not models:
        return
    traces = (run.trace(result.problem_id, result.trial) for result in run.results())
    called = {e.call.model for trace in traces for e in trace if isinstance(e, CallEvent)}
    for model in sorted(set(models) - called):
        hint = did_you_mean(model, sorted(called)) or "The report lists the models that it read."
        raise BadInput(f"--ignore-reads: the agent made no call on {model}. {hint}")


async def _rerun_words(info: RunInfo, options: RunOptions, found: FoundGroups) -> list[str]:
    """Return the command that runs the run's agent on its problems, as far as run.json tells."""
    chosen = options.model_dump(mode="json", include=set(ContextOptions.model_fields))
    words = ["erp-harness", "run", chosen.pop("benchmark") or chosen["env"]]
    del chosen["env"]
    chosen["odoo_version"] = info.options.get("odoo_version")
    if found.problem_ids != {problem.problem_id for problem in await load_problems(options)}:
        chosen["task_ids"] = sorted(found.problem_ids)
    chosen |= {name: info.options[name] for name in _OF_THE_AGENT if name in info.options}
    chosen |= {name: word for name, word in _NOT_STORED.items() if info.options.get(name)}
    chosen["send_data_to_model"] = info.options.get("send_data_to_model", False)
    return [*words, *_flags(chosen)]


def _flags(values: dict[str, object]) -> Iterator[str]:
    defaults = RunOptions().model_dump(mode="json")
    for name, value in values.items():
        if value != defaults[name]:
            yield flag(name)
            yield from map(
                str, value if isinstance(value, list) else [] if value is True else [value]
            )
