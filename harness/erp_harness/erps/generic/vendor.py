"""What the clients of vendors' APIs share: signing in, waiting out 429, and staying on one host."""

import base64
import time
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urljoin, urlsplit

import httpx

from erp_harness.core.calls import CallError, Json
from erp_harness.core.errors import BadInput, ERPError
from erp_harness.erps.generic import http
from erp_harness.erps.generic.rest import ERPClient

_RENEW_SECONDS = 60


class VendorClient(ERPClient):
    """The base of vendors' clients, with Basic, bearer or OAuth authentication.

    `api_key` is USER:PASSWORD or a bearer token; with `token_url`, CLIENT_ID:CLIENT_SECRET. A query
    in `url`, such as `?sap-client=100`, goes with every request. A `scope` in the query of
    `token_url` is the scope to ask for.
    """

    _throttled = True  # These ERPs run nothing that they answer with 429.

    def __init__(
        self, url: str, api_key: str, *, token_url: str | None = None, **options: Any
    ) -> None:
        address, _, query = url.partition("?")
        super().__init__(address, api_key, **options)
        self.query = dict(parse_qsl(query))
        if token_url:
            http.checked_url(token_url)
        self._token_url = token_url
        self._token, self._expires = "", 0.0
        if token_url and ":" not in api_key:
            raise BadInput("With a token endpoint, the key must be CLIENT_ID:CLIENT_SECRET.")

    async def _exchange_once(self, method: str, path: str, **options: Any) -> httpx.Response:
        had_token = bool(self._token)
        try:
            return await super()._exchange_once(method, path, **options)
        except ERPError as error:
            if error.status != 401 or not had_token:
                raise
        self._token = ""
        return await super()._exchange_once(method, path, **options)

    def _address(self, path: str, params: dict[str, Json]) -> str:
        link = urlsplit(urljoin(f"{self.url}/", path))
        own = urlsplit(self.url)
        # Behind a proxy, links name the host inside. The key goes to no host but the given one.
        link = link._replace(scheme=own.scheme, netloc=own.netloc)
        present = dict(parse_qsl(link.query))
        more = {n: value for n, value in (self.query | params).items() if n not in present}
        query = "&".join(filter(None, (link.query, urlencode(more, safe="$", quote_via=quote))))
        return link._replace(query=query).geturl()

    async def _authorization(self) -> str:
        key = self.api_key.strip()
        if self._token_url:
            if not self._token or time.monotonic() > self._expires:
                await self._fetch_token(self._token_url, *key.split(":", 1))
            return f"Bearer {self._token}"
        if ":" in key:
            return f"Basic {base64.b64encode(key.encode()).decode()}"
        return await super()._authorization()

    def _token_request(self, client_id: str, secret: str) -> dict[str, Any]:
        return {"data": {"grant_type": "client_credentials"}, "auth": (client_id, secret)}

    async def _fetch_token(self, url: str, client_id: str, secret: str) -> None:
        what = "Asking for a token"
        endpoint, request = httpx.URL(url), self._token_request(client_id, secret)
        if scope := endpoint.params.get("scope"):
            endpoint = endpoint.copy_remove_param("scope")
            request["data"]["scope"] = scope
        async with httpx.AsyncClient(**http.settings(url, self._timeout, self._tls)) as client:
            response = await http.fetch(client, what, "POST", endpoint, **request)
        if not response.is_success:
            refusal = http.refused(what, response)
            message = str(refusal).replace(secret or "\0", "***")
            status = refusal.status if refusal.transient else 401
            raise ERPError(refusal.error.model_copy(update={"message": message}), status)
        try:
            granted = response.json()
            self._token = granted["access_token"]
            lifetime = float(granted.get("expires_in", 300))
            self._expires = time.monotonic() + lifetime - _RENEW_SECONDS
        except (ValueError, LookupError, TypeError):
            message = f"{what}: the reply holds none. Check the token endpoint's address."
            raise ERPError(CallError(kind="access", message=message), 401) from None


def segments(entity_type: str) -> list[str]:
    """Split an entity type into a path's parts. Dots stand for slashes, which routes can't hold."""
    parts = entity_type.split(".")
    if not all(parts):
        raise BadInput(f"{entity_type!r} is no entity type.")
    return [quote(part, safe=";=") for part in parts]


def escaped(entity_id: str | int) -> str:
    """Quote an id for a path. Raises `BadInput` for one that would lead elsewhere."""
    if str(entity_id) in ("", ".", ".."):
        raise BadInput(f"{entity_id!r} is no entity's id.")
    return quote(str(entity_id), safe="")
