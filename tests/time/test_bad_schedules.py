"""Mistakes in a schedule are refused before any trial, with their place."""

from dataclasses import replace

import pytest

from erp_harness import BadInput, Wait
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.generic.memory_instance import MemoryInstance
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.runs.context import open_context
from erp_harness.runs.episode import Episode
from erp_harness.runs.static_checks import require_sound
from support.shop import Shop
from support.timed import SOLUTION, THREE_DAYS, episode_config, try_steps

PROBLEM = replace(THREE_DAYS, origin=None)
DRAFT = {"record": "$order", "has": {"state": "draft"}}


def with_event(**keys):
    return {"schedule": {"days": 3, "events": [{"day": 2, "tell": "News", **keys}]}}


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"schedule": {"days": 367}}, "schedule.days: .* less than or equal to 366"),
        ({"schedule": {"day": 3}}, 'unknown key "day". Did you mean "?days'),
        ({"schedule": None}, 'solutions.0.1: a solution can only wait if .* "schedule"'),
        ({"schedule": {"days": 1}}, "checks.1: there is no day 2"),
        ({"schedule": {"days": "1"}}, "checks.1: there is no day 2"),
        (with_event(day="4"), "events.0.day: day 4 is after the last day"),
        (with_event(day="2026-01-21"), "write the day as a number, counted from 1"),
        (with_event(at=630), 'write the time of day as "14:30", not 630'),
        (with_event(at="24:00"), "write the time of day"),
        (with_event(tell=None), 'an event needs "steps" or "tell"'),
        (with_event(steps=[{"confirm": "$ordr"}]), 'nothing is named "ordr"'),
        (with_event(steps=[{"wait": {}}]), '"wait" is a step of the agent'),
        (with_event(only_if={"confirm": "$order"}), '"only_if" takes one "find" step'),
        (with_event(only_if={"find": "$ordr"}), 'only_if.find: nothing is named "ordr"'),
        ({"setup": [*PROBLEM.setup, {"wait": {}}]}, "a set-up cannot wait"),
        ({"solutions": [[{"wait": "1 day"}]]}, '"wait" takes a mapping'),
        ({"solutions": [[{"wait": {"day": 1}}]]}, '"wait" takes a mapping'),
        ({"checks": [{"end_of_day": 0, "checks": [DRAFT]}]}, "greater than or equal to 1"),
        ({"checks": [{"end_of_day": 1}]}, '"checks" is missing'),
        ({"checks": [{"end_of_day": 1, "checks": [{"answer": 5}]}]}, '"answer" cannot be checked'),
    ],
)
def test_a_mistake_is_named_before_an_erp_starts(changed, message):
    with pytest.raises(BadInput, match=message):
        require_sound([replace(PROBLEM, **changed)], ODOO, "default")


@pytest.mark.odoo
@pytest.mark.parametrize(
    ("changed", "message"),
    [
        (with_event(day=1, at="08:00"), "is due before the agent begins, at 09:00"),
        (with_event(role="nobody"), 'the event "event 1": The fixture has no role "nobody"'),
        ({"schedule": {"days": 3, "jobs": ["stock.scheduler"]}}, "has no scheduled job"),
        ({"schedule": {"days": 3, "jobs": ["mail.ir_cron_mail_scheduler_action"]}}, "never runs"),
        (with_event(steps=[{"find": "res.partner"}]), 'the event "event 1" failed: step 1'),
        ({"schedule": {"days": 2}}, "the wait was refused: The work ends on Wednesday"),
    ],
)
async def test_a_schedule_that_cannot_be_played_gives_no_verdict(odoo, changed, message):
    trial = await try_steps(odoo, replace(PROBLEM, **changed), *SOLUTION)
    assert isinstance(trial.failure, BadInput)
    assert message in trial.result.error


@pytest.mark.odoo
async def test_an_events_fields_are_checked_against_odoo(odoo):
    wrong = with_event(steps=[{"write": "$order", "values": {"not_a_field": 1}}])
    with pytest.raises(BadInput, match=r"schedule\.events\.0\.steps\.0\.values\.not_a_field"):
        await ODOO.validate([replace(PROBLEM, **wrong)], odoo.reader)


class TimedShop(Shop):
    @property
    def problems(self):
        return [replace(Shop().problems[0], problem_id="timed", schedule={"days": 2})]


async def test_an_erp_without_a_clock_refuses_the_problem_by_name(tmp_path):
    with pytest.raises(BadInput, match='timed: a problem with a "schedule" or a "today" needs'):
        async with open_context(RunOptions(cache_dir=tmp_path), TimedShop):
            pass
    trial = await try_steps(MemoryInstance(Shop().memory), TimedShop().problems[0])
    assert 'timed has a "schedule"' in trial.result.error


async def test_no_time_passes_in_a_problem_without_a_schedule(tmp_path):
    shop, problem = MemoryInstance(Shop().memory), Shop().problems[0]
    episode = await Episode.begin(episode_config(), shop, problem, trial=0, log_dir=tmp_path)
    seen = await episode.step(Wait(days=1))
    assert ("No time passes" in seen.reply.error.message, seen.done) == (True, False)
    assert not episode.view.can_wait
