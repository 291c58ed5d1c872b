"""What the rest of the harness needs of one running Odoo process and its own Postgres."""

from collections.abc import Mapping
from datetime import date
from typing import Protocol

from erp_harness.erps.odoo.server.credentials import ApiAccount
from erp_harness.instances.postgres.application import ClonedServer


class Server(ClonedServer, Protocol):
    """A running Odoo and Postgres on one clone of a template. It knows nothing of the undo log."""

    url: str
    today: date
    """The business date, which Odoo's clock shows."""
    accounts: Mapping[str, ApiAccount]
    """Each role's account, and `admin`. Their keys are this server's own, in every clone."""
    versions: Mapping[str, str]
    """Whatever about the runtime can affect a result."""

    @property
    def expired(self) -> bool:
        """Whether the clock nears the end of the business date. If so, take a new server."""

    async def purge_sessions(self) -> None: ...

    async def alive(self) -> bool:
        """Whether both processes are running. It sends them no request."""

    async def logs(self) -> str:
        """The last lines that Odoo and Postgres wrote, without secrets."""

    async def close(self) -> None: ...
