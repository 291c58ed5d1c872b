"""One trial's container. It is created in advance, and its program waits to be started."""

import asyncio
import contextlib
import math
import re
import shlex
from dataclasses import dataclass

from dateutil.parser import isoparse
from docker import APIClient

from erp_harness.agents.container.attached import AttachedContainer, call_docker
from erp_harness.agents.container.relay import MAX_INODES, Relay
from erp_harness.agents.files import Output
from erp_harness.agents.program import Program
from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.instances.docker.stdio import Stdio

# The container lasts as long as its keeper, which runs as another user, out of the agent's reach.
# If the keeper still answers, whatever ended the program was not a kill from outside.
_KEEPER_USER = "65534:65534"
_KEEPER = """
read -r _ || exit
echo kept
for file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
  [ -r $file ] && while read -r line; do echo "$line"; done < $file
done
"""

# Children that the command leaves behind would hold its output open.
_STARTER = """
read -r exports || exit
eval "$exports"
echo 1000 2>/dev/null > /proc/self/oom_score_adj
/bin/sh -c "$1" </dev/null
status=$?
kill -s KILL -- -1 2>/dev/null
exit $status
"""
_ENV = {"HOME": "/tmp", "PYTHONUNBUFFERED": "1"}


@dataclass(frozen=True)
class AgentContainer:
    image: str
    container: AttachedContainer
    process: str
    stdio: Stdio

    @classmethod
    async def prepare(
        cls, program: Program, image: str, relay: Relay, options: ContainerOptions
    ) -> "AgentContainer":
        """Start a container on the relay's network, with the program waiting for `run`."""
        scratch = f"size={options.agent_disk}m,nr_inodes={MAX_INODES},mode=1777,exec"
        container = await AttachedContainer.start(
            "agent",
            image,
            ["/bin/sh", "-c", _KEEPER],
            user=_KEEPER_USER,
            init=True,
            network_mode=f"container:{relay.container.id}",
            volumes_from=[relay.container.id],
            tmpfs={"/tmp": scratch},
            mem_limit=f"{options.agent_memory}m",
            memswap_limit=f"{options.agent_memory}m",
            pids_limit=options.agent_processes,
        )
        try:
            process, stdio = await container.execute(
                ["/bin/sh", "-c", _STARTER, "sh", program.command], {**_ENV, **program.env}
            )
        except MachineError:
            await _raise_if_no_shell(container, image)
            raise
        return cls(image, container, process, stdio)

    @property
    def waiting(self) -> bool:
        """Whether the container and its program are both still alive."""
        return not self.container.stdio.stdout.at_eof() and not self.stdio.stdout.at_eof()

    async def run(self, program: Program, output: Output) -> None:
        """Let the program start, and read its output until it ends."""
        pairs = program.trial_env.items()
        exports = "".join(f"export {name}={shlex.quote(value)};" for name, value in pairs)
        self.stdio.stdin.write(f"{exports}\n".encode())
        await output.read(self.stdio.stdout, self.stdio.stderr)

    async def exit_status(self) -> int | None:
        """Wait for the program's exit status. Returns `None` if the container has gone."""
        with contextlib.suppress(MachineError):
            while True:
                state = await call_docker(
                    "follow the agent", lambda api: api.exec_inspect(self.process)
                )
                if not state["Running"]:
                    status: int | None = state["ExitCode"]
                    return status
                await asyncio.sleep(0.005)
        return None

    async def ran_out_of_memory(self) -> bool:
        """End the container, and return whether the kernel killed a process for memory.

        Raises `MachineError` if something else had ended the container.
        """
        if (report := await self._end_keeper()) and report.startswith(b"kept"):
            return re.search(rb"^oom_kill [1-9]", report, re.MULTILINE) is not None
        # Files in memory can leave the kernel nothing to kill but the keeper.
        if await call_docker("tell why the agent's container ended", self._had_oom_event):
            return True
        await _raise_if_no_shell(self.container, self.image)
        raise MachineError("The agent's container was stopped from outside.")

    async def stop(self) -> None:
        """End the container, and return once none of its processes is left."""
        self.stdio.close()
        if await self._end_keeper(seconds=2) is None:
            await self.remove()

    async def _end_keeper(self, seconds: float = 60) -> bytes | None:
        """Tell the keeper process to exit. Returns its report, or `None` if it gives none."""
        keeper = self.container.stdio
        if not keeper.stdout.at_eof():
            keeper.stdin.write(b"\n")
        try:
            return await asyncio.wait_for(keeper.stdout.read(), seconds)
        except OSError:
            return None

    def _had_oom_event(self, api: APIClient) -> bool:
        now = math.ceil(isoparse(api.info()["SystemTime"]).timestamp())
        wanted = {"container": self.container.id, "event": "oom"}
        with contextlib.closing(api.events(since=1, until=now, filters=wanted)) as events:
            return any(events)

    async def remove(self, after: asyncio.Task[None] | None = None) -> None:
        if after:
            await asyncio.wait([after])
        self.stdio.close()
        with contextlib.suppress(MachineError):
            await self.container.remove()


async def _raise_if_no_shell(container: AttachedContainer, image: str) -> None:
    """Remove a failed container, and raise `BadInput` if its image has no working /bin/sh."""
    reason = await container.error_summary()
    await container.remove()
    if "/bin/sh" in reason:
        raise BadInput(f"--agent-image: {image} needs a /bin/sh that runs here ({reason}).")
