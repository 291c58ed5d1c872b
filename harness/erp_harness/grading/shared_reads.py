"""Lets the checks that look at the ERP at one moment share their reads."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from erp_harness.core.calls import Json
from erp_harness.core.reader import Reader

_T = TypeVar("_T")
_QUIET_TURNS = 5
"""A batch is sent when the event loop has turned so often without a new key."""


class SharedReads:
    """A `Reader` for one moment, in which equal reads have equal replies."""

    def __init__(self, reader: Reader) -> None:
        self.facts, self.records, self.unshared = reader.facts, reader.records, reader
        self._replies: dict[str, asyncio.Future[Json]] = {}
        self._batches: dict[str, tuple[set[Json], asyncio.Future[Json]]] = {}
        self._sending = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        key = [model, method, args, kwargs]
        return await self._once(key, lambda: self.unshared.read(model, method, *args, **kwargs))

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        return list(await self._once([query, args], lambda: self.unshared.sql(query, *args)))

    async def batched(
        self, kind: Json, keys: Sequence[Json], fetch: Callable[[list[Json]], Awaitable[_T]]
    ) -> _T:
        """Fetch these keys together with the others that checks want of the same kind."""
        name = json.dumps(kind, default=str)
        if name not in self._batches:
            self._batches[name] = set(), asyncio.ensure_future(self._send(name, fetch))
        wanted, sent = self._batches[name]
        wanted.update(keys)
        fetched: _T = await sent
        return fetched

    async def _send(self, name: str, fetch: Callable[[list[Json]], Awaitable[Json]]) -> Json:
        # While one batch is under way, the next one fills.
        async with self._sending[name]:
            wanted, size = self._batches[name][0], 0
            while size != len(wanted):
                size = len(wanted)
                for _ in range(_QUIET_TURNS):
                    await asyncio.sleep(0)
            del self._batches[name]
            return await fetch(sorted(wanted))

    async def _once(self, request: Json, ask: Callable[[], Awaitable[Json]]) -> Json:
        key = json.dumps(request, default=str)
        if key not in self._replies:
            self._replies[key] = asyncio.ensure_future(ask())
        return await self._replies[key]
