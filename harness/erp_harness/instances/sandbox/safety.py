"""What must hold before anything is written to an ERP that the harness did not start."""

import os
import re
import ssl
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from filelock import FileLock, Timeout

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.core.storage import disk_errors
from erp_harness.core.tls import certificates, is_loopback
from erp_harness.instances.cache import cache_key
from erp_harness.instances.instance import ADMIN

KEY = "ERP_HARNESS_ERP_KEY"
AGENT_KEY = f"{KEY}_AGENT"


@dataclass(frozen=True)
class Sandbox:
    """An ERP that its owner has declared. Only `declared_sandbox` makes one."""

    options: SandboxOptions
    name: str
    folder: Path
    """For what `restore` needs. It is the same however the ERP is reached or its path is spelt."""
    tls: ssl.SSLContext

    def lock(self) -> FileLock:
        """Held until it is released, or this process dies."""
        lock = FileLock(self.folder / "lock", thread_local=False)
        with disk_errors(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise BadInput(
                    f'Another command is using the sandbox "{self.name}". Wait for it to end.'
                ) from None
        return lock


def declared_sandbox(options: SandboxOptions, name: str) -> Sandbox:
    """Makes no connection."""
    if options.erp_sandbox != name:
        wrong = f'--erp-sandbox is "{options.erp_sandbox}", but ' if options.erp_sandbox else ""
        raise BadInput(
            f'Nothing was written: {wrong}"{name}" has not been declared a sandbox. An agent will '
            f"change its data. If it is a copy that nobody relies on, add --erp-sandbox {name}."
        )
    for url in filter(None, (options.erp_url, options.erp_token_url)):
        if urlsplit(url).scheme == "http" and not (is_loopback(url) or options.erp_plain_http):
            raise BadInput(
                f"{url} would get the key unencrypted. Use https://, or add --erp-plain-http."
            )
    folder = options.snapshot_dir / "sandboxes" / cache_key(_place(options), name)
    return Sandbox(options, name, folder, certificates(options.erp_ca_file))


def database_tls(sandbox: Sandbox) -> ssl.SSLContext | None:
    """A database on another machine must prove who it is, like a web server."""
    near = is_on_this_machine(sandbox.options.erp_dsn or "")
    return None if near or sandbox.options.erp_plain_http else sandbox.tls


def is_on_this_machine(dsn: str) -> bool:
    """A DSN may list several hosts, name them in its query, or leave them to PGHOST."""
    parts = urlsplit(dsn)
    hosts = unquote(parts.netloc.rpartition("@")[2]) or dict(parse_qsl(parts.query)).get("host")
    return all(
        host.startswith("/") or host == "::1" or is_loopback(f"//{host}")
        for host in (hosts or os.environ.get("PGHOST") or "localhost").split(",")
    )


def key_of(role: str) -> tuple[str, str]:
    """The variable that holds a role's credential, and its value.

    An agent's role falls back to the agents' common key, and then to the harness's own,
    which `require_own_keys` leaves to the built-in agents.
    """
    own = f"{KEY}_{re.sub(r'[^A-Z0-9]', '_', role.upper())}"
    for variable in (KEY,) if role == ADMIN else (own, AGENT_KEY, KEY):
        if value := os.environ.get(variable, "").strip():
            if not value.isprintable():
                raise BadInput(f"{variable} holds a line break or a control character.")
            return variable, value
    raise BadInput(f"The sandbox's key is missing. Put it in the environment variable {KEY}.")


def _place(options: SandboxOptions) -> str:
    if not options.erp_url:
        return urlsplit(options.erp_dsn or "").netloc.rpartition("@")[2]
    parts = urlsplit(options.erp_url)
    host = "localhost" if is_loopback(options.erp_url) else parts.hostname
    return f"{host}:{parts.port or (443 if parts.scheme == 'https' else 80)}"
