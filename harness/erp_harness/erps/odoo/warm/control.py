"""Starts and stops the daemons that keep instances warm."""

import asyncio
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from erp_harness.core.errors import BadInput, InstanceLost, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.storage import disk_errors
from erp_harness.erps.odoo.server.server import WebLogin
from erp_harness.erps.odoo.source import OdooSource
from erp_harness.erps.odoo.warm.daemon import DaemonConfig
from erp_harness.erps.odoo.warm.lease import RpcConnection, address_path
from erp_harness.instances.cache import locked


async def start_warm_instances(source: OdooSource, count: int) -> list[WebLogin]:
    """Make sure that at least `count` instances are warm. Return a web login for each."""
    address_file = (await address_path(source.options, source.template)).resolve()
    with disk_errors(address_file.parent):
        address_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        address_file.parent.chmod(0o700)
    async with locked(address_file):
        running = await RpcConnection.to_daemon(address_file)
        with closing(running or await _spawn_daemon(source, address_file)) as daemon:
            try:
                return [WebLogin(**login) for login in await daemon.ask("up", count)]
            except BaseException:
                if not running:
                    await _stop(address_file, force=True)
                raise


async def stop_warm_instances(cache_dir: Path, *, force: bool) -> int:
    """Stop every daemon of this cache. Return how many instances they had."""
    files = sorted(cache_dir.glob("warm/*.json"))
    return sum([await _stop(address_file, force=force) for address_file in files])


async def _stop(address_file: Path, *, force: bool) -> int:
    """Stop one daemon and wait for its end. Return how many instances it had."""
    daemon = await RpcConnection.to_daemon(address_file)
    if daemon is None:
        return 0
    with closing(daemon):
        try:
            count: int = await daemon.ask("down", force)
        except InstanceLost as error:
            raise BadInput(f"{error} Wait for it, or stop it all the same with --force.") from error
        with suppress(OSError, EOFError):
            await daemon.receive()
    return count


async def _spawn_daemon(source: OdooSource, address_file: Path) -> RpcConnection:
    values = {name: getattr(source.options, name) for name in RuntimeOptions.model_fields}
    values |= {name: path.resolve() for name, path in values.items() if isinstance(path, Path)}
    options, template = RuntimeOptions(**values), source.template.folder.resolve()
    config = DaemonConfig(options=options, template=template, address_file=address_file)
    log_file = address_file.with_suffix(".log")
    command = [sys.executable, "-P", "-m", DaemonConfig.__module__]
    with disk_errors(log_file), log_file.open("wb") as output:
        # Not asyncio's, which kills its children when the loop closes.
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, stderr=output, start_new_session=True
        )
    assert process.stdin
    with process.stdin:
        process.stdin.write(config.model_dump_json().encode())
    try:
        while process.poll() is None:
            if daemon := await RpcConnection.to_daemon(address_file):
                return daemon
            await asyncio.sleep(0.05)
    except BaseException:
        process.terminate()
        raise
    last = "\n".join(log_file.read_text("utf-8", "replace").splitlines()[-10:])
    raise MachineError(f"The process that keeps instances warm ended as it started:\n{last}")
