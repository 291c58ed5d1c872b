"""What the harness needs of a running Odoo: its address, and keys and passwords for it."""

import base64
import hashlib
import secrets
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from urllib.parse import urlsplit

import asyncpg

from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.versions import Version
from erp_harness.instances.postgres.clock import Clock
from erp_harness.instances.postgres.history import ClonedServer

# Stretching protects guessable secrets. A key has 160 random bits, and Odoo hashes it again on
# every JSON-2 call.
_KEY_ROUNDS = 1
# Odoo's own number. With any other, it would write the hash anew at the first login.
_PASSWORD_ROUNDS = 600_000


@dataclass(frozen=True)
class ApiAccount:
    login: str
    uid: int
    key: str = field(repr=False)


async def create_api_key(
    connection: asyncpg.Connection, version: Version, login: str
) -> ApiAccount:
    """Give an account a new API key. It uses SQL, because Odoo has no call for that."""
    uid = await connection.fetchval("SELECT id FROM res_users WHERE login = $1 AND active", login)
    if uid is None:
        raise BadInput(f'Odoo has no active account "{login}". Check the login of the role.')
    key = secrets.token_hex(20)
    insert = "INSERT INTO res_users_apikeys (name, user_id, index, key) VALUES ($1, $2, $3, $4)"
    index, hashed = key[: version.key_index_length], _passlib_hash(key, _KEY_ROUNDS)
    await connection.execute(insert, "erp-harness", uid, index, hashed)
    return ApiAccount(login, uid, key)


@dataclass(frozen=True)
class WebLogin:
    url: str
    username: str
    password: str = field(repr=False)


@cache
def hash_password(password: str) -> str:
    """Hash a web password. It blocks, and is cached since a daemon sets one again and again."""
    return _passlib_hash(password, _PASSWORD_ROUNDS)


def _passlib_hash(secret: str, rounds: int) -> str:
    salt = secrets.token_bytes(16)
    digest = hashlib.pbkdf2_hmac("sha512", secret.encode(), salt, rounds)
    encoded = (base64.b64encode(part, b"./").decode().rstrip("=") for part in (salt, digest))
    return "$".join(["$pbkdf2-sha512", str(rounds), *encoded])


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
    async def close(self) -> None:
        """Stop this Odoo and its Postgres, or give them back if they are borrowed."""
