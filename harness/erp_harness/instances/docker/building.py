"""Pulls and builds images, showing progress. Everything here blocks."""

import hashlib
import shutil
import subprocess
import time
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import structlog
from docker.errors import APIError, ImageNotFound

from erp_harness.core.assets import asset_dir
from erp_harness.core.errors import MachineError
from erp_harness.instances.docker.engine import connect, engine_errors
from erp_harness.instances.host import tied_to_stdin
from erp_harness.instances.local.scratch import scratch

log = structlog.get_logger()

REPOSITORY = "erp-harness"
_PROGRESS_SECONDS = 15
_BOOTSTRAP = [
    "mmdebstrap",
    "--variant=apt",
    "--dpkgopt=force-unsafe-io",
    *(f"--dpkgopt=path-exclude=/usr/share/{folder}/*" for folder in ("doc", "man", "locale")),
]
_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def image_id(image: str) -> str | None:
    """The id of an image, or `None` if the engine does not have it."""
    with engine_errors(f"look up the image {image}"):
        try:
            return str(connect().images.get(image).id)
        except ImageNotFound:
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


def build(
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


def bootstrap(tag: str, suite: str, mirror: str) -> None:
    """Make a Debian base image from a mirror alone, for where no registry can be reached."""
    log.info("bootstrapping Debian, once", image=tag)
    with scratch() as folder:
        archive = f"{folder}/base.tar"
        command = [*_BOOTSTRAP, suite, archive, f"deb {mirror} {suite} main"]
        pipe = subprocess.PIPE
        with subprocess.Popen(tied_to_stdin(command, "TERM"), stdin=pipe, stdout=pipe) as child:
            assert child.stdout
            said = child.stdout.read().decode(errors="replace")
            if child.wait():
                raise MachineError(f"mmdebstrap could not make {tag}:\n{said[-1500:]}")
        repository, _, version = tag.partition(":")
        with engine_errors(f"import {tag}"):
            connect().api.import_image_from_file(
                archive, repository, version, changes=[f"ENV PATH={_PATH}"]
            )


def remove_built(repository: str = REPOSITORY) -> list[str]:
    """Remove the images that the harness built, except those in use. Return which."""
    api, removed = connect().api, []
    with engine_errors("list images"):
        for image in api.images(name=f"{repository}/*"):
            for tag in image["RepoTags"] or []:
                if tag.startswith(f"{repository}/"):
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
            log.info(
                f"still {verb}ing", image=image, seconds=round(reported - started), at=lines[-1]
            )
