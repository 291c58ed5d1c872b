"""Trials in which models play the agent, the user or both."""

import json
from dataclasses import replace
from functools import partial

from erp_harness.agents.strategies.choice import model_agent
from erp_harness.core.settings.model import ModelOptions
from erp_harness.erps.generic.memory_instance import MemoryInstance
from erp_harness.models.run_models import RunModels
from erp_harness.problems.problem import Problem
from erp_harness.users.factory import make_user
from support.shop import Shop
from support.trials import try_agent

CONFIRM = ("write", {"model": "order", "ids": [1], "values": {"state": "confirmed"}})
FINISH = ("finish", {"answer": "DONE"})
NEW_PHONE = "+1 303-555-0199"


def action(name, arguments):
    """A call as react and act write it."""
    return f"Action:\n{json.dumps({'name': name, 'arguments': arguments})}"


async def try_model(instance, problem, *, agent=model_agent, benchmark_class=None, **options):
    """`agent` makes the agent from the run's models; `options` are those of `RunOptions`."""
    own = {name: value for name, value in options.items() if name in ModelOptions.model_fields}
    models = RunModels(ModelOptions(**own))
    if benchmark_class:
        options["benchmark_class"] = benchmark_class
    user = partial(make_user, models, problem)
    return await try_agent(instance, problem, agent(models), make_user=user, **options)


async def try_in_shop(*, user=None, benchmark_class=Shop, statement=None, **options):
    """The work is to confirm order 1, on the ERP in memory."""
    problem = replace(Shop().problems[0], user=user)
    if statement is not None:
        problem.statement = statement
    instance = MemoryInstance(Shop().memory)
    return await try_model(instance, problem, benchmark_class=benchmark_class, **options)


def spoken(trial):
    return [(event.speaker, event.text) for event in trial.trace if event.kind == "message"]


def noted(trial):
    return [event.message for event in trial.trace if event.kind == "model"]


def phone_problem(**fields):
    """For the real Odoo. With a `user`, the statement leaves the number out."""
    number = "" if "user" in fields else f" It is now {NEW_PHONE}."
    find = {"find": "res.partner", "where": {"ref": "C1003"}, "as": "customer"}
    return Problem(
        "new_phone",
        f"Record the new phone number of customer C1003.{number}",
        setup=[find],
        checks=[{"record": "$customer", "has": {"phone": NEW_PHONE}}],
        solutions=[[find, {"write": "$customer", "values": {"phone": NEW_PHONE}}]],
        **fields,
    )
