"""The pinned Debian package of Odoo."""

import hashlib
import re
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from erp_harness.core.assets import asset_dir
from erp_harness.core.errors import BadInput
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


def shown(source: Path | str) -> str:
    """A mirror's address without the login that it may carry."""
    return re.sub(r"//[^/\s]*@", "//", str(source))
