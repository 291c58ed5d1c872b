"""What must hold before anything is written to an ERP that the harness did not start."""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from filelock import FileLock, Timeout

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.storage import disk_errors
from erp_harness.core.tls import certificates, is_loopback
from erp_harness.instances.cache import cache_key


@dataclass(frozen=True)
class Sandbox:
    """An ERP that its owner has declared safe to change. Only `declared_sandbox` makes one."""

    options: RunOptions
    name: str
    folder: Path
    """For what `restore` needs. It is the same however the ERP is reached or its path is spelt."""
    tls: ssl.SSLContext

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep this machine's other commands off the sandbox, until the block or process ends."""
        lock = FileLock(self.folder / "lock", thread_local=False)
        with disk_errors(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise BadInput(
                    f'Another command is using the sandbox "{self.name}". Wait for it to end.'
                ) from None
        try:
            yield
        finally:
            lock.release()


def declared_sandbox(options: RunOptions, name: str) -> Sandbox:
    """Check that --erp-sandbox names this ERP, and that keys travel encrypted. No connection."""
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
    folder = options.snapshot_dir / "sandboxes" / cache_key(_address(options), name)
    return Sandbox(options, name, folder, certificates(options.erp_ca_file))


def database_tls(sandbox: Sandbox) -> ssl.SSLContext | None:
    """Return the TLS settings that verify a database on another machine, or else `None`."""
    near = is_on_this_machine(sandbox.options.erp_dsn or "")
    return None if near or sandbox.options.erp_plain_http else sandbox.tls


def is_on_this_machine(dsn: str) -> bool:
    """Tell whether all of a DSN's hosts are local, also those in its query or in PGHOST."""
    parts = urlsplit(dsn)
    hosts = unquote(parts.netloc.rpartition("@")[2]) or dict(parse_qsl(parts.query)).get("host")
    return all(
        host.startswith("/") or host == "::1" or is_loopback(f"//{host}")
        for host in (hosts or os.environ.get("PGHOST") or "localhost").split(",")
    )


def _address(options: RunOptions) -> str:
    """Return the sandbox's host and port, spelt the same however it is reached."""
    if not options.erp_url:
        return urlsplit(options.erp_dsn or "").netloc.rpartition("@")[2]
    parts = urlsplit(options.erp_url)
    host = "localhost" if is_loopback(options.erp_url) else parts.hostname
    return f"{host}:{parts.port or (443 if parts.scheme == 'https' else 80)}"
