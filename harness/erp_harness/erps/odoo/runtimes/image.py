"""Gets an Odoo image ready. Of one that is not ours, it asks only for a few common programs."""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

import structlog

from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.debian import given_package, pinned_package
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.instances.cache import build_once, cache_key
from erp_harness.instances.docker import building
from erp_harness.instances.docker.building import image_id, tag_of
from erp_harness.instances.docker.engine import in_background
from erp_harness.instances.docker.host import ContainerHost
from erp_harness.instances.docker.images import StockImage, named_image, stock_image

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


@dataclass(frozen=True)
class OdooImage:
    name: str
    build: str
    user: str | None = None
    """Whom to run it as, if not the user that it names itself."""
    clock: Path | None = None
    """An archive of time-machine, if the image lacks it, to unpack beside Odoo's launcher."""


# By image id.
_prepared: dict[str, OdooImage] = {}


def _build_odoo(tag: str, base: str, options: RuntimeOptions) -> None:
    package, file = pinned_package(), given_package(options)
    arguments = {"BASE": base, "PACKAGE_PATH": package.path, "PACKAGE_SHA256": package.sha256}
    try:
        building.build("odoo", tag, arguments, {"odoo.deb": file} if file else None)
    except MachineError as error:
        if "Download Failed" in str(error):
            raise MachineError(f"{error}\n{package.remedy}") from error
        raise


ODOO_IMAGE = StockImage("odoo", ODOO_19.image, _build_odoo)


async def odoo_image(options: RuntimeOptions) -> OdooImage:
    if options.odoo_image:
        name = await named_image(options.odoo_image, "--odoo-image")
    else:
        name = await stock_image(ODOO_IMAGE, options)
    identity = str(await in_background(lambda: image_id(name)))
    if identity == await in_background(lambda: image_id(tag_of("odoo"))):
        return OdooImage(identity, pinned_package().build, user="odoo")
    if identity not in _prepared:
        _prepared.setdefault(identity, await _prepare(name, identity, options))
    return _prepared[identity]


async def _prepare(name: str, identity: str, options: RuntimeOptions) -> OdooImage:
    contents = await _contents(name, identity, options)
    if missing := [program for program in _NEEDED if program not in contents]:
        raise BadInput(
            f"The image {name} has no {' and no '.join(missing)}. Pass one that is built on "
            f"{ODOO_19.image} with --odoo-image."
        )
    if "time-machine" in contents:
        return OdooImage(identity, identity)
    try:
        clock = await _fetch_clock(name, identity, options)
    except MachineError as error:
        raise MachineError(
            f"The image {name} lacks the Python package time-machine, which pins Odoo's date, and "
            "neither its apt nor its pip could fetch it. Add it to the image (apt-get install "
            "python3-time-machine), or use ours with --images build and no --odoo-image. "
            f"They said: {str(error)[-300:]}"
        ) from error
    return OdooImage(identity, identity, clock=clock)


async def _contents(name: str, identity: str, options: RuntimeOptions) -> list[str]:
    async def look(folder: Path) -> None:
        async with AsyncExitStack() as exits:
            host = await ContainerHost.open(exits, name, "odoo", network_mode="none")
            await host.shell(_LIST_CONTENTS, stdout=folder / "contents.txt")

    entry = options.cache_dir / "images" / cache_key(identity, _LIST_CONTENTS)
    return (await build_once(entry, look) / "contents.txt").read_text("utf-8").split()


async def _fetch_clock(name: str, identity: str, options: RuntimeOptions) -> Path:
    async def fetch(folder: Path) -> None:
        log.info("fetching time-machine for the image's Python, once", image=name)
        async with AsyncExitStack() as exits:
            host = await ContainerHost.open(exits, name, "odoo")
            await host.shell(_FETCH_CLOCK, stdout=folder / "clock.tar")

    entry = options.cache_dir / "images" / cache_key(identity, _FETCH_CLOCK)
    return await build_once(entry, fetch) / "clock.tar"
