"""Odoo and Postgres in two containers that share one loopback, and the image that Odoo needs."""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import structlog

from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.hosts import ServerHosts, Stack
from erp_harness.erps.odoo.runtimes.package import given_package, pinned_package
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.instances.cache import build_once, cache_key
from erp_harness.instances.docker import ports
from erp_harness.instances.docker.engine import in_background
from erp_harness.instances.docker.host import ContainerHost
from erp_harness.instances.docker.images import (
    POSTGRES_IMAGE,
    StockImage,
    build_image,
    image_id,
    named_image,
    stock_image,
    tag_of,
)

log = structlog.get_logger()

_LIST_CONTENTS = """
for program in python3 tar gzip; do command -v $program >/dev/null && echo $program; done
{ command -v odoo || command -v odoo-bin || python3 -c 'import odoo'; } >/dev/null 2>&1 && echo odoo
python3 -c 'import time_machine' 2>/dev/null && echo time-machine
true
"""
# It is compiled, so it has to come from the image's own package manager. Neither way needs root.
_FETCH_CLOCK = """
exec 3>&1 >&2
works() { PYTHONPATH=clock python3 -c 'import time_machine'; }
apt="apt-get -o Dir::State::Lists=$PWD/lists -o Dir::Cache=$PWD/cache -o APT::Sandbox::User=root"
mkdir -p lists/partial cache
{ $apt update && $apt download python3-time-machine && dpkg-deb -x ./*.deb package \\
    && mv package/usr/lib/python3/dist-packages clock && works; } \\
|| { rm -rf clock; python3 -m pip install --no-cache-dir --target=clock time-machine; works; }
tar -cf - clock >&3
"""
_NEEDED = ("odoo", "python3", "tar", "gzip")
_PORTS = (5432, 8069)


@dataclass(frozen=True)
class OdooImage:
    name: str
    build: str
    user: str | None = None
    """The user to run it as, if not the image's own."""
    clock: Path | None = None
    """An archive of time-machine, if the image lacks it, to unpack beside Odoo's launcher."""


def _build_odoo(tag: str, base: str, options: RuntimeOptions) -> None:
    package, file = pinned_package(), given_package(options)
    arguments = {"BASE": base, "PACKAGE_PATH": package.path, "PACKAGE_SHA256": package.sha256}
    try:
        build_image("odoo", tag, arguments, {"odoo.deb": file} if file else None)
    except MachineError as error:
        if "Download Failed" in str(error):
            raise MachineError(f"{error}\n{package.remedy}") from error
        raise


ODOO_IMAGE = StockImage("odoo", ODOO_19.image, _build_odoo)


async def odoo_image(options: RuntimeOptions) -> OdooImage:
    """Get the chosen Odoo image. Check one that is not ours, and fetch time-machine for it."""
    if options.odoo_image:
        name = await named_image(options.odoo_image, "--odoo-image")
    else:
        name = await stock_image(ODOO_IMAGE, options)
    identity = str(await in_background(image_id, name))
    if identity == await in_background(image_id, tag_of("odoo")):
        return OdooImage(identity, pinned_package().build, user="odoo")
    listing = await _cached_output(_LIST_CONTENTS, "contents.txt", identity, options, offline=True)
    contents = listing.read_text("utf-8").split()
    if missing := [program for program in _NEEDED if program not in contents]:
        raise BadInput(
            f"The image {name} has no {' and no '.join(missing)}. Pass one that is built on "
            f"{ODOO_19.image} with --odoo-image."
        )
    if "time-machine" in contents:
        return OdooImage(identity, identity)
    try:
        clock = await _cached_output(_FETCH_CLOCK, "clock.tar", identity, options, offline=False)
    except MachineError as error:
        raise MachineError(
            f"The image {name} lacks the Python package time-machine, which pins Odoo's date, and "
            "neither its apt nor its pip could fetch it. Add it to the image (apt-get install "
            "python3-time-machine), or use ours with --images build and no --odoo-image. "
            f"They said: {str(error)[-300:]}"
        ) from error
    return OdooImage(identity, identity, clock=clock)


async def _cached_output(
    script: str, file: str, image: str, options: RuntimeOptions, *, offline: bool
) -> Path:
    """Run a script once in a container of the image with this id, and keep its output as a file."""

    async def run(folder: Path) -> None:
        log.info("preparing Odoo's image, once", making=file)
        network = {"network_mode": "none"} if offline else {}
        async with AsyncExitStack() as exits:
            host = await ContainerHost.open(exits, image, "odoo", **network)
            await host.shell(script, stdout=folder / file)

    return await build_once(options.cache_dir / "images" / cache_key(image, script), run) / file


async def docker_stack(options: RuntimeOptions) -> Stack:
    odoo = await odoo_image(options)
    postgres = str(await in_background(image_id, await stock_image(POSTGRES_IMAGE, options)))
    return Stack("docker", odoo.build, postgres, partial(_start_containers, odoo, postgres))


async def _start_containers(
    image: OdooImage, postgres_image: str, exits: AsyncExitStack, offline: bool
) -> ServerHosts:
    publish = not offline and ports.may_be_reachable()
    bindings = {f"{number}/tcp": ("127.0.0.1", None) for number in _PORTS}
    network = {"ports": bindings} if publish else {"network_mode": "none"}
    postgres = await ContainerHost.open(
        exits, postgres_image, "postgres", user="postgres", **network
    )
    odoo = await ContainerHost.open(
        exits, image.name, "odoo", user=image.user, network_mode=f"container:{postgres.id}"
    )
    if image.clock:
        await odoo.shell("tar -xof -", stdin=image.clock)
    if publish:
        published = [await ports.published_port(postgres, number) for number in _PORTS]
        if await ports.reachable(odoo, published[1]):
            return ServerHosts(postgres, published[0], odoo, published[1])
    tunnels = [await ports.tunnelled(exits, odoo, number) for number in _PORTS]
    return ServerHosts(postgres, tunnels[0], odoo, tunnels[1])
