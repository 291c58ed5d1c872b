"""An ERP that is running already. Its credentials come from the environment only."""

import re
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from platformdirs import user_state_path
from pydantic import Field, FilePath, model_validator

from erp_harness.core.settings.base import Options, VerdictNeutral

_PASSWORD_IN_DSN = re.compile(r"://[^/@:]*:.+@|password\s*=", re.IGNORECASE)


class SandboxOptions(Options):
    erp: str = "odoo"
    """What kind of ERP is at --erp-url: odoo, rest, sap, dynamics, oracle-fusion,
    oracle-ebs, or one that a package adds. With --erp-dsn alone: sql."""

    erp_url: str | None = None
    """The address of a sandbox to run on. Its key goes in ERP_HARNESS_ERP_KEY."""

    erp_db: str | None = None
    """The Odoo database at --erp-url."""

    erp_dsn: str | None = None
    """The sandbox's Postgres, as postgresql://user@host/name. Its password goes in PGPASSWORD."""

    erp_sandbox: Annotated[str | None, VerdictNeutral] = None
    """Declare that the ERP is a sandbox by giving its name: the database's, or else the host's.
    Until then nothing is written to it."""

    erp_confine: bool = False
    """Let the agent change only the records that a trial made, and those with --erp-prefix."""

    erp_prefix: str = "TEST_"
    """What the names of records that a set-up makes in a sandbox must begin with."""

    erp_with_residue: Annotated[bool, VerdictNeutral] = False
    """Send calls that cannot be undone, such as the deletion of an existing record. Also go on
    with live webhooks, or with changes that an earlier trial left and that could sway others."""

    erp_mail_catcher: Annotated[str | None, VerdictNeutral] = None
    """The host of an outgoing mail server of the sandbox that delivers nothing, such as Mailpit."""

    erp_watch: list[str] = Field([])
    """More models or entity types to take snapshots of, besides those that are written to."""

    erp_token_url: str | None = None
    """An OAuth token endpoint. ERP_HARNESS_ERP_KEY is then CLIENT_ID:CLIENT_SECRET."""

    erp_ca_file: Annotated[FilePath | None, VerdictNeutral] = None
    """Certificates of your own authority to trust, in PEM. TLS is always verified."""

    erp_plain_http: Annotated[bool, VerdictNeutral] = False
    """Allow a connection to another machine without TLS, which sends the key unencrypted."""

    snapshot_dir: Annotated[Path, VerdictNeutral] = Field(
        default_factory=lambda: user_state_path("erp-harness")
    )
    """Where a sandbox's lock and snapshots are kept until it has been put back."""

    @property
    def external(self) -> bool:
        return bool(self.erp_url or self.erp_dsn)

    # Not field validators, whose errors quote the value.
    @model_validator(mode="after")
    def _holds_no_secret(self) -> Self:
        if self.erp_dsn and _PASSWORD_IN_DSN.search(self.erp_dsn):
            raise ValueError("--erp-dsn holds a password. Put that in PGPASSWORD instead.")
        for flag, url in (("--erp-url", self.erp_url), ("--erp-token-url", self.erp_token_url)):
            if url is not None and not _is_address(url):
                raise ValueError(
                    f"{flag} must look like https://erp.example/path, without a user or a "
                    "password. The key goes in ERP_HARNESS_ERP_KEY."
                )
        return self

    @model_validator(mode="after")
    def _names_an_erp(self) -> Self:
        """A run that was meant for a sandbox must not go to the built-in Odoo instead."""
        names = {"erp", "erp_db", "erp_sandbox", "erp_confine"}
        if (
            any(self.model_dump(include=names, exclude_defaults=True).values())
            and not self.external
        ):
            raise ValueError("The --erp settings need --erp-url, to say where the sandbox is.")
        return self


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and "@" not in url
            and url.isprintable()
        )
    except ValueError:
        return False
