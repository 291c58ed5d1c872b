"""What must hold before anything is written to an ERP that the harness did not start."""

import os
import re
import ssl
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from filelock import FileLock, Timeout

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.storage import disk_errors
from erp_harness.core.tls import certificates, is_loopback
from erp_harness.instances.cache import cache_key
from erp_harness.instances.instance import ADMIN, Instance
from erp_harness.problems.problem import Problem

KEY = "ERP_HARNESS_ERP_KEY"
AGENT_KEY = f"{KEY}_AGENT"
_ADVICE = (
    f"Make an account with only the rights that the work needs, and put its key in {AGENT_KEY}. "
    "Only --agent reference and --agent idle may run without one."
)


@dataclass(frozen=True)
class Sandbox:
    """An ERP that its owner has declared safe to change. Only `declared_sandbox` makes one."""

    options: RunOptions
    name: str
    folder: Path
    """For what `restore` needs. It is the same however the ERP is reached or its path is spelt."""
    tls: ssl.SSLContext

    def lock(self) -> AbstractContextManager[object]:
        """Keep this machine's other commands off the sandbox, until the block or process ends."""
        lock = FileLock(self.folder / "lock", thread_local=False)
        with disk_errors(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                return lock.acquire(blocking=False)
            except Timeout:
                message = f'Another command is using the sandbox "{self.name}". Wait for it to end.'
                raise BadInput(message) from None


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
    address = urlsplit(options.erp_dsn or "").netloc.rpartition("@")[2]
    if options.erp_url:
        parts = urlsplit(options.erp_url)
        host = "localhost" if is_loopback(options.erp_url) else parts.hostname
        address = f"{host}:{parts.port or (443 if parts.scheme == 'https' else 80)}"
    folder = options.snapshot_dir / "sandboxes" / cache_key(address, name)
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


def credential_of(role: str) -> tuple[str, str]:
    """Return the environment variable that holds a role's key, and the key.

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


def require_own_keys(roles: Collection[str], passed_on: Collection[str]) -> None:
    """Refuse roles, and variables of --agent-env, that would hand an agent the harness's key."""
    for name in passed_on:
        if name.startswith(KEY) or name == "PGPASSWORD":
            raise BadInput(
                f"--agent-env {name} would let the agent work on the sandbox unseen. Leave it out: "
                "erp_config.json has the trial's token."
            )
    if ADMIN in roles:
        raise BadInput(
            f'The role "{ADMIN}" would give the agent the key in {KEY}. Name another role in the '
            f"problem. {_ADVICE}"
        )
    if any(credential_of(role)[1] == credential_of(ADMIN)[1] for role in roles):
        raise BadInput(f"The agent would act with the administrator's key in {KEY}. {_ADVICE}")


def require_own_accounts(roles: Collection[str], instance: Instance) -> None:
    """Refuse a role whose key, though different, belongs to the administrator's account."""
    admin = instance.account(ADMIN)
    for role in roles:
        if instance.account(role).username == admin.username:
            raise BadInput(
                f'{credential_of(role)[0]} and {KEY} are both keys of "{admin.username}". {_ADVICE}'
            )


def has_prefix(values: Mapping[str, Json], prefix: str) -> bool:
    """Tell whether a record's `name`, or without one any of its texts, starts with the prefix."""
    texts = [values["name"]] if "name" in values else values.values()
    return bool(prefix) and any(isinstance(text, str) and text.startswith(prefix) for text in texts)


def require_prefix(problems: Sequence[Problem], prefix: str, *, numbers_documents: bool) -> None:
    """Refuse set-ups that create records without the prefix. Adding it would spoil the checks."""
    creating = ((p, step) for p in problems for step in p.setup if prefix and "create" in step)
    for problem, step in creating:
        model, each = step["create"], step.get("each") or [{}]
        for entry in each.values() if isinstance(each, Mapping) else each:
            values = {**(step.get("values") or {}), **entry}
            if not has_prefix(values, prefix) and ("name" in values or not numbers_documents):
                name = f' named "{values["name"]}"' if "name" in values else ""
                raise BadInput(
                    f"{problem.problem_id}: its set-up would make a {model}{name} that colleagues "
                    f'could take for real. Begin its name with {prefix}, or give --erp-prefix "".'
                )
