"""Times the grading of work on many rows."""

import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from erp_harness.agents.reference import StepsAgent
from erp_harness.cli.measurements.ratios import Timings
from erp_harness.core.errors import MachineError
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.odoo.server.source import OdooSource
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.problem import Problem
from erp_harness.runs.episode import Episode, EpisodeConfig
from erp_harness.runs.footprints import Footprints
from erp_harness.runs.hooks import Hooks

_MODEL = "res.partner.industry"
_ROWS = {"grading_2k": 2_000, "grading_20k": 20_000}


def _problem(rows: int) -> Problem:
    """Half of the rows are edited, and half are new."""
    old, new = ([{"name": f"Test {kind} {n:05}"} for n in range(rows // 2)] for kind in "AB")
    return Problem(
        f"rows_{rows}",
        "Mark the TEST industries as OLD, and enter the new ones.",
        role="admin",
        setup=[{"create": _MODEL, "values": {"full_name": "TEST"}, "each": old}],
        solutions=[
            [
                {"find": _MODEL, "where": {"full_name": "TEST"}, "many": True, "as": "all"},
                {"write": "$all", "values": {"full_name": "OLD"}},
                {"create": _MODEL, "each": new},
            ]
        ],
    )


async def time_grading(source: OdooSource, timings: Timings, rounds: int) -> None:
    async with AsyncExitStack() as exits:
        scratch = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        hooks, episodes = Hooks(BaseBenchmark, {}), {}
        exits.push_async_callback(hooks.aclose)
        rules = EpisodeConfig(await hooks.benchmark(None), RunOptions(), hooks, Footprints(scratch))
        for name, rows in _ROWS.items():
            instance, problem = await source.start(), _problem(rows)
            exits.push_async_callback(instance.close)
            episodes[name] = await Episode.begin(
                rules, instance, problem, trial=0, log_dir=scratch, make_user=lambda meter: None
            )
            stop = await episodes[name].run(StepsAgent(problem.solutions[0]))
            if (verdict := await episodes[name].finish(stop)).outcome != "pass":
                raise MachineError(f"A timed trial went wrong: {verdict.error or verdict.checks}")
        for _ in range(rounds):
            for name, episode in episodes.items():
                await timings.take(name, episode.finish())
