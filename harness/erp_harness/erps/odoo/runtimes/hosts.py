"""Where one Odoo and its Postgres run, whichever the runtime."""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Protocol

from erp_harness.instances.host import Host, Port


@dataclass(frozen=True)
class ServerHosts:
    """The hosts and ports on which one Odoo and its Postgres run."""

    postgres: Host
    postgres_port: Port
    odoo: Host
    odoo_port: Port


class OpenHosts(Protocol):
    """Makes new hosts, which last until `exits` closes. Offline ones have no route out."""

    async def __call__(self, exits: AsyncExitStack, offline: bool) -> ServerHosts: ...


@dataclass(frozen=True)
class Stack:
    """The builds of Odoo and Postgres that a runtime offers, and how to get hosts for them."""

    runtime: str
    odoo_build: str
    """An id of Odoo's code, equal for two stacks only if that is the same."""
    postgres_build: str
    """An id of Postgres, equal for two stacks only if they can share a data directory."""
    open: OpenHosts
