"""What a benchmark that `derive` wrote says about the company that it was made from."""

from pathlib import Path
from typing import Self

from pydantic import Field

from erp_harness.problems.specs import Spec


class Derivation(Spec):
    """How the problems were derived from a company's history. Its solutions are clerks' work."""

    own_data: bool = True
    """The problems hold records from a backup, so no model sees them without consent."""
    not_tested: list[str] = Field(default=[])
    """The work that gave no problem, in sentences for the decision page."""
    addons: tuple[Path, ...] = ()
    """This and the following keys stand for the flags of the same names. Paths start here."""
    noise: tuple[str, ...] = ()
    mask: tuple[str, ...] = ()
    allow_missing_files: bool = False
    odoo_version: int | None = None
    odoo_image: str | None = None

    @property
    def settings(self) -> dict[str, object]:
        """The flags that it sets."""
        return self.model_dump(exclude={"own_data", "not_tested"}, exclude_defaults=True)

    def in_folder(self, folder: Path) -> Self:
        """Return a copy whose paths are absolute, given the folder of its file."""
        addons = tuple((folder / path.expanduser()).resolve() for path in self.addons)
        return self.model_copy(update={"addons": addons})
