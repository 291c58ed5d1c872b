"""A pool whose leases share a few real instances, which it starts and replaces as needed."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

import psutil
import structlog

from erp_harness.core.errors import InstanceDirty, InstanceLost
from erp_harness.instances.instance import Instance, InstanceSource
from erp_harness.instances.pool import Pool
from erp_harness.instances.sharing.instance import SharedInstance
from erp_harness.instances.sharing.protocols import Origin, Shareable, ShareableSource
from erp_harness.instances.sharing.turns import Server, Tenant, Turns

log = structlog.get_logger()


def make_pool(source: InstanceSource, trials: int, instances: int | None = None) -> Pool:
    """Make a pool for this many trials at once, on by default one instance for each core."""
    if not (isinstance(source, ShareableSource) and source.shares):
        return Pool(source, trials)
    room = source.capacity()
    if instances and min(instances, trials) > room:
        log.warning("starting fewer instances, for lack of memory", asked=instances, at=room)
    instances = min(instances or usable_cores(), room)
    return Pool(source, trials) if trials <= instances else SharedPool(source, trials, instances)


def usable_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if psutil.LINUX else psutil.cpu_count() or 1


class SharedPool(Pool):
    """Lends `size` instances that take turns on `instances` real ones.

    A trial that cannot be suspended keeps its server, and another is started in its place while
    the memory lasts.
    """

    def __init__(self, source: ShareableSource, size: int, instances: int) -> None:
        super().__init__(source, size)
        self._shareable, self._instances, self._room = source, instances, source.capacity()
        self._turns = Turns(self._adjust_servers, self._after_loss)
        self._leased: set[SharedInstance] = set()
        self._unused: list[SharedInstance] = []
        """Lent again, since a benchmark's hooks keep a thread for each."""
        self._newest: Shareable | None = None
        self._first_start = asyncio.Lock()
        self._starting: dict[asyncio.Task[None], Origin | None] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._expiring: set[Server] = set()
        self._retired: list[str] = []
        """The servers that were closed clean, at the end of their business day."""

    async def __aexit__(self, *_: object) -> None:
        self._room = 0
        for task in self._starting:
            task.cancel()
        for instance in list(self._leased):
            await instance.close()
        await asyncio.gather(*self._starting, *self._closing, return_exceptions=True)
        await super().__aexit__()

    @asynccontextmanager
    async def lease(self) -> AsyncIterator[Instance]:
        async with self._places:
            async with self._first_start:
                sample = self._newest or self._add_server(await self._shareable.open())
            instance = self._unused.pop() if self._unused else SharedInstance(self._turns, sample)
            instance.tenant, instance.reader.records = Tenant(), {}
            self._leased.add(instance)
            try:
                yield instance
            except InstanceLost as error:
                if server := instance.tenant.server:
                    self._turns.lose(server, error)
                raise
            finally:
                self._leased.remove(instance)
                await instance.close()
                if instance.idle:
                    self._unused.append(instance)

    def used_by(self, leased: Instance) -> set[str]:
        assert isinstance(leased, SharedInstance)
        return set(leased.tenant.used)

    async def verify_after(self, leased: Instance) -> set[str]:
        assert isinstance(leased, SharedInstance)
        names = self.used_by(leased)
        await leased.close()
        clean = await self._verify_servers([s for s in self._turns.servers if s.name in names])
        for name in names:
            if self.state(name) == "dirty":
                raise InstanceDirty(str(self.causes[name]))
        return set(clean)

    def _room_for(self, source: InstanceSource, asked: int) -> int:
        return asked

    async def _verify_idle(self) -> list[str]:
        await asyncio.gather(*self._closing)
        return [*await self._verify_servers(self._turns.servers), *self._retired]

    async def _verify_servers(self, servers: list[Server]) -> list[str]:
        """Verify these servers between other trials' turns, and name the clean ones."""
        names = [server.name for server in servers]
        clean = await asyncio.gather(*map(self._verify_server, servers))
        return [name for name, is_clean in zip(names, clean, strict=True) if is_clean]

    async def _verify_server(self, server: Server) -> bool:
        checker = SharedInstance(self._turns, server.instance)
        checker.tenant.only_on = server
        try:
            with suppress(InstanceLost):
                await checker.verify()
                return True
            return False
        finally:
            await checker.close()

    def _add_server(self, instance: Shareable) -> Shareable:
        self._newest = instance
        self._turns.servers.append(Server(instance, self._names[self._add(instance)]))
        return instance

    def _after_loss(self, server: Server, error: InstanceLost) -> None:
        if server.name not in self._retired:
            log.warning("replacing an instance", cause=str(error))
            self._note_failure(server.instance, error)
        self._close_later(self._discard(server.instance))
        if isinstance(error, InstanceDirty):
            for tenant in [each.tenant for each in self._leased if server.name in each.tenant.used]:
                self._turns.leave(tenant, error)

    def _close_later(self, closing: Coroutine[Any, Any, None]) -> None:
        self._closing.add(task := asyncio.create_task(closing))
        task.add_done_callback(self._closing.discard)

    def _adjust_servers(self) -> None:
        """Start a server if a waiting trial needs one, and close any whose day is over."""
        servers = self._turns.servers
        for server in servers:
            origin = server.instance.origin
            over = origin.expired and not (server.busy or server in self._expiring)
            if over and self._room and all(each.tenant.origin != origin for each in self._leased):
                self._expiring.add(server)
                self._close_later(self._retire(server))
        available = [server for server in servers if not server.exclusive]
        # On an overloaded machine all servers stall, and ever more of them would not help.
        if len(available) < 2 * self._instances:
            available = [server for server in available if not server.stalled]
        current = sum(not server.instance.origin.expired for server in available)
        tenants = (each.tenant for each in self._leased)
        crowded = any(t.browses and not (t.server and t.server.exclusive) for t in tenants)
        for tenant in self._turns.waiting:
            if len(servers) + len(self._starting) >= self._room:
                return
            if tenant.server or tenant.only_on:
                continue
            like = tenant.origin or self._current_origin()
            if not any(map(tenant.fits, available)) and like not in self._starting.values():
                self._start(like, may_borrow=tenant.origin is None)
            elif current + len(self._starting) < self._instances + crowded:
                self._start(self._current_origin(), may_borrow=True)

    def _current_origin(self) -> Origin | None:
        return None if not self._newest or self._newest.origin.expired else self._newest.origin

    def _start(self, like: Origin | None, *, may_borrow: bool) -> None:
        async def start() -> None:
            source, failure = self._shareable, None
            try:
                self._add_server(await (source.open if may_borrow else source.start)(like))
            except Exception as error:
                failure = error
            finally:
                del self._starting[task]
            if failure:
                self._after_failed_start(failure)
            self._turns.dispatch()

        task = asyncio.create_task(start())
        self._starting[task] = like

    def _after_failed_start(self, error: Exception) -> None:
        """Make do with the servers that there are. Trials that none of them suits get the error."""
        servers = self._turns.servers
        if servers:
            log.warning("going on with fewer instances, since one did not start", cause=str(error))
            self._room = min(self._room, len(servers))
        for tenant in self._turns.waiting:
            if not any(tenant.origin in (None, server.instance.origin) for server in servers):
                self._turns.refuse(tenant, error)

    async def _retire(self, server: Server) -> None:
        if await self._verify_server(server):
            self._retired.append(server.name)
            self._turns.lose(server, InstanceLost("The instance's business day is nearly over."))
        self._expiring.discard(server)
