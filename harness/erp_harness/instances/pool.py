"""Warm instances, each lent to one trial at a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

import structlog

from erp_harness.core.errors import InstanceDirty, InstanceLost
from erp_harness.instances.instance import Instance, InstanceSource

log = structlog.get_logger()


class Pool:
    """Opens instances as leases need them, and replaces those that are lost."""

    def __init__(self, source: InstanceSource, size: int) -> None:
        self.size = max(1, min(size, source.capacity()))
        if self.size < size:
            log.warning(
                "running fewer trials at a time, for lack of room", asked=size, at=self.size
            )
        self._source = source
        self._places = asyncio.Semaphore(self.size)
        self._open: list[Instance] = []
        self.idle: list[Instance] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*map(self._discard, list(self._open)))

    @asynccontextmanager
    async def lease(self) -> AsyncIterator[Instance]:
        """Lend an instance for the `async with` block. `InstanceLost` in the block discards it."""
        async with self._places:
            if self.idle:
                instance = self.idle.pop()
            else:
                self._open.append(instance := await self._source.open())
            try:
                yield instance
            except InstanceLost:
                await self._discard(instance)
                raise
            finally:
                if instance in self._open:
                    self.idle.append(instance)

    async def verify(self) -> list[Instance]:
        """Compare each idle instance with its template. Discards and returns those that differ."""
        instances, self.idle = self.idle, []
        clean = await asyncio.gather(*map(self._verify_and_release, instances))
        return [instance for instance, ok in zip(instances, clean, strict=True) if not ok]

    async def _verify_and_release(self, instance: Instance) -> bool:
        async with self._places:
            try:
                await instance.verify()
            except InstanceLost as error:
                log.warning("an instance could not be proved clean", cause=str(error))
                await self._discard(instance)
                return not isinstance(error, InstanceDirty)
            self.idle.append(instance)
            return True

    async def _discard(self, instance: Instance) -> None:
        """Close an instance and forget it. A failure is only logged, so as not to hide another."""
        try:
            await instance.close()
        except Exception as error:
            log.warning("an instance did not close cleanly", cause=str(error))
        if instance in self._open:
            self._open.remove(instance)
