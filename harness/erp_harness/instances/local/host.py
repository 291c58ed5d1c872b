"""Runs programs as children of the harness, in a private folder."""

import asyncio
import os
import pwd
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, suppress
from pathlib import Path
from signal import SIGKILL
from typing import Any

from erp_harness.core.errors import MachineError
from erp_harness.instances.host import Process, Tail, shell_failure, tied_to_stdin
from erp_harness.instances.local.scratch import scratch


class LocalHost:
    def __init__(
        self,
        exits: AsyncExitStack,
        programs: Path,
        account: pwd.struct_passwd | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        """`programs` comes first on the path. With an `account`, everything runs as that."""
        self.folder = str(exits.enter_context(scratch()))
        # Nothing else of the harness's environment is passed on: it may hold secrets.
        self._env = {
            "PATH": f"{programs}:{os.environ.get('PATH', os.defpath)}",
            "LANG": "C.UTF-8",
            **(env or {}),
            **{name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ},
        }
        self._identity: dict[str, Any] = {}
        if account:
            os.chown(self.folder, account.pw_uid, account.pw_gid)
            self._identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}

    async def _spawn(
        self, command: Sequence[str], env: Mapping[str, str], **streams: Any
    ) -> asyncio.subprocess.Process:
        try:
            # In a session of its own, Ctrl-C does not reach it before the harness has wound up.
            return await asyncio.create_subprocess_exec(
                "/bin/sh",
                *command[1:],
                cwd=self.folder,
                env={**self._env, **env},
                start_new_session=True,
                **self._identity,
                **streams,
            )
        except OSError as error:
            raise MachineError(f"Cannot start a program in {self.folder}: {error}") from error

    async def shell(
        self,
        script: str,
        *arguments: str,
        env: Mapping[str, str] | None = None,
        stdin: Path | bytes | None = None,
        stdout: Path | None = None,
    ) -> str:
        pipe = asyncio.subprocess.PIPE
        with ExitStack() as files:
            child = await self._spawn(
                ["sh", "-ec", script, "sh", *arguments],
                env or {},
                stdin=files.enter_context(stdin.open("rb")) if isinstance(stdin, Path) else pipe,
                stdout=files.enter_context(stdout.open("wb")) if stdout else pipe,
                stderr=pipe,
            )
        try:
            data = None if isinstance(stdin, Path) else stdin or b"\n"
            output, errors = await child.communicate(data)
        finally:
            if child.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, SIGKILL)
                await child.wait()
        if child.returncode:
            said = errors.decode(errors="replace")[-2000:]
            raise shell_failure(script, child.returncode, said)
        return (output or b"").decode(errors="replace")

    async def start(self, command: Sequence[str], env: Mapping[str, str], signal: str) -> Process:
        # Not a pipe of asyncio's, which would wait for it to close before it reports the exit.
        far, near = os.pipe()
        stdin, output = os.fdopen(near, "wb", buffering=0), Tail()
        try:
            child = await self._spawn(
                tied_to_stdin(command, signal), env, stdin=far, stdout=asyncio.subprocess.PIPE
            )
        finally:
            os.close(far)

        async def follow() -> int:
            assert child.stdout
            with stdin:
                while chunk := await child.stdout.read(8192):
                    output.add(chunk)
                return await child.wait()

        return Process(output, asyncio.ensure_future(follow()), stdin.close)
