"""A password for Odoo's web pages, which no account has otherwise."""

import asyncio
import secrets
from dataclasses import dataclass, field

from erp_harness.erps.odoo.server.keys import passlib_hash
from erp_harness.instances.undo.log import UndoLog

# Odoo's own number. With any other, it would write the hash anew at the first login.
_ROUNDS = 600_000


@dataclass(frozen=True)
class Password:
    text: str = field(repr=False)
    hashed: str = field(repr=False)


@dataclass(frozen=True)
class WebLogin:
    url: str
    username: str
    password: str = field(repr=False)


async def new_password() -> Password:
    text = secrets.token_hex(8)
    return Password(text, await asyncio.to_thread(passlib_hash, text, _ROUNDS))


async def set_password(log: UndoLog, uid: int, password: Password) -> None:
    """By SQL, since Odoo would also queue a mail about it."""
    await log.execute_logged(
        "UPDATE public.res_users SET password = $2 WHERE id = $1", uid, password.hashed
    )
