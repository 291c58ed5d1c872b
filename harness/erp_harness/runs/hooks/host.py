"""One benchmark object, with its thread and its administrator's access to one instance."""

import asyncio
import inspect
import traceback
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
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
from erp_harness.runs.hooks.arguments import fill
from erp_harness.runs.hooks.thread import HookThread

HOOK_SECONDS = 600
_CLOSING_SECONDS = 5
_USERNAME = "benchmark-administrator"


class _AdminChannel:
    """Sends a hook's calls as the administrator. It is shut between hooks, so during trials."""

    def __init__(self, instance: Instance | None) -> None:
        self.instance = instance
        self.meter = Meter()
        self.open = False
        self.used = UsedRecords()
        self.failure: Stop | Exception | None = None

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
        self.connection: dict[str, Json] = {"username": _USERNAME}
        self._channel = _AdminChannel(instance)
        self._thread = HookThread()
        self._stack = AsyncExitStack()
        self._stack.callback(self._thread.close)
        self._dsn = getattr(instance, "dsn", None)
        self._stuck = False

    @property
    def usable(self) -> bool:
        """Whether it is not stuck, and the database has not been cloned to another address."""
        return not self._stuck and getattr(self._channel.instance, "dsn", None) == self._dsn

    async def connect(self) -> None:
        instance = self._channel.instance
        if instance:
            self.connection["uid"] = instance.account(ADMIN).uid
        erp = find_erp(instance.facts.erp) if instance else DEFAULT_ERP
        gateway = await self._stack.enter_async_context(Gateway(erp.api))
        view = AgentView("", 0, "", self._channel, self.connection)
        self.connection = self._stack.enter_context(gateway.grant_access(view, await gateway.url()))
        if self._dsn:
            self.connection["dsn"] = self._dsn

    async def construct(self, kind: type[BaseBenchmark], given: Mapping[str, Any]) -> None:
        # With no ERP yet, the constructor can log in, and its problems can be listed.
        offered = self.connection if self._channel.instance else {"dsn": "", **self.connection}
        make = partial(kind, **fill(kind, given, offered))
        self.benchmark = await self.run(f"{kind.__name__}()", make, error_type=BadInput)
        if self._channel.instance:
            share_memory(self.benchmark, self._channel.instance)

    def record_use_in(self, used: UsedRecords) -> None:
        self._channel.used = used

    async def run(
        self, what: str, job: Callable[[], Any], error_type: type[HarnessError] = HarnessError
    ) -> Any:
        def noted() -> Any:
            self._channel.used.use_on_this_thread()
            return job()

        self._channel.open, self._channel.failure = True, None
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
            raise error_type(f"{what} raised {self._describe(error)}") from error
        finally:
            self._channel.open = False
        self._raise_our_failure()
        return value

    async def aclose(self) -> None:
        async with self._stack:
            if hasattr(self, "benchmark") and not self._stuck:
                closing = self._thread.run(self._close_clients)
                await asyncio.gather(
                    asyncio.wait_for(closing, _CLOSING_SECONDS), return_exceptions=True
                )

    async def _close_clients(self) -> None:
        """Close the clients that the benchmark object holds, since it has no hook for that."""
        for value in list(vars(self.benchmark).values()):
            if inspect.iscoroutinefunction(close := getattr(type(value), "aclose", None)):
                await close(value)

    def _raise_our_failure(self) -> None:
        """Raise the ERP's failure, which a hook may have swallowed and scored as the agent's."""
        if isinstance(self._channel.failure, Exception):
            raise self._channel.failure

    def _describe(self, error: Exception) -> str:
        text = f"{type(error).__name__}: {error}"
        for secret in ("dsn", "api_key"):
            if secret in self.connection:
                text = text.replace(self.connection[secret], f"<{secret}>")
        theirs = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.name in ("__init__", "setup_problem", "score_problem", "cleanup_problem")
        ]
        return f"{text} ({theirs[0].filename}, line {theirs[0].lineno})" if theirs else text
