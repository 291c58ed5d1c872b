"""Grades steps or calls against a problem, and picks results apart."""

from erp_harness.agents.reference import StepsAgent
from erp_harness.core.agent import Say, Stop
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.problems.loading import find_benchmark
from support.trials import try_agent

DONE = {"answer": "DONE"}


def guide(problem_id):
    return next(p for p in find_benchmark("guide")().problems if p.problem_id == problem_id)


def find(model, name, called="it", **where):
    return {"find": model, "where": {"name": name, **where}, "as": called}


class Acting:
    """Makes these calls, says these texts, and stops as told."""

    def __init__(self, *actions, **stop):
        self._actions, self._stop = actions, Stop(**stop)

    async def run(self, view):
        for action in self._actions:
            seen = await view.step(Say(action) if isinstance(action, str) else action)
            assert seen.reply.error is None, seen.reply.error
        return self._stop


async def graded(instance, problem, work, **options):
    """`work` is an agent or a list of steps, which must all go through."""
    agent = StepsAgent(work, ODOO.verbs) if isinstance(work, list) else work
    result = (await try_agent(instance, problem, agent, **options)).result
    assert not (isinstance(work, list) and result.stop and result.stop.reason == "crashed"), (
        result.stop
    )
    return result


def faults(result, about=None):
    assert result.outcome != "error", result.error
    failed = [c for c in result.checks if not c.passed and about in (None, c.about)]
    return [text for c in failed for text in [f.line for f in c.findings] or [c.name]]


def check_about(result, about):
    return next(check for check in result.checks if check.about == about)
