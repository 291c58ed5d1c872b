"""Where Odoo, Postgres and agents run."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path
from pydantic import Field, PositiveFloat

from erp_harness.core.settings.base import Options, VerdictNeutral


class CacheOptions(Options):
    cache_dir: Annotated[Path, VerdictNeutral] = Field(
        default_factory=lambda: user_cache_path("erp-harness")
    )
    """Where downloads, templates and seeds are kept."""


class RuntimeOptions(CacheOptions):
    runtime: Literal["auto", "docker", "local"] = "auto"
    """Run in containers or as child processes; auto prefers Docker."""

    images: Annotated[Literal["auto", "pull", "build"], VerdictNeutral] = "auto"
    """The official images, or ours from Debian's packages; auto takes what is present, then
    pulls, then builds."""

    odoo_image: str | None = None
    """An Odoo 19 image of your own."""

    erp_timeout: PositiveFloat = 120
    """Seconds after which an Odoo or Postgres that has not answered counts as hung."""

    odoo_package: Annotated[Path | None, VerdictNeutral] = None
    """A copy of the pinned Debian package of Odoo, for when no mirror has it."""

    debian_mirror: Annotated[str | None, VerdictNeutral] = None
    """The address of a Debian mirror; by default the one in this machine's apt settings."""
