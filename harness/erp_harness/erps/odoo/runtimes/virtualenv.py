"""Odoo in the cache folder, with a virtual environment of its own."""

import asyncio
import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from threading import Event

import structlog

from erp_harness.core.errors import MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.package import download, given_package, pinned_package, unpack
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.instances.cache import build_once, cache_key
from erp_harness.instances.debian_mirror import debian_mirror

log = structlog.get_logger()

_REQUIREMENTS = Path(__file__).with_name("requirements.lock")


def odoo_folder(options: RuntimeOptions) -> Path:
    """The cache folder of the virtual environment for this Odoo and this Python."""
    requirements = _REQUIREMENTS.read_text("utf-8")
    key = cache_key(pinned_package().sha256, requirements, sys.version, sys.base_prefix)
    return options.cache_dir.resolve() / "odoo" / key


async def ensure_odoo(options: RuntimeOptions) -> Path:
    """Install Odoo unless it is cached. Return the folder of a `python3` that can import it."""
    if sys.version_info[:2] > ODOO_19.newest_python:
        newest = ".".join(map(str, ODOO_19.newest_python))
        log.warning(
            f"{ODOO_19.name} supports Python up to {newest}, and the local runtime uses this one"
        )

    async def build(folder: Path) -> None:
        await _run([sys.executable, "-m", "venv", "--without-pip", folder])
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
        await _install_requirements(folder / "bin" / "python3")
        cancelled = Event()
        try:
            await asyncio.to_thread(_fetch, options, packages, cancelled)
        finally:
            cancelled.set()

    return await build_once(odoo_folder(options), build) / "bin"


def _fetch(options: RuntimeOptions, packages: Path, cancelled: Event) -> None:
    """Download Odoo's package unless one was given, and unpack it into `packages`."""
    downloaded = packages / "odoo.deb"
    if not (given := given_package(options)):
        download(pinned_package(), debian_mirror(options), downloaded, cancelled)
    unpack(given or downloaded, packages, cancelled)
    downloaded.unlink(missing_ok=True)


async def _install_requirements(python: Path) -> None:
    log.info("installing Odoo's Python libraries, once")
    locked: list[str | Path] = ["--quiet", "--no-deps", "--requirement", _REQUIREMENTS]
    if uv := shutil.which("uv"):
        try:
            return await _run([uv, "pip", "install", "--python", python, *locked])
        except MachineError as error:
            log.info("uv failed, so trying pip", reason=str(error)[-300:])
    await _run([python, "-m", "ensurepip"])
    return await _run([python, "-m", "pip", "install", "--no-compile", *locked])


async def _run(command: Sequence[str | Path]) -> None:
    """Run a command to its end. Raises `MachineError` with its output if it fails."""
    child = await asyncio.create_subprocess_exec(
        *command,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        # uv then trusts the machine's certificates, as apt does.
        env={"UV_NATIVE_TLS": "1", **os.environ},
    )
    try:
        output, _ = await child.communicate()
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode:
        raise MachineError(
            f"Odoo's environment could not be made: `{' '.join(map(str, command))}` said\n"
            f"{output.decode(errors='replace')[-1500:]}"
        )
