"""Sends one call to Odoo, once, by the protocol that the call names."""

import ssl
from dataclasses import dataclass

import aiohttp

from erp_harness.core.calls import Call, CallError, HttpReply, Reply
from erp_harness.core.errors import InstanceLost
from erp_harness.erps.generic.http import MAX_REPLY_BYTES, too_large
from erp_harness.erps.odoo.client.codec import decode, encode

_KEPT_HEADERS = ("content-type", "retry-after")


@dataclass(eq=False)
class OdooConnection:
    """An HTTP connection to Odoo, for one event loop. `url` and `database` may be changed."""

    url: str
    database: str
    timeout: float = 300
    tls: ssl.SSLContext | None = None
    _session: aiohttp.ClientSession | None = None

    async def send(self, call: Call, uid: int, key: str) -> Reply:
        """Send a call once, and return Odoo's reply. Raises `InstanceLost` if none comes."""
        try:
            path, headers, body = encode(call, self.database, uid, key)
        except (TypeError, ValueError, RecursionError) as error:
            message = f"{call.name} cannot be sent: {error}"
            return Reply(error=CallError(kind="user", message=message))
        if self._session is None:
            self._session = aiohttp.ClientSession(
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(total=self.timeout),
            )
        url = self.url.rstrip("/") + path
        try:
            async with self._session.post(
                url, data=body, headers=headers, allow_redirects=False, ssl=self.tls or True
            ) as response:
                kept = {n: response.headers[n] for n in _KEPT_HEADERS if n in response.headers}
                content = bytearray()
                async for chunk in response.content.iter_any():
                    content += chunk
                    if len(content) > MAX_REPLY_BYTES:
                        return Reply(error=too_large(call.name))
        except TimeoutError as error:
            message = f"Odoo did not answer {call.name} within {self.timeout:g} seconds."
            raise InstanceLost(message) from error
        except (aiohttp.ClientError, OSError) as error:
            raise InstanceLost(f"Odoo's connection broke during {call.name}: {error}") from error
        return decode(call, HttpReply(response.status, bytes(content), kept))

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()
