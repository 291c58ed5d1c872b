"""Lets code that is not async use the harness, which then runs on a thread of its own."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, AbstractContextManager, ExitStack
from typing import Any, TypeVar

from anyio.from_thread import start_blocking_portal

from erp_harness.core.settings.loader import read_settings
from erp_harness.core.settings.run import RunOptions

_T = TypeVar("_T")


class Blocking:
    """An event loop in a thread, for callers that are not async."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._portal = self._stack.enter_context(start_blocking_portal())

    def call(self, function: Callable[..., Awaitable[_T]], *arguments: object) -> _T:
        return self._portal.call(function, *arguments)

    def using(self, resource: AbstractAsyncContextManager[_T]) -> AbstractContextManager[_T]:
        return self._portal.wrap_async_context_manager(resource)

    def hold(self, resource: AbstractAsyncContextManager[_T]) -> _T:
        """Enter it until `close`."""
        return self._stack.enter_context(self.using(resource))

    def close(self) -> None:
        self._stack.close()


def run_options(benchmark: str | None, given: Mapping[str, Any]) -> RunOptions:
    """Make a run's options from keywords named like its flags, and from the environment."""
    return read_settings(RunOptions, {**given, "benchmark": benchmark})
