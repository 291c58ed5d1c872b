"""Finds the machine's own Postgres programs."""

import os
import pwd
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from erp_harness.core.errors import MachineError

OLDEST = 14
_NEEDED = ("postgres", "initdb", "pg_ctl", "pg_dump", "psql")
_USUAL_FOLDERS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin")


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
