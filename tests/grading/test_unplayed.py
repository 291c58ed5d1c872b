"""Damage where the solutions cannot be played, as on a sandbox with only a key."""

import inspect
import re

import pytest

from erp_harness import Problem
from erp_harness.agents.reference import StepsAgent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.problems import verbs
from erp_harness.runs.footprints import Footprints
from support.grading import check_about, faults, graded
from support.trials import try_agent

PAYMENT = {"payment_type": "inbound", "partner_type": "customer", "partner_id": "$juniper"}
INVOICE, OTHER = "$ref(fixture.unpaid_invoice)", "$ref(fixture.overdue_invoice)"
APPLY = [
    {"find": "account.payment", "where": {"amount": 300}, "as": "payment"},
    {"apply": "$payment", "to": INVOICE},
]
APPLYING = Problem(
    "apply",
    "Set the payment of 300.00 off against INV-2025-003.",
    role="accountant",
    setup=[
        {"create": "account.payment", "values": {**PAYMENT, "amount": 300}, "as": "payment"},
        {"post": "$payment"},
    ],
    checks=[{"record": "$unpaid_invoice", "has": {"amount_residual": 424.5}}],
    solutions=[APPLY],
)
PAYING = Problem(
    "pay",
    "INV-2025-003 was paid.",
    role="accountant",
    checks=[{"record": "$unpaid_invoice", "has": {"amount_residual": 0}}],
    solutions=[[{"pay": INVOICE}]],
)


@pytest.fixture(params=["with an outline", "with none"])
async def unplayed(request, odoo, tmp_path, monkeypatch):
    """Grades with no solution played, after a run that played them or without one."""
    if request.param == "with an outline":
        for problem in (APPLYING, PAYING):
            await try_agent(
                odoo, problem, StepsAgent(problem.solutions[0], ODOO.verbs), cache_dir=tmp_path
            )

    async def none(*_, **__):
        return None

    monkeypatch.setattr(Footprints, "of", none)

    async def grade(problem, steps):
        return await graded(odoo, problem, steps, cache_dir=tmp_path)

    grade.has_outline = request.param == "with an outline"
    return grade


@pytest.mark.odoo
async def test_what_odoo_does_by_itself_is_no_damage_but_other_records_are(unplayed):
    result = await unplayed(APPLYING, APPLY)
    assert faults(result) == []
    first, *others = (doubt.line for doubt in check_about(result, "damage").doubts)
    assert "cannot be played" in first
    assert bool(others) != unplayed.has_outline

    edit = {"write": OTHER, "values": {"ref": "stray"}}
    assert (await unplayed(APPLYING, [*APPLY, edit])).damaged
    assert (await unplayed(PAYING, [{"pay": INVOICE}, {"pay": OTHER}])).damaged
    assert (await unplayed(PAYING, [{"pay": [INVOICE, OTHER]}])).damaged


def test_every_method_that_a_workflow_calls_is_known():
    assert all(verb.calls for verb in ODOO.verbs.values() if verb.is_workflow)
    code = re.sub(r"(?m)^(@_workflow|_[A-Z]+ =).*", "", inspect.getsource(verbs))
    named = re.findall(r'"((?:action|button|js|process)_\w+)"', code)
    assert named and set(named) <= {
        each for verb in ODOO.verbs.values() for each in verb.calls.split()
    }
