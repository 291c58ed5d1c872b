"""Downloads and unpacks Odoo's Debian package, on any Linux: it needs neither apt nor dpkg."""

import os
import tarfile
import time
import urllib.error
import urllib.request
from pathlib import Path, PurePosixPath
from threading import Event
from typing import BinaryIO

import structlog

from erp_harness.core.errors import MachineError
from erp_harness.erps.odoo.runtimes.debian import Package

log = structlog.get_logger()

_PACKAGES = PurePosixPath("usr/lib/python3/dist-packages")
_PROGRESS_SECONDS = 10


def download(package: Package, mirror: str, file: Path, cancelled: Event) -> None:
    log.info("downloading Odoo, once", package=package.path)
    try:
        with (
            urllib.request.urlopen(mirror + package.path, timeout=60) as reply,
            file.open("wb") as out,
        ):
            reported = time.monotonic()
            while not cancelled.is_set() and (chunk := reply.read(1 << 20)):
                out.write(chunk)
                if time.monotonic() - reported > _PROGRESS_SECONDS:
                    reported = time.monotonic()
                    log.info("still downloading", megabytes=out.tell() >> 20)
    except (urllib.error.URLError, TimeoutError, ConnectionError, ValueError) as error:
        raise MachineError(f"Odoo could not be downloaded ({error}). {package.remedy}") from error
    if not package.matches(file):
        raise MachineError(
            f"The mirror's file is cut short, or not the pinned one. {package.remedy}"
        )


def unpack(file: Path, target: Path, cancelled: Event) -> None:
    """Takes the Python package from a verified file, without its translations."""
    log.info("unpacking Odoo, once")
    with file.open("rb") as archive:
        _seek_data(archive)
        with tarfile.open(fileobj=archive, mode="r:xz") as data:
            for member in data:
                if cancelled.is_set():
                    return
                path = PurePosixPath(member.name)
                if path.is_relative_to(_PACKAGES / "odoo") and "i18n" not in path.parts:
                    _extract(data, member, target / path.relative_to(_PACKAGES))


def _extract(data: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if member.issym():
        # Fonts and scripts of other packages. If the machine has those, the web pages work too.
        installed = Path(os.path.normpath(Path("/", member.name).parent / member.linkname))
        inside = installed.is_relative_to("/" / _PACKAGES / "odoo")
        path.symlink_to(member.linkname if inside else installed)
    elif content := data.extractfile(member):
        path.write_bytes(content.read())


def _seek_data(archive: BinaryIO) -> None:
    """A package is an `ar` archive: a header of 60 bytes, then a member padded to even length."""
    archive.seek(8)
    while not (header := archive.read(60)).startswith(b"data.tar"):
        size = int(header[48:58])
        archive.seek(size + size % 2, 1)
