"""One benchmark object, with its thread and its administrator's access to one instance."""

import asyncio
import inspect
import queue
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from erp_harness.core.agent import Action, AgentView, Observation, Stop
from erp_harness.core.calls import Call, Json
from erp_harness.core.errors import BadInput, HarnessError, InstanceLost
from erp_harness.core.usage import Meter
from erp_harness.core.used_records import UsedRecords
from erp_harness.erps.in_memory import share_memory
from erp_harness.erps.registry import DEFAULT_ERP, find_erp
from erp_harness.gateway.server import Gateway
from erp_harness.instances.instance import ADMIN, Instance
from erp_harness.problems.benchmark import BaseBenchmark

HOOK_SECONDS = 600
_CLOSING_SECONDS = 5
CONNECTION = {
    **dict.fromkeys(("erp_url", "url", "base_url"), "erp_url"),
    **dict.fromkeys(("api_key", "password"), "api_key"),
    **dict.fromkeys(("db", "database"), "db"),
    **dict.fromkeys(("username", "login"), "username"),
    "dsn": "dsn",
}
"""From a constructor's parameter to the part of the connection that it is given."""


@dataclass
class _AdminChannel:
    """Sends a hook's calls as the administrator. It is shut between hooks, so during trials."""

    instance: Instance | None
    meter: Meter = field(default_factory=Meter)
    open: bool = False
    used: UsedRecords = field(default_factory=UsedRecords)
    failure: Stop | Exception | None = None

    async def step(self, action: Action) -> Observation:
        if self.instance is None or not self.open or not isinstance(action, Call):
            return Observation(done=True)
        reply = await self.instance.call(action, ADMIN)
        self.used.note(action, None if reply.error else reply.value)
        return Observation(reply)

    def note(self, message: Mapping[str, Json]) -> None:
        pass

    def halt(self, why: Stop | Exception) -> None:
        self.failure = why


class HookHost:
    """Holds one benchmark object, and runs its methods in a thread with a time limit."""

    benchmark: BaseBenchmark

    def __init__(self, instance: Instance | None) -> None:
        self.connection: dict[str, Json] = {"username": "benchmark-administrator"}
        self.channel = _AdminChannel(instance)
        self._thread = _HookThread()
        self._stack = AsyncExitStack()
        self._stack.callback(self._thread.close)
        self._dsn = getattr(instance, "dsn", None)
        self._stuck = False

    @property
    def usable(self) -> bool:
        """Whether it is not stuck, and the database has not been cloned to another address."""
        return not self._stuck and getattr(self.channel.instance, "dsn", None) == self._dsn

    async def connect(self) -> None:
        instance = self.channel.instance
        if instance:
            self.connection["uid"] = instance.account(ADMIN).uid
        erp = find_erp(instance.facts.erp) if instance else DEFAULT_ERP
        gateway = await self._stack.enter_async_context(Gateway(erp.api))
        view = AgentView("", 0, "", self.channel, self.connection)
        self.connection = self._stack.enter_context(gateway.grant_access(view, await gateway.url()))
        if self._dsn:
            self.connection["dsn"] = self._dsn

    async def construct(self, kind: type[BaseBenchmark], given: Mapping[str, Any]) -> None:
        """Make the benchmark object, filling in its constructor by its parameters' names."""
        # With no ERP yet, the constructor can log in, and its problems can be listed.
        offered = self.connection if self.channel.instance else {"dsn": "", **self.connection}
        arguments = {}
        for name in parameters(kind):
            if name in given:
                arguments[name] = given[name]
            elif CONNECTION.get(name) in offered:
                arguments[name] = offered[CONNECTION[name]]
            elif name in CONNECTION:
                # Its default would be some other ERP than the one that the agent works on.
                raise BadInput(
                    f"{kind.__name__} takes {name!r}, but this ERP's database cannot be reached. "
                    "Use the API instead: erp_url and api_key."
                )
        make = partial(kind, **arguments)
        self.benchmark = await self.run(f"{kind.__name__}()", make, error_type=BadInput)
        if self.channel.instance:
            share_memory(self.benchmark, self.channel.instance)

    async def run(
        self, what: str, job: Callable[[], Any], error_type: type[HarnessError] = HarnessError
    ) -> Any:
        def noted() -> Any:
            self.channel.used.use_on_this_thread()
            return job()

        self.channel.open, self.channel.failure = True, None
        try:
            async with asyncio.timeout(HOOK_SECONDS) as clock:
                value = await self._thread.run(noted)
        except Exception as error:
            self._raise_our_failure()
            if clock.expired():
                self._stuck = True
                raise InstanceLost(f"{what} did not return in {HOOK_SECONDS} s.") from error
            if isinstance(error, BadInput):
                raise
            raise error_type(f"{what} raised {self._describe_error(error)}") from error
        finally:
            self.channel.open = False
        self._raise_our_failure()
        return value

    async def aclose(self) -> None:
        async with self._stack:
            if hasattr(self, "benchmark") and not self._stuck:
                with suppress(Exception):
                    await asyncio.wait_for(self._thread.run(self._close_clients), _CLOSING_SECONDS)

    async def _close_clients(self) -> None:
        """Close the clients that the benchmark object holds, since it has no hook for that."""
        for value in list(vars(self.benchmark).values()):
            if inspect.iscoroutinefunction(close := getattr(type(value), "aclose", None)):
                await close(value)

    def _raise_our_failure(self) -> None:
        """Raise the ERP's failure, which a hook may have swallowed and scored as the agent's."""
        if isinstance(self.channel.failure, Exception):
            raise self.channel.failure

    def _describe_error(self, error: Exception) -> str:
        text = f"{type(error).__name__}: {error}"
        for secret in ("dsn", "api_key"):
            if secret in self.connection:
                text = text.replace(self.connection[secret], f"<{secret}>")
        frames = traceback.extract_tb(error.__traceback__)
        hooks = ("__init__", "setup_problem", "score_problem", "cleanup_problem")
        theirs = [frame for frame in frames if frame.name in hooks]
        return f"{text} ({theirs[0].filename}, line {theirs[0].lineno})" if theirs else text


class _HookThread:
    """Runs jobs in one thread and event loop, so that one hook's connections serve the next."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]
        self._jobs = queue.SimpleQueue()
        # Unlike an executor's thread, a daemon stuck in a hook does not keep the process alive.
        threading.Thread(target=self._run_jobs, name="hooks", daemon=True).start()

    async def run(self, job: Callable[[], Any]) -> Any:
        """What `job` returns, awaited if it is awaitable."""
        done: Future[Any] = Future()
        self._jobs.put((job, done))
        return await asyncio.wrap_future(done)

    def close(self) -> None:
        self._jobs.put(None)

    def _run_jobs(self) -> None:
        with asyncio.Runner() as runner:
            for job, done in iter(self._jobs.get, None):
                if not done.set_running_or_notify_cancel():
                    continue
                try:
                    value = job()
                    if inspect.isawaitable(value):
                        value = runner.run(asyncio.wait_for(value, None))
                except BaseException as error:
                    usual = isinstance(error, Exception) and not isinstance(error, StopIteration)
                    done.set_exception(error if usual else HarnessError(repr(error)))
                else:
                    done.set_result(value)


def parameters(benchmark_class: type[BaseBenchmark]) -> set[str]:
    """List the constructor's parameters, and those of its parents that `**kwargs` reaches."""
    found: set[str] = set()
    for ancestor in benchmark_class.__mro__[:-1]:
        if "__init__" not in vars(ancestor):
            continue
        own = list(inspect.signature(vars(ancestor)["__init__"]).parameters.values())[1:]
        # A class that takes a connection hands it on to its parent by itself.
        connected = not CONNECTION.keys().isdisjoint(found)
        for parameter in own:
            named = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
            if named and not (connected and parameter.name in CONNECTION):
                found.add(parameter.name)
        if all(parameter.kind != parameter.VAR_KEYWORD for parameter in own):
            break
    return found
