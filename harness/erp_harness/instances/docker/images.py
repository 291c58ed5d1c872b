"""Chooses each image: one that is present, the official one, or ours from Debian's packages."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import structlog

from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.instances.cache import locked
from erp_harness.instances.debian_mirror import debian_mirror
from erp_harness.instances.docker import building
from erp_harness.instances.docker.building import image_id, tag_of
from erp_harness.instances.docker.engine import in_background

log = structlog.get_logger()

_SUITE = "trixie"
_OFFICIAL_BASE = f"debian:{_SUITE}-slim"
_OWN_BASE = f"{building.REPOSITORY}/base:{_SUITE}"


@dataclass
class StockImage:
    """An image that the harness needs: its official name, and how to build ours instead."""

    name: str
    """The name of its folder under `docker/`, from which ours is built."""

    official: str
    build: Callable[[str, str, RuntimeOptions], None] | None = None
    """Builds ours from a tag and a base image, where a plain build is not enough."""


AGENT_IMAGE = StockImage("agent", "python:3.13-slim")
POSTGRES_IMAGE = StockImage("postgres", "postgres:17")


async def agent_image(options: RuntimeOptions) -> str:
    """Get the default image for agents, which has `python3`, and return its name."""
    return await stock_image(AGENT_IMAGE, options)


async def named_image(image: str, flag: str) -> str:
    """Pull a user's own image if the engine lacks it. `flag` is named in the error."""
    try:
        if not await in_background(image_id, image):
            await in_background(building.pull, image)
    except MachineError as error:
        raise BadInput(f"{flag}: check the name, or build the image first. {error}") from error
    return image


async def present_image(stock: StockImage, options: RuntimeOptions) -> str | None:
    """The image that would be used, if the engine has it already."""
    official, ours = stock.official, tag_of(stock.name)
    for image in {"auto": [official, ours], "pull": [official], "build": [ours]}[options.images]:
        if await in_background(image_id, image):
            return image
    return None


async def stock_image(stock: StockImage, options: RuntimeOptions) -> str:
    """Find, pull or build an image, as --images allows, and return its name."""
    if image := await present_image(stock, options):
        return image
    if options.images != "build":
        try:
            await in_background(building.pull, stock.official)
            return stock.official
        except MachineError as error:
            if options.images == "pull":
                raise MachineError(f"{error}\n--images build needs no registry.") from error
            log.info("cannot pull, so building from Debian's packages", reason=str(error))
    base, tag = await _base_image(options), tag_of(stock.name)
    if stock.build:
        return await _made_once(tag, options, partial(stock.build, tag, base, options))
    return await _made_once(tag, options, lambda: building.build(stock.name, tag, {"BASE": base}))


async def _made_once(tag: str, options: RuntimeOptions, make: Callable[[], None]) -> str:
    """Call `make` unless the engine has the image, or gets it from another process meanwhile."""
    async with locked(options.cache_dir / "images" / tag.replace("/", "-").replace(":", "-")):
        if not await in_background(image_id, tag):
            await in_background(make)
    return tag


async def _base_image(options: RuntimeOptions) -> str:
    """Find, bootstrap or pull the Debian image that our images are built on."""
    if await in_background(image_id, _OWN_BASE):
        return _OWN_BASE
    if shutil.which("mmdebstrap") and not await in_background(image_id, _OFFICIAL_BASE):
        return await _made_once(
            _OWN_BASE,
            options,
            lambda: building.bootstrap(_OWN_BASE, _SUITE, debian_mirror(options)),
        )
    try:
        return await _made_once(_OFFICIAL_BASE, options, lambda: building.pull(_OFFICIAL_BASE))
    except MachineError as error:
        raise MachineError(
            f"{error}\nWithout a registry, install mmdebstrap, which makes the base image from "
            "a Debian mirror."
        ) from error
