"""Builds a fixture's template once: its modules, then its records."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import structlog

from erp_harness.core.calls import Call, Json, Send
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.storage import write_file
from erp_harness.erps.odoo.client.connection import OdooConnection
from erp_harness.erps.odoo.problems.fixture import Fixture
from erp_harness.erps.odoo.problems.schema import SchemaLookup
from erp_harness.erps.odoo.problems.validation import validate_values
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.erps.odoo.runtimes.stack import prepare_stack
from erp_harness.erps.odoo.server.installing import SEAL, ensure_installed, save
from erp_harness.erps.odoo.server.managed import ManagedServer, postgres_errors, start_server
from erp_harness.erps.odoo.server.template_files import Template, TemplateManifest
from erp_harness.instances.cache import build_once, cache_key
from erp_harness.instances.postgres.clock import BUSINESS_DATE, Clock
from erp_harness.problems.playing import play
from erp_harness.problems.steps import FIXTURE_MODULE

log = structlog.get_logger()


def template_key(odoo_build: str, fixture: Fixture) -> str:
    return cache_key(version("erp-harness"), SEAL, odoo_build, fixture.digest, BUSINESS_DATE)


async def ensure_template(options: RuntimeOptions, fixture: Fixture) -> Template:
    """Return a fixture's template, and build it if it is not cached."""
    stack, templates = await prepare_stack(options), options.cache_dir / "templates"
    key = template_key(stack.odoo_build, fixture)
    manifest = TemplateManifest(
        key=key,
        fixture=fixture.name,
        odoo_build=stack.odoo_build,
        modules=sorted(fixture.modules),
        today=BUSINESS_DATE,
        timezone=fixture.timezone,
        logins={role: role for role in fixture.roles},
    )

    async def build(folder: Path) -> None:
        installed = await ensure_installed(stack, templates, fixture.modules, BUSINESS_DATE)
        await _populate(options, installed, fixture, Template(folder, manifest))

    template = Template.read(await build_once(templates / key, build))
    # 1.10 and 1.1 give one key, so a template in the cache does not show that its text was checked.
    if fixture.spelling_digest and not _checked_marker(template, fixture).exists():
        async with _running(options, template, fixture) as (_, send):
            await _check_values(fixture, send)
        write_file(_checked_marker(template, fixture), "")
    return template


async def _populate(
    options: RuntimeOptions, installed: Template, fixture: Fixture, template: Template
) -> None:
    """Create a fixture's records on top of the installed modules, and save that as `template`."""
    log.info("building the company's template, once", fixture=fixture.name)
    async with _running(options, installed, fixture) as (server, send):
        await _check_values(fixture, send)
        today = template.manifest.today
        await play(fixture.steps, send, ODOO_VERBS, today=today, external_ids=FIXTURE_MODULE)
        # Again, for the fields that the steps have added or made visible.
        await _check_values(fixture, send)
        await server.program.stop()
        with postgres_errors("to save the template"):
            await save(template, server.cluster, server.files, server.database)
    if fixture.spelling_digest:
        write_file(_checked_marker(template, fixture), "")


@asynccontextmanager
async def _running(
    options: RuntimeOptions, template: Template, fixture: Fixture
) -> AsyncIterator[tuple[ManagedServer, Send]]:
    """Start a server on a template. Yield it, and a function that calls it as the administrator."""
    clock = Clock.for_populating(template.manifest.today, fixture.timezone)
    server = await start_server(options, template, clock)
    connection, admin = OdooConnection(server.url, server.database), server.accounts["admin"]
    try:
        yield server, lambda call: connection.send(call, admin.uid, admin.key)
    except BadInput as error:
        raise BadInput(f"Fixture {fixture.name}: {error}") from error
    finally:
        await connection.aclose()
        await server.close()


async def _check_values(fixture: Fixture, send: Send) -> None:
    """Check that the values in the fixture's text suit the types of Odoo's fields."""

    async def read(model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        reply = await send(Call(model=model, method=method, args=list(args), kwargs=kwargs))
        if reply.error:
            raise BadInput(reply.error.message)
        return reply.value

    if fixture.spelling_digest:
        await validate_values(fixture, SchemaLookup(read))


def _checked_marker(template: Template, fixture: Fixture) -> Path:
    """The file whose presence says that this text of the fixture has been checked."""
    return template.folder / f"checked-{fixture.spelling_digest}"
