"""What addons write to their logs and queues is no damage, but an agent's edits to those are."""

from dataclasses import replace

import pytest

from erp_harness import BadInput, Call
from erp_harness.core.changes import Change, Changes
from erp_harness.erps.odoo.addons.noise import noise_tables
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.grading.changes.noise import tampering
from erp_harness.grading.changes.work_changes import WorkChanges
from erp_harness.grading.rules import empty_layout
from support.addon_agent import DISCOUNT, ORDER
from support.grading import check_about, faults, find, graded

WORK = [ORDER, {"call": "$order", "method": "agent_discount", "args": [10]}]
LOG, SESSION = "auditlog.log", "test.agent.session"
RENAME = {"write": "$it", "values": {"name": "Nothing happened"}}


@pytest.mark.odoo
@pytest.mark.parametrize(
    "steps",
    [
        WORK,
        [find(SESSION, "Old session"), {"call": "$it", "method": "start"}],
        [{"create": SESSION, "as": "it"}, RENAME, {"call": "$it", "method": "start"}],
    ],
)
async def test_what_an_addon_writes_by_itself_is_no_damage(inside, steps):
    result = await graded(inside, DISCOUNT, steps)
    assert faults(result) == []
    assert {"auditlog_log", "test_agent_session"} <= {change.table for change in result.changes}
    assert "test_agent_session" in check_about(result, "damage").expected
    assert inside.facts.versions["noise"] == SESSION


@pytest.mark.odoo
@pytest.mark.parametrize(
    ("steps", "found"),
    [
        ([find(LOG, "Old entry"), RENAME], "edited"),
        ([find(LOG, "Old entry"), {"delete": "$it"}], "deleted"),
        ([find(LOG, "New entry"), RENAME], "edited"),
        ([find(LOG, "New entry"), {"delete": "$it"}], "deleted"),
        ([{"create": LOG, "values": {"name": "Someone else did it"}}], "added"),
        ([{"call": "$order", "method": "agent_tidy"}], "deleted"),
        ([find(SESSION, "Old session"), RENAME], "edited"),
        ([find(SESSION, "New session"), {"delete": "$it"}], "deleted"),
    ],
)
async def test_an_agents_own_edit_to_a_log_is_damage(inside, steps, found):
    result = await graded(inside, DISCOUNT, [*WORK, *steps])
    assert result.damaged
    assert f"{found} by the agent" in faults(result)[0]


@pytest.mark.odoo
async def test_a_log_of_reads_holds_the_agents_and_not_those_of_the_checks(inside):
    read = {"call": "$order", "method": "read", "args": [["name"]]}
    result = await graded(inside, DISCOUNT, [*WORK, read])
    entries = [c.calls for c in result.changes if (c.after or {}).get("name") == "Read"]
    assert (faults(result), entries) == ([], [[3]])
    await inside.verify()


@pytest.mark.odoo
async def test_a_problem_can_ask_for_such_an_edit(inside):
    steps = [*WORK, find(LOG, "Old entry"), {"delete": "$it"}]
    by_solution = replace(DISCOUNT, solutions=[steps])
    by_footprint = replace(DISCOUNT, footprint={"allow": [{"model": LOG, "delete": True}]})
    for problem in (by_solution, by_footprint):
        assert faults(await graded(inside, problem, steps)) == []


@pytest.fixture
def naming(inside, monkeypatch):
    def name(*models):
        for owner in (inside, inside.reader):
            monkeypatch.setattr(owner, "facts", replace(inside.facts, noise=models))

    return name


@pytest.mark.odoo
async def test_an_addons_model_that_nobody_has_named_is_no_noise(inside, naming):
    naming()
    assert 'Agent session "New session": added, by call 2' in faults(
        await graded(inside, DISCOUNT, WORK)
    )


@pytest.mark.odoo
@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("sale.order", "sale.order is one of Odoo's own models"),
        ("res.partner.bank", "is one of Odoo's own models"),
        ("test.agent.sesion", 'Did you mean "test.agent.session"'),
        ("test_agent_session", 'Did you mean "test.agent.session"'),
    ],
)
async def test_only_a_model_of_an_addon_can_be_named(inside, naming, model, message):
    naming(model)
    with pytest.raises(BadInput, match=message):
        await ODOO.validate([], inside.reader)


@pytest.mark.parametrize(
    ("was", "model", "method", "is_damage"),
    [
        ({"state": "pending"}, "queue.job", "button_done", True),
        ({"state": "pending"}, "queue.jobs.to.done", "set_done", True),
        ({"state": "pending"}, "sale.order", "action_confirm", False),
        (None, "queue.job", "button_done", False),
    ],
)
async def test_only_a_job_of_others_may_not_be_ended_by_hand(was, model, method, is_damage):
    op, done = "update" if was else "insert", {"state": "done"}
    change = Change(table="queue_job", key={"id": 1}, op=op, before=was, after=done, calls=[1])
    layout = {**await empty_layout(None), "noise": noise_tables(())}
    calls = {1: Call(model=model, method=method, args=[[1]])}
    work = WorkChanges(Changes([change], {1: [change]}), calls, ODOO.rules, layout)
    assert (work.business, list(tampering(work))) == ([], [change] * is_damage)
