"""What the rest of the harness needs of one running Odoo process and its own Postgres."""

from collections.abc import Mapping
from datetime import date
from typing import Protocol

from erp_harness.erps.odoo.server.credentials import ApiAccount
from erp_harness.instances.postgres.application import ClonedServer


class Server(ClonedServer, Protocol):
    """Serves one clone of a template at a time. It knows nothing of problems or the undo log."""

    @property
    def url(self) -> str:
        """Odoo's address, which may change when it restarts."""

    @property
    def template_database(self) -> str:
        """The restored template. Close every connection to it before `clone`."""

    @property
    def today(self) -> date:
        """The date on Odoo's clock, which is the business date."""

    @property
    def expired(self) -> bool:
        """Whether the clock nears the end of the business date. If so, take a new server."""

    @property
    def accounts(self) -> Mapping[str, ApiAccount]:
        """Each role's account, and `admin`. Their keys are this server's own, in every clone."""

    @property
    def versions(self) -> Mapping[str, str]:
        """Whatever about the runtime can affect a result."""

    async def purge_sessions(self) -> None: ...

    async def alive(self) -> bool:
        """Whether both processes exist. It does not ask them anything."""

    async def logs(self) -> str:
        """The last lines that Odoo and Postgres wrote, without secrets."""

    async def close(self) -> None: ...
