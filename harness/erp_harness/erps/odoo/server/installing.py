"""Installs Odoo's modules in an empty company. This is slow, so fixtures share the result."""

from collections.abc import Collection
from contextlib import AsyncExitStack
from datetime import date
from pathlib import Path

import structlog

from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.runtimes.hosts import Stack
from erp_harness.erps.odoo.server.database import ODOO_ROLE
from erp_harness.erps.odoo.server.files import Files
from erp_harness.erps.odoo.server.managed import postgres_errors
from erp_harness.erps.odoo.server.program import OdooProgram
from erp_harness.erps.odoo.server.template_files import Template, TemplateManifest
from erp_harness.instances.cache import build_once, cache_key
from erp_harness.instances.postgres.clock import Clock
from erp_harness.instances.postgres.cluster import Cluster

log = structlog.get_logger()

SEAL = Path(__file__).with_name("seal.sql").read_text("utf-8")
_PREPARE = Path(__file__).with_name("prepare.sql").read_text("utf-8")
# Raise it when a change to this module or to prepare.sql changes what is installed.
_RECIPE = 1
_DATABASE = "installing"


async def ensure_installed(
    stack: Stack, templates: Path, modules: Collection[str], today: date
) -> Template:
    """Return a template with these modules and no records, and build it if it is not cached.

    With no country set, Odoo gives the company its generic chart of accounts, in USD.
    """
    names = sorted(set(modules))
    key = cache_key(_RECIPE, stack.odoo_build, names, today)
    manifest = TemplateManifest(
        key=key, fixture="", odoo_build=stack.odoo_build, modules=names, today=today, timezone="UTC"
    )
    folder = await build_once(templates / key, lambda to: _install(stack, Template(to, manifest)))
    return Template.read(folder)


async def start_empty(cluster: Cluster, database: str) -> None:
    """Start Postgres with one empty database, which is ready for Odoo's tables."""
    await cluster.start()
    await cluster.create(database)
    async with cluster.connect(database, ODOO_ROLE) as connection:
        await connection.execute(_PREPARE)


async def save(template: Template, cluster: Cluster, files: Files, database: str) -> None:
    """Remove a database's credentials, and write it and its filestore to the template's folder."""
    await cluster.execute(SEAL, database=database)
    await cluster.dump(database, template.dump)
    await files.save(database, template.filestore)
    template.write_manifest()


async def _install(stack: Stack, template: Template) -> None:
    modules = template.manifest.modules
    log.info("installing Odoo's modules, once; it takes a few minutes", modules=modules)
    clock = Clock.for_installing(template.manifest.today)
    async with AsyncExitStack() as exits:
        hosts = await stack.open(exits, offline=False)
        cluster = Cluster(hosts.postgres, hosts.postgres_port, clock, ODOO_ROLE)
        program = OdooProgram(hosts, cluster, clock)
        exits.push_async_callback(cluster.stop)
        exits.push_async_callback(program.stop)
        with postgres_errors("while the modules were installed"):
            await start_empty(cluster, _DATABASE)
            await program.install(_DATABASE, modules)
            await _require_installed(cluster, modules)
            await save(template, cluster, Files(hosts.odoo), _DATABASE)


async def _require_installed(cluster: Cluster, modules: Collection[str]) -> None:
    """Raise `BadInput` for a module that is not installed. Odoo ignores unknown names."""
    async with cluster.connect(_DATABASE) as connection:
        rows = await connection.fetch("SELECT name FROM ir_module_module WHERE state = 'installed'")
    if missing := sorted(set(modules) - {row["name"] for row in rows}):
        raise BadInput(
            f"This Odoo has no module {', '.join(missing)} that it can install. Check the "
            "fixture's `modules`, or pass an image that has it with --odoo-image."
        )
