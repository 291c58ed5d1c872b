"""Another company than the benchmark's, such as a backup of a team's own, and who may see it."""

from datetime import date
from pathlib import Path
from typing import Annotated

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import Options, VerdictNeutral
from erp_harness.core.settings.loader import flag


class FixtureOptions(Options):
    fixture: str | None = None
    """The company, in place of the benchmark's own: a built-in name, a fixture's file or folder,
    or a backup of your Odoo (the database manager's zip, or a pg_dump file)."""

    addons: tuple[Path, ...] = ()
    """For a backup: your addons, or folders of them."""

    mask: tuple[str, ...] = ()
    """For a backup: fields to replace with stand-ins, copies included, such as res.partner.email.
    It also empties attached files."""

    business_date: date | None = None
    """For a backup: the date on Odoo's clock. By default the day after its last write."""

    allow_missing_files: bool = False
    """For a backup: use it although it lacks attached files, which then read as empty."""

    def reject_backup_flags(self) -> None:
        """Where there is no backup. A --mask must never seem to have worked when it did nothing."""
        for name in ("addons", "mask", "business_date", "allow_missing_files"):
            if getattr(self, name):
                raise BadInput(f"{flag(name)} applies only to a backup. Name one with --fixture.")


class ConsentOptions(Options):
    send_data_to_model: Annotated[bool, VerdictNeutral] = False
    """Allow records of your own ERP, from a backup or a sandbox, to be sent to a model."""
