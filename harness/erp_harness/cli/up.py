"""Keep Odoo running for later commands, and print a login."""

from pathlib import Path

from pydantic import PositiveInt

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.fixture import FixtureOptions
from erp_harness.core.settings.runtime import RuntimeOptions


class Settings(FixtureOptions, RuntimeOptions):
    instances: PositiveInt = 1
    """How many to keep. Commands start more if needed."""

    compose: Path | None = None
    """Start nothing, and write Docker Compose files to this folder."""


async def main(settings: Settings) -> int:
    from erp_harness.erps.odoo.compose import write_compose
    from erp_harness.erps.odoo.source import odoo_source
    from erp_harness.erps.odoo.warm.control import start_warm_instances

    source = await odoo_source(settings, settings.fixture or "default")
    if settings.compose:
        login = await write_compose(settings.compose, source)
        print(f"Run `docker compose up` in the folder {settings.compose}. Then:\n")
        print(f"{login.url}  login: {login.username}  password: {login.password}")
        return 0
    if settings.instances > source.capacity():
        raise BadInput(
            f"The free memory has room for {source.capacity()} instances, not "
            f"{settings.instances}. Lower --instances."
        )
    for login in await start_warm_instances(source, settings.instances):
        print(f"{login.url}  login: {login.username}  password: {login.password}")
    print(
        "\nCommands borrow an instance, and lock you out meanwhile, until you change something in "
        "it.\n`erp-harness down` stops them, and discards your changes."
    )
    return 0
