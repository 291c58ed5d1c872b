"""Odoo's pinned Debian package. It is downloaded and unpacked with neither apt nor dpkg."""

import hashlib
import os
import tarfile
import time
from itertools import takewhile
from pathlib import Path, PurePosixPath
from threading import Event
from urllib.error import URLError
from urllib.request import urlopen

import structlog
from pydantic import BaseModel

from erp_harness.core.assets import asset_dir
from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions

log = structlog.get_logger()

_PACKAGES = PurePosixPath("usr/lib/python3/dist-packages")
_PROGRESS_SECONDS = 10


class Package(BaseModel):
    path: str
    sha256: str

    @property
    def build(self) -> str:
        """An id of this Odoo, the same whether it runs in our image or from the cache folder."""
        return f"debian:{self.sha256[:16]}"

    @property
    def remedy(self) -> str:
        return (
            f"Mirrors drop {PurePosixPath(self.path).name} once a newer one comes, but Debian's "
            "snapshot archive keeps it. Download it there and pass --odoo-package FILE; it is "
            f"checked against the same SHA-256, {self.sha256}."
        )

    def matches(self, file: Path) -> bool:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == self.sha256


def pinned_package() -> Package:
    return Package.model_validate_json((asset_dir("docker") / "odoo/package.json").read_bytes())


def given_package(options: RuntimeOptions) -> Path | None:
    """The file named by --odoo-package, verified."""
    file, package = options.odoo_package, pinned_package()
    if file is not None and not file.is_file():
        raise BadInput(f"--odoo-package: there is no file {file}.")
    if file is not None and not package.matches(file):
        raise BadInput(f"--odoo-package: {file} is not the pinned package. {package.remedy}")
    return file


def download(package: Package, mirror: str, file: Path, cancelled: Event) -> None:
    log.info("downloading Odoo, once", package=package.path)
    try:
        with urlopen(mirror + package.path, timeout=60) as reply, file.open("wb") as out:
            reported = time.monotonic()
            while not cancelled.is_set() and (chunk := reply.read(1 << 20)):
                out.write(chunk)
                if time.monotonic() - reported > _PROGRESS_SECONDS:
                    reported = time.monotonic()
                    log.info("still downloading", megabytes=out.tell() >> 20)
    except (URLError, TimeoutError, ConnectionError, ValueError) as error:
        raise MachineError(f"Odoo could not be downloaded ({error}). {package.remedy}") from error
    if not package.matches(file):
        raise MachineError(
            f"The mirror's file is cut short, or not the pinned one. {package.remedy}"
        )


def unpack(file: Path, target: Path, cancelled: Event) -> None:
    """Extract Odoo's Python package from a verified file, without its translations."""
    log.info("unpacking Odoo, once")
    with file.open("rb") as archive:
        # It is an `ar` archive: a header of 60 bytes, then a member padded to an even length.
        archive.seek(8)
        while not (header := archive.read(60)).startswith(b"data.tar"):
            size = int(header[48:58])
            archive.seek(size + size % 2, 1)
        with tarfile.open(fileobj=archive, mode="r:xz") as data:
            for member in takewhile(lambda _: not cancelled.is_set(), data):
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
        # The address of a bundle in the template depends on the dates of its files.
        os.utime(path, (member.mtime, member.mtime))
