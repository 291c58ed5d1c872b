"""Starts and stops keepers."""

import asyncio
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from erp_harness.core.errors import BadInput, InstanceLost, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.storage import disk_errors
from erp_harness.erps.odoo import warm
from erp_harness.erps.odoo.server.credentials import WebLogin
from erp_harness.erps.odoo.source import OdooSource
from erp_harness.erps.odoo.warm.daemon import Order
from erp_harness.erps.odoo.warm.rpc import RpcConnection, notice_path, notices_folder
from erp_harness.instances.cache import locked


async def start_warm_instances(source: OdooSource, count: int) -> list[WebLogin]:
    """Have at least `count` instances warm. Returns a login for each that is."""
    notice = (await notice_path(source.options, source.template)).resolve()
    with disk_errors(notice.parent):
        notice.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        notice.parent.chmod(0o700)
    async with locked(notice):
        running = await RpcConnection.to_keeper(notice)
        with closing(running or await _spawn(source, notice)) as line:
            try:
                return [WebLogin(**login) for login in await line.ask("up", count)]
            except BaseException:
                if not running:
                    await _stop(notice, force=True)
                raise


async def stop_warm_instances(cache_dir: Path, *, force: bool) -> int:
    """Stop every keeper of this cache. Returns how many instances they had."""
    notices = sorted(notices_folder(cache_dir).glob("*.json"))
    return sum([await _stop(notice, force=force) for notice in notices])


async def _stop(notice: Path, *, force: bool) -> int:
    line = await RpcConnection.to_keeper(notice)
    if line is None:
        return 0
    with closing(line):
        try:
            count: int = await line.ask("down", force)
        except InstanceLost as error:
            raise BadInput(f"{error} Wait for it, or stop it all the same with --force.") from error
        with suppress(OSError, EOFError):
            await line.receive()
    return count


async def _spawn(source: OdooSource, notice: Path) -> RpcConnection:
    settings = {name: getattr(source.options, name) for name in RuntimeOptions.model_fields}
    order = Order(
        options=RuntimeOptions(
            **{k: v.resolve() if isinstance(v, Path) else v for k, v in settings.items()}
        ),
        template=source.template.folder.resolve(),
        notice=notice,
    )
    log_file = notice.with_suffix(".log")
    with disk_errors(log_file), log_file.open("wb") as output:
        # Not asyncio's, which kills its children when the loop closes.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{warm.__name__}.daemon"],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    assert process.stdin
    with process.stdin:
        process.stdin.write(order.model_dump_json().encode())
    try:
        while process.poll() is None:
            if line := await RpcConnection.to_keeper(notice):
                return line
            await asyncio.sleep(0.05)
    except BaseException:
        process.terminate()
        raise
    last = "\n".join(log_file.read_text("utf-8", "replace").splitlines()[-10:])
    raise MachineError(f"The process that keeps instances warm ended as it started:\n{last}")
