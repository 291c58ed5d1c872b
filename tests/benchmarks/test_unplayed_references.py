"""The problems of `make bench`, graded as on a sandbox where no solution can be played."""

import pytest

from erp_harness.agents.reference import StepsAgent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.problems.loading import find_benchmark
from erp_harness.runs.footprints import Footprints
from support.generated import result_of
from support.grading import faults

pytestmark = [pytest.mark.odoo, pytest.mark.long]


def problems():
    for name in ("guide", "backoffice", "desk"):
        benchmark, first = find_benchmark(name), {}
        for problem in benchmark()._load_problems():
            first.setdefault(problem.problem_id if name == "guide" else problem.family, problem)
        yield from (pytest.param(benchmark, each, id=each.problem_id) for each in first.values())


@pytest.mark.parametrize(("benchmark", "problem"), list(problems()))
async def test_the_reference_passes_with_and_without_an_earlier_runs_footprint(
    odoo, benchmark, problem, tmp_path, monkeypatch
):
    async def found(cache):
        agent = StepsAgent(problem.solutions[0], ODOO.verbs)
        return faults(await result_of(odoo, benchmark, problem, agent, cache_dir=tmp_path / cache))

    async def none(*_, **__):
        return None

    assert await found("earlier") == []
    monkeypatch.setattr(Footprints, "of", none)
    assert await found("earlier") == []
    assert await found("empty") == []
