"""A server that the harness starts itself from a template, in either runtime."""

import asyncio
import os
import secrets
from collections.abc import Collection, Coroutine, Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from erp_harness.core.errors import InstanceLost, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.hosts import ServerHosts, Stack
from erp_harness.erps.odoo.runtimes.stack import prepare_stack
from erp_harness.erps.odoo.server.credentials import ApiAccount, create_api_key
from erp_harness.erps.odoo.server.database import ODOO_ROLE, TEMPLATE_DATABASE
from erp_harness.erps.odoo.server.files import Files
from erp_harness.erps.odoo.server.program import CLONE_PREFIX, OdooProgram
from erp_harness.erps.odoo.server.self_test import self_test
from erp_harness.erps.odoo.server.template_files import Template
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.instances.cache import build_once, cache_key, discard
from erp_harness.instances.postgres.clock import Clock
from erp_harness.instances.postgres.cluster import Cluster
from erp_harness.instances.postgres.watchdog import DATABASE_FAILURES

_SNAPSHOTS_KEPT = 6
_ADMIN_LOGIN = """
    SELECT login FROM res_users JOIN ir_model_data ON res_id = res_users.id
    WHERE module = 'base' AND ir_model_data.name = 'user_admin'
"""


async def start_server(
    options: RuntimeOptions, template: Template, clock: Clock | None = None
) -> "ManagedServer":
    """Start and test a server on the first clone of a template. The caller closes it."""
    stack, manifest = await prepare_stack(options), template.manifest
    clock = clock or Clock.for_work(manifest.today, manifest.timezone)
    async with AsyncExitStack() as exits:
        hosts = await stack.open(exits, offline=manifest.offline)
        server = ManagedServer(stack, hosts, template, clock)
        exits.push_async_callback(server.stop)
        with postgres_errors("as the server started"):
            await server.start(options.cache_dir / "clusters")
        server.exits = exits.pop_all()
    return server


@contextmanager
def postgres_errors(when: str) -> Iterator[None]:
    """Turn a failure of Postgres into `InstanceLost`. `when` ends "Postgres failed …"."""
    try:
        yield
    except DATABASE_FAILURES as error:
        raise InstanceLost(f"Postgres failed {when}: {error!r}") from error


class ManagedServer:
    """A `Server` whose Odoo and Postgres this process has started and will stop."""

    def __init__(self, stack: Stack, hosts: ServerHosts, template: Template, clock: Clock) -> None:
        self._stack, self._template, self._clock = stack, template, clock
        self._clone_names = (f"{CLONE_PREFIX}{number}" for number in count(1))
        self.cluster = Cluster(hosts.postgres, hosts.postgres_port, clock, ODOO_ROLE)
        self.program = OdooProgram(hosts, self.cluster, clock)
        self.files = Files(hosts.odoo)
        self.exits = AsyncExitStack()
        self.accounts: Mapping[str, ApiAccount] = {}
        self.versions: Mapping[str, str] = {}
        self.url, self.database = self.program.url, ""
        self.today = clock.now().astimezone(ZoneInfo(template.manifest.timezone)).date()

    @property
    def expired(self) -> bool:
        return self._clock.expired

    def dsn(self, database: str) -> str:
        return self.cluster.dsn(database)

    async def start(self, snapshots: Path) -> None:
        await _run_together(self._start_postgres(snapshots), self._start_odoo())
        await _run_together(self.clone(), self.program.wait_until_ready())
        try:
            tested = await self_test(self, self.cluster, self._clock)
        except MachineError as error:
            raise MachineError(f"{error}\n{await self.logs()}") from error
        self.versions = {
            "runtime": self._stack.runtime,
            "odoo_build": self._stack.odoo_build,
            **tested,
            "template": self._template.key,
            "clock": "pinned",
            "today": self.today.isoformat(),
        }

    async def _start_odoo(self) -> None:
        if self._template.addons.exists():
            await self.files.load_addons(self._template.addons)
        await self.program.start()
        await self.files.load_template(self._template.filestore)

    async def _start_postgres(self, snapshots: Path) -> None:
        """Start Postgres from a cached data directory, made from the template's dump if need be."""

        async def restore(folder: Path) -> None:
            folder.chmod(0o700)
            await self.cluster.start()
            try:
                await self.cluster.restore(TEMPLATE_DATABASE, self._template.dump)
            except MachineError as error:
                raise MachineError(
                    f"The template in {self._template.folder} could not be restored. If it is "
                    f"damaged, delete that folder, and the next run builds it again. {error}"
                ) from error
            await self.cluster.hide_from_owner(TEMPLATE_DATABASE)
            await self.cluster.snapshot(folder / "data.tar")

        # A template that was built again under the same key has other bytes, so the file counts.
        dump = self._template.dump.stat()
        key = cache_key(
            self._template.key, dump.st_size, dump.st_mtime_ns, self._stack.postgres_build
        )
        folder = await build_once(snapshots / key, restore)
        os.utime(folder)
        if self.cluster.process is None:
            await self.cluster.start(folder / "data.tar")
        else:
            _discard_old_snapshots(snapshots)
        await self._create_credentials()

    async def _create_credentials(self) -> None:
        """Give this server its own database secret, and an API key for each role."""
        async with self.cluster.connect(TEMPLATE_DATABASE) as connection:
            await connection.execute(
                "UPDATE ir_config_parameter SET value = $1 WHERE key = 'database.secret'",
                secrets.token_hex(16),
            )
            logins = {"admin": await connection.fetchval(_ADMIN_LOGIN)}
            self.accounts = {
                role: await create_api_key(connection, ODOO_19, login)
                for role, login in (logins | self._template.manifest.logins).items()
            }

    async def clone(self) -> None:
        last, self.database = self.database, next(self._clone_names)
        with postgres_errors("to clone the template"):
            await _run_together(
                self.cluster.copy(TEMPLATE_DATABASE, self.database, replacing=last),
                self.files.clone(self.database),
            )

    async def restart(self) -> None:
        await self.program.stop()
        await self.program.start()
        await self.program.wait_until_ready()

    async def restore_files(self, names: Collection[str]) -> None:
        await self.files.restore(self.database, names)

    async def read_files(self, names: Collection[str]) -> dict[str, bytes]:
        return await self.files.read(self.database, names)

    async def write_files(self, files: Mapping[str, bytes]) -> None:
        await self.files.write(self.database, files)

    async def purge_sessions(self) -> None:
        await self.files.purge_sessions()

    async def alive(self) -> bool:
        return all(
            p is not None and p.running for p in (self.cluster.process, self.program.process)
        )

    async def logs(self) -> str:
        parts = {"Odoo": self.program.process, "Postgres": self.cluster.process}
        text = "\n".join(f"{name}:\n{p.output.text()}" for name, p in parts.items() if p)
        for secret in [*self.cluster.passwords.values(), *(a.key for a in self.accounts.values())]:
            text = text.replace(secret, "***")
        return text

    async def stop(self) -> None:
        await asyncio.gather(self.program.stop(), self.cluster.stop())

    async def close(self) -> None:
        await asyncio.shield(self.exits.aclose())


async def _run_together(*steps: Coroutine[Any, Any, None]) -> None:
    """Run steps at the same time. Raise the first failure itself, and not a group."""
    try:
        async with asyncio.TaskGroup() as group:
            for step in steps:
                group.create_task(step)
    except ExceptionGroup as failures:
        first = failures.exceptions[0]
        raise first from first.__cause__


def _discard_old_snapshots(snapshots: Path) -> None:
    folders = [entry for entry in snapshots.iterdir() if not entry.suffix]
    for folder in sorted(folders, key=lambda entry: entry.stat().st_mtime)[:-_SNAPSHOTS_KEPT]:
        discard(folder)
