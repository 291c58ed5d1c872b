"""What is asked of every generated benchmark."""

import random
import re

import pytest

from erp_harness.agents.reference import IdleAgent, StepsAgent
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.models.run_models import RunModels
from erp_harness.users.factory import make_user
from support.commands import erp_harness
from support.trials import try_agent


def case_of(problem):
    return re.match(r"Case: (\w+)", problem.answer_discussion)[1]


def sampled(problems, size):
    """Their ids as parameters: all `long`, but for one problem each of `size` families."""
    families = {}
    for name, problem in problems.items():
        families.setdefault(problem.family, []).append(name)
    chosen = random.Random(0).sample(sorted(families), size)
    sample = {random.Random(family).choice(families[family]) for family in chosen}
    return [pytest.param(n, marks=[] if n in sample else pytest.mark.long) for n in problems]


async def result_of(odoo, benchmark, problem, agent, **options):
    """With the user that a run with these options would have."""
    models = RunModels(RunOptions(**options))
    trial = await try_agent(
        odoo,
        problem,
        agent,
        benchmark_class=benchmark,
        make_user=lambda meter: make_user(models, problem, meter),
    )
    return trial.result


async def assert_reference_passes_and_idle_fails(odoo, benchmark, problem):
    result = await result_of(odoo, benchmark, problem, StepsAgent(problem.solutions[0], ODOO.verbs))
    assert result.outcome == "pass", (result.error, [c for c in result.checks if not c.passed])
    idle = await result_of(odoo, benchmark, problem, IdleAgent())
    assert (idle.outcome, idle.score) == ("fail", 0), idle


def assert_audit_is_clean(benchmark, family, folder):
    selection = ("--task-ids", f"{family}_[0-9]*", "--per-family", 3)
    audited = erp_harness("audit", benchmark, *selection, "--out", folder)
    assert audited.returncode == 0, audited.stdout + audited.stderr
    assert "3 of 3 problems are sound" in audited.stdout
