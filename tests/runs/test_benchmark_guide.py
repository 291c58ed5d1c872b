"""The guide's code blocks and the example benchmark: the solution passes, and idleness does not."""

import re
from pathlib import Path

import pytest

from erp_harness import BaseBenchmark
from erp_harness.agents.reference import IdleAgent, StepsAgent
from erp_harness.erps.generic.memory_instance import MemoryInstance
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.problems.loading import find_benchmark
from erp_harness.runs.hooks.runner import Hooks
from support.trials import try_agent

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "ERP_BENCHMARK_GUIDE.md").read_text("utf-8")
BLOCKS = re.findall(r"^```(yaml|python)\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)
NAMES = [re.search(r"(?:problem_id: |class )(\w+)", code)[1] for _, code in BLOCKS]

pytestmark = pytest.mark.odoo


async def prove(target, instance):
    kind = find_benchmark(target)
    hooks = Hooks(kind, {})
    benchmark = await hooks.benchmark(None)
    await hooks.aclose()
    if kind.memory is not BaseBenchmark.memory:
        instance = MemoryInstance(benchmark.memory)
    assert benchmark.problems
    for problem in benchmark.problems:
        reference = StepsAgent(problem.solutions[0], ODOO.verbs)
        solved = (await try_agent(instance, problem, reference, benchmark_class=kind)).result
        assert solved.outcome == "pass", (solved.error, [c for c in solved.checks if not c.passed])
        idle = (await try_agent(instance, problem, IdleAgent(), benchmark_class=kind)).result
        assert (idle.outcome, idle.score) == ("fail", 0), idle


@pytest.mark.parametrize(("name", "block"), list(zip(NAMES, BLOCKS, strict=True)), ids=NAMES)
async def test_a_block_of_the_guide_is_a_sound_benchmark(odoo, tmp_path, name, block):
    language, code = block
    file = tmp_path / f"guide_{name}.{'py' if language == 'python' else 'yaml'}"
    file.write_text(code, "utf-8")
    await prove(f"{file}:{name}" if language == "python" else str(file), odoo)


async def test_the_example_is_a_sound_benchmark(odoo):
    await prove(f"{ROOT}/examples/erp_workflow_example.py:ERPWorkflowBenchmark", odoo)
