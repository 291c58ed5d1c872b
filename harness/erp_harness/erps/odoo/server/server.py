"""What the rest of the harness needs of one running Odoo process and its own Postgres."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from urllib.parse import urlsplit

from erp_harness.erps.odoo.server.credentials import ApiAccount
from erp_harness.instances.postgres.clock import Clock
from erp_harness.instances.postgres.history import ClonedServer


@dataclass(eq=False)
class ServerDetails:
    """How to reach a server. The daemon of `erp-harness up` sends this to a borrower."""

    url: str
    superuser_dsn: str = field(repr=False)
    clock: Clock
    today: date
    """The business date, which Odoo's clock shows."""
    database: str = ""
    accounts: Mapping[str, ApiAccount] = field(default_factory=dict)
    """Each role's account, and `admin`. Their keys are this server's own, in every clone."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """Whatever about the runtime can affect a result."""


class Server(ServerDetails, ClonedServer):
    """A running Odoo and Postgres on one clone of a template. It knows nothing of the undo log."""

    @property
    def expired(self) -> bool:
        """Whether the business day has only the hour left that a trial in progress may need."""
        return self.clock.ends_within(hours=1)

    def dsn(self, database: str) -> str:
        return urlsplit(self.superuser_dsn)._replace(path=f"/{database}").geturl()

    @abstractmethod
    async def purge_sessions(self) -> None: ...

    @abstractmethod
    async def logs(self) -> str:
        """The last lines that Odoo and Postgres wrote, without secrets."""

    @abstractmethod
    async def close(self) -> None: ...
