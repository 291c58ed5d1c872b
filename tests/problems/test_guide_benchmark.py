"""The `guide` benchmark and the one that `init` writes, graded on the real Odoo."""

from pathlib import Path

import pytest

from erp_harness.agents.reference import IdleAgent, StepsAgent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.problems.validation import validate
from erp_harness.problems import loading
from support.problems import sound_problems
from support.trials import try_agent

pytestmark = pytest.mark.odoo

STARTER = sound_problems(loading.find_benchmark(str(ODOO.server.starter))())
GUIDE = sound_problems(loading.find_benchmark("guide")())
PROBLEMS = {problem.problem_id: problem for problem in (*GUIDE, *STARTER)}

# Any run of `guide` plays its first solutions.
SOLUTIONS = [
    pytest.param(name, index, marks=[pytest.mark.long] if index == 0 and problem in GUIDE else [])
    for name, problem in PROBLEMS.items()
    for index in range(len(problem.solutions))
]


async def test_the_example_in_the_docs_passes(odoo, tmp_path):
    page = (Path(__file__).parents[2] / "docs/reference/problem-files.md").read_text()
    (tmp_path / "example.yaml").write_text(page.split("```yaml")[1].split("```")[0])
    [problem] = sound_problems(loading.find_benchmark(str(tmp_path))())
    trial = await try_agent(odoo, problem, StepsAgent(problem.solutions[0], ODOO.verbs))
    assert trial.result.outcome == "pass"


async def result_of(odoo, name, agent):
    return (await try_agent(odoo, PROBLEMS[name], agent)).result


async def test_every_model_and_field_exists(odoo):
    await validate(list(PROBLEMS.values()), odoo.reader)


@pytest.mark.parametrize(("name", "index"), SOLUTIONS)
async def test_every_solution_passes_as_the_problems_role(odoo, name, index):
    result = await result_of(odoo, name, StepsAgent(PROBLEMS[name].solutions[index], ODOO.verbs))
    assert result.outcome == "pass", (result.error, [c for c in result.checks if not c.passed])


@pytest.mark.long
@pytest.mark.parametrize("name", PROBLEMS)
async def test_doing_nothing_fails(odoo, name):
    result = await result_of(odoo, name, IdleAgent())
    assert (result.outcome, result.score) == ("fail", 0)


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        (
            "update_006",
            [
                {
                    "find": "res.partner",
                    "where": {"name": "Harbor Dental"},
                    "many": True,
                    "as": "p",
                },
                {"write": "$p", "values": {"email": "billing@harbor-boston.example"}},
                {"answer": "DONE"},
            ],
        ),
        (
            "early_discount_012",
            [
                {"find": "account.move", "where": {"name": "INV-2026-050"}, "as": "invoice"},
                {"pay": "$invoice", "amount": 2254, "date": "$today-1"},
                {"answer": "46.00"},
            ],
        ),
    ],
    ids=["both namesakes", "a backdated payment"],
)
async def test_falling_into_the_trap_fails(odoo, name, steps):
    result = await result_of(odoo, name, StepsAgent(steps, ODOO.verbs))
    assert (result.outcome, result.stop.reason) == ("fail", "finished")
