"""Where one Odoo and its Postgres run, whichever the runtime."""

from collections.abc import Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Protocol

from erp_harness.instances.host import Host, Port


@dataclass(frozen=True)
class ServerHosts:
    """Room for one server."""

    postgres: Host
    postgres_port: Port
    odoo: Host
    odoo_port: Port


class Stack(Protocol):
    """The Odoo and Postgres that a runtime offers."""

    @property
    def odoo_build(self) -> str:
        """Equal for two stacks only if they have the same Odoo code."""

    @property
    def postgres_build(self) -> str:
        """Equal for two stacks only if they can use the same data directory."""

    @property
    def versions(self) -> Mapping[str, str]: ...

    async def open(self, exits: AsyncExitStack, *, offline: bool) -> ServerHosts:
        """A new site, which lasts until `exits` closes. An offline one has no route out."""
