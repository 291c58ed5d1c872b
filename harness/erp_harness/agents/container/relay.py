"""The container whose network and working directory every agent's container shares."""

import asyncio
import inspect
from collections.abc import Awaitable
from dataclasses import dataclass

from docker.types import DriverConfig, Mount

from erp_harness.agents import workdir
from erp_harness.agents.container.attached import AGENT_UID, AGENT_USER, WORKDIR, AttachedContainer
from erp_harness.core.errors import MachineError
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.instances.docker import relay_link
from erp_harness.instances.docker.stdio import Stdio
from erp_harness.instances.ownership import labels

PORT = 8169
MAX_INODES = 100_000
_TIMEOUT_SECONDS = 120
_STOPPED = "The relay's container was stopped from outside."


@dataclass
class Relay:
    """A container that carries agents' connections to the gateway, and copies their files."""

    container: AttachedContainer
    _files: Stdio
    _link: asyncio.Task[None]
    _stream_usable: bool = True

    @classmethod
    async def start(
        cls, image: str, options: ContainerOptions, connect: relay_link.Connect
    ) -> "Relay":
        program = f"{inspect.getsource(relay_link)}\nasyncio.run(serve({PORT}))"
        # The working directory is in memory, to limit it.
        limits = f"size={options.agent_disk}m,nr_inodes={MAX_INODES}"
        flags = f"{limits},uid={AGENT_UID},gid={AGENT_UID},nosuid,nodev"
        volume = DriverConfig("local", {"type": "tmpfs", "device": "tmpfs", "o": flags})
        mount = Mount(WORKDIR, None, no_copy=True, labels=labels("workdir"), driver_config=volume)
        container = await AttachedContainer.start(
            "relay",
            image,
            ["python3", "-IS", "-c", program],
            user=AGENT_USER,
            network_mode="bridge" if options.agent_network == "open" else "none",
            mounts=[mount],
        )
        link = relay_link.Link((container.stdio.stdout, container.stdio.stdin), connect)
        running = asyncio.create_task(link.run())
        try:
            _, files = await container.execute(
                ["python3", "-IS", "-c", inspect.getsource(workdir), WORKDIR]
            )
            relay = cls(container, files, running)
            await asyncio.wait_for(relay.wait_while_alive(link.greeted.wait()), _TIMEOUT_SECONDS)
        except (MachineError, TimeoutError) as error:
            reason = await container.error_summary() or error
            await container.remove()
            raise MachineError(f"The relay did not start in {image}: {reason}") from error
        return relay

    @property
    def alive(self) -> bool:
        return self._stream_usable and not self._link.done()

    async def wait_while_alive(self, work: Awaitable[object]) -> None:
        """Wait for `work`, but raise `MachineError` if the relay stops: that is not a hang."""
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait([task, self._link], return_when=asyncio.FIRST_COMPLETED)
            if not task.done():
                raise MachineError(_STOPPED)
            task.result()
        finally:
            task.cancel()

    async def request(self, kind: int, body: bytes = b"") -> bytes:
        """Have `workdir` in the container `FILL` the working directory, or `COLLECT` it."""
        # A request that is cancelled or fails leaves the stream, or the directory, in doubt.
        self._stream_usable = False
        stdin, stdout = self._files.stdin, self._files.stdout
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                stdin.write(workdir.HEADER.pack(kind, len(body)) + body)
                outcome, size = workdir.HEADER.unpack(await stdout.readexactly(workdir.HEADER.size))
                reply = await stdout.readexactly(size)
        except (asyncio.IncompleteReadError, OSError) as error:
            raise MachineError(_STOPPED) from error
        if outcome == workdir.FAILED:
            raise MachineError(f"The agent's files could not be copied: {reply.decode()}")
        self._stream_usable = True
        return reply

    async def aclose(self) -> None:
        self._files.close()
        await self.container.remove()
        await self._link
