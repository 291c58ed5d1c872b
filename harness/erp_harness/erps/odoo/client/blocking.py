"""A blocking client for Odoo, with the asynchronous entity methods of `ERPClient` beside it."""

import asyncio
import logging
import xmlrpc.client
from collections.abc import Coroutine, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

import httpx
import structlog
from tenacity import Retrying

from erp_harness.core.calls import Call, HttpReply, Json, Reply
from erp_harness.core.errors import BadInput, ERPError
from erp_harness.core.read_only import only_reads
from erp_harness.erps.generic import http
from erp_harness.erps.generic.entity_calls import Entity, Id, Values
from erp_harness.erps.odoo.client.codec import decode, encode
from erp_harness.erps.odoo.client.entities import OdooEntities

log = structlog.get_logger()

T = TypeVar("T")
_ON_RECORDS = ("read", "write", "unlink", "copy")


class OdooClient:
    """Logs in at once, with a password or an API key. It retries a read, and sends a write once."""

    def __init__(
        self, url: str, db: str, username: str, password: str, *, timeout: float = 120
    ) -> None:
        self.url = http.checked_url(url)
        self.db = db
        self.username = username
        self.password = password
        self.common = xmlrpc.client.ServerProxy(f"{self.url}/xmlrpc/2/common", allow_none=True)
        self.models = xmlrpc.client.ServerProxy(f"{self.url}/xmlrpc/2/object", allow_none=True)
        self._timeout = timeout
        self._pool = httpx.Client(**http.settings(self.url, timeout))
        self._entities = OdooEntities(self._send)
        try:
            self.uid = self._log_in()
        except Exception:
            self.close()
            raise

    def execute(self, model: str, method: str, /, *args: Json, **kwargs: Json) -> Json:
        """Call a method. Records may be given by name or external id. Raises `ERPError`."""
        given = list(args)
        # No reading method takes a mapping by position, but for the `web_` ones' specification.
        reads = only_reads(Call(method=method)) and not method.startswith("web_")
        if reads and given and isinstance(given[-1], dict):
            kwargs = {**given.pop(), **kwargs}
        if given and (method in _ON_RECORDS or method.startswith(("action_", "button_"))):
            given[0] = self._names_to_ids(model, given[0])
        return _run_blocking(self._entities.call(model, method, *given, **kwargs))

    def read_record(self, model: str, record_id: Id, fields: Sequence[str] = ()) -> list[Entity]:
        """Return a list of the one record with this id, name or external id, or an empty list."""
        try:
            return [_run_blocking(self._entities.get(model, record_id, fields))]
        except ERPError as error:
            if error.kind == "missing":
                return []
            raise

    @cached_property
    def env(self) -> Any:
        """odoorpc's view of the models: `client.env["sale.order"].search([])`."""
        import odoorpc

        # At DEBUG it logs every request whole, the password included.
        logging.getLogger("odoorpc.rpc.jsonrpclib").setLevel(logging.INFO)
        address = urlsplit(self.url)
        secure = address.scheme == "https"
        protocol, port = ("jsonrpc+ssl", 443) if secure else ("jsonrpc", 80)
        odoo = odoorpc.ODOO(address.hostname, protocol, address.port or port, self._timeout)
        odoo.login(self.db, self.username, self.password)
        return odoo.env

    async def get_entity(self, entity_type: str, entity_id: Id) -> Entity | None:
        return next(iter(await asyncio.to_thread(self.read_record, entity_type, entity_id)), None)

    async def list_entities(self, entity_type: str, filters: Values | None = None) -> list[Entity]:
        domain = [[name, "=", value] for name, value in (filters or {}).items()]
        return await asyncio.to_thread(_run_blocking, self._entities.search(entity_type, domain))

    async def create_entity(self, entity_type: str, values: Values) -> Entity:
        made = await asyncio.to_thread(self.execute, entity_type, "create", dict(values))
        return {**values, "id": made}

    async def update_entity(self, entity_type: str, entity_id: Id, values: Values) -> None:
        await asyncio.to_thread(self.execute, entity_type, "write", [entity_id], dict(values))

    async def delete_entity(self, entity_type: str, entity_id: Id) -> None:
        await asyncio.to_thread(self.execute, entity_type, "unlink", [entity_id])

    def close(self) -> None:
        self._pool.close()
        self.common("close")()
        self.models("close")()

    async def aclose(self) -> None:
        self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _names_to_ids(self, model: str, given: Json) -> Json:
        if isinstance(given, str):
            return _run_blocking(self._entities.resolve(model, given))
        if isinstance(given, list | tuple):
            return [self._names_to_ids(model, item) for item in given]
        return given

    def _log_in(self) -> int:
        account = [self.db, self.username, self.password, {}]
        params = {"service": "common", "method": "authenticate", "args": account}
        envelope = {"jsonrpc": "2.0", "method": "call", "params": params}
        retrying = Retrying(**http.retry_policy(reads=True))
        uid = retrying(self._post, Call(method="authenticate"), "/jsonrpc", json=envelope).value
        if not uid:
            raise BadInput(
                f"Odoo refused {self.username!r} on the database {self.db!r}. "
                "Check the user name, and the password or API key."
            )
        return int(uid)

    async def _send(self, call: Call) -> Reply:
        path, headers, body = encode(call, self.db, self.uid, self.password)
        retrying = Retrying(**http.retry_policy(reads=only_reads(call)))
        return retrying(self._post, call, path, headers=headers, content=body)

    def _post(self, call: Call, path: str, **options: Any) -> Reply:
        try:
            response = self._pool.post(self.url + path, **options)
        except httpx.RequestError as error:
            raise http.unanswered(call.name, error) from error
        log.debug("ERP request", request=call.name, status=response.status_code)
        reply = decode(call, HttpReply(response.status_code, response.content, response.headers))
        if reply.error:
            raise ERPError(reply.error)
        return reply


def _run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that never waits, even on a thread whose event loop is running."""
    try:
        work.send(None)
    except StopIteration as finished:
        value: T = finished.value
        return value
    raise RuntimeError("A blocking call tried to wait for the event loop.")
