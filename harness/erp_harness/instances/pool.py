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
        self._idle: list[Instance] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*map(self._discard, list(self._open)))

    @property
    def idle(self) -> list[Instance]:
        return list(self._idle)

    @asynccontextmanager
    async def lease(self) -> AsyncIterator[Instance]:
        """An `InstanceLost` that passes through closes the instance."""
        async with self._places:
            instance = self._idle.pop() if self._idle else await self._add()
            try:
                yield instance
            except InstanceLost:
                await self._discard(instance)
                raise
            finally:
                if instance in self._open:
                    self._idle.append(instance)

    async def verify(self) -> list[Instance]:
        """Compare each idle instance with its template. Discards and returns those that differ."""
        instances, self._idle = self._idle, []
        clean = await asyncio.gather(*map(self._verify, instances))
        return [instance for instance, ok in zip(instances, clean, strict=True) if not ok]

    async def _verify(self, instance: Instance) -> bool:
        async with self._places:
            try:
                await instance.verify()
            except InstanceLost as error:
                log.warning("an instance could not be proved clean", cause=str(error))
                await self._discard(instance)
                return not isinstance(error, InstanceDirty)
            self._idle.append(instance)
            return True

    async def _add(self) -> Instance:
        instance = await self._source.open()
        self._open.append(instance)
        return instance

    async def _discard(self, instance: Instance) -> None:
        """A failure to close must not hide what went wrong before, nor leave others running."""
        try:
            await instance.close()
        except Exception as error:
            log.warning("an instance did not close cleanly", cause=str(error))
        if instance in self._open:
            self._open.remove(instance)
