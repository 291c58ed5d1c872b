"""The Odoo program on its host: its settings and its process."""

import asyncio
import json
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

import structlog

from erp_harness.core.errors import MachineError
from erp_harness.erps.odoo.server.database import ODOO_ROLE
from erp_harness.instances.host import Host, Port, Process
from erp_harness.instances.postgres.clock import Clock
from erp_harness.instances.postgres.cluster import Cluster
from erp_harness.instances.postgres.readiness import wait_until_ready

log = structlog.get_logger()

CLONE_PREFIX = "erp_"

_LAUNCH = Path(__file__).with_name("launch.py")
_SETTINGS = {
    "db_host": "127.0.0.1",
    "db_user": ODOO_ROLE,
    "db_sslmode": "disable",
    "dbfilter": rf"^{CLONE_PREFIX}\d+$",
    "list_db": "False",
    "workers": "0",
    "max_cron_threads": "0",
    "log_level": "warn",
    # Past this limit or the soft one Odoo restarts itself. The caller's deadline rules instead.
    "limit_time_real": "0",
    "limit_memory_soft": "0",
    "limit_memory_hard": str(8 << 30),
}


class OdooProgram:
    def __init__(self, host: Host, port: Port, cluster: Cluster, clock: Clock) -> None:
        self._host, self._port = host, port
        self.url = f"http://{port.address}"
        self.process: Process | None = None
        settings = _SETTINGS | {
            "db_port": str(cluster.port.number),
            "db_password": cluster.passwords[ODOO_ROLE],
            "admin_passwd": secrets.token_hex(16),
            "http_interface": port.interface,
            "http_port": str(port.number),
            "data_dir": f"{host.folder}/data",
        }
        order = {"settings": settings, "offset_seconds": clock.offset_seconds}
        self._env = {"ERP_HARNESS_ODOO": json.dumps(order), "HOME": host.folder, "TZ": "UTC"}

    async def start(self, *flags: str) -> Process:
        await self._host.shell("cat >launch.py", stdin=_LAUNCH)
        self.process = await self._host.start(["python3", "launch.py", *flags], self._env, "KILL")
        return self.process

    async def run(self, script: Path, env: Mapping[str, str]) -> str:
        """Runs Python code with Odoo's settings and addons, and returns what it prints."""
        await self._host.shell("cat >launch.py", stdin=_LAUNCH)
        command = "python3 launch.py shell --no-http"
        return await self._host.shell(command, env={**self._env, **env}, stdin=script)

    async def stop(self) -> None:
        if self.process:
            await self.process.stop()

    async def wait_until_ready(self) -> None:
        assert self.process
        await wait_until_ready("Odoo", self.process, self._probe, (OSError, EOFError))

    async def _probe(self) -> None:
        """Asks for a static file, which needs no database."""
        host, _, port = self._port.address.rpartition(":")
        async with asyncio.timeout(60):
            reader, writer = await asyncio.open_connection(host, port)
            try:
                writer.write(b"HEAD /web/static/img/favicon.ico HTTP/1.0\r\nHost: odoo\r\n\r\n")
                await reader.readuntil(b"\r\n\r\n")
            finally:
                writer.close()

    async def install(self, database: str, modules: Sequence[str]) -> None:
        process = await self.start(
            f"--database={database}",
            f"--init={','.join(['base', *modules])}",
            "--stop-after-init",
            "--no-http",
            "--log-level=info",
        )
        while not (await asyncio.wait([process.status], timeout=15))[0]:
            log.info("still installing", at=process.output.text(1).rpartition(": ")[2])
        if process.status.result():
            raise MachineError(
                f"Odoo could not install {', '.join(modules)}. "
                f"Its last lines:\n{process.output.text()}"
            )
