"""Any ERP that serves its records at `/api/{type}/{id}`, as the gateway does."""

import asyncio
import json
import ssl
from collections.abc import Callable
from typing import Any, ClassVar, Self
from urllib.parse import quote

import httpx
import structlog
from tenacity import AsyncRetrying

from erp_harness.core.calls import CallError, Json
from erp_harness.core.errors import BadInput, ERPError
from erp_harness.erps.generic import http
from erp_harness.erps.generic.entity_calls import Entity, Id, Values

log = structlog.get_logger()

MOST_ENTITIES = 100_000
_PAGE = 200


class ERPClient:
    """An asynchronous client for an ERP's REST API. It retries a read, and sends a write once."""

    headers: ClassVar[tuple[tuple[str, str], ...]] = ()
    """Sent with every request."""
    _throttled: ClassVar = False

    def __init__(
        self, url: str, api_key: str, *, timeout: float = 120, tls: ssl.SSLContext | None = None
    ) -> None:
        self.url = http.checked_url(url)
        self.api_key = api_key
        self._timeout = timeout
        self._tls = tls
        self._pool: tuple[asyncio.AbstractEventLoop, httpx.AsyncClient] | None = None

    async def entity_types(self) -> list[str]:
        return []

    async def get_entity(self, entity_type: str, entity_id: Id) -> Entity | None:
        return await self._find(entity_type, _path(entity_type, entity_id), lambda sent: {**sent})

    async def list_entities(self, entity_type: str, filters: Values | None = None) -> list[Entity]:
        query = {
            name: value if isinstance(value, str) else json.dumps(value)
            for name, value in (filters or {}).items()
        }
        found: list[Entity] = []
        previous = None
        while True:
            paging = {"limit": _PAGE, "offset": len(found)}
            page = await self.request("GET", _path(entity_type), params={**query, **paging})
            # A short page may be the server's own cap, and one that cannot page repeats itself.
            if not page or page == previous:
                return found
            with http.known_shape(entity_type):
                found += [{**entity} for entity in page]
            require_few(entity_type, found)
            previous = page

    async def create_entity(self, entity_type: str, values: Values) -> Entity:
        """Create an entity. Return `values`, with the new `id` and the rest of the reply."""
        created = await self.request("POST", _path(entity_type), json=dict(values))
        with http.known_shape(entity_type):
            return {**values, **(created or {})}

    async def update_entity(self, entity_type: str, entity_id: Id, values: Values) -> None:
        await self.request("PATCH", _path(entity_type, entity_id), json=dict(values))

    async def delete_entity(self, entity_type: str, entity_id: Id) -> None:
        await self.request("DELETE", _path(entity_type, entity_id))

    async def call_action(
        self, entity_type: str, entity_id: Id, action: str, /, **arguments: Json
    ) -> Json:
        """Press one of the entity's buttons, such as `action_confirm`."""
        reply = await self.request("POST", _path(entity_type, entity_id, action), json=arguments)
        return reply.get("result") if isinstance(reply, dict) else reply

    async def get_products(self, entity_type: str = "product.product") -> list[Entity]:
        return await self.list_entities(entity_type)

    async def request(self, method: str, path: str, **options: Any) -> Json:
        """Send `path` below `url`, with httpx's `options`. Raises `ERPError`."""
        return http.json_of(f"{method} {path}", await self.exchange(method, path, **options))

    async def exchange(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Like `request`, but gives the whole response."""
        policy = http.retry_policy(reads=method in ("GET", "HEAD"), throttled=self._throttled)
        return await AsyncRetrying(**policy)(self._exchange_once, method, path, **options)

    async def aclose(self) -> None:
        pool, self._pool = self._pool, None
        if pool and pool[0] is asyncio.get_running_loop():
            await pool[1].aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _find(self, what: str, path: str, decode: Callable[[Json], Entity]) -> Entity | None:
        """GET and decode one entity, or return `None` if it does not exist."""
        try:
            sent = await self.request("GET", path)
        except ERPError as error:
            if error.kind == "missing":
                return None
            raise
        with http.known_shape(what):
            return decode(sent)

    async def _exchange_once(self, method: str, path: str, **options: Any) -> httpx.Response:
        what = f"{method} {path.removeprefix('./')}"
        headers = {"Accept": "application/json", **dict(self.headers), **options.pop("headers", {})}
        headers = {"Authorization": await self._authorization(), **headers}
        url = self._address(path, dict(options.pop("params", None) or {}))
        response = await http.fetch(self._client(), what, method, url, headers=headers, **options)
        log.debug("ERP request", request=what, status=response.status_code)
        if not response.is_success:
            raise http.refused(what, response)
        return response

    def _address(self, path: str, params: dict[str, Json]) -> str:
        return str(httpx.URL(self.url + path).copy_merge_params(params))

    async def _authorization(self) -> str:
        if not self.api_key.isascii():
            raise BadInput("The key holds characters that no token has. Copy it anew.")
        return f"Bearer {self.api_key.strip()}"

    def _client(self) -> httpx.AsyncClient:
        loop = asyncio.get_running_loop()
        if self._pool is None or self._pool[0] is not loop:  # Connections belong to one loop.
            settings = http.settings(self.url, self._timeout, self._tls)
            self._pool = loop, httpx.AsyncClient(**settings)
        return self._pool[1]


def require_few(entity_type: str, found: list[Entity]) -> None:
    if len(found) > MOST_ENTITIES:
        message = f"Over {MOST_ENTITIES:,} of {entity_type} match. Narrow the search."
        raise ERPError(CallError(kind="server", message=message))


def _path(*parts: str | int) -> str:
    if any(part in (None, "", ".", "..") for part in parts):
        raise BadInput(f"{parts!r} does not name an entity. Give its type and its id.")
    return "/api/" + "/".join(quote(str(part), safe="") for part in parts)
