"""How often the rules name the kind of mistake that an agent was made to commit."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

import pytest

from erp_harness.agents.reference import StepsAgent
from erp_harness.core.agent import Stop
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.problems.loading import find_benchmark
from erp_harness.problems.yaml_file import read_yaml
from erp_harness.reports.diagnosis.rules import diagnose
from support.trials import try_agent

TRIALS = Path(__file__).with_name("blind_trials") / "trials.yaml"


@dataclass
class Wrong:
    case: dict

    async def run(self, view):
        stop = await StepsAgent(self.case["steps"], ODOO.verbs).run(view)
        if self.case.get("hangs"):
            await asyncio.Event().wait()
        return Stop(**self.case["stop"]) if "stop" in self.case else stop


@pytest.mark.odoo
@pytest.mark.long
async def test_most_failures_are_put_down_to_the_right_kind_of_mistake(odoo):
    cases = read_yaml(TRIALS)[0].data
    benchmarks = {name: find_benchmark(name) for name in ("guide", "backoffice")}
    problems = {p.problem_id: p for each in benchmarks.values() for p in each().problems}
    misses, unsound = [], []
    for case in cases:
        trial = await try_agent(
            odoo,
            problems[case["problem"]],
            Wrong(case),
            benchmark_class=benchmarks[case.get("benchmark", "guide")],
            **case.get("options", {}),
        )
        result = trial.result
        if result.outcome != "fail" or (case["label"] != "other" and result.stop.detail):
            unsound.append((case["what"], result.outcome, result.error or result.stop))
        elif (kind := diagnose(result, trial.trace).kind) != case["label"]:
            misses.append(f"{case['what']}: {kind}, not {case['label']}")
    print(f"{len(cases) - len(misses) - len(unsound)} of {len(cases)} agree", *misses, sep="\n")
    assert not unsound
    assert len(cases) == 30
    assert len(cases) - len(misses) >= 24
