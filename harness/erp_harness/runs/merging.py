"""Joins the shards of a run into the folder that one machine would have written."""

import shutil
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from erp_harness.core.errors import BadInput
from erp_harness.core.storage import disk_errors
from erp_harness.runs.configuration import differences
from erp_harness.runs.folder import RunFolder


def merge(shards: Sequence[RunFolder], out: RunFolder) -> None:
    """Copy the shards' trials into `out`. `run.json` comes last, so half a merge is no run."""
    ordered = _ordered_shards(shards)
    infos = [shard.info() for shard in ordered]
    dealt = zip_longest(*(info.problems for info in infos))
    problems = [problem for turn in dealt for problem in turn if problem]
    whole = infos[0]
    of_others = Counter(problem.family or "" for info in infos[1:] for problem in info.problems)
    whole.left_out = dict(Counter(whole.left_out) - of_others)
    for shard, info in zip(ordered, infos, strict=True):
        info.problems, info.options["shard"] = problems, None
        if unlike := differences(whole, info):
            raise BadInput(
                f"{ordered[0].path} and {shard.path} are not shards of one run: "
                f"{'; '.join(unlike)}. Run every shard with the same flags and versions."
            )
    out.require_empty()
    with out.writing(private=any(info.own_data for info in infos)), disk_errors(out.path):
        staged = out.stage()
        for shard in ordered:
            if (shard.path / "trials").is_dir():
                shutil.copytree(shard.path / "trials", staged, symlinks=True, dirs_exist_ok=True)
            out.keep_documents(shard.path)
        staged.rename(out.path / "trials")
        whole.started = min(info.started for info in infos)
        whole.num_trials = max(info.num_trials for info in infos)
        out.write_info(whole)


def _ordered_shards(shards: Sequence[RunFolder]) -> list[RunFolder]:
    by_name: dict[str, RunFolder] = {}
    for shard in shards:
        name = shard.info().options.get("shard")
        if name is None:
            raise BadInput(f"{shard.path} is a whole run. Only runs made with --shard are merged.")
        if by_name.setdefault(name, shard) is not shard:
            raise BadInput(
                f"{by_name[name].path} and {shard.path} are both shard {name}. Keep one."
            )
    counts = {int(name.partition("/")[2]) for name in by_name}
    if len(counts) != 1:
        raise BadInput(f"The shards {', '.join(by_name)} are of different runs. Name those of one.")
    (count,) = counts
    names = [f"{number}/{count}" for number in range(1, count + 1)]
    if missing := [name for name in names if name not in by_name]:
        raise BadInput(f"Shard {', '.join(missing)} is missing. Run it, and name its folder too.")
    return [by_name[name] for name in names]
