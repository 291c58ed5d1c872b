"""The Odoo program on its host: its settings and its process."""

import asyncio
import json
import secrets
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import httpx
import structlog

from erp_harness.erps.odoo.runtimes.hosts import ServerHosts
from erp_harness.erps.odoo.server.database import ODOO_ROLE
from erp_harness.instances.host import Process
from erp_harness.instances.postgres.clock import Clock
from erp_harness.instances.postgres.cluster import Cluster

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
    def __init__(self, hosts: ServerHosts, cluster: Cluster, clock: Clock) -> None:
        self._host, port = hosts.odoo, hosts.odoo_port
        self.url = f"http://{port.address}"
        self.process: Process | None = None
        settings = _SETTINGS | {
            "db_port": str(cluster.port.number),
            "db_password": cluster.passwords[ODOO_ROLE],
            "admin_passwd": secrets.token_hex(16),
            "http_interface": port.interface,
            "http_port": str(port.number),
            "data_dir": f"{self._host.folder}/data",
        }
        start = {"settings": settings, "offset_seconds": clock.offset_seconds}
        self._env = {"ERP_HARNESS_ODOO": json.dumps(start), "HOME": hosts.odoo.folder, "TZ": "UTC"}

    async def start(self, *flags: str) -> Process:
        await self._host.shell("cat >launch.py", stdin=_LAUNCH)
        self.process = await self._host.start(["python3", "launch.py", *flags], self._env, "KILL")
        return self.process

    async def run(self, script: Path, env: Mapping[str, str]) -> str:
        """Run a Python script in Odoo's shell, and return what it prints."""
        await self._host.shell("cat >launch.py", stdin=_LAUNCH)
        command = "python3 launch.py shell --no-http"
        return await self._host.shell(command, env={**self._env, **env}, stdin=script)

    async def stop(self) -> None:
        if self.process:
            await self.process.stop()

    async def wait_until_ready(self) -> None:
        assert self.process
        async with httpx.AsyncClient(trust_env=False, timeout=60) as client:
            # A static file needs no database.
            probe = partial(client.head, f"{self.url}/web/static/img/favicon.ico")
            await self.process.wait_until_ready("Odoo", probe, httpx.TransportError)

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
            raise process.error(f"Odoo could not install {', '.join(modules)}")
