"""API keys and web passwords for Odoo's accounts."""

import base64
import hashlib
import secrets
from dataclasses import dataclass, field
from functools import cache

import asyncpg

from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.versions import Version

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
    await connection.execute(
        "INSERT INTO res_users_apikeys (name, user_id, index, key) "
        "VALUES ('erp-harness', $1, $2, $3)",
        uid,
        key[: version.key_index_length],
        _passlib_hash(key, _KEY_ROUNDS),
    )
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
    """Hash a secret in the format of passlib's PBKDF2-SHA512, which Odoo reads."""
    salt = secrets.token_bytes(16)
    digest = hashlib.pbkdf2_hmac("sha512", secret.encode(), salt, rounds)
    encoded = (base64.b64encode(part, b"./").decode().rstrip("=") for part in (salt, digest))
    return "$".join(["$pbkdf2-sha512", str(rounds), *encoded])
