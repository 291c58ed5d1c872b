"""Builds a fixture's template once: its modules, which fixtures share, then its records."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, time
from importlib.metadata import version
from pathlib import Path

import structlog

from erp_harness.core.calls import Call, Json, Send
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.storage import write_file
from erp_harness.erps.odoo.addons.choosing import Addons
from erp_harness.erps.odoo.problems.fixture import Fixture, load_fixture
from erp_harness.erps.odoo.problems.schema import SchemaLookup
from erp_harness.erps.odoo.problems.spelling import steps_for
from erp_harness.erps.odoo.problems.validation import validate_values
from erp_harness.erps.odoo.runtimes.hosts import Stack
from erp_harness.erps.odoo.runtimes.stack import prepare_stack
from erp_harness.erps.odoo.server.addon_install import (
    install_addons,
    installed_addons,
    release_names,
    with_addon_files,
)
from erp_harness.erps.odoo.server.fixture_steps import FixturePlayer
from erp_harness.erps.odoo.server.managed import ManagedServer, postgres_errors, start_server
from erp_harness.erps.odoo.server.processes import SEAL, ServerProcesses
from erp_harness.erps.odoo.server.template_files import Template, TemplateManifest
from erp_harness.instances.cache import build_once, cache_key
from erp_harness.instances.postgres.clock import BUSINESS_DATE, Clock
from erp_harness.instances.progress import showing_progress
from erp_harness.problems.step_syntax import bound_names

log = structlog.get_logger()

# Raise it when a change to `_install`, assets.py or prepare.sql changes what is installed.
_RECIPE = 2
_INSTALLED = "SELECT name FROM ir_module_module WHERE state = 'installed'"


def template_key(odoo_build: str, fixture: Fixture, addons: Addons | None = None) -> str:
    recipe: list[object] = [version("erp-harness"), _RECIPE, SEAL]
    recipe += [addons.digest, addons.chosen] if addons else []
    return cache_key(recipe, odoo_build, fixture.digest, BUSINESS_DATE)


async def ensure_template(
    options: RuntimeOptions, fixture: Fixture, addons: Addons | None = None
) -> Template:
    """Return a fixture's template. Addons are installed on top of its built-in part."""
    stack, templates = await prepare_stack(options), options.cache_dir / "templates"
    key = template_key(stack.odoo_build, fixture, addons)
    manifest = TemplateManifest(
        key=key,
        fixture=fixture.name,
        series=stack.version.series,
        odoo_build=stack.odoo_build,
        modules=sorted(fixture.modules),
        addons=addons.chosen if addons else (),
        timezone=fixture.timezone,
        logins={role: role for role in fixture.roles},
    )

    async def build(folder: Path) -> None:
        fixture.require_sound()
        steps, target = steps_for(fixture, stack.version), Template(folder, manifest)
        if addons:
            base = fixture.built_in_part(without=addons.folders)
            start = await with_addon_files(await ensure_template(options, base), addons, target)
            steps = steps[len(base.steps) :]
        else:
            start = await _install(stack, templates, sorted(set(fixture.modules)))
        log.info("building the company's template, once", fixture=fixture.name)
        player = FixturePlayer(fixture, steps)
        progress = showing_progress("building the template", player.progress)
        async with _running(options, start, fixture) as (server, send), progress:
            if addons:
                await install_addons(server, addons)
            named = await release_names(server, [n for step in steps for n in bound_names(step)])
            await _check_values(fixture, send)
            await player.play(server, send, named)
            # Again, for the fields that the steps have added or made visible.
            await _check_values(fixture, send)
            await server.program.stop()
            with postgres_errors("to save the template"):
                if options.odoo_image:
                    manifest.addons = await installed_addons(server)
                await server.save_as(target)
        write_file(folder / checked, "")

    # 1.10 and 1.1 give one key, so a template in the cache does not show that its text was checked.
    checked = f"checked-{fixture.spelling_digest}"
    template = Template.read(await build_once(templates / key, build))
    if fixture.spelling_digest and not (template.folder / checked).exists():
        async with _running(options, template, fixture) as (_, send):
            await _check_values(fixture, send)
        write_file(template.folder / checked, "")
    return template


@asynccontextmanager
async def _running(
    options: RuntimeOptions, template: Template, fixture: Fixture
) -> AsyncIterator[tuple[ManagedServer, Send]]:
    """Start a server on a template. Yield it, and a function that calls it as the administrator."""
    clock = Clock.for_populating(template.manifest.today, fixture.timezone)
    server = await start_server(options, template, clock)
    try:
        async with server.as_admin() as send:
            yield server, send
    except BadInput as error:
        raise BadInput(f"Fixture {fixture.name}: {error}") from error
    finally:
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


async def _install(stack: Stack, templates: Path, modules: list[str]) -> Template:
    """Return a template with these modules and no records, and build it if it is not cached."""
    key = cache_key(_RECIPE, stack.odoo_build, modules, BUSINESS_DATE)
    manifest = TemplateManifest(
        key=key, series=stack.version.series, odoo_build=stack.odoo_build, modules=modules
    )

    async def build(folder: Path) -> None:
        log.info("installing Odoo's modules, once; it takes a few minutes", modules=modules)
        clock = Clock.showing(datetime.combine(BUSINESS_DATE, time(), UTC))
        async with AsyncExitStack() as exits:
            server = ServerProcesses(exits, await stack.open(exits, False), clock)
            if not set(modules) <= set(load_fixture("default").modules):
                # So that a mistake shows before the minutes of installing.
                _require_modules(modules, await server.program.list_modules())
            with postgres_errors("while the modules were installed"):
                await server.start_empty()
                # With no country set, the company gets Odoo's generic chart of accounts, in USD.
                await server.program.install(server.database, ["base", *modules], stack.version)
                async with server.cluster.connect(server.database) as connection:
                    installed = {name for (name,) in await connection.fetch(_INSTALLED)}
                # Odoo ignores names that it does not know.
                _require_modules(modules, installed)
                await server.program.build_assets(server.database)
                await server.save_as(Template(folder, manifest))

    return Template.read(await build_once(templates / key, build))


def _require_modules(modules: list[str], present: set[str]) -> None:
    if missing := [name for name in modules if name not in present]:
        raise BadInput(
            f"This Odoo has no module {', '.join(missing)} that it can install. Check the "
            "fixture's `modules`. Give an addon's folder with --addons, or an image that has it "
            "with --odoo-image."
        )
