"""Checks what a run takes from an earlier one: examples to show, or trials to replay."""

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.run import RunOptions
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import RunInfo


def require_fair_sources(options: RunOptions, info: RunInfo) -> None:
    if (displays := options.few_shot_displays_path) and options.agent_strategy == "few-shot":
        examples = displays.read_bytes()
        if shown := [p for p in info.problems if f'"problem": "{p.digest}"'.encode() in examples]:
            raise BadInput(
                f"{displays} shows the model how {shown[0].problem_id} is solved, and the run "
                "would grade it on that problem. Export the examples from a run of other problems, "
                "such as --task-split train."
            )
    if options.trajectories and (recording := RunFolder(options.trajectories)).exists():
        setups = {problem.problem_id: problem.setup for problem in recording.info().problems}
        if other := [p for p in info.problems if setups.get(p.problem_id) not in (None, p.setup)]:
            raise BadInput(
                f"{other[0].problem_id} was set up otherwise in {recording.path}, so the recorded "
                "calls would reach other records. Use the recording's --problem-seed and "
                "--task-split, or leave the problem out with --task-ids."
            )
