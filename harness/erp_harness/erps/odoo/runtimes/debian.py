"""The pinned Debian package of Odoo, and the mirror that it comes from."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from erp_harness.core.assets import asset_dir
from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions


class Package(BaseModel):
    format: int
    path: str
    sha256: str

    @property
    def build(self) -> str:
        """Names this Odoo, whether it runs in our image or from the cache folder."""
        return f"debian:{self.sha256[:16]}"

    @property
    def way_on(self) -> str:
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
        raise BadInput(f"--odoo-package: {file} is not the pinned package. {package.way_on}")
    return file


def mirror(options: RuntimeOptions) -> str:
    """The mirror's address, ending in a slash."""
    if options.debian_mirror:
        return options.debian_mirror.rstrip("/") + "/"
    if shutil.which("apt-get"):
        # Without release information this also answers before the first `apt-get update`.
        listing = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
        for address in subprocess.run(listing, capture_output=True, text=True).stdout.split():
            if address.startswith("http") and address.endswith("/debian/"):
                return address
    raise MachineError(
        "This machine's apt settings name no Debian mirror. Pass the address of one with "
        "--debian-mirror."
    )


def shown(source: Path | str) -> str:
    """A mirror's address without the login that it may carry."""
    return re.sub(r"//[^/\s]*@", "//", str(source))
