"""Times the grading of work on many rows."""

import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from erp_harness.agents.reference import StepsAgent
from erp_harness.cli.measurements.ratios import Timings
from erp_harness.core.errors import MachineError
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.source import OdooSource
from erp_harness.erps.odoo.workloads import many_rows
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.runs.episode import Episode, EpisodeConfig
from erp_harness.runs.footprints import Footprints
from erp_harness.runs.hooks.runner import Hooks

_ROWS = {"grading_2k": 2_000, "grading_20k": 20_000}


async def time_grading(source: OdooSource, timings: Timings, rounds: int) -> None:
    """Time the grading of a trial that changed 2,000 rows, and of one that changed 20,000."""
    async with AsyncExitStack() as exits:
        scratch = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        hooks, episodes = Hooks(BaseBenchmark, {}), {}
        exits.push_async_callback(hooks.aclose)
        rules = EpisodeConfig(await hooks.benchmark(None), RunOptions(), hooks, Footprints(scratch))
        for name, rows in _ROWS.items():
            instance, problem = await source.start(), many_rows(rows)
            exits.push_async_callback(instance.close)
            episodes[name] = await Episode.begin(
                rules, instance, problem, trial=0, log_dir=scratch, make_user=lambda meter: None
            )
            stop = await episodes[name].run(StepsAgent(problem.solutions[0], ODOO.verbs))
            if (verdict := await episodes[name].finish(stop)).outcome != "pass":
                raise MachineError(f"A timed trial went wrong: {verdict.error or verdict.checks}")
        for _ in range(rounds):
            for name, episode in episodes.items():
                await timings.measure(name, episode.finish())
