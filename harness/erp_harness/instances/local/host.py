"""Finds the machine's own Postgres, and runs programs as children of the harness."""

import asyncio
import os
import pwd
import re
import shutil
import subprocess
from asyncio.subprocess import PIPE
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from signal import SIGKILL
from typing import Any, BinaryIO

from erp_harness.core.errors import MachineError
from erp_harness.instances.host import Host, Process, Tail, tied_to_stdin
from erp_harness.instances.ownership import scratch

OLDEST = 14
_NEEDED = ("postgres", "initdb", "pg_ctl", "pg_dump", "psql")
_USUAL_FOLDERS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin")


class LocalHost(Host):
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

    async def _run(
        self, command: Sequence[str], env: Mapping[str, str], stdin: Path | bytes, stdout: BinaryIO
    ) -> tuple[int, str]:
        with stdin.open("rb") if isinstance(stdin, Path) else nullcontext(PIPE) as source:
            child = await self._spawn(command, env, stdin=source, stdout=stdout, stderr=PIPE)
        try:
            _, errors = await child.communicate(None if isinstance(stdin, Path) else stdin or b"\n")
        finally:
            if child.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, SIGKILL)
                await child.wait()
        return await child.wait(), errors.decode(errors="replace")[-2000:]

    async def start(self, command: Sequence[str], env: Mapping[str, str], signal: str) -> Process:
        # Not a pipe of asyncio's, which would wait for it to close before it reports the exit.
        far, near = os.pipe()
        stdin, output = os.fdopen(near, "wb", buffering=0), Tail()
        try:
            child = await self._spawn(tied_to_stdin(command, signal), env, stdin=far, stdout=PIPE)
        finally:
            os.close(far)

        async def follow() -> int:
            assert child.stdout
            with stdin:
                while chunk := await child.stdout.read(8192):
                    output.add(chunk)
                return await child.wait()

        return Process(output, asyncio.ensure_future(follow()), stdin.close)


@dataclass(frozen=True)
class Postgres:
    major: int
    programs: Path
    version: str


def find_postgres() -> Postgres:
    """Find Postgres on the path, or else the newest in the folders that distributions use."""
    on_path = shutil.which("postgres")
    if on_path and (found := _examine(Path(on_path).resolve().parent)):
        return found
    usual = (_examine(folder) for pattern in _USUAL_FOLDERS for folder in Path("/").glob(pattern))
    if newest := max(filter(None, usual), key=lambda one: one.major, default=None):
        return newest
    raise MachineError(
        f"The local runtime needs the programs of PostgreSQL {OLDEST} or later. Install them "
        "(`apt-get install postgresql`, or `dnf install postgresql-server postgresql-contrib`), "
        "or put their folder on PATH. No service has to run."
    )


def unprivileged_account() -> pwd.struct_passwd | None:
    """The account to run Postgres as if the harness is root, which Postgres refuses."""
    if os.geteuid():
        return None
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise MachineError("Postgres refuses to run as root. Run the harness as another user.")


def _examine(folder: Path) -> Postgres | None:
    """The Postgres in a folder, or `None` if it is incomplete or too old."""
    if not all(os.access(folder / name, os.X_OK) for name in _NEEDED):
        return None
    said = subprocess.run([folder / "postgres", "--version"], capture_output=True, text=True).stdout
    major = re.search(r"\d+", said)
    if major is None or int(major[0]) < OLDEST:
        return None
    return Postgres(int(major[0]), folder, said.strip())
