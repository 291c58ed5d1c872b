"""Works through a queue with several workers at once."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import TypeVar

_T = TypeVar("_T")


async def work_through(
    queue: deque[_T],
    count: int,
    open_worker: Callable[[], AbstractAsyncContextManager[Callable[[_T], Awaitable[None]]]],
) -> None:
    """Let `count` workers take items from the queue, which may grow, until it is empty.

    If one fails, the others finish the item that they have, and then its error is raised.
    """
    errors: list[Exception] = []

    async def work() -> None:
        try:
            async with open_worker() as worker:
                while queue and not errors:
                    try:
                        await worker(queue.popleft())
                    except Exception as error:  # Noted at once: a worker may take long to close.
                        errors.append(error)
        except Exception as error:
            errors.append(error)

    async with asyncio.TaskGroup() as group:
        for _ in range(min(count, len(queue))):
            group.create_task(work())
    if errors:
        raise errors[0]
