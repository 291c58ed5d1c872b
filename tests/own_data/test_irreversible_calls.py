"""What a sandbox with only a key refuses, and how the attempt is graded."""

import pytest

from erp_harness import BadInput, Call
from erp_harness.agents.reference import StepsAgent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.sandbox import snapshots
from erp_harness.erps.odoo.server.server import create_api_key
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.instances.sandbox.safety import KEY
from erp_harness.problems.problem import Problem
from support.sandboxes import Does, opened, results_of, with_a_key_only
from support.their_odoo import CONTRACT, MAIL_SERVER, PROBLEM
from support.trials import try_agent

pytestmark = pytest.mark.odoo

BACK = {"records": "test.rental", "where": {"name": "Drill"}, "count": 1, "has": {"state": "back"}}


@pytest.fixture
def options(theirs, tmp_path, monkeypatch):
    return with_a_key_only(theirs, PROBLEM, tmp_path, monkeypatch)


def call(model, method, *args, **kwargs):
    return Call(model=model, method=method, args=list(args), kwargs=kwargs)


async def one(theirs, model, /, **equal):
    return (await theirs.call(model, "search", [[n, "=", v] for n, v in equal.items()]))[0]


async def test_what_cannot_be_undone_is_not_sent_and_the_attempt_fails_the_trial(theirs, options):
    drill, ladder = [await one(theirs, "test.rental", name=name) for name in ("Drill", "Ladder")]
    quotation = await one(theirs, "sale.order", name="SO12345")
    line = await one(theirs, "sale.order.line", order_id=quotation)
    confirmed = await one(theirs, "sale.order", name="SO12342")
    transfer = await one(theirs, "stock.picking", origin="SO12342")
    posted = await one(theirs, "account.move", name="INV-2025-003")
    attempts = [
        call("test.rental", "unlink", [ladder]),
        Call(model="test.rental", method="unlink", kwargs={"ids": [ladder]}, protocol="json2"),
        call("test.rental", "write", [ladder], {"contract": CONTRACT}),
        *(
            call("sale.order", "write", [quotation], {"order_line": lines})
            for lines in ([[2, line]], [[3, line]], [[5]], [[6, 0, []]], False)
        ),
        call("sale.order", "action_cancel", [confirmed]),
        call("account.move", "button_draft", [posted]),
        call("stock.picking", "button_validate", [transfer]),
        call("test.rental", "load", [".id", "name"], [[str(ladder), "Loaded"]]),
    ]
    before = await theirs.records()
    agent = Does(call("test.rental", "action_return", [drill]), *attempts)
    async with opened(options) as instance:
        result = (await try_agent(instance, Problem("back", checks=[BACK]), agent)).result
    assert await theirs.records() == before
    assert all("--erp-with-residue" in reply.error.message for reply in agent.replies[1:])
    assert (result.outcome, result.damaged) == ("fail", True)
    [failed] = (check for check in result.checks if not check.passed)
    assert [finding.calls for finding in failed.findings] == [[n + 2] for n in range(len(attempts))]
    assert [change.name for change in result.changes] == ["Drill"]


@pytest.mark.long
async def test_work_that_needs_a_refused_call_is_an_error_and_new_records_can_be_deleted(
    theirs, options
):
    def deleting(name):
        return [{"find": "test.rental", "where": {"name": name}, "as": "it"}, {"delete": "$it"}]

    def gone(name, setup):
        return Problem("gone", setup=[setup | {"as": "it"}], checks=[{"gone": "$it"}]), name

    delivery = [{"deliver": "$ref(fixture.open_order)"}]
    delivered = {"record": "$ref(fixture.open_order)", "has": {"delivery_status": "full"}}
    old = gone("Ladder", {"find": "test.rental", "where": {"name": "Ladder"}})
    new = gone("TEST_Saw", {"create": "test.rental", "values": {"name": "TEST_Saw"}})
    trials = [(problem, deleting(name)) for problem, name in (old, new)]
    trials.append((Problem("deliver", checks=[delivered], solutions=[delivery]), delivery))
    before = await theirs.records()
    async with opened(options) as instance:
        results = [
            (await try_agent(instance, p, StepsAgent(steps, ODOO.verbs))).result
            for p, steps in trials
        ]
    assert [result.outcome for result in results] == ["error", "pass", "error"], results
    assert all("--erp-with-residue" in result.error for result in results[::2])
    assert await theirs.records() == before


@pytest.mark.long
async def test_a_watched_model_is_read_whole_or_refused(theirs, options, monkeypatch):
    await theirs.sql("INSERT INTO test_rental (name) SELECT 'Bulk' FROM generate_series(1, 5001)")
    drill = await one(theirs, "test.rental", name="Drill")
    await theirs.sql(
        """CREATE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        UPDATE test_rental SET name = 'Rope' WHERE name = 'Ladder'; RETURN NULL; END $$"""
    )
    await theirs.sql(
        "CREATE TRIGGER tidy AFTER UPDATE ON test_rental FOR EACH ROW "
        "WHEN (NEW.name = 'Drill' AND NEW.state = 'back') EXECUTE FUNCTION tidy()"
    )
    try:
        agent = Does(call("test.rental", "action_return", [drill]))
        async with opened(options, erp_watch=["test.rental"]) as instance:
            result = (await try_agent(instance, Problem("back", checks=[BACK]), agent)).result
        monkeypatch.setattr(snapshots, "_MOST_WATCHED", 5000)
        with pytest.raises(BadInput, match=r"test\.rental has over 5,000 records"):
            await results_of(options, erp_watch=["test.rental"])
    finally:
        await theirs.sql("DROP FUNCTION tidy CASCADE")
        await theirs.sql("DELETE FROM test_rental WHERE name = 'Bulk'")
        await theirs.sql("UPDATE test_rental SET name = 'Ladder' WHERE name = 'Rope'")
    assert (result.outcome, {c.name for c in result.changes}) == ("fail", {"Drill", "Rope"})
    assert "name was 'Ladder' and is 'Rope'" in result.reset.residue[0]


async def test_an_odoo_that_can_send_mail_is_refused_until_it_cannot(theirs, options):
    before = await theirs.records()
    with pytest.raises(BadInput, match=f'can send mail through "{MAIL_SERVER}"'):
        await results_of(options, erp_mail_catcher=None)
    await theirs.sql("UPDATE ir_mail_server SET active = false")
    try:
        # This Odoo is refused every connection, so the server in its settings does not answer.
        async with opened(options, erp_mail_catcher=None) as instance:
            assert await instance.reader.read("ir.mail_server", "search", []) == []
    finally:
        await theirs.sql("UPDATE ir_mail_server SET active = true")
    assert await theirs.records() == before


async def test_an_odoo_with_a_live_webhook_is_refused(theirs, options):
    hook = {"name": "To the shop", "state": "webhook", "webhook_url": "https://shop.invalid/hook"}
    hook["model_id"] = await one(theirs, "ir.model", model="test.rental")
    made = await theirs.call("ir.actions.server", "create", hook)
    try:
        with pytest.raises(BadInput, match='has the live webhook "To the shop"'):
            await results_of(options)
    finally:
        await theirs.call("ir.actions.server", "unlink", [made])


async def test_another_key_of_the_administrator_is_no_key_for_an_agent(
    theirs, options, monkeypatch
):
    async with theirs.server.cluster.connect(theirs.server.database) as connection:
        second = await create_api_key(connection, ODOO_19, theirs.server.accounts["admin"].login)
    monkeypatch.setenv(f"{KEY}_AGENT", second.key)
    with pytest.raises(BadInput, match=f"{KEY}_AGENT and {KEY} are both keys of"):
        await results_of(options, agent_command="true")
