"""Runs a program as a child process. Only its time and its output are limited."""

import asyncio
import contextlib
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from erp_harness.agents import workdir
from erp_harness.agents.files import Output
from erp_harness.agents.program import Exit, Program
from erp_harness.core.storage import disk_errors
from erp_harness.core.usage import Meter
from erp_harness.gateway.server import Gateway
from erp_harness.instances.ownership import new_scratch

# Its stdin closes when the harness dies, however that happens, and ends the process group.
_KILL_GROUP_ON_EOF = """
exec 3<&0 </dev/null
(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-
"""
_INHERITED = ("PATH", "LANG", "LC_ALL", "TZ")
_LINGER_SECONDS = 2
"""How long to wait for output from processes that left the group, and so were not ended."""


@dataclass
class LocalRunner:
    gateway: Gateway

    async def gateway_url(self) -> str:
        return await self.gateway.url()

    async def run(self, program: Program, files: bytes, output: Output, meter: Meter) -> Exit:
        home = new_scratch()
        folder = home / "workdir"
        try:
            with meter.paused(), disk_errors(folder):
                folder.mkdir()
                workdir.fill(folder, files)
            status = await _run(program, folder, output)
            with meter.paused():
                # The program may have removed or replaced its own directory.
                if folder.is_symlink() or not folder.is_dir():
                    workdir.empty_folder(home)
                    folder.mkdir()
                return Exit(status, await asyncio.to_thread(workdir.collect, folder))
        finally:
            with contextlib.suppress(OSError, subprocess.CalledProcessError):
                workdir.empty_folder(home)
                home.rmdir()

    async def aclose(self) -> None:
        """Nothing outlives `run`."""


async def _run(program: Program, folder: Path, output: Output) -> int:
    """Run the program, kill its group, and return the exit status that a shell would give."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    inherited |= program.trial_env
    home = str(folder.parent)
    # asyncio's own `wait` does not return while any grandchild holds the pipes.
    with subprocess.Popen(
        ["/bin/sh", "-c", _KILL_GROUP_ON_EOF, "sh", program.command],
        cwd=folder,
        env={**inherited, "HOME": home, "TMPDIR": home, "PYTHONUNBUFFERED": "1", **program.env},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        async with contextlib.AsyncExitStack() as stack:
            stack.callback(_kill_group, process)
            pipes = [await _reader(pipe, stack) for pipe in (process.stdout, process.stderr)]
            reading = asyncio.create_task(output.read(*pipes))
            stack.callback(reading.cancel)
            while process.poll() is None:
                if reading.done():
                    reading.result()
                await asyncio.sleep(0.01)
            _kill_group(process)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(reading, _LINGER_SECONDS)
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def _kill_group(process: "subprocess.Popen[bytes]") -> None:
    if process.stdin and not process.stdin.closed:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.stdin.close()


async def _reader(pipe: IO[bytes] | None, stack: contextlib.AsyncExitStack) -> asyncio.StreamReader:
    protocol = asyncio.StreamReaderProtocol(reader := asyncio.StreamReader())
    transport, _ = await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, pipe)
    stack.callback(transport.close)
    return reader
