"""A template as it lies in the cache: plain files that any runtime with the same Odoo can load."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from erp_harness.core.errors import MachineError


class TemplateManifest(BaseModel):
    format: Literal[1] = 1
    key: str
    fixture: str
    odoo_build: str
    modules: list[str]
    today: date
    timezone: str
    logins: dict[str, str] = {}
    """Of each role. Every template also has the role `admin`."""
    offline: bool = False
    """Whether its containers get no network, as befits a copy of real data."""
    missing_files: int = 0
    """How many attached files its backup lacked."""


@dataclass(frozen=True)
class Template:
    folder: Path
    manifest: TemplateManifest

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            manifest = TemplateManifest.model_validate_json((folder / "manifest.json").read_bytes())
            template = cls(folder, manifest)
            for file in (template.dump, template.filestore):
                file.stat()
        except (OSError, ValidationError) as error:
            raise MachineError(
                f"The template in {folder} is damaged ({error}). Delete that folder, and the "
                "next run builds it again."
            ) from error
        return template

    def write_manifest(self) -> None:
        (self.folder / "manifest.json").write_text(self.manifest.model_dump_json(indent=2), "utf-8")

    @property
    def key(self) -> str:
        return self.manifest.key

    @property
    def dump(self) -> Path:
        return self.folder / "dump.sql.gz"

    @property
    def filestore(self) -> Path:
        return self.folder / "filestore.tar.gz"

    @property
    def addons(self) -> Path:
        """Optional: addons that Odoo does not come with, each a folder at the archive's top."""
        return self.folder / "addons.tar.gz"
