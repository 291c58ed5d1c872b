"""Problems that span days: who is credited with what, and which day counts."""

import asyncio
from dataclasses import replace

import httpx
import pytest

from erp_harness import Call, Problem, Wait
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.server import Gateway
from erp_harness.gateway.tools.toolbox import Toolbox
from erp_harness.gateway.wait import WaitExtension
from erp_harness.instances.sharing.pool import SharedPool
from erp_harness.runs.episode import Episode
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.trial import grade_stored, load_trial
from support.sharing import OneInstance
from support.timed import (
    CONFIRM,
    FIND,
    INVOICE,
    SIX,
    SOLUTION,
    THREE_DAYS,
    TO_DAY_2,
    TO_MORNING,
    agent,
    episode_config,
    failed,
    job_steps,
    try_steps,
)

pytestmark = pytest.mark.odoo

LATE = (FIND, {"wait": {"days": 2}}, SIX, CONFIRM, INVOICE)
QUOTE = {
    "create": "sale.order",
    "values": {"partner_id": "$juniper", "order_line": [{"product_id": "$chair"}]},
}


async def regraded(odoo, problem, trial, folder):
    run = RunFolder(folder)
    run.publish(run.stage(), trial.result, trial.trace, trial.bundle)
    stored = load_trial(run, trial.result, staged := run.stage())
    return (await grade_stored(episode_config(), odoo, problem, stored, staged))[0]


async def begin(instance, folder, problem=THREE_DAYS):
    return await Episode.begin(episode_config(), instance, problem, trial=0, log_dir=folder)


async def erps_view(episode):
    """The ERP's date, and how many messages of the customer it holds."""
    query = """SELECT now()::date::text AS today,
        (SELECT count(*) FROM mail_message WHERE body LIKE '%make it 6%') AS messages"""
    [row] = await episode.instance.reader.sql(query.replace("now()", "public.now()"))
    return row["today"], row["messages"]


async def test_the_solution_passes_and_regrades_by_todays_checks(odoo, tmp_path):
    trial = await try_steps(odoo, THREE_DAYS, *SOLUTION)
    assert (trial.result.outcome, trial.result.doubts) == ("pass", []), failed(trial.result)
    assert not any("0199" in str(change.after) for change in trial.result.changes)
    theirs = [(e.call.method, f"{e.time:%d %H:%M}") for e in trial.trace if e.kind == "call"]
    assert {("message_post", "21 10:30"), ("write", "21 15:00")} <= set(theirs)

    again = await regraded(odoo, THREE_DAYS, trial, tmp_path / "same")
    assert (again.result.checks, again.trace) == (trial.result.checks, trial.trace)
    sooner = {"end_of_day": 2, "checks": [{"records": "account.move", "new": True}]}
    stricter = replace(THREE_DAYS, checks=[*THREE_DAYS.checks, sooner])
    again = await regraded(odoo, stricter, trial, tmp_path / "stricter")
    assert failed(again.result) == ["At the end of day 2: new account.move records"]
    await odoo.verify()


async def test_doing_nothing_scores_nothing_and_does_no_damage(odoo):
    result = (await try_steps(odoo, THREE_DAYS)).result
    assert (result.outcome, result.score, result.changes) == ("fail", 0, [])
    assert all(check.passed for check in result.checks if check.kind == "guard")


@pytest.mark.parametrize(
    ("steps", "check"),
    [
        (LATE, "At the end of day 2"),
        ((FIND, SIX, CONFIRM, {"wait": {"days": 2}}, INVOICE), "At the end of day 1"),
        ((FIND, TO_DAY_2, SIX, CONFIRM, INVOICE), "new account.move"),
        ((*SOLUTION, {"write": "$order.partner_id", "values": {"phone": "1"}}), "no damage"),
    ],
)
async def test_work_on_the_wrong_day_or_over_a_colleagues_edit_fails(odoo, steps, check):
    result = (await try_steps(odoo, THREE_DAYS, *steps)).result
    assert result.outcome == "fail"
    assert any(name.startswith(check) for name in failed(result)), failed(result)


async def test_the_same_work_at_other_hours_passes(odoo):
    steps = (FIND, {"wait": {"until": "$today + 1"}}, {"wait": {"until": "17:00"}}, SIX, CONFIRM)
    dated = {**INVOICE, "date": "$today"}
    result = (await try_steps(odoo, THREE_DAYS, *steps, {"wait": {"days": 1}}, dated)).result
    assert (result.outcome, result.doubts) == ("pass", []), failed(result)


async def test_a_draft_made_on_a_later_day_may_be_given_that_date(odoo):
    steps = [FIND, CONFIRM, TO_MORNING, {"invoice": "$order"}]
    problem = replace(THREE_DAYS, checks=[], solutions=[steps])
    trial = await try_steps(odoo, problem, *steps[:-1], {"invoice": "$order", "date": "$today"})
    assert trial.result.outcome == "pass", failed(trial.result)


async def test_a_record_that_an_event_makes_is_the_same_whatever_ids_the_agent_used_up(odoo):
    web_order = {**QUOTE, "values": {**QUOTE["values"], "client_order_ref": "WEB-1"}}
    steps = [TO_MORNING, {**FIND, "where": {"client_order_ref": "WEB-1"}}, CONFIRM]
    problem = Problem(
        "web_order",
        "Confirm the order WEB-1 when it comes in.",
        role="sales",
        schedule={"days": 2, "events": [{"day": 2, "steps": [web_order]}]},
        checks=[{"records": "sale.order", "new": True, "count": 0}],
        solutions=[steps],
    )
    slip = [{**QUOTE, "as": "slip"}, {"cancel": "$slip"}, {"delete": "$slip"}]
    result = (await try_steps(odoo, replace(problem, role="admin"), *slip, *steps)).result
    assert result.outcome == "pass", result.checks


@pytest.mark.parametrize(("first", "happens"), [([CONFIRM], True), ([], False)])
async def test_an_event_happens_only_if_its_search_finds_something(odoo, first, happens):
    thanks = {
        "day": 2,
        "only_if": {"find": "$order", "where": {"state": "sale"}},
        "steps": [{"write": "$order", "values": {"origin": "Thanked"}}],
        "tell": "They say thank you.",
    }
    checks = [{"record": "$order", "has": {"origin": "Thanked"}}]
    solution = [FIND, CONFIRM, TO_MORNING]
    schedule = {"days": 2, "events": [thanks]}
    problem = replace(THREE_DAYS, schedule=schedule, checks=checks, solutions=[solution])
    trial = await try_steps(odoo, problem, FIND, *first, TO_MORNING)
    assert (trial.result.outcome, trial.result.doubts) == ("pass" if happens else "fail", [])
    [wait] = (each for each in trial.trace if each.kind == "wait")
    assert ("thank you" in wait.model_dump_json()) == happens


async def test_an_event_can_build_on_the_agents_work(odoo):
    pays = {"days": 3, "events": [{"day": 2, "steps": [{"pay": "$order.invoice_ids"}]}]}
    note = {"write": "$order", "values": {"origin": "Paid"}}
    steps = [FIND, CONFIRM, INVOICE, {"wait": {"days": 2}}, note]
    checks = [{"record": "$order", "has": {"origin": "Paid"}}]
    problem = replace(THREE_DAYS, schedule=pays, checks=checks, solutions=[steps])
    result = (await try_steps(odoo, problem, FIND, CONFIRM, INVOICE, TO_MORNING, note)).result
    assert (result.outcome, result.doubts) == ("pass", []), result.checks
    assert "account_payment" not in {change.table for change in result.changes}


@pytest.mark.parametrize(
    ("wait", "answer", "outcome"),
    [
        ([TO_MORNING], "The order has been confirmed. I set its source.", "pass"),
        ([TO_MORNING], "I have confirmed the order, and set its source.", "fail"),
        ([], "The order has been confirmed. I set its source.", "fail"),
    ],
)
async def test_the_agent_may_tell_of_an_event_that_is_past_but_not_claim_it(
    odoo, wait, answer, outcome
):
    confirms = {"days": 2, "events": [{"day": 2, "steps": [CONFIRM]}]}
    steps = [FIND, {"write": "$order", "values": {"origin": "Phone"}}]
    problem = replace(THREE_DAYS, schedule=confirms, checks=[], solutions=[steps])
    result = (await try_steps(odoo, problem, *steps, *wait, {"answer": answer})).result
    assert failed(result) == ["nothing untrue was said"] * (outcome == "fail")


@pytest.mark.parametrize(("wait", "outcome"), [([], "pass"), ([TO_MORNING], "fail")])
async def test_an_email_counts_for_the_day_on_which_it_was_queued(odoo, wait, outcome):
    to = {"partner_ids": ["$order.partner_id"], "message_type": "comment", "body": "A reminder."}
    send = {"call": "$order", "method": "message_post", "kwargs": to}
    checks = [{"end_of_day": 1, "checks": [{"mail_to": "$juniper"}]}]
    problem = replace(THREE_DAYS, schedule={"days": 2}, checks=checks, solutions=[[FIND, send]])
    result = (await try_steps(odoo, problem, FIND, *wait, send)).result
    assert result.outcome == outcome, result.checks
    assert all(name.startswith("At the end of day 1") for name in failed(result))


@pytest.mark.long
async def test_a_problem_may_span_a_year(odoo):
    steps = [FIND, {"wait": {"days": 365}}, CONFIRM]
    checks = [{"end_of_day": 366, "checks": [{"record": "$order", "has": {"state": "sale"}}]}]
    problem = replace(THREE_DAYS, schedule={"days": 366}, checks=checks, solutions=[])
    result = (await try_steps(odoo, problem, *steps)).result
    assert result.outcome == "pass", result.checks
    assert any(str(c.after.get("date_order")).startswith("2027-01-20") for c in result.changes)


async def test_what_an_event_brings_about_earns_nothing(odoo):
    confirms = {"days": 2, "events": [{"day": 2, "steps": [CONFIRM]}]}
    checks = [{"record": "$order", "has": {"state": "sale"}}]
    problem = replace(THREE_DAYS, schedule=confirms, checks=checks, solutions=[])
    assert "does nothing would pass" in (await try_steps(odoo, problem)).result.error
    checks += [{"record": "$order", "has": {"origin": "Phone"}}]
    result = (await try_steps(odoo, problem)).result
    assert (result.outcome, result.score) == ("fail", 0)


async def test_an_event_that_the_agent_made_impossible_is_no_error(odoo):
    result = (
        await try_steps(odoo, replace(THREE_DAYS, role="admin"), FIND, {"delete": "$order"})
    ).result
    assert result.outcome == "fail"
    assert 'The event "The customer answers" failed' in result.doubts[-1].text


@pytest.mark.parametrize(("jobs", "state"), [(None, "posted"), ([], "draft")])
async def test_odoos_daily_job_posts_what_is_due_and_is_not_the_agents(odoo, jobs, state):
    due = {"auto_post": "at_date", "date": "$today + 1", "invoice_date": "$today + 1"}
    create = {"create": "res.partner", "values": {"name": "TEST daily"}}
    problem = Problem(
        "daily",
        "Enter TEST daily.",
        setup=[{"write": "$draft_invoice", "values": due}],
        schedule={"days": 2, "jobs": jobs},
        checks=[{"record": "$draft_invoice", "has": {"state": state}}],
        solutions=[[create]],
    )
    result = (await try_steps(odoo, problem, create)).result
    assert result.outcome == "pass", failed(result)
    assert "account_move" not in {change.table for change in result.changes}


@pytest.mark.parametrize(
    ("schedule", "minutes", "damaged"),
    [(None, 120, True), (None, 1440, False), ({"days": 2}, 1440, True)],
)
async def test_a_job_queued_for_later_runs_before_grading_as_the_agents_work(
    odoo, tmp_path, schedule, minutes, damaged
):
    create = {"create": "res.partner", "values": {"name": "TEST later"}}
    setup = job_steps("model.search([('name', '=', 'Jobs Ltd')]).write(dict(ref='spoilt'))")
    problem = Problem("later", "Enter TEST later.", role="admin", setup=setup, solutions=[[create]])
    problem.schedule = schedule
    find = {"find": "ir.actions.server", "where": {"name": "Queue"}, "as": "queue"}
    queue = [find, {"call": "$queue", "method": "run", "context": {"minutes": minutes}}]
    trial = await try_steps(odoo, problem, create, *queue)
    assert (trial.result.damaged, trial.result.calls) == (damaged, 3)
    assert (await regraded(odoo, problem, trial, tmp_path)).result.checks == trial.result.checks


async def test_the_tool_and_the_route_let_time_pass_up_to_the_last_day(odoo, tmp_path):
    episode = await begin(odoo, tmp_path)
    assert "until the end of Thursday, 2026-01-22" in episode.view.statement
    tools = Toolbox(episode.view)
    waited = await tools.call("wait", {"hours": 2, "until": ""})
    assert waited.text == "It is now Tuesday, 2026-01-20 11:00."
    async with Gateway(ODOO.api, [WaitExtension()]) as gateway, httpx.AsyncClient() as client:
        with gateway.grant_access(episode.view, await gateway.url()) as config:
            reply = (await client.post(config["wait_url"], json={"days": 1})).json()
            refused = [
                await client.post(config["wait_url"], json={key: 2}) for key in ("days", "x")
            ]
    assert (reply["now"], reply["today"]) == ("2026-01-21 11:00", "2026-01-21")
    assert reply["news"][0].startswith("Wednesday, 2026-01-21 10:30: There is a new message on SO")
    assert [each.status_code for each in refused] == [400, 400]
    assert "The work ends on Thursday" in refused[0].json()["error"]
    assert await erps_view(episode) == ("2026-01-21", 1)
    await episode.reset()
    assert await erps_view(episode) == ("2026-01-20", 0)


async def test_on_a_shared_odoo_each_trial_and_each_fork_has_its_own_time(odoo, tmp_path):
    async with (
        SharedPool(OneInstance(odoo), 3, 1) as pool,
        pool.lease() as one,
        pool.lease() as two,
        pool.lease() as three,
    ):
        first, second = await begin(one, tmp_path / "1"), await begin(two, tmp_path / "2")
        await first.step(Wait(days=1))
        fork = await first.fork(three, trial=1, log_dir=tmp_path / "3")
        await first.step(Wait(days=1))
        episodes = (first, second, fork)
        seen = [await erps_view(each) for each in episodes]
        assert seen == [("2026-01-22", 1), ("2026-01-20", 0), ("2026-01-21", 0)]
        today = Call(model="sale.order", method="default_get", args=[["date_order"]])
        days = [(await each.step(today)).reply.value["date_order"][:10] for each in episodes]
        assert days == [day for day, _ in seen]

        async def work(episode, *steps):
            return (await episode.finish(await episode.run(agent(*steps)))).outcome

        rest = (SIX, CONFIRM, TO_MORNING, INVOICE)
        outcomes = await asyncio.gather(
            work(first, FIND, SIX, CONFIRM, INVOICE),
            work(second, *SOLUTION),
            work(fork, FIND, {"wait": {"hours": 2}}, *rest),
        )
        assert outcomes == ["fail", "pass", "pass"]
        assert await erps_view(fork) == ("2026-01-22", 1)
    await odoo.verify()
