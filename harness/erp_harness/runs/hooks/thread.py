"""A thread with an event loop of its own, for a benchmark's code, which may block."""

import asyncio
import inspect
import queue
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from erp_harness.core.errors import HarnessError


class HookThread:
    """Runs jobs in one thread and event loop, so that one hook's connections serve the next."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]
        self._jobs = queue.SimpleQueue()
        # Unlike an executor's thread, a daemon stuck in a hook does not keep the process alive.
        threading.Thread(target=self._work, name="hooks", daemon=True).start()

    async def run(self, job: Callable[[], Any]) -> Any:
        """What `job` returns, awaited if it is awaitable."""
        done: Future[Any] = Future()
        self._jobs.put((job, done))
        return await asyncio.wrap_future(done)

    def close(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        with asyncio.Runner() as runner:
            for job, done in iter(self._jobs.get, None):
                if not done.set_running_or_notify_cancel():
                    continue
                try:
                    value = job()
                    if inspect.isawaitable(value):
                        value = runner.run(_awaited(value))
                except BaseException as error:
                    usual = isinstance(error, Exception) and not isinstance(error, StopIteration)
                    done.set_exception(error if usual else HarnessError(repr(error)))
                else:
                    done.set_result(value)


async def _awaited(value: Awaitable[Any]) -> Any:
    return await value
