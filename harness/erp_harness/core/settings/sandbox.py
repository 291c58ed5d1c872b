"""The settings for an ERP that is running already. Credentials come only from the environment."""

import re
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from platformdirs import user_state_path
from pydantic import Field, FilePath, model_validator

from erp_harness.core.settings.base import Options, VerdictNeutral

_PASSWORD_IN_DSN = re.compile(r"://[^/@:]*:.+@|password\s*=", re.IGNORECASE)


class SandboxOptions(Options, title="Sandbox"):
    erp: str = "odoo"
    """The kind of ERP: odoo, rest, sap, dynamics, oracle-fusion, oracle-ebs, sql (with --erp-dsn
    alone), or a plugin's name."""

    erp_url: str | None = None
    """The sandbox's address. Key: ERP_HARNESS_ERP_KEY."""

    erp_db: str | None = None
    """The sandbox's Odoo database."""

    erp_dsn: str | None = None
    """The sandbox's Postgres, as `postgresql://user@host/name`. Password: `PGPASSWORD`."""

    erp_sandbox: Annotated[str | None, VerdictNeutral] = None
    """Confirm that the ERP is a sandbox, by naming its database, or else its host. Nothing is
    written without this."""

    erp_confine: bool = False
    """Let the agent change only the trial's records, and those with --erp-prefix."""

    erp_prefix: str = "TEST_"
    """The required prefix of names that set-ups create."""

    erp_with_residue: Annotated[bool, VerdictNeutral] = False
    """Allow calls that cannot be undone, such as deletions. Also accept live webhooks, and changes
    left by earlier trials."""

    erp_mail_catcher: Annotated[str | None, VerdictNeutral] = None
    """The host of a mail server that delivers nothing, such as Mailpit."""

    erp_watch: list[str] = Field([])
    """Types of record to snapshot, besides those written to."""

    erp_token_url: str | None = None
    """An OAuth token endpoint. The key is then `CLIENT_ID:CLIENT_SECRET`."""

    erp_ca_file: Annotated[FilePath | None, VerdictNeutral] = None
    """PEM certificates to trust. TLS is always verified."""

    erp_plain_http: Annotated[bool, VerdictNeutral] = False
    """Allow remote connections without TLS, which exposes the key."""

    snapshot_dir: Annotated[Path, VerdictNeutral] = Field(
        default_factory=lambda: user_state_path("erp-harness")
    )
    """Holds the lock and snapshots. Default: erp-harness in your state folder."""

    @property
    def external(self) -> bool:
        """Whether a sandbox is named, so that the harness starts no ERP of its own."""
        return bool(self.erp_url or self.erp_dsn)

    # Not field validators, whose errors quote the value.
    @model_validator(mode="after")
    def _holds_no_secret(self) -> Self:
        """Refuse an address that is malformed or holds a password."""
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
        """Refuse --erp settings without an address, or the run would go to the built-in Odoo."""
        names = {"erp", "erp_db", "erp_sandbox", "erp_confine"}
        if (
            any(self.model_dump(include=names, exclude_defaults=True).values())
            and not self.external
        ):
            raise ValueError("The --erp settings need --erp-url, to say where the sandbox is.")
        return self


def _is_address(url: str) -> bool:
    """Whether the text is an HTTP address with a host, and with no user or password."""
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
