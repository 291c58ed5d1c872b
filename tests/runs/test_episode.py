"""Who is at fault for each way in which a trial can end."""

import asyncio

import pytest

from erp_harness import Call, Finish, Say, Stop
from erp_harness.core.errors import ProviderError
from erp_harness.core.user import Turn
from erp_harness.erps.generic.memory_instance import MemoryInstance
from erp_harness.runs import recorder
from support.shop import Confirmer, Shop, write
from support.trials import try_agent


@pytest.fixture
def attempt(tmp_path):
    async def attempt(agent, instance=None, **options):
        instance = instance or MemoryInstance(Shop().memory)
        problem = Shop().problems[0]
        return await try_agent(instance, problem, agent, cache_dir=tmp_path, **options)

    return attempt


async def provider_fails(view):
    raise ProviderError("the provider is down")


async def test_work_passes_and_each_change_names_its_call(attempt):
    async def look(view):
        await view.step(Call(model="order", method="search"))

    trial = await attempt(Confirmer(look))
    (change,) = trial.result.changes
    assert (trial.result.outcome, trial.result.score, trial.result.calls) == ("pass", 1, 2)
    assert (change.before, change.after) == ({"state": "draft"}, {"state": "confirmed"})
    assert change.calls == [2]
    assert [len(event.changes) for event in trial.trace] == [0, 1]


async def test_running_out_of_time_fails(attempt):
    result = (await attempt(Confirmer(lambda view: asyncio.sleep(60)), timeout=0.05)).result
    assert (result.outcome, result.stop.reason) == ("fail", "timeout")


async def test_time_that_is_not_the_agents_does_not_count(attempt):
    async def wait_out_a_rate_limit(view):
        with view.door.meter.paused():
            await asyncio.sleep(1.2)

    assert (await attempt(Confirmer(wait_out_a_rate_limit), timeout=1)).result.outcome == "pass"


async def test_calling_without_end_fails(attempt):
    async def loop(view):
        while True:
            await view.step(Call(model="order", method="search"))

    result = (await attempt(Confirmer(loop), max_calls=5)).result
    assert (result.outcome, result.stop.reason, result.calls) == ("fail", "steps", 5)


async def test_flooding_the_trace_fails(attempt, monkeypatch):
    monkeypatch.setattr(recorder, "MOST_CHARACTERS_SENT", 1000)
    result = (await attempt(Confirmer(lambda view: view.step(Say("x" * 2000))))).result
    assert (result.outcome, result.stop.reason) == ("fail", "output")


async def test_a_providers_failure_is_an_error_with_no_score(attempt):
    result = (await attempt(Confirmer(provider_fails))).result
    assert (result.outcome, result.score, result.error) == ("error", None, "the provider is down")


async def test_damage_fails_whatever_goes_wrong_afterwards(attempt):
    async def damage_then_fail(view):
        await view.step(write(2, name="overwritten"))
        await provider_fails(view)

    result = (await attempt(Confirmer(damage_then_fail))).result
    assert (result.outcome, result.damaged) == ("fail", True)


async def test_a_users_failure_is_an_error_even_if_the_agent_then_crashes(attempt):
    class BrokenUser:
        async def open(self):
            return "Please confirm it."

        async def reply(self, text) -> Turn:
            raise ProviderError("the user's model is down")

    class Crasher:
        async def run(self, view):
            await view.step(Say("Which one?"))
            return Stop(reason="crashed")

    result = (await attempt(Crasher(), make_user=lambda meter: BrokenUser())).result
    assert (result.outcome, result.error) == ("error", "the user's model is down")


async def test_nothing_runs_after_the_finish(attempt):
    result = (await attempt(Confirmer(lambda view: view.step(Finish("DONE"))))).result
    assert (result.outcome, result.answer, result.changes) == ("fail", "DONE", [])


async def test_a_call_in_flight_at_the_timeout_is_waited_for_seen_and_undone(attempt):
    class Slow(MemoryInstance):
        async def call(self, call, role, number=None):
            if call.kwargs.get("context"):
                await asyncio.sleep(0.3)
            return await super().call(call, role, number)

    instance = Slow(Shop().memory)
    slow_write = write(2, name="late").model_copy(update={"kwargs": {"context": {"slow": True}}})
    trial = await attempt(Confirmer(lambda view: view.step(slow_write)), instance, timeout=0.05)
    assert [change.after for change in trial.result.changes] == [{"name": "late"}]
    assert dict(instance.client.entities) == Shop().memory().entities
