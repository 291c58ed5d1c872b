"""Which of a benchmark's problems a command takes, and in what order."""

import random
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import TypeVar

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.selection import SelectionOptions
from erp_harness.core.suggestions import did_you_mean
from erp_harness.problems.problem import Problem

_P = TypeVar("_P", bound=Problem)


def select_problems(problems: Sequence[_P], options: SelectionOptions) -> list[_P]:
    if options.task_ids:
        chosen = _match_ids(problems, options.task_ids)
    else:
        end = None if options.end_index == -1 else options.end_index
        chosen = list(problems[options.start_index : end])
    if not chosen:
        raise BadInput(
            f"None of the benchmark's {len(problems)} problems is selected. "
            "Check --task-split, --start-index and --end-index."
        )
    if options.per_family:
        families: dict[str, list[_P]] = defaultdict(list)
        for problem in chosen:
            families[problem.family or problem.problem_id].append(problem)
        chosen = []
        for name, members in families.items():
            chosen += _random_sample(members, options.per_family, f"{options.seed}/{name}")
    if options.subset_size:
        chosen = _random_sample(chosen, options.subset_size, options.seed)
    if options.shuffle:
        random.Random(options.seed).shuffle(chosen)
    number, count = map(int, (shard := options.shard or "1/1").split("/"))
    if count > len(chosen):
        raise BadInput(f"--shard {shard}: there are too few problems. Use at most {len(chosen)}.")
    # Every nth problem, so that each shard gets some of every family.
    return chosen[number - 1 :: count]


def _match_ids(problems: Sequence[_P], patterns: Sequence[str]) -> list[_P]:
    chosen: dict[str, _P] = {}
    for pattern in patterns:
        found = {p.problem_id: p for p in problems if fnmatchcase(p.problem_id, pattern)}
        if not found:
            ids = [p.problem_id for p in problems]
            hint = did_you_mean(pattern, ids, "`erp-harness list BENCHMARK` shows them.")
            raise BadInput(f'--task-ids: there is no problem "{pattern}". {hint}')
        chosen |= found
    return list(chosen.values())


def _random_sample(problems: Sequence[_P], size: int, seed: int | str) -> list[_P]:
    indices = random.Random(seed).sample(range(len(problems)), min(size, len(problems)))
    return [problems[index] for index in sorted(indices)]
