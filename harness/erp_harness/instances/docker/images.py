"""Gets each image: one that is present, the official one, or ours from Debian's packages."""

import hashlib
import os
import shutil
import ssl
import subprocess
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import structlog
from docker.errors import APIError, ImageNotFound

from erp_harness.core.assets import asset_dir
from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.instances.cache import locked
from erp_harness.instances.debian_mirror import debian_mirror
from erp_harness.instances.docker.engine import connect, engine_errors, in_background
from erp_harness.instances.host import tied_to_stdin
from erp_harness.instances.ownership import scratch

log = structlog.get_logger()

REPOSITORY = "erp-harness"
_SUITE = "trixie"
_OFFICIAL_BASE = f"debian:{_SUITE}-slim"
_OWN_BASE = f"{REPOSITORY}/base:{_SUITE}"
_PROGRESS_SECONDS = 15
_BOOTSTRAP = [
    "mmdebstrap",
    "--variant=apt",
    "--dpkgopt=force-unsafe-io",
    *(f"--dpkgopt=path-exclude=/usr/share/{folder}/*" for folder in ("doc", "man", "locale")),
]
_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


@dataclass
class StockImage:
    """An image that the harness needs: its official name, and how to build ours instead."""

    name: str
    """The name of its folder under `docker/`, from which ours is built."""
    official: str | None
    """`None` if no registry has such an image, so that ours is always built."""
    build: Callable[[str, str, RuntimeOptions], None] | None = None
    """Builds ours from a tag and a base image, where a plain build is not enough."""


def _build_browser(tag: str, base: str, _: RuntimeOptions) -> None:
    """Build the browser's image, with this machine's package index and certificates for pip."""
    index = {name: os.environ[name] for name in ["PIP_INDEX_URL"] if name in os.environ}
    trusted = os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile
    files = {"certificates.crt": Path(trusted)} if trusted else None
    build_image("browser", tag, {"BASE": base, **index}, files)


BROWSER_IMAGE = StockImage("browser", None, _build_browser)
AGENT_IMAGE = StockImage("agent", "python:3.13-slim")
POSTGRES_IMAGE = StockImage("postgres", "postgres:17")


async def agent_image(options: RuntimeOptions) -> str:
    return await stock_image(AGENT_IMAGE, options)


async def named_image(image: str, flag: str) -> str:
    """Pull a user's own image if the engine lacks it. `flag` is named in the error."""
    try:
        if not await in_background(image_id, image):
            await in_background(pull, image)
    except MachineError as error:
        raise BadInput(f"{flag}: check the name, or build the image first. {error}") from error
    return image


async def present_image(stock: StockImage, options: RuntimeOptions) -> str | None:
    """The image that would be used, if the engine has it already."""
    ours = tag_of(stock.name)
    official = stock.official or ours
    for image in {"auto": [official, ours], "pull": [official], "build": [ours]}[options.images]:
        if await in_background(image_id, image):
            return image
    return None


async def stock_image(stock: StockImage, options: RuntimeOptions) -> str:
    """Find, pull or build an image, as --images allows, and return its name."""
    if image := await present_image(stock, options):
        return image
    if stock.official and options.images != "build":
        try:
            await in_background(pull, stock.official)
            return stock.official
        except MachineError as error:
            if options.images == "pull":
                raise MachineError(f"{error}\n--images build needs no registry.") from error
            log.info("cannot pull, so building from Debian's packages", reason=str(error))
    base, tag = await _base_image(options), tag_of(stock.name)
    if stock.build:
        return await _made_once(tag, options, partial(stock.build, tag, base, options))
    return await _made_once(tag, options, lambda: build_image(stock.name, tag, {"BASE": base}))


async def _made_once(tag: str, options: RuntimeOptions, make: Callable[[], None]) -> str:
    """Call `make` unless the engine has the image, or gets it from another process meanwhile."""
    async with locked(options.cache_dir / "images" / tag.replace("/", "-").replace(":", "-")):
        if not await in_background(image_id, tag):
            await in_background(make)
    return tag


async def _base_image(options: RuntimeOptions) -> str:
    if await in_background(image_id, _OWN_BASE):
        return _OWN_BASE
    if shutil.which("mmdebstrap") and not await in_background(image_id, _OFFICIAL_BASE):
        return await _made_once(_OWN_BASE, options, partial(_bootstrap, options))
    try:
        return await _made_once(_OFFICIAL_BASE, options, lambda: pull(_OFFICIAL_BASE))
    except MachineError as error:
        raise MachineError(
            f"{error}\nWithout a registry, install mmdebstrap, which makes the base image from "
            "a Debian mirror."
        ) from error


def image_id(image: str) -> str | None:
    """The id of an image, or `None` if the engine does not have it. It blocks."""
    with engine_errors(f"look up the image {image}"), suppress(ImageNotFound):
        return str(connect().images.get(image).id)
    return None


def tag_of(name: str) -> str:
    """The tag of the image from `docker/<name>`, which changes whenever its files do."""
    digest = hashlib.sha256()
    for file in sorted((asset_dir("docker") / name).iterdir()):
        digest.update(file.read_bytes() if file.is_file() else b"")
    return f"{REPOSITORY}/{name}:{digest.hexdigest()[:12]}"


def pull(image: str) -> None:
    log.info("pulling an image", image=image)
    with engine_errors(f"pull {image}"):
        _follow("pull", image, connect().api.pull(image, stream=True, decode=True))


def build_image(
    name: str, tag: str, arguments: Mapping[str, str], files: Mapping[str, Path] | None = None
) -> None:
    """Build the image of `docker/<name>`, with `files` added to its context."""
    log.info("building an image, once", image=tag)
    with scratch() as context, engine_errors(f"build {tag}"):
        shutil.copytree(asset_dir("docker") / name, context, dirs_exist_ok=True)
        for target, source in (files or {}).items():
            shutil.copyfile(source, context / target)
        events = connect().api.build(
            str(context), tag=tag, buildargs=dict(arguments), rm=True, forcerm=True, decode=True
        )
        _follow("build", tag, events)


def _bootstrap(options: RuntimeOptions) -> None:
    """Make a Debian base image from a mirror alone, for where no registry can be reached."""
    log.info("bootstrapping Debian, once", image=_OWN_BASE)
    with scratch() as folder:
        archive = f"{folder}/base.tar"
        command = [*_BOOTSTRAP, _SUITE, archive, f"deb {debian_mirror(options)} {_SUITE} main"]
        pipe = subprocess.PIPE
        with subprocess.Popen(tied_to_stdin(command, "TERM"), stdin=pipe, stdout=pipe) as child:
            assert child.stdout
            said = child.stdout.read().decode(errors="replace")
            if child.wait():
                raise MachineError(f"mmdebstrap could not make {_OWN_BASE}:\n{said[-1500:]}")
        with engine_errors(f"import {_OWN_BASE}"):
            repository, path = f"{REPOSITORY}/base", f"ENV PATH={_PATH}"
            connect().api.import_image_from_file(archive, repository, _SUITE, changes=[path])


def remove_built() -> list[str]:
    """Remove the images that the harness built, except those in use. Return which."""
    api, removed = connect().api, []
    with engine_errors("list images"):
        for image in api.images(name=f"{REPOSITORY}/*"):
            for tag in image["RepoTags"] or []:
                if tag.startswith(f"{REPOSITORY}/"):
                    with suppress(APIError):
                        api.remove_image(tag)
                        removed.append(f"image {tag}")
    return removed


def _follow(verb: str, image: str, events: Iterable[Mapping[str, Any]]) -> None:
    """Log the progress of a pull or a build. Raises `MachineError` if it fails."""
    lines: deque[str] = deque(maxlen=12)
    started = reported = time.monotonic()
    for event in events:
        text = event.get("stream") or f"{event.get('status', '')} {event.get('progress', '')}"
        lines.extend(line.strip() for line in text.splitlines() if line.strip())
        if "error" in event:
            reason = "\n".join([*lines, event["error"][-200:]])
            raise MachineError(f"Docker could not {verb} {image}:\n{reason}")
        if lines and time.monotonic() - reported > _PROGRESS_SECONDS:
            reported = time.monotonic()
            seconds = round(reported - started)
            log.info(f"still {verb}ing", image=image, seconds=seconds, at=lines[-1])
