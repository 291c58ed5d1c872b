"""The ERP in memory sees every change and always returns to where it began."""

import asyncio

from hypothesis import given
from hypothesis import strategies as st

from erp_harness import Call, Problem
from erp_harness.erps.generic.memory_instance import MemoryInstance
from support.shop import Shop

IDS = st.lists(st.integers(1, 7), min_size=1, max_size=2)
VALUES = st.dictionaries(
    st.sampled_from(["state", "lines"]), st.lists(st.integers(0, 2), max_size=2)
)
CALLS = st.one_of(
    st.builds(lambda v: Call(model="order", method="create", args=[v]), VALUES),
    st.builds(lambda i, v: Call(model="order", method="write", args=[i, v]), IDS, VALUES),
    st.builds(lambda i: Call(model="order", method="unlink", args=[i]), IDS),
)


@given(st.lists(CALLS, max_size=12))
def test_changes_are_complete_and_reset_and_replay_are_exact(calls):
    async def check():
        fresh, instance = Shop().memory().entities, MemoryInstance(Shop().memory)
        checkpoint = await instance.seed(Problem())
        for number, call in enumerate(calls, 1):
            await instance.call(call, "clerk", number)
        changes, bundle = await instance.changes(checkpoint), await instance.bundle(checkpoint)
        patched = fresh | {f"order:{change.key['id']}": change.after for change in changes.net}
        left = {key: entity for key, entity in patched.items() if entity is not None}
        assert left == dict(instance.client.entities)
        assert all(change.calls for change in changes.net)

        await instance.reset(checkpoint)
        assert list(instance.client.entities.items()) == list(fresh.items())
        replayed = await instance.changes(await instance.replay(bundle, trial=True))
        assert replayed == changes

    asyncio.run(check())


async def test_searches_follow_odoos_domains():
    instance = MemoryInstance(Shop().memory)
    domain = ["|", ["name", "ilike", "test_1"], "!", ["id", "<", 4], ["state", "=", "draft"]]
    assert await instance.read("order", "search", domain, order="name desc") == [4, 1]


async def test_a_wrong_call_is_refused_with_the_reason():
    instance = MemoryInstance(Shop().memory)
    missing = await instance.call(Call(model="order", method="read", args=[[9]]), "clerk")
    unknown = await instance.call(Call(model="order", method="action_post"), "clerk")
    assert missing.error.message == "There is no order 9."
    assert 'no method "order.action_post"' in unknown.error.message
