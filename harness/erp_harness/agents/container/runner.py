"""Runs programs in containers, and prepares the next one while a trial runs."""

import asyncio
import contextlib
from collections.abc import Coroutine
from typing import Any, TypeVar

from erp_harness.agents.container.agent_container import AgentContainer
from erp_harness.agents.container.relay import PORT, Relay
from erp_harness.agents.files import Output
from erp_harness.agents.program import Exit, Program
from erp_harness.agents.workdir import COLLECT, FILL
from erp_harness.core.errors import HarnessError
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.core.usage import Meter
from erp_harness.gateway.server import Gateway
from erp_harness.instances.docker.images import BROWSER_IMAGE, agent_image, named_image, stock_image

T = TypeVar("T")

_KILLED = 137


class ContainerRunner:
    """Runs each program in a new container.

    Containers are created and removed in separate tasks, so that cancelling a trial leaks none.
    """

    def __init__(self, options: ContainerOptions, gateway: Gateway) -> None:
        self._options = options
        self._gateway = gateway
        self._images: dict[str | None, str] = {}
        self._relay: asyncio.Task[Relay] | None = None
        self._next: tuple[Program, asyncio.Task[AgentContainer]] | None = None
        self._last_stopped: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[Any]] = set()

    async def gateway_url(self) -> str:
        return f"http://127.0.0.1:{PORT}"

    async def run(self, program: Program, files: bytes, output: Output, meter: Meter) -> Exit:
        with meter.paused():
            image = await self._image(program.image)
            relay = await self._live_relay()
            container = await self._take_container(program, image, relay)
        try:
            with meter.paused():
                # No process of the last trial may see this one's files.
                if self._last_stopped:
                    await asyncio.shield(self._last_stopped)
                await relay.request(FILL, files)
            await relay.wait_while_alive(container.run(program, output))
            status = await container.exit_status()
            with meter.paused():
                out_of_memory = status != 0 and await container.ran_out_of_memory()
                collected = await relay.request(COLLECT)
            return Exit(_KILLED if status is None else status, collected, out_of_memory)
        finally:
            self._last_stopped = self._start_task(container.stop())
            self._start_task(container.remove(after=self._last_stopped))

    async def aclose(self) -> None:
        await asyncio.shield(self._start_task(self._remove_all(set(self._tasks))))

    async def _remove_all(self, tasks: set[asyncio.Task[Any]]) -> None:
        relay, self._relay = self._relay, None
        ahead, self._next = self._next, None
        discarding = [_discard(ahead[1])] if ahead else []
        await asyncio.gather(*tasks, *discarding, return_exceptions=True)
        # The relay goes last, so that the volume which all of them mount goes with it.
        if relay:
            with contextlib.suppress(HarnessError):
                await (await relay).aclose()

    async def _image(self, name: str | None) -> str:
        if name not in self._images:
            self._images[name] = await image_for(name, self._options)
        return self._images[name]

    async def _live_relay(self) -> Relay:
        """Return the relay, after starting a new one if there is none or it has stopped."""
        old = self._relay
        if old and old.done() and (old.exception() or not old.result().alive):
            await self.aclose()
        if self._relay is None:
            image = await self._image(None)
            self._relay = self._start_task(Relay.start(image, self._options, self._gateway.connect))
        return await asyncio.shield(self._relay)

    async def _take_container(self, program: Program, image: str, relay: Relay) -> AgentContainer:
        """Return a waiting container for the program, and start to prepare the next one."""

        def prepare() -> tuple[Program, asyncio.Task[AgentContainer]]:
            preparing = AgentContainer.prepare(program, image, relay, self._options)
            return program, self._start_task(preparing)

        if self._next:
            planned, ahead = self._next
            await asyncio.wait([ahead])
            if planned != program or ahead.exception() or not ahead.result().waiting:
                self._start_task(_discard(ahead))
                self._next = None
        self._next = self._next or prepare()
        container = await asyncio.shield(self._next[1])
        self._next = prepare()
        return container

    def _start_task(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


async def image_for(name: str | None, options: ContainerOptions) -> str:
    """Return the named image, or else the default agent image. It is pulled or built if need be."""
    if name == BROWSER_IMAGE.name:
        return await stock_image(BROWSER_IMAGE, options)
    return await (named_image(name, "--agent-image") if name else agent_image(options))


async def _discard(ahead: asyncio.Task[AgentContainer]) -> None:
    """Remove a container that was prepared in advance and will not be used."""
    with contextlib.suppress(HarnessError):
        await (await ahead).remove()
