"""Who gets which server and when, on servers that are lists in memory."""

import asyncio
import random
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from datetime import date
from types import SimpleNamespace

import pytest

from erp_harness import Call
from erp_harness.core.errors import InstanceDirty, InstanceLost, MachineError
from erp_harness.core.reader import Facts
from erp_harness.instances.instance import holding
from erp_harness.instances.pool import Pool
from erp_harness.instances.sharing import instance as shared_instance
from erp_harness.instances.sharing.pool import SharedPool, make_pool


@dataclass(eq=False)
class Day:
    expired: bool = False


class Server:
    """A call adds its method's name to the rows, and gives them all."""

    facts, account = Facts("lists", frozenset(), date(2026, 1, 20)), None

    def __init__(self, source, origin):
        self.source, self.origin, self.reader = source, origin, SimpleNamespace(records={})
        self.rows, self.dead, self.dirty, self.closed, self.working = (), False, False, False, False

    async def work(self):
        assert not self.working and not self.closed
        self.working = True
        for _ in range(self.source.chance.randrange(4)):
            await asyncio.sleep(0)
        self.working = False
        if self.dead:
            raise InstanceLost("dead")

    async def call(self, call, role, number):
        await self.work()
        if call.method == "hang":
            await self.source.hung.wait()
            raise InstanceLost("hung")
        self.rows += (call.method,)
        return self.rows

    async def peek(self, call, role):
        await self.work()

    async def suspend(self):
        await self.work()
        return None if "alter" in self.rows else SimpleNamespace(rows=self.rows, day=self.origin)

    async def resume(self, trial, present):
        await self.work()
        assert trial is None or trial.day is self.origin
        self.source.switches += 1
        self.rows = trial.rows if trial else ()

    async def verify(self):
        await self.work()
        if self.dirty:
            raise InstanceDirty("differs")
        self.rows = ()

    async def close(self):
        self.closed = True


class Source:
    shares = True

    def __init__(self, room=8, seed=0):
        self.room, self.chance, self.hung = room, random.Random(seed), asyncio.Event()
        self.servers, self.switches, self.broken = [], 0, False

    @property
    def running(self):
        return [server for server in self.servers if not (server.closed or server.dead)]

    def capacity(self):
        return self.room

    async def open(self, like=None):
        for _ in range(5):
            await asyncio.sleep(0)
        if self.broken:
            raise MachineError("no start")
        self.servers.append(Server(self, like or Day()))
        assert len(self.running) <= self.room
        return self.servers[-1]

    start = open


def send(instance, method):
    return instance.call(Call(method=method), "clerk")


async def leases(exits, source, count, instances=1):
    pool = await exits.enter_async_context(SharedPool(source, count, instances))
    return pool, *[await exits.enter_async_context(pool.lease()) for _ in range(count)]


@pytest.fixture
async def exits():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.mark.parametrize("seed", range(40))
async def test_each_trial_sees_only_its_own_rows_whatever_happens_to_the_others(seed):
    chance = random.Random(seed)
    source, lost, kills = Source(chance.randint(1, 4), seed), [], 0

    async def trial(name):
        nonlocal kills
        with suppress(InstanceLost):
            lost.append(name)
            async with pool.lease() as instance:
                own = ()
                for step in range(chance.randint(1, 8)):
                    own += ("alter" if chance.random() < 0.03 else f"{name}.{step}",)
                    if chance.random() < 0.02 and source.running:
                        chance.choice(source.running).dead, kills = True, kills + 1
                    async with holding(instance) if chance.random() < 0.3 else AsyncExitStack():
                        assert await send(instance, own[-1]) == own
                if chance.random() < 0.2:
                    abandoned = asyncio.ensure_future(send(instance, "late"))
                    await asyncio.sleep(0)
                    abandoned.cancel()
                elif chance.random() < 0.2:
                    await pool.verify_after(instance)
            lost.remove(name)

    async with SharedPool(source, chance.randint(2, 12), chance.randint(1, source.room)) as pool:
        await asyncio.wait_for(asyncio.gather(*map(trial, range(60))), 20)
        states = await pool.verify()
    assert len(lost) <= kills
    assert "dirty" not in states.values()
    assert all(server.closed for server in source.servers)


async def test_a_trial_that_cannot_be_suspended_keeps_its_server_and_the_others_get_one(exits):
    _, plain, altering = await leases(exits, source := Source(), 2)
    await send(plain, "a")
    await send(altering, "alter")
    assert await send(plain, "b") == ("a", "b")
    assert await send(altering, "c") == ("alter", "c")
    assert [server.rows for server in source.servers] == [("alter", "c"), ("a", "b")]


async def test_a_browser_gets_a_server_to_itself_without_holding_the_others_up(exits):
    _, browser, other = await leases(exits, source := Source(), 2)
    page = SimpleNamespace(request=True)
    for _ in range(20):
        await asyncio.gather(browser.peek(page, "clerk"), send(other, "a"))
    switches = source.switches
    await asyncio.gather(browser.peek(page, "clerk"), send(other, "a"))
    assert (len(source.servers), source.switches) == (2, switches)
    assert browser.tenant.server.exclusive


async def test_a_hang_costs_only_its_own_trial_and_the_others_need_not_wait_for_it(
    exits, monkeypatch
):
    monkeypatch.setattr(shared_instance, "STALLED_SECONDS", 0.01)
    pool, other, hanging = await leases(exits, source := Source(), 2)
    await send(other, "a")
    hang = asyncio.ensure_future(send(hanging, "hang"))
    await asyncio.sleep(0.001)
    assert await send(other, "b") == ("a", "b")
    source.hung.set()
    with pytest.raises(InstanceLost, match="hung"):
        await hang
    assert await send(other, "c") == ("a", "b", "c")
    assert sorted((await pool.verify()).values()) == ["clean", "lost"]


async def test_every_trial_that_used_a_dirty_server_is_told(exits):
    pool, first, second, unused = await leases(exits, source := Source(), 3)
    await send(first, "a")
    await send(second, "b")
    source.servers[0].dirty = True
    assert list((await pool.verify()).values()) == ["dirty"]
    for instance in (first, second):
        with pytest.raises(InstanceDirty):
            await send(instance, "c")
    assert await send(unused, "c") == ("c",)


async def test_trials_under_way_go_before_those_that_have_not_begun(exits):
    _, running, holder, new = await leases(exits, Source(), 3)
    await send(running, "a")
    order = []
    async with holding(holder):
        calls = [asyncio.ensure_future(send(each, "b")) for each in (new, running)]
        for call in calls:
            call.add_done_callback(lambda done: order.append(done.result()))
        await asyncio.sleep(0.01)
        assert not order
    await asyncio.gather(*calls)
    assert order == [("a", "b"), ("b",)]


async def test_a_held_turn_that_goes_unused_is_given_up(exits):
    _, holder, other = await leases(exits, Source(), 2)
    async with holding(holder):
        await send(holder, "a")
        assert await send(other, "b") == ("b",)
        assert await send(holder, "c") == ("a", "c")
    assert other.waited >= shared_instance.UNUSED_SECONDS * 0.9


async def test_at_the_end_of_the_day_old_trials_finish_and_new_ones_get_a_new_server():
    async with SharedPool(source := Source(), 2, 1) as pool, pool.lease() as new:
        async with pool.lease() as old:
            await send(old, "a")
            source.servers[0].origin.expired = True
            await send(new, "b")
            assert await send(old, "c") == ("a", "c")
        assert list((await pool.verify()).values()) == ["clean", "clean"]
        await asyncio.sleep(0.01)
        assert [(s.closed, s.origin.expired) for s in source.servers] == [
            (True, True),
            (False, False),
        ]


async def test_a_server_that_does_not_start_fails_only_trials_that_have_no_other(exits):
    _, first, second = await leases(exits, source := Source(), 2, instances=2)
    source.broken = True
    for _ in range(5):
        await asyncio.gather(send(first, "a"), send(second, "b"))
    await send(first, "a")
    source.servers[0].dead = True
    with pytest.raises(MachineError, match="no start"):
        await send(second, "b")


@pytest.mark.parametrize(
    ("trials", "instances", "shares", "kind", "size"),
    [
        (3, 3, True, Pool, 3),
        (30, 3, True, SharedPool, 30),
        (9, 30, True, SharedPool, 9),
        (30, 3, False, Pool, 8),
    ],
)
def test_trials_share_only_if_they_can_and_are_more_than_the_servers(
    trials, instances, shares, kind, size
):
    source = Source(room=8)
    source.shares = shares
    pool = make_pool(source, trials, instances)
    assert (type(pool), pool.size) == (kind, size)
